import { globToRegExp } from "@std/path/posix/glob-to-regexp";

export function isGlob(text: string): boolean {
  return /[*?[{]/.test(text);
}

/** Returns a test of whether a text matches any of the globs. */
export function matcher(globs: string[]): (text: string) => boolean {
  const patterns = globs.map((glob) => globToRegExp(glob));
  return (text) => patterns.some((pattern) => pattern.test(text));
}
