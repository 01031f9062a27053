// Counts a query's words in texts. No text is split into words: one pattern
// finds the few that could match, which keeps a hook fast.
import { indexBy } from "../../text/group_by.ts";
import { matchesIn } from "../../text/matches.ts";
import { pairOf, type Pattern, type Query } from "./query.ts";
import { countWords, wordsStarting } from "./words.ts";

/** What one text has of a query. Words are their indexes in the query. */
export interface Tally {
  counts: Map<number, number>;
  /** The pairs whose words are at most one word apart in the text. */
  pairs: Set<number>;
}

/** The patterns by first letter, each with its word. A word's strongest comes first. */
type Table = Map<string, (Pattern & { word: number })[]>;

interface Hit {
  word: number;
  strength: number;
  /** Where it starts in the text. */
  at: number;
}

/** Returns a function that tallies a folded text; undefined when it has nothing. */
export function tallier(query: Query): (text: string) => Tally | undefined {
  const all = query.words.flatMap(({ patterns }, word) =>
    patterns.map((pattern) => ({ ...pattern, word }))
  );
  const table: Table = indexBy(all, ({ start }) => start[0]);
  const finder = wordsStarting(all.map(({ start }) => start));
  return (text) => {
    const hits = hitsIn(text, finder, table);
    if (hits.length === 0) return undefined;
    return { counts: countsOf(hits), pairs: pairsOf(hits, text, query.pairs) };
  };
}

function hitsIn(text: string, finder: RegExp, table: Table): Hit[] {
  const hits: Hit[] = [];
  for (const { 0: found, index: at } of matchesIn(text, finder)) {
    let matched;
    for (const { start, tail, strength, word } of table.get(text[at])!) {
      if (word === matched) continue;
      if (found.length <= start.length + tail && text.startsWith(start, at)) {
        hits.push({ word, strength, at });
        matched = word;
      }
    }
  }
  return hits;
}

function countsOf(hits: Hit[]): Map<number, number> {
  const counts = new Map<number, number>();
  for (const { word, strength } of hits) {
    // Words that only start alike never add up to as much as the word itself.
    const count = counts.get(word) ?? 0;
    counts.set(
      word,
      strength < 1 ? Math.max(count, strength) : Math.floor(count) + 1,
    );
  }
  return counts;
}

/** Two words and what is between them seldom take more characters than this. */
const NEAR = 100;

function pairsOf(hits: Hit[], text: string, wanted: Set<number>): Set<number> {
  const pairs = new Set<number>();
  for (let next = 1; next < hits.length; next++) {
    const hit = hits[next];
    for (let back = next - 1; hit.at - hits[back]?.at <= NEAR; back--) {
      const other = hits[back];
      const pair = pairOf(hit.word, other.word);
      if (
        hit.strength === 1 && other.strength === 1 && other.at < hit.at &&
        wanted.has(pair) && !pairs.has(pair) &&
        countWords(text.slice(other.at, hit.at)) <= 2
      ) pairs.add(pair);
    }
  }
  return pairs;
}
