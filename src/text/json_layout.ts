// Lays out the JSON that we add to a file, so that a formatter leaves it alone.
import { printable } from "./escape.ts";
import { lineEnd, sameLineEnds } from "./lines.ts";

export interface JsonStyle {
  useTabs: boolean;
  /** The columns of one level, also with tabs. */
  tabWidth: number;
  printWidth: number;
  /** The project has a formatter, or editor settings. */
  isEnforced: boolean;
}

const SCALAR = /"(?:[^"\\\n]|\\.)*"|[\w.+-]+/g;

/** A key, at the start of its line, whose value is a list of scalars. */
const LIST = new RegExp(
  `^([ \\t]+)("[^"\\n]*": )\\[\\s*((?:(?:${SCALAR.source}),\\s*)*(?:${SCALAR.source}))\\s*\\](?=(,?))`,
  "gm",
);

/** These take two columns. */
const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uff00-\uff60]/g;

/**
 * `after`, an edit of `before`, in that style. Prettier, oxfmt, Biome and Deno all
 * keep an object open, and all accept a list that is on one line exactly when it fits.
 */
export function layOut(
  after: string,
  before: string | undefined,
  style: JsonStyle,
): string {
  if (after === before) return after;
  const unit = style.useTabs ? "\t" : " ".repeat(style.tabWidth);
  const hasNoLayout = !before?.trim() ||
    (style.isEnforced && !before.trim().includes("\n"));
  const text = hasNoLayout ? indented(after, unit) : after;
  const ownUnit = indentUnit(text, unit);
  const theirs = new Set(before?.match(LIST));
  const end = lineEnd(text);
  return text.replace(LIST, (list, indent, key, content: string, comma) => {
    if (theirs.has(list)) return list;
    const items = content.match(SCALAR)!;
    const line = `${indent}${key}[${items.join(", ")}]`;
    const { length } = (line + comma).replace(WIDE, "  ")
      .replaceAll("\t", " ".repeat(style.tabWidth));
    if (length <= style.printWidth) return line;
    const lines = items.map((item) => end + indent + ownUnit + item);
    return `${indent}${key}[${lines.join(",")}${end}${indent}]`;
  });
}

/** The text as it is, if more than its white space would change. */
function indented(text: string, unit: string): string {
  try {
    const result = printable(JSON.stringify(JSON.parse(text), null, unit));
    const isSame = result.replace(/\s/g, "") === text.replace(/\s/g, "");
    return isSame ? sameLineEnds(`${result}\n`, text) : text;
  } catch {
    return text;
  }
}

/** One level of a JSON text's indentation, as its first indented line shows it. */
export function indentUnit(text: string, otherwise = "  "): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? otherwise;
}
