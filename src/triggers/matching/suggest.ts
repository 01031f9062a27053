// Turns judged matches into the suggestions that callers see.
import type { Skill } from "../../skills/skill.ts";
import type { Matcher } from "./matcher.ts";
import {
  isSuggested,
  judge,
  type Judged,
  type JudgeOptions,
} from "./verdict.ts";

/** A skill that is due. */
export interface Suggestion {
  /** The skill, as the catalogue has it. */
  skill: Skill;
  /** The scale is the same for any number of skills. About 1 is a fair match, 2 a strong one. */
  score: number;
  /** The words of the prompt that the skill has, the most important first, or else the file that matched. */
  words: string[];
  /** The prompt names it, one of its triggers matched, or it only shares words with the prompt. */
  reason: "name" | "phrase" | "file" | "command" | "guess";
  /** The phrase, glob or command that matched. */
  trigger?: string;
}

/** Returns at most three suggestions, best first. */
export function suggestionsFor(
  matcher: Matcher,
  prompt: string,
  options?: JudgeOptions,
): Suggestion[] {
  return judge(matcher, prompt, options).filter(isSuggested).map(toSuggestion);
}

export function toSuggestion(match: Judged): Suggestion {
  const { skill, verdict, fired } = match;
  const score = Math.round(match.score * 1000) / 1000;
  const words = match.words.map(({ text }) => text);
  if (fired && verdict === fired.reason) {
    const { reason, trigger, file } = fired;
    return { skill, score, words: file ? [file] : words, reason, trigger };
  }
  const reason = verdict === "named" ? "name" : "guess";
  return { skill, score, words, reason };
}
