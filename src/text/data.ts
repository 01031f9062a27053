// Parses JSON with comments, and reads values from data whose shape cannot be trusted.
import { parse } from "@std/jsonc/parse";

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null &&
    [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

/** Follows a path of keys, and returns undefined if one of them is missing. */
export function getValue(data: unknown, ...keys: string[]): unknown {
  return keys.reduce(
    (value, key) =>
      isMapping(value) && Object.hasOwn(value, key) ? value[key] : undefined,
    data,
  );
}

/** Like {@linkcode getValue}, but returns undefined for anything but a string. */
export function getString(
  data: unknown,
  ...keys: string[]
): string | undefined {
  const value = getValue(data, ...keys);
  return typeof value === "string" ? value : undefined;
}

/** Like {@linkcode getValue}, but returns `[]` for anything but a list. */
export function getList(data: unknown, ...keys: string[]): unknown[] {
  const value = getValue(data, ...keys);
  return Array.isArray(value) ? value : [];
}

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
