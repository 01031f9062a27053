// deno-lint-ignore-file no-control-regex

/** A control character, or any white space but a plain space. */
const ODD_SPACE =
  /[\0-\x1f\x7f-\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff]/;

/** Folds every run of white space and control characters into one space. */
export function oneLine(text: string): string {
  const isClean = !ODD_SPACE.test(text) && !text.includes("  ");
  return (isClean ? text : text.replace(/[\s\0-\x1f\x7f-\x9f]+/g, " ")).trim();
}
