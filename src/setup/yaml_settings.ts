// Our entry in YAML settings: one line, so that no other line needs rewriting.
import { parse } from "@std/yaml/parse";
import { quote } from "../text/escape.ts";
import { lineEnd } from "../text/lines.ts";
import { listAt, textAt } from "../text/mapping.ts";

type IsOurs = (command: string) => boolean;

/** The commands under an event. Throws when the text does not parse. */
function yamlCommands(text: string, event: string): string[] {
  return listAt(parse(text), "hooks", event).map((entry) =>
    textAt(entry, "command") ?? ""
  );
}

/** Makes `command` our only entry; with none, removes ours. */
export function withYamlEntry(
  text: string,
  event: string,
  command: string | undefined,
  isOurs: IsOurs,
): string {
  const others = yamlCommands(text, event).filter((c) => !isOurs(c));
  const entry = command && `- { command: ${quote(command)}, timeout: 10 }`;
  const lines = text.split(lineEnd(text));
  const ours = itemsIn(lines).find((item) => isOurs(item.command));
  if (!ours) {
    if (entry) insert(lines, ["hooks", event], entry);
  } else if (ours.command !== command) {
    const { at, length } = ours;
    lines.splice(at + 1, length - 1);
    if (entry) lines[at] = lines[at].replace(/-.*/, () => entry);
    else drop(lines, at, [event, "hooks"]);
  }

  const result = lines.join(lineEnd(text));
  const expected = [...others, ...command ? [command] : []].sort();
  try {
    if (String(yamlCommands(result, event).sort()) === String(expected)) {
      return result;
    }
  } catch {
    // The edit broke the file, which is refused below like any wrong result.
  }
  throw new Error(
    `"hooks" is written in a form that skillcat cannot edit; by hand, ${
      entry ? `add under hooks.${event}: ${entry}` : "remove skillcat's entry"
    }`,
  );
}

const isContent = (line: string) => /^\s*[^\s#]/.test(line);
const indentOf = (line: string) => line.search(/\S/);

/** The items of every list. Ours takes several lines once Hermes Agent has rewritten the file. */
function itemsIn(
  lines: string[],
): { at: number; length: number; command: string }[] {
  return lines.flatMap((first, at) => {
    if (!/^\s*- /.test(first)) return [];
    let length = 1;
    while (indentOf(lines[at + length] ?? "") > indentOf(first)) length++;
    try {
      const [item] = listAt(parse(lines.slice(at, at + length).join("\n")));
      return { at, length, command: textAt(item, "command") ?? "" };
    } catch {
      // It needs the rest of the file, as an alias does, and ours never would.
      return [];
    }
  });
}

/** Goes down `keys`, adding those that are missing, and puts `entry` first. */
function insert(lines: string[], keys: string[], entry: string): void {
  let at = lines.at(-1) === "" ? lines.length - 1 : lines.length;
  let [from, indent] = [0, 0];
  for (const key of keys) {
    const block = lines.findIndex((line, index) =>
      index >= from && isContent(line) && indentOf(line) < indent
    );
    const opener = new RegExp(`^\\ufeff? {${indent}}${key}:`);
    const found = lines.slice(0, block < 0 ? undefined : block)
      .findIndex((line, index) => index >= from && opener.test(line));
    if (found < 0) lines.splice(at, 0, `${" ".repeat(indent)}${key}:`);
    else {lines[at = found] = lines[found].replace(
        /: *(\{\}|\[\]|null)/,
        ": # was $1",
      );}
    from = ++at;
    const next = lines.slice(at).find(isContent) ?? "";
    const isInner = found >= 0 &&
      (indentOf(next) > indent || /^\s*- /.test(next));
    indent = isInner ? indentOf(next) : indent + 2;
  }
  lines.splice(at, 0, " ".repeat(indent) + entry);
}

/** Removes a line, and the bare keys above it that then hold nothing. */
function drop(lines: string[], at: number, keys: string[]): void {
  lines.splice(at, 1);
  for (const key of keys) {
    const opener = lines[--at] ?? "";
    const next = lines.slice(at + 1).find(isContent) ?? "";
    const holdsMore = indentOf(next) > indentOf(opener) || /^\s*- /.test(next);
    if (holdsMore) return;
    if (opener.trim() !== `${key}:`) {
      if (at >= 0) {
        lines[at] = opener.replace(/: # was (\{\}|\[\]|null)/, ": $1");
      }
      return;
    }
    lines.splice(at, 1);
  }
}
