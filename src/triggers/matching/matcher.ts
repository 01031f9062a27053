// Ranks one set of skills for any number of prompts. Nothing is stored.
import { readHead } from "../../host/read.ts";
import { type Skill, summaryOf } from "../../skills/skill.ts";
import { exclusionsIn } from "../../text/exclusion.ts";
import { withoutSigned } from "./phrases.ts";
import { type Query, queryOf, type Word } from "./query.ts";
import { requestsIn } from "./requests.ts";
import { type Evidence, raritiesOf, scoreAll } from "./score.ts";
import { tallier } from "./tally.ts";
import { typedIn } from "./typed.ts";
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

const buffer = new Uint8Array(8192);

/** As deep as a hook can afford on every prompt. */
export const QUICK: Depth = {
  skills: 16,
  read({ path }) {
    try {
      const text = new TextDecoder().decode(readHead(path, buffer));
      return text.replace(/^[^]*?\n---[^\n]*\n/, "");
    } catch {
      // The scan reports unreadable files. The name and description still match.
      return "";
    }
  },
};

/** The name, the phrases, and the description without what it rules out, folded. */
function headOf(skill: Skill): string {
  const summary = summaryOf(skill);
  const wanted = exclusionsIn(summary).reduce(
    (rest, [clause]) => rest.replace(clause, ""),
    summary,
  );
  const phrases = skill.triggers?.phrases?.map(withoutSigned).join("; ");
  return fold(`${skill.name} ${wanted}${phrases ? `; ${phrases}` : ""}`);
}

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
    const all = requestsIn(typedIn(prompt)).flatMap((request) =>
      this.#matches(queryOf(request))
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
    const scored = scoreAll(query, rarities, evidence);
    return scored.map(({ evidence: { skill }, score, shares }) => {
      const best = [...shares].sort((a, b) => b[1] - a[1]);
      return { skill, score, words: best.map(([at]) => query.words[at]) };
    });
  }

  /** What each skill has of a query. Those with nothing may be left out. */
  gather(query: Query): { rarities: number[]; evidence: Evidence[] } {
    const texts = this.#heads ??= this.skills.map(headOf);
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

    const best = readsAll ? evidence : scoreAll(query, rarities, evidence)
      .slice(0, this.#depth.skills).map((one) => one.evidence);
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
      `${headOf(skill)}\n${fold(this.#depth.read(skill))}`;
    this.#bodies.set(skill, body);
    return body;
  }
}
