/** The items by their keys, in order. Node 20 has no `Map.groupBy`. */
export function indexBy<T>(
  items: T[],
  keyOf: (item: T) => string,
): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The items with equal keys, in order. */
export function groupBy<T>(items: T[], keyOf: (item: T) => string): T[][] {
  return [...indexBy(items, keyOf).values()];
}

/** The first item with each key. */
export function distinctBy<T>(items: T[], keyOf: (item: T) => string): T[] {
  return groupBy(items, keyOf).map(([first]) => first);
}
