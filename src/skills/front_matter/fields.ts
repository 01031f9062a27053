// Reads one value of the front matter as its author meant it.
import { getValue, isMapping } from "../../text/data.ts";
import { quote } from "../../text/escape.ts";
import { oneLine } from "../../text/lines.ts";
import { memoiseByObject } from "../../text/memoise.ts";
import type { ScanFinding } from "../diagnostic.ts";
import type { FrontMatter, FrontMatterEntry } from "./entries.ts";
import { readSimpleCollection, readSimpleValue } from "./simple_yaml.ts";
import { type ParsedYaml, parseYaml } from "./yaml.ts";

export interface Field {
  /** What YAML reads, or the text as written if it is not valid YAML. */
  value: unknown;
  /** The value as text on one line. `007` stays `007`. */
  text: string;
  /** The key's line in the file. */
  line: number;
  finding?: ScanFinding;
}

/** Parses the whole block as YAML, once. */
export const parseWholeBlock: (front: FrontMatter) => ParsedYaml =
  memoiseByObject(
    (front) => parseYaml(front.block),
  );

/**
 * Finds the entry for a lower-case key, in any case. An entry with a value beats an
 * empty one, then `name` beats `Name`, and then the last one wins.
 */
export function findEntry(
  front: FrontMatter,
  key: string,
): FrontMatterEntry | undefined {
  const rank = (entry: FrontMatterEntry) =>
    (getWrittenValue(entry) === "" ? 0 : 2) + (entry.key === key ? 1 : 0);
  return front.entries.filter((entry) => entry.key.toLowerCase() === key)
    .sort((a, b) => rank(a) - rank(b)).at(-1);
}

/**
 * The keys that a scan reads besides `name` and `description`. A dot goes one level
 * down. The fast path in skill.ts needs this list to be complete.
 */
export const OPTIONAL_KEYS = [
  "when_to_use",
  "paths",
  "disable-model-invocation",
  "triggers",
  "metadata.pinned",
  "metadata.triggers",
  "metadata.globs",
] as const;

export function readScannedKey(
  front: FrontMatter,
  key: "name" | "description" | typeof OPTIONAL_KEYS[number],
): Field | undefined {
  const [outer, inner] = key.split(".");
  if (!inner) return readField(front, outer);
  // A nested value needs the YAML parser, so its key is first looked for as text.
  if (!front.block.includes(inner)) return undefined;
  const field = readField(front, outer);
  return field && { ...field, value: getValue(field.value, inner) };
}

/** Reads the field with a lower-case key, if there is one. */
export function readField(front: FrontMatter, key: string): Field | undefined {
  const entry = findEntry(front, key);
  if (entry) return readEntry(front, entry);
  if (front.strays.length === 0) return undefined;
  // `{name: x}` is a mapping that has no entries.
  const { value: whole } = parseWholeBlock(front);
  if (!isMapping(whole) || !Object.hasOwn(whole, key)) return undefined;
  const value = whole[key];
  const text = typeof value === "object" ? "" : oneLine(String(value));
  return { value, text, line: front.strays[0] };
}

export function readEntry(front: FrontMatter, entry: FrontMatterEntry): Field {
  const { key, line } = entry;
  const simple = readSimpleValue(entry);
  if (simple !== undefined) {
    return { value: simple, text: oneLine(String(simple)), line };
  }

  const source = getWrittenValue(entry);
  const { value, error } = parseEntryValue(front, entry);
  if (error !== undefined) return recoverInvalidValue(entry, source, error);

  const isScalar = typeof value !== "object" || value === null ||
    value instanceof Date;
  const isUnquoted = isScalar && !/^["'|>[{&!*]/.test(source);
  const commentStart = isUnquoted ? source.search(/(?:^| )#/) : -1;
  const kept = commentStart < 0 ? source : source.slice(0, commentStart);
  let text = kept;
  if (typeof value === "string") text = oneLine(value);
  else if (value === null) text = "";

  const comment = source.slice(kept.length).trim();
  // `# note` is a real comment on a line of its own, and after any value but the description.
  const isOwnLineNote = kept !== "" && comment.startsWith("# ") &&
    entry.lines.at(-1)!.trim() === comment;
  const isCut = comment !== "" && !isOwnLineNote &&
    (key === "description" || /^#\S/.test(comment));
  const finding = isCut ? cutByComment(entry, comment) : undefined;
  return { value, text, line, finding };
}

/** Takes the text of a value that is not valid YAML as it is written, without its quotes or block mark. */
function recoverInvalidValue(
  { key, line }: FrontMatterEntry,
  source: string,
  error: string,
): Field {
  const isQuoted = /^(["']).*\1$/.test(source) &&
    !source.includes(`${source[0]} `);
  const text = isQuoted
    ? source.slice(1, -1).trim()
    : source.replace(/^[|>][+-]?(?: |$)/, "");
  let cause = error;
  if (/^[-?,[\]{}&*!|>'"%@`]/.test(source)) {
    cause = `YAML gives the ${source[0]} at its start a meaning`;
  } else if (/:(?: |$)/.test(source)) cause = "it has a colon outside quotes";
  const finding = invalidYamlFinding(line, `The value of "${key}"`, cause);
  return { value: text, text, line, finding };
}

export function readEntries(front: FrontMatter): (FrontMatterEntry & Field)[] {
  return front.entries.map((entry) =>
    Object.assign(readEntry(front, entry), entry)
  );
}

/** Turns the front matter into an object. Passing `fields` saves reading the entries again. */
export function frontMatterToObject(
  front: FrontMatter,
  fields = readEntries(front),
): Record<string, unknown> {
  // `{name: x}` is a mapping that has no entries.
  const whole = fields.length === 0 && parseWholeBlock(front).value;
  if (isMapping(whole)) return whole;
  return Object.fromEntries(fields.map(({ key, value }) => [key, value]));
}

/** Returns an entry's value as it is written, on one line. */
export function getWrittenValue({ lines, column }: FrontMatterEntry): string {
  return oneLine(lines.join("\n").slice(column));
}

function parseEntryValue(
  front: FrontMatter,
  entry: FrontMatterEntry,
): ParsedYaml {
  const simple = readSimpleCollection(entry);
  if (simple) return { value: simple };
  const { key, lines, column } = entry;
  const own = [`${key}: ${lines[0].slice(column)}`, ...lines.slice(1)];
  const alone = parseYaml(own.join("\n"));
  // An alias is valid only together with its anchor, so the whole block is tried next.
  const { value } = alone.error === undefined ? alone : parseWholeBlock(front);
  if (!isMapping(value)) return alone;
  return { value: key in value ? value[key] : Object.values(value)[0] };
}

export function invalidYamlFinding(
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

function cutByComment(
  { key, line }: FrontMatterEntry,
  lost: string,
): ScanFinding {
  return {
    rule: "text-cut-by-comment",
    line,
    message: `YAML takes # for a comment, so "${key}" loses ${quote(lost)}`,
    hint: "Put the value in double quotes, or the comment on its own line.",
  };
}
