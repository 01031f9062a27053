// Counts a query's terms in texts. No text is split into words: each word's
// first letters pick the few terms that it could match, which keeps a hook fast.
import { LETTERS, type Term } from "./words.ts";

/** How often each text, by its index, has a term. Texts without it are absent. */
export type Counts = Map<number, number>;

interface Counter {
  term: Term;
  counts: Counts;
}

const SLOTS = 4096;

/** The counts of each term, in the terms' order. The texts must be folded. */
export function tally(texts: string[], terms: Term[]): Counts[] {
  const counters = terms.map((term): Counter => ({ term, counts: new Map() }));
  const table: Counter[][] = Array(SLOTS).fill([]);
  for (const counter of counters) {
    const at = slot(counter.term.text, 0);
    table[at] = [...table[at], counter];
  }
  texts.forEach((text, owner) => countIn(text, owner, table));
  return counters.map(({ counts }) => counts);
}

/** Terms are filed by their first two letters, or by their first unspaced sign. */
function slot(text: string, at: number): number {
  const first = text.charCodeAt(at);
  const second = at + 1 < text.length ? text.charCodeAt(at + 1) : 0;
  return (first * 37 + LETTERS[first] * LETTERS[second] * second) % SLOTS;
}

function countIn(text: string, owner: number, table: Counter[][]): void {
  const letters = LETTERS;
  const { length } = text;
  for (let at = 0, end = 0; at < length; at = end) {
    const first = text.charCodeAt(end++);
    if (letters[first]) {
      while (end < length && letters[text.charCodeAt(end)]) end++;
    } else if (first < 0xe00) continue;
    const counters = table[slot(text, at)];
    for (let next = 0; next < counters.length; next++) {
      const { term: { text: start, tail }, counts } = counters[next];
      if (end - at <= start.length + tail && text.startsWith(start, at)) {
        counts.set(owner, (counts.get(owner) ?? 0) + 1);
      }
    }
  }
}
