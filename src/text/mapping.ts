// Reads values from parsed JSON or YAML, whose shape cannot be trusted.

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null &&
    [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

/** Follows a path of keys, and returns undefined if one of them is missing. */
export function valueAt(data: unknown, ...keys: string[]): unknown {
  return keys.reduce(
    (value, key) =>
      isMapping(value) && Object.hasOwn(value, key) ? value[key] : undefined,
    data,
  );
}

/** Like {@linkcode valueAt}, but returns undefined for anything but a string. */
export function textAt(data: unknown, ...keys: string[]): string | undefined {
  const value = valueAt(data, ...keys);
  return typeof value === "string" ? value : undefined;
}

/** Like {@linkcode valueAt}, but returns `[]` for anything but a list. */
export function listAt(data: unknown, ...keys: string[]): unknown[] {
  const value = valueAt(data, ...keys);
  return Array.isArray(value) ? value : [];
}
