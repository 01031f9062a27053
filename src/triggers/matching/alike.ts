// Whether two short texts, such as the titles of tickets, speak of one thing.
import { indexBy } from "../../text/group_by.ts";
import { queryOf } from "./query.ts";
import { tallier } from "./tally.ts";
import { fold } from "./words.ts";

/** What a shared word of each kind tells. */
const WORTH = { special: 1, everyday: 1, fragment: 1, work: 0.5 };

/** The worth of the words that a text shares with another, and their share of its own. */
interface Overlap {
  shared: number;
  share: number;
}

/** Returns a function that compares one more text with each of `texts`, by its index. */
export function overlapsWith(
  texts: string[],
): (text: string) => (at: number) => Overlap {
  const folded = texts.map((text) =>
    fold(queryOf(text).words.map((word) => word.text).join(" "))
  );
  return (text) => {
    const query = queryOf(text);
    const tally = tallier(query);
    const whole = query.words.reduce((sum, { kind }) => sum + WORTH[kind], 0);
    return (at) => {
      let shared = 0;
      tally(folded[at])?.counts.forEach((_, word) => {
        const { kind, text } = query.words[word];
        // In unspaced scripts a pair of signs counts, so its single signs must not.
        shared += text.length > 1 ? WORTH[kind] : 0;
      });
      return { shared, share: shared / whole };
    };
  };
}

/**
 * Returns a function that gives the indexes of at most `limit` texts that are
 * worth comparing with one more: those that share its rarest words.
 */
export function nearestAmong(
  texts: string[],
  limit: number,
): (text: string) => number[] {
  if (texts.length <= limit) return () => [...texts.keys()];
  const stemsOf = (text: string) =>
    queryOf(text).words.map(({ patterns }) => patterns[0].start);
  const index = indexBy(
    texts.flatMap((text, at) => stemsOf(text).map((stem) => ({ stem, at }))),
    ({ stem }) => stem,
  );
  return (text) => {
    const rarestFirst = stemsOf(text).map((stem) => index.get(stem) ?? [])
      .sort((a, b) => a.length - b.length)
      .flatMap((holders) => holders.slice(0, limit).map(({ at }) => at));
    return [...new Set(rarestFirst)].slice(0, limit).sort((a, b) => a - b);
  };
}
