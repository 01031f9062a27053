/** Makes a value once for each object, and keeps it no longer than the object. */
export function onceEach<K extends object, T>(
  make: (key: K) => T,
): (key: K) => T {
  return keptIn(new WeakMap<K, T>(), make);
}

/** Makes a value once for each text, such as a path. */
export function oncePerText<T>(make: (text: string) => T): (text: string) => T {
  return keptIn(new Map<string, T>(), make);
}

function keptIn<K, T>(
  made: Pick<Map<K, T>, "has" | "get"> & { set(key: K, value: T): unknown },
  make: (key: K) => T,
): (key: K) => T {
  return (key) => {
    if (!made.has(key)) made.set(key, make(key));
    return made.get(key)!;
  };
}
