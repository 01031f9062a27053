import type { Skill } from "../skills/skill.ts";
import type { Match, Matcher } from "./matcher.ts";
import { isSuggested, judge } from "./verdict.ts";

/** A skill that fits a prompt. */
export interface Suggestion {
  skill: Skill;
  /** On one scale for any number of skills. About 1 is a fair match, 2 a strong one. */
  score: number;
  /** The words of the prompt that the skill has, the most telling first. */
  words: string[];
}

/** At most three, best first. */
export function suggestionsFor(matcher: Matcher, prompt: string): Suggestion[] {
  return judge(matcher, prompt).filter(isSuggested).map(toSuggestion);
}

export function toSuggestion({ skill, score, words }: Match): Suggestion {
  return {
    skill,
    score: Math.round(score * 1000) / 1000,
    words: words.map(({ text }) => text),
  };
}
