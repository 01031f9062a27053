// Ranks skills for a prompt. The score is BM25 over a skill's head (its name,
// description and phrases) and the start of its body, with a bonus for pairs of
// words. docs/architecture.md explains the scale.
import { readHead } from "../../host/read.ts";
import { getFullDescription, type Skill } from "../../skills/skill.ts";
import { findExclusions } from "../../text/exclusion.ts";
import { removeSignedWords } from "./phrases.ts";
import { findRequests, removeHarnessText } from "./prompt.ts";
import { decodePair, parseQuery, type Query, type QueryWord } from "./query.ts";
import { createWordCounter, type WordCounts } from "./word_counts.ts";
import { foldText } from "./words.ts";

export interface Match {
  skill: Skill;
  score: number;
  /** The words of the prompt that the skill has, those that add most to the score first. */
  words: QueryWord[];
}

/** How the skills' bodies take part in a ranking. */
interface BodyReader {
  /** How many bodies are read. They are those of the skills with the best heads. */
  limit: number;
  read(skill: Skill): string;
}

/** Reads no file. */
export const HEADS_ONLY: BodyReader = { limit: 0, read: () => "" };

const bodyBuffer = new Uint8Array(8192);

/** Reads as much as a hook can afford on every prompt. */
export const BEST_BODIES: BodyReader = {
  limit: 16,
  read({ path }) {
    try {
      const text = new TextDecoder().decode(readHead(path, bodyBuffer));
      return text.replace(/^[^]*?\n---[^\n]*\n/, "");
    } catch {
      // The scan reports unreadable files. The name and description still match.
      return "";
    }
  },
};

/** Chosen by `deno task tune`, except `headLength`, which was chosen by what a shortened catalogue keeps. */
const WEIGHTS = {
  /** How much a word of each kind says about the subject. A special word says 1. */
  fragment: 0.3,
  work: 0.3,
  everyday: 0.7,
  /** How fast words lose weight towards the end of a request. */
  fading: 0.04,
  /** How soon a repeated word stops adding to the score, in the head and in the body. */
  headSaturation: 1.5,
  bodySaturation: 2,
  /** How much a long head lowers the score of its matches. */
  headLength: 0.75,
  /** The bonus for a request that has every word of the name. */
  name: 1,
  body: 0.6,
  headPair: 0.45,
  bodyPair: 0.3,
};

/** Rarity is measured as if there were this many more skills, so that it also works among a few. */
const IMAGINED_SKILLS = 100;
/** How many characters are read of a usual body. */
const USUAL_BODY_LENGTH = 6000;

/** What one skill has of a query. */
interface SkillCounts {
  skill: Skill;
  head?: WordCounts;
  /** The head's length, divided by the average. */
  headLength: number;
  name?: WordCounts;
  /** The number of words in the name. */
  nameLength: number;
  body?: WordCounts;
  bodyLength: number;
}

/** All that scoring needs, apart from the weights. */
interface QueryCounts {
  query: Query;
  /** For each word, from 0.1 when every head has it to 1 when only one does. */
  rarities: number[];
  skills: SkillCounts[];
}

/** Ranks one set of skills for any number of prompts. */
export class Matcher {
  readonly skills: Skill[];
  readonly #reader: BodyReader;
  readonly #bodies = new Map<Skill, string>();
  #heads?: string[];

  constructor(skills: Skill[], reader: BodyReader) {
    this.skills = skills;
    this.#reader = reader;
  }

  /** Returns the skills that match at all, best first. Ties keep their order. */
  rank(prompt: string): Match[] {
    const matches = findRequests(removeHarnessText(prompt)).map(parseQuery)
      .filter(({ words }) => words.length > 0)
      .flatMap((query) => scoreSkills(this.count(query)));
    const best = new Map<Skill, Match>();
    for (const match of matches.sort((a, b) => b.score - a.score)) {
      if (!best.has(match.skill)) best.set(match.skill, match);
    }
    return [...best.values()];
  }

  /** Counts a query's words in each skill. Skills that have none may be left out. */
  count(query: Query): QueryCounts {
    const { limit } = this.#reader;
    const texts = this.#heads ??= this.skills.map(buildHead);
    const totalLength = texts.reduce((sum, { length }) => sum + length, 0);
    const count = createWordCounter(query);
    const heads = texts.map(count);
    const rarities = measureRarities(query, heads);
    const readsAll = this.skills.length <= limit;
    let skills: SkillCounts[] = [];
    this.skills.forEach((skill, at) => {
      if (!heads[at] && !readsAll) return;
      const name = foldText(skill.name);
      skills.push({
        skill,
        head: heads[at],
        headLength: texts[at].length / (totalLength / texts.length),
        name: count(name),
        nameLength: name.split(/[-_ ]/).length,
        bodyLength: 0,
      });
    });
    if (limit === 0) return { query, rarities, skills };

    if (!readsAll) {
      skills = scoreSkills({ query, rarities, skills }).slice(0, limit)
        .map(({ skill }) => skills.find((counts) => counts.skill === skill)!);
    }
    for (const counts of skills) {
      const body = this.#readBody(counts.skill);
      counts.body = count(body);
      counts.bodyLength = body.length;
    }
    return { query, rarities, skills };
  }

  /** The text starts with the head, so that a short body does not lower a skill's score. */
  #readBody(skill: Skill): string {
    const body = this.#bodies.get(skill) ??
      `${buildHead(skill)}\n${foldText(this.#reader.read(skill))}`;
    this.#bodies.set(skill, body);
    return body;
  }
}

/** Joins and folds the name, the description without what it rules out, and the phrases. */
function buildHead(skill: Skill): string {
  let summary = getFullDescription(skill);
  for (const [clause] of findExclusions(summary)) {
    summary = summary.replace(clause, "");
  }
  const phrases = skill.triggers?.phrases?.map(removeSignedWords).join("; ");
  return foldText(`${skill.name} ${summary}${phrases ? `; ${phrases}` : ""}`);
}

function measureRarities(
  { words }: Query,
  heads: (WordCounts | undefined)[],
): number[] {
  const holders = words.map(() => 0);
  for (const head of heads) {
    head?.counts.forEach((count, word) => holders[word] += Math.min(1, count));
  }
  const all = heads.length + IMAGINED_SKILLS;
  return holders.map((count) =>
    1 - 0.9 * Math.log(Math.max(1, count)) / Math.log(all)
  );
}

/**
 * Scores the skills, best first. Every word helps to tell skills apart, but only a
 * word about the subject shows that a skill is wanted at all. So the order comes
 * from all words alike, and the level of the scores from words weighed by their kind.
 */
export function scoreSkills(
  { query, rarities, skills }: QueryCounts,
  weights: typeof WEIGHTS = WEIGHTS,
): Match[] {
  const orderWeights = query.words.map(({ kind }, at) =>
    rarities[at] * (kind === "fragment" ? weights.fragment : 1) /
    (1 + weights.fading * at)
  );
  // A fragment's weight is in `orderWeights` already.
  const levelWeights = query.words.map(({ kind }) =>
    kind === "special" || kind === "fragment" ? 1 : weights[kind]
  );
  let bestScore = 0;
  let bestLevel = 0;
  const matches = skills.map((counts): Match => {
    const parts = [...measureFits(counts, weights)]
      .map(([word, fit]) => ({ word, points: fit * orderWeights[word] }));
    let score = 0;
    let level = 0;
    for (const { word, points } of parts) {
      score += points;
      level += points * levelWeights[word];
    }
    bestScore = Math.max(bestScore, score);
    bestLevel = Math.max(bestLevel, level);
    const words = parts.sort((a, b) => b.points - a.points)
      .map(({ word }) => query.words[word]);
    return { skill: counts.skill, score, words };
  });
  // A long request has more words that match by chance.
  const scale = bestLevel / bestScore / Math.sqrt(query.length + 2);
  // Engines may differ in the last bit of a logarithm, and rounding keeps the order the same.
  for (const match of matches) {
    match.score = Math.round(match.score * scale * 1e6) / 1e6;
  }
  return matches.filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
}

/** Measures how well a skill fits each word. One use in a usual description gives about 1. */
function measureFits(
  counts: SkillCounts,
  weights: typeof WEIGHTS,
): Map<number, number> {
  const { head, name, body } = counts;
  const fits = new Map<number, number>();
  const add = (word: number, fit: number) =>
    fits.set(word, (fits.get(word) ?? 0) + fit);
  const saturate = (count: number, limit: number, length: number) =>
    count * (1 + limit) / (count + limit * length);

  const headLength = 1 - weights.headLength +
    weights.headLength * counts.headLength;
  for (const [word, count] of head?.counts ?? []) {
    add(word, saturate(count, weights.headSaturation, headLength));
  }
  const bodyLength = 0.25 + 0.75 * counts.bodyLength / USUAL_BODY_LENGTH;
  for (const [word, count] of body?.counts ?? []) {
    const fit = saturate(count, weights.bodySaturation, bodyLength);
    add(word, weights.body * fit);
  }

  const inName = [...name?.counts ?? []].filter(([, count]) => count >= 1);
  const covered = Math.min(1, inName.length / counts.nameLength);
  for (const [word] of inName) add(word, weights.name * covered ** 2);

  for (const pair of head?.pairs ?? []) {
    for (const word of decodePair(pair)) add(word, weights.headPair);
  }
  for (const pair of body?.pairs ?? []) {
    for (const word of decodePair(pair)) add(word, weights.bodyPair);
  }
  return fits;
}
