import { type Skill, summaryOf } from "../skills/skill.ts";
import type { Layout } from "./layout.ts";
import { shorten } from "./shorten.ts";

/** The description that each skill keeps: `""` for a bare name. */
export type Plan = Map<Skill, string>;

/** Shorter than this, a description says no more than the name. */
const MIN_LENGTH = 40;

/** The entries chosen so far. An entry can only grow. */
export class Sheet {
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
    const growth = this.#growth(skill, description);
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
    const text = (skill: Skill) => shorten(summaryOf(skill), length);
    while (length > MIN_LENGTH && !this.#fits(skills, this.room, text)) {
      length = Math.max(MIN_LENGTH, Math.floor(length * 0.97));
    }
    skills.every((skill) => this.add(skill, text(skill)));
    return skills.every((skill) => this.kept.get(skill) === summaryOf(skill));
  }

  /** By arithmetic alone: cutting each text for each try would be slow. */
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
    const size = this.#sizeOf(this.#layout.entry(skill, description));
    return Math.max(0, size - (this.#sizes.get(skill) ?? 0));
  }
}
