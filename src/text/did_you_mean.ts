import { levenshteinDistance } from "@std/text/levenshtein-distance";
import { quote } from "./escape.ts";

/** `. Did you mean "x"?` when one of `known` is close to `word`, or else `""`. */
export function didYouMean(word: string, known: readonly string[]): string {
  const typed = word.toLowerCase();
  const [best] = known
    .map((name) => ({ name, distance: levenshteinDistance(typed, name) }))
    .filter(({ name, distance }) =>
      distance <= Math.max(2, typed.length / 4) ||
      (typed.length > 2 && name.includes(typed))
    )
    .sort((a, b) => a.distance - b.distance);
  return best ? `. Did you mean ${quote(best.name)}?` : "";
}

/** Returns `name`, or throws a `RangeError` when it is not among `names`. */
export function known<T extends string>(
  what: string,
  name: T,
  names: readonly string[],
): T {
  if (names.includes(name)) return name;
  throw new RangeError(
    `Unknown ${what} ${quote(name)}${didYouMean(name, names)}`,
  );
}
