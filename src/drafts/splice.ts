// Adds entries to a settings file as text, so that every other byte stays.
// The library may not load jsonc-parser, with which the set-up edits JSON.
import type { Triggers } from "../skills/triggers.ts";
import { quote } from "../text/escape.ts";
import { indentUnit } from "../text/jsonc.ts";
import { lineEnd } from "../text/lines.ts";

/** A comment, a string, or any other character that is not white space. */
const TOKEN = /\/\/[^\r\n]*|\/\*[^]*?\*\/|"(?:[^"\\]|\\.)*"|\S/g;

/** Adds an entry at the end of `triggers`, which is made if need be. `text` must be valid. */
export function withEntry(text: string, name: string, entry: Triggers): string {
  const { root, triggers } = findEnds(text);
  const newline = lineEnd(text);
  if (!root) {
    const gap = /[^\n\ufeff]$/.test(text) ? newline : "";
    return withEntry(`${text}${gap}{}${newline}`, name, entry);
  }
  const unit = indentUnit(text);
  const append = (end: End, lines: string[], outer: string) => {
    const content = text.slice(0, end.close).trimEnd().length;
    const gap = text.slice(content, end.close);
    return text.slice(0, end.last) +
      ("{,".includes(text[end.last - 1]) ? "" : ",") +
      text.slice(end.last, content) +
      lines.map((line) => newline + outer + unit + line).join("") +
      (gap.includes("\n") ? gap : newline + outer) + text.slice(end.close);
  };
  if (!triggers) {
    return withEntry(append(root, ['"triggers": {}'], ""), name, entry);
  }
  const lists = Object.entries(entry).map(([kind, items], at, all) =>
    `${unit}"${kind}": [${items.map(quote).join(", ")}]${
      at < all.length - 1 ? "," : ""
    }`
  );
  const key = quote(name);
  const lines = lists.length > 0
    ? [`${key}: {`, ...lists, "}"]
    : [`${key}: {}`];
  return append(triggers, lines, unit);
}

/** The offsets of an object's closing brace, and of the end of the last token before that. */
interface End {
  close: number;
  last: number;
}

function findEnds(text: string): { root?: End; triggers?: End } {
  const ends: { root?: End; triggers?: End } = {};
  let [depth, last, key] = [0, 0, ""];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token[0] === "/") continue;
    if (token === "{" || token === "[") depth++;
    else if (token === "}" || token === "]") {
      depth--;
      if (depth === 0) ends.root = { close: index, last };
      if (depth === 1 && key === "triggers") {
        ends.triggers = { close: index, last };
      }
    } else if (depth === 1 && token[0] === '"') key = JSON.parse(token);
    last = index + token.length;
  }
  return ends;
}
