// Suggests a known name for one that may be a typo.
import { levenshteinDistance } from "@std/text/levenshtein-distance";
import { quote } from "./escape.ts";

/** Returns the known name that is closest to `word`, if any is close. */
export function findClosestName(
  word: string,
  known: readonly string[],
): string | undefined {
  const typed = word.slice(0, 200).toLowerCase();
  return known
    .map((name) => ({ name, distance: levenshteinDistance(typed, name) }))
    .filter(({ name, distance }) =>
      distance <= Math.max(2, typed.length / 4) ||
      (typed.length > 2 && name.includes(typed))
    )
    .sort((a, b) => a.distance - b.distance)[0]?.name;
}

/** Returns `. Did you mean "x"?` if a known name is close to `word`, or else `""`. */
export function didYouMean(word: string, known: readonly string[]): string {
  const best = findClosestName(word, known);
  return best === undefined ? "" : `. Did you mean ${quote(best)}?`;
}
