// BM25 with no index. No text is split into words: each word's first letters pick
// the few query terms that it could match, which is what keeps a hook fast.
import type { Skill } from "../skills/skill.ts";
import { fold, LETTERS, namesIn, type Term, termsOf } from "./words.ts";

/** How soon repeats of a term stop adding to a score. */
const K1 = 2;
/** How much a long text is held against its matches. */
const B = 0.75;
/** A word of the name counts as this many in the description. */
const NAME_WEIGHT = 2;

export interface Match {
  skill: Skill;
  score: number;
}

/** The skills that match a query at all, best first. Ties keep their order. */
export function rank(
  skills: Skill[],
  query: string,
  bodies?: string[],
): Match[] {
  const terms = termsOf(query);
  if (terms.length === 0) return [];
  const scores = new Float64Array(skills.length);
  const heads = skills.map(({ name, description }) =>
    `${name} `.repeat(NAME_WEIGHT) + description
  );
  addScores(scores, heads, terms);
  if (bodies) addScores(scores, bodies, terms);
  // Engines may differ in the last bit of a logarithm; the order must not.
  return skills
    .map((skill, at) => ({ skill, score: Math.round(scores[at] * 1e6) / 1e6 }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
}

/** The few skills that a prompt names or clearly matches; often none. */
export function relevant(skills: Skill[], prompt: string): Skill[] {
  const isNamed = namesIn(prompt);
  const matches = rank(skills, prompt).slice(0, 8);
  // What one word scores when hardly any other skill has it.
  const rareWord = Math.log(skills.length) / 2;
  const least = Math.max(rareWord, (matches[0]?.score ?? 0) / 2);
  return [
    ...new Set([
      ...skills.filter(({ name }) => isNamed(name)),
      ...matches.filter(({ score }) => score >= least).map(({ skill }) =>
        skill
      ),
    ]),
  ];
}

function addScores(scores: Float64Array, texts: string[], terms: Term[]): void {
  const tallies = terms.map((term): Tally => ({ ...term, counts: new Map() }));
  const table: Tally[][] = Array(SLOTS).fill([]);
  for (const tally of tallies) {
    const at = slot(tally.text, 0);
    table[at] = [...table[at], tally];
  }
  const lengths = texts.map((text, owner) => count(fold(text), owner, table));
  const average = lengths.reduce((sum, length) => sum + length, 0) /
    texts.length;
  for (const { counts, weight } of tallies) {
    const rarity = Math.log(
      1 + (texts.length - counts.size + 0.5) / (counts.size + 0.5),
    );
    counts.forEach((count, owner) => {
      const length = 1 - B + B * lengths[owner] / average;
      scores[owner] += weight * rarity * count / (count + K1 * length);
    });
  }
}

/** A term, and how often each text has it. */
interface Tally extends Term {
  counts: Map<number, number>;
}

const SLOTS = 4096;

/** Terms are filed by their first two letters, or by their first unspaced sign. */
function slot(text: string, at: number): number {
  const first = text.charCodeAt(at);
  const second = at + 1 < text.length ? text.charCodeAt(at + 1) : 0;
  return (first * 37 + LETTERS[first] * LETTERS[second] * second) % SLOTS;
}

/** Tallies the terms in one pass over a text, and returns its length. */
function count(text: string, owner: number, table: Tally[][]): number {
  const letters = LETTERS;
  const { length } = text;
  for (let at = 0, end = 0; at < length; at = end) {
    const first = text.charCodeAt(end++);
    if (letters[first]) {
      while (end < length && letters[text.charCodeAt(end)]) end++;
    } else if (first < 0xe00) continue;
    const tallies = table[slot(text, at)];
    for (let next = 0; next < tallies.length; next++) {
      const { text: start, tail, counts } = tallies[next];
      if (end - at > start.length + tail || !text.startsWith(start, at)) {
        continue;
      }
      counts.set(owner, (counts.get(owner) ?? 0) + 1);
    }
  }
  return length;
}
