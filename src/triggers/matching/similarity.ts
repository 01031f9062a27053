// Measures how alike short texts are, such as the titles of tickets.
import { indexBy } from "../../text/group_by.ts";
import { parseQuery } from "./query.ts";
import { createWordCounter } from "./word_counts.ts";
import { foldText } from "./words.ts";

const WEIGHT_BY_KIND = { special: 1, everyday: 1, fragment: 1, work: 0.5 };

interface Overlap {
  /** The weight of the words that both texts have. */
  shared: number;
  /** That weight, as a share of the weight of all the new text's words. */
  share: number;
}

/** Returns a function that compares a new text with any one of `texts`, chosen by its index. */
export function createOverlapMeasure(
  texts: string[],
): (text: string) => (at: number) => Overlap {
  const folded = texts.map((text) =>
    foldText(parseQuery(text).words.map((word) => word.text).join(" "))
  );
  return (text) => {
    const query = parseQuery(text);
    const count = createWordCounter(query);
    const weights = query.words.map(({ kind }) => WEIGHT_BY_KIND[kind]);
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    return (at) => {
      let shared = 0;
      for (const word of count(folded[at])?.counts.keys() ?? []) {
        // In unspaced text a pair of characters counts, so its halves must not.
        if (query.words[word].text.length > 1) shared += weights[word];
      }
      return { shared, share: shared / total };
    };
  };
}

/**
 * Returns a function that picks the texts that are worth comparing with a new one.
 * It gives the indexes of at most `limit` texts, those that share its rarest words.
 */
export function createSimilarTextFinder(
  texts: string[],
  limit: number,
): (text: string) => number[] {
  if (texts.length <= limit) return () => [...texts.keys()];
  const listPrefixes = (text: string) =>
    parseQuery(text).words.map(({ prefixes }) => prefixes[0].start);
  const uses = texts.flatMap((text, at) =>
    listPrefixes(text).map((prefix) => ({ prefix, at }))
  );
  const byPrefix = indexBy(uses, ({ prefix }) => prefix);
  return (text) => {
    const rarestFirst = listPrefixes(text)
      .map((prefix) => byPrefix.get(prefix) ?? [])
      .sort((a, b) => a.length - b.length)
      .flatMap((same) => same.slice(0, limit).map(({ at }) => at));
    return [...new Set(rarestFirst)].slice(0, limit).sort((a, b) => a - b);
  };
}
