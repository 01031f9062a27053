// Decides how much of each skill stays when the catalogue is over its budget.
import { rank } from "../match/rank.ts";
import { namesIn } from "../match/words.ts";
import type { Skill } from "../skills/skill.ts";
import { byteLength } from "../text/size.ts";
import type { Layout } from "./layout.ts";
import { shorten } from "./shorten.ts";

/** The description that each skill keeps: `""` for a bare name. */
export type Plan = Map<Skill, string>;

/** This many of the best matches for a prompt stay whole. */
const BEST = 3;
/** The characters that the other matches keep. */
export const MATCH_LENGTH = 80;
/** Shorter than this, a description says no more than the name. */
const MIN_LENGTH = 40;

/** Fills `room` bytes with headers and entries, the most needed first. */
export function plan(
  skills: Skill[],
  room: number,
  layout: Layout,
  prompt = "",
): Plan {
  const page = new Page(room, layout);
  const isNamed = namesIn(prompt);
  const matches = rank(skills, prompt).map(({ skill }) => skill);
  const ordered = [...new Set([...matches, ...skills])];

  const essential = [
    ...new Set([
      ...ordered.filter(({ name }) => isNamed(name)),
      ...ordered.filter(({ pinned }) => pinned),
    ]),
  ];
  if (!page.addNames(essential) || !page.describeEvenly(essential)) {
    return page.kept;
  }
  for (const skill of matches.slice(0, BEST)) {
    page.add(skill, skill.description);
  }
  // A skill that is not named does not exist, so names go first while cheap.
  if (page.fitsNames(ordered, page.room / 2)) page.addNames(ordered);
  matches.every((skill) =>
    page.add(skill, shorten(skill.description, MATCH_LENGTH))
  );
  if (page.addNames(ordered)) page.describeEvenly(ordered);
  return page.kept;
}

/** The entries chosen so far. An entry can only grow. */
class Page {
  readonly kept: Plan = new Map();
  readonly #sizes = new Map<Skill, number>();
  readonly #dirs = new Set<string>();
  readonly #layout: Layout;
  room: number;

  constructor(room: number, layout: Layout) {
    this.room = room;
    this.#layout = layout;
  }

  /** Returns false, and adds nothing, when there is no room. */
  add(skill: Skill, description: string): boolean {
    const growth = this.#growth(skill, description);
    if (growth === 0) return true;
    const header = this.#dirs.has(skill.dir)
      ? 0
      : byteLength(this.#layout.header(skill.dir, this.#dirs.size === 0));
    if (growth + header > this.room) return false;
    this.room -= growth + header;
    this.#dirs.add(skill.dir);
    this.#sizes.set(skill, (this.#sizes.get(skill) ?? 0) + growth);
    this.kept.set(skill, description);
    return true;
  }

  /** Adds names in order; returns whether all of them went in. */
  addNames(skills: Skill[]): boolean {
    return skills.every((skill) => this.kept.has(skill) || this.add(skill, ""));
  }

  fitsNames(skills: Skill[], room: number): boolean {
    return this.#fits(skills, room, () => "");
  }

  /**
   * Gives named skills the longest descriptions that fit them all, or else the
   * shortest to as many as fit. Returns whether all are whole.
   */
  describeEvenly(skills: Skill[]): boolean {
    let length = this.#guessLength(skills);
    const text = (skill: Skill) => shorten(skill.description, length);
    while (length > MIN_LENGTH && !this.#fits(skills, this.room, text)) {
      length = Math.max(MIN_LENGTH, Math.floor(length * 0.97));
    }
    skills.every((skill) => this.add(skill, text(skill)));
    return skills.every((skill) => this.kept.get(skill) === skill.description);
  }

  /** By arithmetic alone: cutting each text for each try would be slow. */
  #guessLength(skills: Skill[]): number {
    const needs = skills.map((skill) => ({
      whole: skill.description.length,
      had: this.kept.get(skill)!.length,
      bytes: byteLength(skill.description) / (skill.description.length || 1),
    }));
    let low = MIN_LENGTH;
    let high = needs.reduce((most, { whole }) => Math.max(most, whole), low);
    while (low < high) {
      const length = Math.ceil((low + high) / 2);
      let growth = 0;
      for (const { whole, had, bytes } of needs) {
        // A cut runs on to the end of its word, and gains an ellipsis.
        growth += Math.max(0, Math.min(whole, length + 6) - had) * bytes;
      }
      if (growth <= this.room) low = length;
      else high = length - 1;
    }
    return low;
  }

  #fits(skills: Skill[], room: number, text: (s: Skill) => string): boolean {
    return skills.every((s) => (room -= this.#growth(s, text(s))) >= 0);
  }

  #growth(skill: Skill, description: string): number {
    const size = byteLength(this.#layout.entry(skill, description));
    return Math.max(0, size - (this.#sizes.get(skill) ?? 0));
  }
}
