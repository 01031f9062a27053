// The formula: BM25 over a skill's head and the start of its body, with pairs
// of words, on one scale. docs/architecture.md gives the reasons.
import type { Skill } from "../../skills/skill.ts";
import { type Query, wordsOfPair } from "./query.ts";
import type { Tally } from "./tally.ts";

/** Chosen by `deno task tune`, except `headLength`: it was chosen by what a cut catalogue keeps. */
export const WEIGHTS = {
  /** What a word of each kind tells of a subject; a special word tells 1. */
  fragment: 0.3,
  work: 0.3,
  everyday: 0.7,
  /** How fast words lose weight towards the end of a request. */
  fading: 0.04,
  /** How soon repeats stop adding, in the head and in the body. */
  headSaturation: 1.5,
  bodySaturation: 2,
  /** How much a long head is held against its matches. */
  headLength: 0.75,
  /** A request that has every word of the name. */
  name: 1,
  body: 0.6,
  headPair: 0.45,
  bodyPair: 0.3,
};

export type Weights = typeof WEIGHTS;

/** Rarity is judged as if there were this many more skills, so that it also works among a few. */
const UNSEEN_SKILLS = 100;
/** The characters of a usual body, as far as it is read. */
const USUAL_BODY = 6000;

/** What one skill has of a query. */
export interface Evidence {
  skill: Skill;
  /** Of the name with the description. */
  head?: Tally;
  /** That head's length over the average. */
  headLength: number;
  name?: Tally;
  /** The number of words in the name. */
  nameLength: number;
  body?: Tally;
  bodyLength: number;
}

export interface Scored {
  evidence: Evidence;
  score: number;
  /** What each word of the query adds, by its index. */
  shares: Map<number, number>;
}

/** For each word, from 0.1 when every head has it to 1 when one does. */
export function raritiesOf(
  { words }: Query,
  heads: (Tally | undefined)[],
): number[] {
  const holders = words.map(() => 0);
  for (const head of heads) {
    head?.counts.forEach((count, word) => holders[word] += Math.min(1, count));
  }
  const all = heads.length + UNSEEN_SKILLS;
  return holders.map((count) =>
    1 - 0.9 * Math.log(Math.max(1, count)) / Math.log(all)
  );
}

/**
 * Best first. Every word helps to tell skills apart, but only a telling word
 * shows that a skill is wanted at all. So the order comes from all words alike,
 * and the level of the scores from the words weighed by their kind.
 */
export function scoreAll(
  query: Query,
  rarities: number[],
  all: Evidence[],
  weights: Weights = WEIGHTS,
): Scored[] {
  const kinds = query.words.map(({ kind }) =>
    kind === "special" ? 1 : weights[kind]
  );
  const worth = query.words.map(({ kind }, at) =>
    rarities[at] * (kind === "fragment" ? weights.fragment : 1) /
    (1 + weights.fading * at)
  );
  let [bestSum, bestTelling] = [0, 0];
  const scored = all.map((evidence) => {
    const shares = sharesOf(evidence, weights);
    let [score, telling] = [0, 0];
    shares.forEach((fit, word) => {
      const share = fit * worth[word];
      shares.set(word, share);
      score += share;
      telling += query.words[word].kind === "fragment"
        ? share
        : share * kinds[word];
    });
    bestSum = Math.max(bestSum, score);
    bestTelling = Math.max(bestTelling, telling);
    return { evidence, score, shares };
  });
  // A long request has more words that match by chance.
  const scale = bestTelling / bestSum / Math.sqrt(query.length + 2);
  // Engines may differ in the last bit of a logarithm; the order must not.
  for (const one of scored) {
    one.score = Math.round(one.score * scale * 1e6) / 1e6;
  }
  return scored.filter(({ score }) => score > 0).sort((a, b) =>
    b.score - a.score
  );
}

/** How well the skill has each word: about 1 for once in a usual description. */
function sharesOf(evidence: Evidence, weights: Weights): Map<number, number> {
  const { head, name, body } = evidence;
  const shares = new Map<number, number>();
  const add = (word: number, share: number) =>
    shares.set(word, (shares.get(word) ?? 0) + share);
  const saturate = (count: number, limit: number, length: number) =>
    count * (1 + limit) / (count + limit * length);

  const headLength = 1 - weights.headLength +
    weights.headLength * evidence.headLength;
  for (const [word, count] of head?.counts ?? []) {
    add(word, saturate(count, weights.headSaturation, headLength));
  }
  const bodyLength = 0.25 + 0.75 * evidence.bodyLength / USUAL_BODY;
  for (const [word, count] of body?.counts ?? []) {
    const share = saturate(count, weights.bodySaturation, bodyLength);
    add(word, weights.body * share);
  }

  const inName = [...name?.counts ?? []].filter(([, count]) => count >= 1);
  const covered = Math.min(1, inName.length / evidence.nameLength);
  for (const [word] of inName) add(word, weights.name * covered ** 2);

  head?.pairs.forEach((pair) =>
    wordsOfPair(pair).forEach((word) => add(word, weights.headPair))
  );
  body?.pairs.forEach((pair) =>
    wordsOfPair(pair).forEach((word) => add(word, weights.bodyPair))
  );
  return shares;
}
