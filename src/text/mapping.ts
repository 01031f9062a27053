export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null &&
    [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

/** What lies at a path of keys in parsed data of any shape. */
export function valueAt(data: unknown, ...keys: string[]): unknown {
  return keys.reduce(
    (value, key) =>
      isMapping(value) && Object.hasOwn(value, key) ? value[key] : undefined,
    data,
  );
}

/** Like {@linkcode valueAt}; undefined for anything but text. */
export function textAt(data: unknown, ...keys: string[]): string | undefined {
  const value = valueAt(data, ...keys);
  return typeof value === "string" ? value : undefined;
}

/** Like {@linkcode valueAt}; empty for anything but a list. */
export function listAt(data: unknown, ...keys: string[]): unknown[] {
  const value = valueAt(data, ...keys);
  return Array.isArray(value) ? value : [];
}
