import { parse } from "@std/jsonc/parse";

/** Reads JSON with comments. A file with nothing else in it is `{}`. */
export function readJsonc(text: string): unknown {
  // Each match must start where the last ended, so this stops at the first value.
  const isBlank = text.replace(/\s+|\/\/[^\r\n]*|\/\*[^]*?\*\//gy, "") === "";
  return isBlank ? {} : parse(text.replace(/^\ufeff/, ""));
}

/** Like {@linkcode readJsonc}, but undefined for a text that does not parse. */
export function tryJsonc(text: string): unknown {
  try {
    return readJsonc(text);
  } catch {
    return undefined;
  }
}
