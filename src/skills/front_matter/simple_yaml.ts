// Reads the common forms of a YAML value without the parser, which would take a
// third of a hook's time. Anything doubtful is left to the parser.
import { quote } from "../../text/escape.ts";
import type { FrontMatterEntry } from "./entries.ts";

/** The characters that YAML does not read as themselves, for use inside `[…]`. */
export const YAML_UNSAFE_CHARACTERS =
  "\\0-\\x1f\\x7f-\\x9f\\u2028\\u2029\\ufeff\\ufffe\\uffff";
const YAML_UNSAFE = new RegExp(`[${YAML_UNSAFE_CHARACTERS}]`);
const YAML_KEYWORDS = ["true", "false", "null"];

/** Reads a text or a boolean exactly as YAML would. Returns undefined for any other form. */
export function readSimpleValue(
  { lines, column }: FrontMatterEntry,
): string | boolean | undefined {
  const first = lines[0].slice(column);
  const gap = lines[0].slice(lines[0].indexOf(":") + 1, column);
  if (gap !== (first === "" ? "" : " ")) return undefined;
  if (lines.length === 1) return readScalar(first);

  const indent = lines[1].length - lines[1].trimStart().length;
  const margin = " ".repeat(indent);
  const rest = lines.slice(1).map((line) => line.trim());
  const isBlock = /^[>|]-?$/.test(first);
  const isEvenlyIndented = indent > lines[0].search(/\S/) && rest[0] !== "" &&
    rest.every((text, at) =>
      text ? margin + text === lines[at + 1] : isBlock && lines[at + 1] === ""
    );
  if (!isEvenlyIndented || first !== first.trim()) return undefined;
  const joined = rest.join(" ");
  if (!isBlock) return readScalar(first ? `${first} ${joined}` : joined);
  if (YAML_UNSAFE.test(joined)) return undefined;
  let text = rest.join("\n");
  // `>` turns a single line end into a space, and drops one from a longer run.
  if (first[0] === ">") {
    text = text.replace(/\n(\n*)/g, (_, more) => more || " ");
  }
  return first.endsWith("-") ? text : `${text}\n`;
}

/** This is well below the parser's limit of lines. */
const MAX_SIMPLE_ITEMS = 100;
/** The groups are the indent, the key if there is one, and the value. */
const COLLECTION_ITEM = /^( +)(?:-|([a-z][\w-]*):) (.*)$/;

/** Like {@linkcode readSimpleValue}, for a list or a mapping of one level, with one item on each line. */
export function readSimpleCollection(
  { lines: [first, ...rest], column }: FrontMatterEntry,
): object | undefined {
  const isKeyAlone = /^\S+:$/.test(first) && column === first.length;
  if (!isKeyAlone || rest.length > MAX_SIMPLE_ITEMS) return undefined;
  const items = rest.map((line) => {
    const [, indent, key, source = ""] = COLLECTION_ITEM.exec(line) ?? [];
    return { indent, key, value: readScalar(source) };
  });
  const isList = !items[0]?.key;
  const isUniform = items.every(({ indent, key, value }) =>
    value !== undefined && indent === items[0].indent && !key === isList &&
    !YAML_KEYWORDS.includes(key?.toLowerCase())
  );
  if (items.length === 0 || !isUniform) return undefined;
  if (isList) return items.map(({ value }) => value);
  const mapping = Object.fromEntries(
    items.map(({ key, value }) => [key, value]),
  );
  return Object.keys(mapping).length === items.length ? mapping : undefined;
}

function readScalar(source: string): string | boolean | undefined {
  const mark = source[0];
  if (mark !== "'" && mark !== '"') {
    if (source === "true" || source === "false") return source === "true";
    return isPlainScalar(source) ? source : undefined;
  }
  const isClosed = source.length >= 2 && source.endsWith(mark);
  if (!isClosed || YAML_UNSAFE.test(source)) return undefined;
  const parts = source.slice(1, -1).split(mark === "'" ? "''" : '\\"');
  const needsParser = (part: string) =>
    part.includes(mark) || (mark === '"' && part.includes("\\"));
  return parts.some(needsParser) ? undefined : parts.join(mark);
}

const STARTS_WITH_LETTER = /^<?[A-Za-z\xc0-\ud7ff]/;
/** A version such as 1.0.2, or a digit and then something that no number or date has. */
const NOT_A_NUMBER = /^\d+\.\d+\.\d|^\d.*(?:[g-np-su-wy\xc0-\ud7ff]|[a-df]-)/;

/** Whether YAML reads `text`, unquoted on one line, as that same text. */
function isPlainScalar(text: string): boolean {
  const isKeyword = text.length <= 5 &&
    YAML_KEYWORDS.includes(text.toLowerCase());
  const hasSyntax = text.includes(": ") || text.includes(" #") ||
    text.endsWith(":");
  return (STARTS_WITH_LETTER.test(text) || NOT_A_NUMBER.test(text)) &&
    !isKeyword && !hasSyntax && text === text.trim() && !YAML_UNSAFE.test(text);
}

/** Writes `text` as a YAML value on one line, in quotes only where it needs them. */
export function formatYamlText(text: string): string {
  const isOldBoolean = /^(?:y|n|yes|no|on|off)$/i.test(text);
  const isSafe = isPlainScalar(text) && text.isWellFormed() && !isOldBoolean;
  return isSafe ? text : quote(text);
}
