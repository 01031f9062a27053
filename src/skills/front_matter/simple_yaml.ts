// The everyday forms of a YAML value, read without the parser, which would take
// a third of a hook's time. Anything doubtful is left to the parser.
import { quote } from "../../text/escape.ts";
import type { Entry } from "./entries.ts";

/** What YAML would not pass through as it is, as the inside of a `[…]`. */
export const SPECIAL_CHARACTERS =
  "\\0-\\x1f\\x7f-\\x9f\\u2028\\u2029\\ufeff\\ufffe\\uffff";
const SPECIAL = new RegExp(`[${SPECIAL_CHARACTERS}]`);
/** A letter, `<` before one, or a digit before something that no number or date has. */
const PLAIN_START =
  /^(?:<?[A-Za-z\xc0-\ud7ff]|\d+\.\d+\.\d|\d.*(?:[g-np-su-wy\xc0-\ud7ff]|[a-df]-))/;
const NOT_TEXT = ["true", "false", "null"];

/** An entry's value exactly as YAML reads it; undefined for any other form. */
export function simpleValue(
  { lines, column }: Entry,
): string | boolean | undefined {
  const first = lines[0].slice(column);
  const gap = lines[0].slice(lines[0].indexOf(":") + 1, column);
  if (gap !== (first === "" ? "" : " ")) return undefined;
  if (lines.length === 1) return scalar(first);

  const indent = lines[1].length - lines[1].trimStart().length;
  const margin = " ".repeat(indent);
  const rest = lines.slice(1).map((line) => line.trim());
  const isBlock = /^[>|]-?$/.test(first);
  const isEven = indent > lines[0].search(/\S/) && rest[0] !== "" &&
    rest.every((text, at) =>
      text ? margin + text === lines[at + 1] : isBlock && lines[at + 1] === ""
    );
  if (!isEven || first !== first.trim()) return undefined;
  const joined = rest.join(" ");
  if (!isBlock) return scalar(first ? `${first} ${joined}` : joined);
  if (SPECIAL.test(joined)) return undefined;
  const text = rest.join("\n");
  // Folding makes one line end a space, and takes one from a longer run.
  return (first[0] === ">"
    ? text.replace(/\n(\n*)/g, (_, more) => more || " ")
    : text) + (first[1] ? "" : "\n");
}

/** The most items that are read here, well below the parser's limit of lines. */
const MAX_ITEMS = 100;
const ITEM = /^( +)(?:-|([a-z][\w-]*):) (.*)$/;

/** Like {@linkcode simpleValue}, for a list or a mapping of one level, each item on its line. */
export function simpleCollection(
  { lines: [first, ...rest], column }: Entry,
): object | undefined {
  if (
    !/^\S+:$/.test(first) || column !== first.length || rest.length > MAX_ITEMS
  ) return undefined;
  const items = rest.map((line) => {
    const [, indent, key, source = ""] = ITEM.exec(line) ?? [];
    return { indent, key, value: scalar(source) };
  });
  const isEven = items.length > 0 &&
    items.every(({ indent, key, value }) =>
      value !== undefined && indent === items[0].indent &&
      !key === !items[0].key && !NOT_TEXT.includes(key?.toLowerCase())
    );
  if (!isEven) return undefined;
  if (!items[0].key) return items.map(({ value }) => value);
  const mapping = Object.fromEntries(
    items.map(({ key, value }) => [key, value]),
  );
  return Object.keys(mapping).length === items.length ? mapping : undefined;
}

function scalar(source: string): string | boolean | undefined {
  const mark = source[0];
  if (mark !== "'" && mark !== '"') {
    if (source === "true" || source === "false") return source === "true";
    return isPlain(source) ? source : undefined;
  }
  if (source.length < 2 || !source.endsWith(mark) || SPECIAL.test(source)) {
    return undefined;
  }
  const inner = source.slice(1, -1);
  if (!inner.includes(mark) && !inner.includes("\\")) return inner;
  const parts = inner.split(mark === "'" ? "''" : '\\"');
  const isOdd = (part: string) =>
    part.includes(mark) || (mark === '"' && part.includes("\\"));
  return parts.some(isOdd) ? undefined : parts.join(mark);
}

/** Whether YAML reads `text`, unquoted on one line, as that same text. */
function isPlain(text: string): boolean {
  return PLAIN_START.test(text) &&
    (text.length > 5 || !NOT_TEXT.includes(text.toLowerCase())) &&
    !text.includes(": ") &&
    !text.includes(" #") &&
    !text.endsWith(":") && text === text.trim() && !SPECIAL.test(text);
}

/** `text` as a YAML value on one line, quoted only where it must be. */
export function yamlText(text: string): string {
  const isOldBoolean = /^(?:y|n|yes|no|on|off)$/i.test(text);
  return isPlain(text) && text.isWellFormed() && !isOldBoolean
    ? text
    : quote(text);
}
