import { type Skill, summaryOf } from "../skills/skill.ts";
import type { Layout } from "./layout.ts";
import { shorten } from "./shorten.ts";

/** The description that each skill keeps: `""` for a bare name. */
export type Plan = Map<Skill, string>;

interface Entry {
  skill: Skill;
  description: string;
  /** How much more room it takes than what the skill has now. */
  growth: number;
}

/** Shorter than this, a description says no more than the name. */
const MIN_LENGTH = 40;

/** What a cut text has beyond its length: the rest of a word or two, and ellipses. */
const OVERRUN = 9;

/** The entries chosen so far. An entry can only grow. */
export class BudgetTracker {
  readonly kept: Plan = new Map();
  readonly #sizes = new Map<Skill, number>();
  readonly #dirs = new Set<string>();
  readonly #layout: Layout;
  readonly #sizeOf: (text: string) => number;
  room: number;

  constructor(room: number, layout: Layout, sizeOf: (text: string) => number) {
    this.#sizeOf = sizeOf;
    this.room = room;
    this.#layout = layout;
  }

  /** Returns false, and adds nothing, when there is no room. */
  add(skill: Skill, description: string): boolean {
    return this.#take(this.#price(skill, description));
  }

  /** Adds names in order; returns whether all of them went in. */
  addNames(skills: Skill[]): boolean {
    return skills.every((skill) => this.kept.has(skill) || this.add(skill, ""));
  }

  /** Adds the names if they need no more than `room`, and otherwise none. */
  addNamesWithin(skills: Skill[], room: number): void {
    this.#priceAll(room, skills, () => "")?.every((entry) => this.#take(entry));
  }

  /**
   * Gives named skills the longest descriptions that fit them all, or else the
   * shortest to as many as fit. Returns whether all are whole.
   */
  describeEvenly(skills: Skill[]): boolean {
    let length = this.#guessLength(skills);
    const text = (skill: Skill) => shorten(summaryOf(skill), length);
    let entries;
    while (length > MIN_LENGTH) {
      entries = this.#priceAll(this.room, skills, text);
      if (entries) break;
      length = Math.max(MIN_LENGTH, Math.floor(length * 0.97));
    }
    if (entries) entries.every((entry) => this.#take(entry));
    else skills.every((skill) => this.add(skill, text(skill)));
    return skills.every((skill) => this.kept.get(skill) === summaryOf(skill));
  }

  /** Estimates the longest length that fits, without cutting each text for each try. */
  #guessLength(skills: Skill[]): number {
    const needs = skills.map((skill) => ({
      whole: summaryOf(skill).length,
      had: this.kept.get(skill)!.length,
      bytes: this.#sizeOf(summaryOf(skill)) / (summaryOf(skill).length || 1),
    }));
    let low = MIN_LENGTH;
    let high = needs.reduce((most, { whole }) => Math.max(most, whole), low);
    while (low < high) {
      const length = Math.ceil((low + high) / 2);
      let growth = 0;
      for (const { whole, had, bytes } of needs) {
        growth += Math.max(0, Math.min(whole, length + OVERRUN) - had) * bytes;
      }
      if (growth <= this.room) low = length;
      else high = length - 1;
    }
    return low;
  }

  /** Undefined when together they need more than `room`. */
  #priceAll(
    room: number,
    skills: Skill[],
    text: (skill: Skill) => string,
  ): Entry[] | undefined {
    const entries = [];
    for (const skill of skills) {
      const entry = this.#price(skill, text(skill));
      if ((room -= entry.growth) < 0) return undefined;
      entries.push(entry);
    }
    return entries;
  }

  #price(skill: Skill, description: string): Entry {
    const size = this.#sizeOf(this.#layout.entry(skill, description));
    const growth = Math.max(0, size - (this.#sizes.get(skill) ?? 0));
    return { skill, description, growth };
  }

  #take({ skill, description, growth }: Entry): boolean {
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
}
