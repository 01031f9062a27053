// Counts a query's words in texts. No text is split into words: each word's
// first letters pick the few patterns that it could match, which keeps a hook fast.
import { pairOf, type Pattern, type Query } from "./query.ts";
import { LETTERS } from "./words.ts";

/** What one text has of a query. Words are their indexes in the query. */
export interface Tally {
  counts: Map<number, number>;
  /** The pairs whose words are at most one word apart in the text. */
  pairs: Set<number>;
}

/** The patterns by slot, each with its word. A word's strongest comes first. */
type Table = (Pattern & { word: number })[][];

const SLOTS = 4096;

/** Returns a function that tallies a folded text; undefined when it has nothing. */
export function tallier(query: Query): (text: string) => Tally | undefined {
  const table: Table = Array(SLOTS).fill([]);
  query.words.forEach(({ patterns }, word) => {
    for (const pattern of patterns) {
      const at = slot(pattern.start, 0);
      table[at] = [...table[at], { ...pattern, word }];
    }
  });
  return (text) => tallyOf(hitsIn(text, table), query.pairs);
}

/** Patterns are filed by their first two letters, or by their first unspaced sign. */
function slot(text: string, at: number): number {
  const first = text.charCodeAt(at);
  const second = at + 1 < text.length ? text.charCodeAt(at + 1) : 0;
  return (first * 37 + LETTERS[first] * LETTERS[second] * second) % SLOTS;
}

interface Hit {
  word: number;
  strength: number;
  /** How many words of the text come before it. */
  place: number;
}

function hitsIn(text: string, table: Table): Hit[] {
  const hits: Hit[] = [];
  const letters = LETTERS;
  const { length } = text;
  for (let at = 0, end = 0, place = 0; at < length; at = end) {
    const first = text.charCodeAt(end++);
    if (letters[first]) {
      while (end < length && letters[text.charCodeAt(end)]) end++;
    } else if (first < 0xe00 || (first >= 0x2000 && first < 0x3041)) continue;
    place++;
    const patterns = table[slot(text, at)];
    for (let next = 0, matched = -1; next < patterns.length; next++) {
      const { start, tail, strength, word } = patterns[next];
      if (
        word !== matched && end - at <= start.length + tail &&
        text.startsWith(start, at)
      ) {
        hits.push({ word, strength, place });
        matched = word;
      }
    }
  }
  return hits;
}

function tallyOf(hits: Hit[], wanted: Set<number>): Tally | undefined {
  if (hits.length === 0) return undefined;
  const tally: Tally = { counts: new Map(), pairs: new Set() };
  hits.forEach(({ word, strength, place }, at) => {
    // Any number of words that only start alike are less than the word itself.
    const count = tally.counts.get(word) ?? 0;
    tally.counts.set(
      word,
      strength < 1 ? Math.max(count, strength) : Math.floor(count) + 1,
    );
    for (
      let back = at - 1;
      back >= 0 && place - hits[back].place <= 2;
      back--
    ) {
      const other = hits[back];
      const pair = pairOf(word, other.word);
      if (
        strength * other.strength === 1 && other.place < place &&
        wanted.has(pair)
      ) tally.pairs.add(pair);
    }
  });
  return tally;
}
