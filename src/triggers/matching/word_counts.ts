// Counts a query's words in texts. To keep a hook fast, a text is not split into
// words: one pattern finds the few words that could match.
import { indexBy } from "../../text/group_by.ts";
import { findMatches } from "../../text/regex.ts";
import { encodePair, type Query } from "./query.ts";
import { buildPrefixFinder, countWords } from "./words.ts";

/** What one text has of a query. A word is known by its index in the query. */
export interface WordCounts {
  counts: Map<number, number>;
  /** The query's pairs that have at most one word between them in the text. */
  pairs: Set<number>;
}

interface WordOccurrence {
  word: number;
  strength: number;
  /** Where it starts in the text. */
  at: number;
}

/** Returns a function that counts the query's words in a folded text, or gives undefined if there are none. */
export function createWordCounter(
  query: Query,
): (text: string) => WordCounts | undefined {
  const all = query.words.flatMap(({ prefixes }, word) =>
    prefixes.map((prefix) => ({ ...prefix, word }))
  );
  const byFirstLetter = indexBy(all, ({ start }) => start[0]);
  const finder = buildPrefixFinder(all.map(({ start }) => start));
  return (text) => {
    const found: WordOccurrence[] = [];
    for (const { 0: candidate, index: at } of findMatches(text, finder)) {
      // Only the first prefix of a word that matches, its strongest, is counted.
      let matched;
      for (const prefix of byFirstLetter.get(text[at])!) {
        const { start, tail, strength, word } = prefix;
        const isTooLong = candidate.length > start.length + tail;
        if (word !== matched && !isTooLong && text.startsWith(start, at)) {
          found.push({ word, strength, at });
          matched = word;
        }
      }
    }
    if (found.length === 0) return undefined;
    return { counts: addUp(found), pairs: findPairs(found, text, query.pairs) };
  };
}

function addUp(found: WordOccurrence[]): Map<number, number> {
  const counts = new Map<number, number>();
  for (const { word, strength } of found) {
    // Words that only start alike never add up to as much as the word itself.
    const count = counts.get(word) ?? 0;
    if (strength < 1) counts.set(word, Math.max(count, strength));
    else counts.set(word, Math.floor(count) + 1);
  }
  return counts;
}

/** Two words and what is between them seldom take more characters than this. */
const MAX_PAIR_SPAN = 100;

function findPairs(
  found: WordOccurrence[],
  text: string,
  wanted: Set<number>,
): Set<number> {
  const pairs = new Set<number>();
  const exact = found.filter(({ strength }) => strength === 1);
  exact.forEach((second, index) => {
    for (let back = index - 1; back >= 0; back--) {
      const first = exact[back];
      if (second.at - first.at > MAX_PAIR_SPAN) break;
      const pair = encodePair(first.word, second.word);
      const isNew = first.at < second.at && wanted.has(pair) &&
        !pairs.has(pair);
      if (isNew && countWords(text.slice(first.at, second.at)) <= 2) {
        pairs.add(pair);
      }
    }
  });
  return pairs;
}
