// BM25, with no stored index.
import { type Skill, summaryOf } from "../skills/skill.ts";
import { tally } from "./tally.ts";
import { fold, namesIn, type Term, termsOf } from "./words.ts";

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
  const heads = skills.map((skill) =>
    `${skill.name} `.repeat(NAME_WEIGHT) + summaryOf(skill)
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
  const folded = texts.map(fold);
  const average = folded.reduce((sum, { length }) => sum + length, 0) /
    texts.length;
  tally(folded, terms).forEach((counts, at) => {
    const rarity = Math.log(
      1 + (texts.length - counts.size + 0.5) / (counts.size + 0.5),
    );
    counts.forEach((count, owner) => {
      const length = 1 - B + B * folded[owner].length / average;
      scores[owner] += terms[at].weight * rarity * count /
        (count + K1 * length);
    });
  });
}
