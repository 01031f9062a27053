import { parse } from "@std/jsonc/parse";

/** Reads JSON with comments. A file with nothing else in it is `{}`. */
export function readJsonc(text: string): unknown {
  const isBlank = /^(?:\s|\/\/[^\r\n]*(?![^\r\n])|\/\*(?:(?!\*\/)[^])*\*\/)*$/
    .test(text);
  return isBlank ? {} : parse(text.replace(/^\ufeff/, ""));
}
