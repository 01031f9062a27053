// Reads one value of the front matter as its author meant it.
import { quote } from "../../text/escape.ts";
import { isMapping } from "../../text/mapping.ts";
import { onceEach } from "../../text/once_each.ts";
import { oneLine } from "../../text/one_line.ts";
import type { ScanFinding } from "../diagnostic.ts";
import type { Entry, FrontMatter } from "./entries.ts";
import { simpleCollection, simpleValue } from "./simple_yaml.ts";
import { type Parsed, parseYaml } from "./yaml.ts";

export interface Field {
  /** What YAML reads or, where it reads nothing, the text as written. */
  value: unknown;
  /** The value as text on one line. `007` stays `007`. */
  text: string;
  /** The key's line in the file. */
  line: number;
  finding?: ScanFinding;
}

/** The whole block as YAML reads it. */
export const parseWhole: (front: FrontMatter) => Parsed = onceEach((
  { block },
) => parseYaml(block));

/** The entry for a lower-case key: the last with a value, `name` before `Name`. */
export function findEntry(front: FrontMatter, key: string): Entry | undefined {
  return front.entries.filter((entry) => entry.key.toLowerCase() === key)
    .sort((a, b) => weight(a, key) - weight(b, key)).at(-1);
}

function weight(entry: Entry, key: string): number {
  return (sourceOf(entry) === "" ? 0 : 2) + (entry.key === key ? 1 : 0);
}

/** The field with a lower-case key, or undefined when there is none. */
export function readField(front: FrontMatter, key: string): Field | undefined {
  const entry = findEntry(front, key);
  if (entry) return readEntry(front, entry);
  if (front.strays.length === 0) return undefined;
  // `{name: x}` is a mapping that has no entries.
  const { value: whole } = parseWhole(front);
  if (!isMapping(whole) || !Object.hasOwn(whole, key)) return undefined;
  const value = whole[key];
  const text = typeof value === "object" ? "" : oneLine(String(value));
  return { value, text, line: front.strays[0] };
}

export function readEntry(front: FrontMatter, entry: Entry): Field {
  const { key, line } = entry;
  const simple = simpleValue(entry);
  if (simple !== undefined) {
    return { value: simple, text: oneLine(String(simple)), line };
  }

  const source = sourceOf(entry);
  const { value, error } = parseValue(front, entry);
  if (error !== undefined) {
    const text =
      /^(["']).*\1$/.test(source) && !source.includes(`${source[0]} `)
        ? source.slice(1, -1).trim()
        : source.replace(/^[|>][+-]?(?: |$)/, "");
    const cause = /^[-?,[\]{}&*!|>'"%@`]/.test(source)
      ? `YAML gives the ${source[0]} at its start a meaning`
      : /:(?: |$)/.test(source)
      ? "it has a colon outside quotes"
      : error;
    const finding = invalidYaml(line, `The value of "${key}"`, cause);
    return { value: text, text, line, finding };
  }

  const isUnquoted = !/^["'|>[{&!*]/.test(source) &&
    (typeof value !== "object" || value === null || value instanceof Date);
  const comment = isUnquoted ? source.search(/(?:^| )#/) : -1;
  const kept = comment < 0 ? source : source.slice(0, comment);
  const text = typeof value === "string"
    ? oneLine(value)
    : value === null
    ? ""
    : kept;
  const lost = source.slice(kept.length).trim();
  // `# note` after a short value is a comment that the author meant.
  const isCut = lost !== "" && (key === "description" || /^#\S/.test(lost)) &&
    !(kept !== "" && entry.lines.at(-1)!.trim() === lost && /^# /.test(lost));
  return {
    value,
    text,
    line,
    finding: isCut ? cutByComment(entry, lost) : undefined,
  };
}

/** Each entry with its value. */
export function readEntries(front: FrontMatter): (Entry & Field)[] {
  return front.entries.map((entry) =>
    Object.assign(readEntry(front, entry), entry)
  );
}

/** The front matter as an object. `fields` saves reading the entries again. */
export function toObject(
  front: FrontMatter,
  fields = readEntries(front),
): Record<string, unknown> {
  // `{name: x}` is a mapping that has no entries.
  const whole = fields.length === 0 && parseWhole(front).value;
  if (isMapping(whole)) return whole;
  return Object.fromEntries(fields.map(({ key, value }) => [key, value]));
}

/** The value's source text, folded onto one line. */
export function sourceOf({ lines, column }: Entry): string {
  return oneLine(lines.join("\n").slice(column));
}

function parseValue(front: FrontMatter, entry: Entry): Parsed {
  const simple = simpleCollection(entry);
  if (simple) return { value: simple };
  const { key, lines, column } = entry;
  const own = [`${key}: ${lines[0].slice(column)}`, ...lines.slice(1)];
  const alone = parseYaml(own.join("\n"));
  // An alias is valid only beside its anchor.
  const { value } = alone.error === undefined ? alone : parseWhole(front);
  if (!isMapping(value)) return alone;
  return { value: key in value ? value[key] : Object.values(value)[0] };
}

export function invalidYaml(
  line: number,
  what: string,
  cause: string,
): ScanFinding {
  return {
    rule: "front-matter-invalid",
    line,
    message: `${what} is not valid YAML: ${cause}`,
    hint: "Write it as key: value, with the value in double quotes.",
  };
}

function cutByComment({ key, line }: Entry, lost: string): ScanFinding {
  return {
    rule: "text-cut-by-comment",
    line,
    message: `YAML takes # for a comment, so "${key}" loses ${quote(lost)}`,
    hint: "Put the value in double quotes, or the comment on its own line.",
  };
}
