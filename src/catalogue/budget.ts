// Decides how much of each skill stays when the catalogue is over its budget.
import { getFullDescription, type Skill } from "../skills/skill.ts";
import { HEADS_ONLY, Matcher } from "../triggers/matching/matcher.ts";
import { addRelatedSkills } from "../triggers/matching/related.ts";
import { createNameTest } from "../triggers/matching/words.ts";
import type { CatalogueLayout } from "./layout.ts";
import { shorten } from "./shorten.ts";

/** A hook sends at most this many bytes where each turn's text stays in the history. */
export const DEFAULT_BUDGET = 10_000;
/** With this many characters of a description, the model can choose a skill without our guess. */
export const SEEN_LENGTH = 160;
/** This many of the best matches for a prompt stay whole. */
const WHOLE_MATCHES = 3;
/** The other matches keep this many characters. */
export const MATCH_LENGTH = 80;
/** A description that is shorter than this says no more than the name. */
const MIN_USEFUL_LENGTH = 40;
/** A shortened text is about this much longer than asked, for the ends of words and ellipses. */
const SHORTEN_OVERRUN = 9;

/** The description that each listed skill keeps, which is `""` for a bare name. */
export type KeptDescriptions = Map<Skill, string>;

/** Fills the tracker with entries, the most needed first. */
export function spendBudget(
  skills: Skill[],
  tracker: BudgetTracker,
  prompt = "",
): void {
  const isNamed = createNameTest(prompt);
  const ranked = new Matcher(skills, HEADS_ONLY).rank(prompt);
  const matches = addRelatedSkills(ranked, skills);
  const ordered = [...new Set([...matches, ...skills])];

  const named = ordered.filter(({ name }) => isNamed(name));
  const pinned = ordered.filter(({ pinned }) => pinned);
  const essential = [...new Set([...named, ...pinned])];
  if (!tracker.addNames(essential)) return;
  if (!tracker.describeEvenly(essential)) return;
  for (const { skill } of ranked.slice(0, WHOLE_MATCHES)) {
    tracker.add(skill, getFullDescription(skill));
  }
  // An agent cannot use a skill that it has not heard of. So all the names come
  // before the other matches' descriptions, if they fit in half of the room.
  tracker.addAllWithin(tracker.room / 2, ordered, () => "");
  for (const skill of matches) {
    if (!tracker.add(skill, shorten(getFullDescription(skill), MATCH_LENGTH))) {
      break;
    }
  }
  if (tracker.addNames(ordered)) tracker.describeEvenly(ordered);
}

/** Holds the entries chosen so far, and the room that is left. An entry can only grow. */
export class BudgetTracker {
  readonly kept: KeptDescriptions = new Map();
  room: number;
  readonly #sizes = new Map<Skill, number>();
  readonly #dirs = new Set<string>();
  readonly #layout: CatalogueLayout;
  readonly #sizeOf: (text: string) => number;

  constructor(
    room: number,
    layout: CatalogueLayout,
    sizeOf: (text: string) => number,
  ) {
    this.room = room;
    this.#layout = layout;
    this.#sizeOf = sizeOf;
  }

  /** Returns false, and adds nothing, when there is no room. */
  add(skill: Skill, description: string): boolean {
    const growth = this.#measureGrowth(skill, description);
    if (growth === 0) return true;
    const header = this.#dirs.has(skill.dir)
      ? 0
      : this.#sizeOf(this.#layout.header(skill.dir, this.#dirs.size === 0));
    if (growth + header > this.room) return false;
    this.room -= growth + header;
    this.#dirs.add(skill.dir);
    this.#sizes.set(skill, (this.#sizes.get(skill) ?? 0) + growth);
    this.kept.set(skill, description);
    return true;
  }

  /** Adds names in order, and returns whether there was room for all of them. */
  addNames(skills: Skill[]): boolean {
    return skills.every((skill) => this.kept.has(skill) || this.add(skill, ""));
  }

  /** Adds the entries if they need no more than `limit` together. Otherwise adds none, and returns false. */
  addAllWithin(
    limit: number,
    skills: Skill[],
    describe: (skill: Skill) => string,
  ): boolean {
    const texts: string[] = [];
    for (const skill of skills) {
      const text = describe(skill);
      limit -= this.#measureGrowth(skill, text);
      if (limit < 0) return false;
      texts.push(text);
    }
    skills.every((skill, at) => this.add(skill, texts[at]));
    return true;
  }

  /**
   * Gives skills that are already listed the longest descriptions that fit for all.
   * If even the shortest do not fit, as many skills as possible get those. Returns
   * whether every description is whole.
   */
  describeEvenly(skills: Skill[]): boolean {
    let length = this.#estimateLength(skills);
    const describe = (skill: Skill) =>
      shorten(getFullDescription(skill), length);
    while (length > MIN_USEFUL_LENGTH) {
      if (this.addAllWithin(this.room, skills, describe)) break;
      length = Math.max(MIN_USEFUL_LENGTH, Math.floor(length * 0.97));
    }
    if (length === MIN_USEFUL_LENGTH) {
      skills.every((skill) => this.add(skill, describe(skill)));
    }
    return skills.every((skill) =>
      this.kept.get(skill) === getFullDescription(skill)
    );
  }

  /** Finds by bisection about the longest length that fits, without shortening any text. */
  #estimateLength(skills: Skill[]): number {
    const texts = skills.map((skill) => {
      const summary = getFullDescription(skill);
      const perCharacter = this.#sizeOf(summary) / (summary.length || 1);
      const kept = this.kept.get(skill)!.length;
      return { whole: summary.length, kept, perCharacter };
    });
    let low = MIN_USEFUL_LENGTH;
    let high = texts.reduce((most, { whole }) => Math.max(most, whole), low);
    while (low < high) {
      const length = Math.ceil((low + high) / 2);
      let growth = 0;
      for (const { whole, kept, perCharacter } of texts) {
        const added = Math.min(whole, length + SHORTEN_OVERRUN) - kept;
        growth += Math.max(0, added) * perCharacter;
      }
      if (growth <= this.room) low = length;
      else high = length - 1;
    }
    return low;
  }

  /** Returns how much more room the entry would take than the skill's present one. */
  #measureGrowth(skill: Skill, description: string): number {
    const size = this.#sizeOf(this.#layout.entry(skill, description));
    return Math.max(0, size - (this.#sizes.get(skill) ?? 0));
  }
}
