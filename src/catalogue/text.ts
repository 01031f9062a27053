// deno-lint-ignore-file no-control-regex

const ODD_SPACE =
  /[\0-\x1f\x7f-\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff]/;

/** Folds every run of white space and control characters into one space. */
export function oneLine(text: string): string {
  const isClean = !ODD_SPACE.test(text) && !text.includes("  ");
  return (isClean ? text : text.replace(/[\s\0-\x1f\x7f-\x9f]+/g, " ")).trim();
}

const UNPRINTABLE =
  /[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufffe\uffff]/g;

/** Makes text safe inside a prompt: one line that closes no wrapper tag. */
export function inert(text: string): string {
  if (!/[^ -;=-~\xa0-\u2027\u2070-\ud7ff]/.test(text)) return text;
  return text.replace(UNPRINTABLE, " ").replace(/[\t\n]/g, " ")
    .replace(/<(?= *\/)/g, "&lt;").toWellFormed();
}

/** Spells out, as `\u001b`, what would steer a terminal. Keeps lines and tabs. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, escapeUnit);
}

/** The JSON and YAML escape for one UTF-16 unit. */
export function escapeUnit(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** A value in double quotes, valid as JSON and as YAML, on one line. */
export function quote(text: string): string {
  return printable(JSON.stringify(text));
}

/** Indented JSON that is safe to print. */
export function toJson(value: unknown): string {
  return `${printable(JSON.stringify(value, null, 2))}\n`;
}

const encoder = new TextEncoder();
const scratch = new Uint8Array(8192);

/** Size in UTF-8. */
export function byteLength(text: string): number {
  return text.length * 3 <= scratch.length
    ? encoder.encodeInto(text, scratch).written
    : encoder.encode(text).length;
}

/** A rough token count, at the usual four bytes each. */
export function estimateTokens(bytes: number): number {
  return Math.ceil(bytes / 4);
}

const HIGH = /[\ud800-\uffff]/;

/** Orders by code point, which `<` does not do above U+D7FF. */
export function compare(a: string, b: string): number {
  if (!HIGH.test(a)) return a < b ? -1 : a > b ? 1 : 0;
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
}

/** `1 skill`, `2 skills`. */
export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Quotes a word for a POSIX shell, where it needs it. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word)
    ? word
    : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** The line end that a text uses. */
export function lineEnd(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? "\n";
}

/** A short 64-bit digest for telling texts apart. Not for security. */
export function digest(text: string): string {
  let a = 0x811c9dc5;
  let b = text.length;
  for (let at = 0; at < text.length; at++) {
    a = Math.imul(a ^ text.charCodeAt(at), 0x01000193);
    b = Math.imul(b ^ a ^ (b >>> 15), 0x2c1b3c6d);
  }
  return [a, b].map((half) => (half >>> 0).toString(36).padStart(7, "0")).join(
    "",
  );
}

/** Where a line, counted from 1, starts in a text. A BOM is before line 1. */
export function lineStart(text: string, line: number): number {
  const ends = /\r\n?|\n/g;
  for (let at = 1; at < line; at++) if (!ends.test(text)) return text.length;
  return ends.lastIndex;
}
