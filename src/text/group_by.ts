// Groups the items of a list by a key.

/** Maps each key to its items, in order. Node 20 has no `Map.groupBy`. */
export function indexBy<T>(
  items: T[],
  getKey: (item: T) => string,
): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = getKey(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Returns the groups of items with equal keys, in order. */
export function groupBy<T>(items: T[], getKey: (item: T) => string): T[][] {
  return [...indexBy(items, getKey).values()];
}

/** Keeps the first item with each key. */
export function distinctBy<T>(items: T[], getKey: (item: T) => string): T[] {
  return groupBy(items, getKey).map(([first]) => first);
}
