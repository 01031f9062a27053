import { levenshteinDistance } from "@std/text/levenshtein-distance";
import { quote } from "./escape.ts";

/** The one of `known` that `word` may be a slip for. */
export function nearest(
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

/** `. Did you mean "x"?` when one of `known` is close to `word`, or else `""`. */
export function didYouMean(word: string, known: readonly string[]): string {
  const best = nearest(word, known);
  return best === undefined ? "" : `. Did you mean ${quote(best)}?`;
}
