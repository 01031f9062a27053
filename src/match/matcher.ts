// Ranks one set of skills for any number of prompts. Nothing is stored.
import { readHead } from "../host/read.ts";
import { type Skill, summaryOf } from "../skills/skill.ts";
import { type Query, queryOf, type Word } from "./query.ts";
import { requestsIn } from "./requests.ts";
import { type Evidence, raritiesOf, scoreAll } from "./score.ts";
import { tallier } from "./tally.ts";
import { fold } from "./words.ts";

export interface Match {
  skill: Skill;
  score: number;
  /** The words of the prompt that it has, the most telling first. */
  words: Word[];
}

/** How much of which skills' bodies is read. */
export interface Depth {
  /** The number of skills, from the best by name and description on. */
  skills: number;
  read(skill: Skill): string;
}

/** Pure: no file is read. */
export const HEADS_ONLY: Depth = { skills: 0, read: () => "" };

const start = new Uint8Array(8192);

/** As deep as a hook can afford on every prompt. */
export const QUICK: Depth = {
  skills: 16,
  read({ path }) {
    try {
      return new TextDecoder().decode(readHead(path, start)).replace(
        /^[^]*?\n---[^\n]*\n/,
        "",
      );
    } catch {
      // A scan has told of a file that cannot be read, and its head still counts.
      return "";
    }
  },
};

export class Matcher {
  readonly skills: Skill[];
  readonly #depth: Depth;
  readonly #bodies = new Map<Skill, string>();
  #heads?: string[];

  constructor(skills: Skill[], depth: Depth) {
    this.skills = skills;
    this.#depth = depth;
  }

  /** The skills that match at all, best first. Ties keep their order. */
  rank(prompt: string): Match[] {
    const all = requestsIn(prompt).map(queryOf).flatMap((query) =>
      this.#matches(query)
    );
    const best = new Map<Skill, Match>();
    for (const match of all.sort((a, b) => b.score - a.score)) {
      if (!best.has(match.skill)) best.set(match.skill, match);
    }
    return [...best.values()];
  }

  #matches(query: Query): Match[] {
    if (query.words.length === 0) return [];
    const { rarities, evidence } = this.gather(query);
    return scoreAll(query, rarities, evidence).map((
      { evidence, score, shares },
    ) => ({
      skill: evidence.skill,
      score,
      get words() {
        return [...shares].sort((a, b) => b[1] - a[1]).map(([word]) =>
          query.words[word]
        );
      },
    }));
  }

  /** What each skill has of a query. Those with nothing may be left out. */
  gather(query: Query): { rarities: number[]; evidence: Evidence[] } {
    const texts = this.#heads ??= this.skills.map((skill) =>
      fold(`${skill.name} ${summaryOf(skill)}`)
    );
    const average = texts.reduce((sum, { length }) => sum + length, 0) /
      texts.length;
    const tally = tallier(query);
    const heads = texts.map(tally);
    const rarities = raritiesOf(query, heads);
    const readsAll = this.skills.length <= this.#depth.skills;
    const evidence: Evidence[] = [];
    this.skills.forEach((skill, at) => {
      if (!heads[at] && !readsAll) return;
      const name = fold(skill.name);
      evidence.push({
        skill,
        head: heads[at],
        headLength: texts[at].length / average,
        name: tally(name),
        nameLength: name.split(/[-_ ]/).length,
        bodyLength: 0,
      });
    });
    if (this.#depth.skills === 0) return { rarities, evidence };

    const best = readsAll
      ? evidence
      : scoreAll(query, rarities, evidence).slice(0, this.#depth.skills).map((
        { evidence },
      ) => evidence);
    for (const one of best) {
      const body = this.#bodyOf(one.skill);
      one.body = tally(body);
      one.bodyLength = body.length;
    }
    return { rarities, evidence: best };
  }

  /** It starts with the head, so that a short body is not held against a skill. */
  #bodyOf(skill: Skill): string {
    const body = this.#bodies.get(skill) ??
      fold(`${skill.name} ${summaryOf(skill)}\n${this.#depth.read(skill)}`);
    this.#bodies.set(skill, body);
    return body;
  }
}
