// Whether two short texts, such as the titles of tickets, speak of one thing.
import { queryOf } from "./query.ts";
import { tallier } from "./tally.ts";
import { fold } from "./words.ts";

/** What a shared word of each kind tells. */
const WORTH = { special: 1, everyday: 1, fragment: 1, work: 0.5 };

/**
 * Returns a function that gives, for each of `texts`, the worth of the words
 * that it shares with one more text, and their share of that text's words.
 */
export function overlapsWith(
  texts: string[],
): (text: string) => { shared: number; share: number }[] {
  const folded = texts.map((text) =>
    fold(queryOf(text).words.map((word) => word.text).join(" "))
  );
  return (text) => {
    const query = queryOf(text);
    const tally = tallier(query);
    const whole = query.words.reduce((sum, { kind }) => sum + WORTH[kind], 0);
    return folded.map((other) => {
      let shared = 0;
      tally(other)?.counts.forEach((_, word) => {
        const { kind, text } = query.words[word];
        // Each pair of unspaced signs comes with its two signs.
        shared += text.length > 1 ? WORTH[kind] : 0;
      });
      return { shared, share: shared / whole };
    });
  };
}
