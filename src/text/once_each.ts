/** Makes a value once for each object, and keeps it no longer than the object. */
export function onceEach<K extends object, T>(
  make: (key: K) => T,
): (key: K) => T {
  const made = new WeakMap<K, T>();
  return (key) => {
    if (!made.has(key)) made.set(key, make(key));
    return made.get(key)!;
  };
}
