// Parses JSON that may have comments.
import { parse } from "@std/jsonc/parse";

/** It is sticky, so each match must start where the last ended, and it stops at the first value. */
const SPACE_OR_COMMENT = /\s+|\/\/[^\r\n]*|\/\*[^]*?\*\//gy;

/** A text with only comments and white space gives `{}`. */
export function readJsonc(text: string): unknown {
  const isBlank = text.replace(SPACE_OR_COMMENT, "") === "";
  return isBlank ? {} : parse(text.replace(/^\ufeff/, ""));
}

/** Like {@linkcode readJsonc}, but returns undefined for a text that does not parse. */
export function tryJsonc(text: string): unknown {
  try {
    return readJsonc(text);
  } catch {
    return undefined;
  }
}
