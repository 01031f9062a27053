// Remembers the results of a function of one argument.

/** Calls `make` once for each object, and keeps the result no longer than the object. */
export function memoiseByObject<K extends object, T>(
  make: (key: K) => T,
): (key: K) => T {
  return withCache(new WeakMap<K, T>(), make);
}

/** Calls `make` once for each text, such as a path. */
export function memoiseByText<T>(
  make: (text: string) => T,
): (text: string) => T {
  return withCache(new Map<string, T>(), make);
}

function withCache<K, T>(
  cache: Pick<Map<K, T>, "has" | "get"> & { set(key: K, value: T): unknown },
  make: (key: K) => T,
): (key: K) => T {
  return (key) => {
    if (!cache.has(key)) cache.set(key, make(key));
    return cache.get(key)!;
  };
}
