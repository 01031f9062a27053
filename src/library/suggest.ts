import { DEFAULT_BUDGET, SEEN_LENGTH } from "../catalogue/budget.ts";
import { fit, visible } from "../catalogue/render.ts";
import { Matcher, QUICK } from "../match/matcher.ts";
import { type Suggestion, suggestionsFor } from "../match/suggest.ts";
import { checkOptions } from "../settings/options.ts";
import type { Catalogue } from "../skills/scan.ts";
import { type Skill, summaryOf } from "../skills/skill.ts";

/** Which skills of a catalogue may be suggested. */
export interface SuggestOptions {
  /** Globs for the names of the only skills to consider. */
  include?: string[];
  /** Globs for the names of skills never to suggest. */
  exclude?: string[];
  /**
   * Which skills may be suggested by their words alone. Default: `"all"`.
   * `"unseen"` is those that a catalogue of 10,000 bytes would cut to under 160 characters.
   */
  guess?: "all" | "unseen" | "none";
}

/**
 * The skills that fit a prompt: at most three, best first, and for most prompts
 * none. Reads the start of the likeliest skills' bodies.
 *
 * ```ts
 * import { scan, suggest } from "skillcat";
 * const [best] = suggest(scan(".agents/skills"), "file a ticket for this");
 * console.log(best.skill.name, best.words);
 * ```
 */
export function suggest(
  catalogue: Catalogue,
  prompt: string,
  options: SuggestOptions = {},
): Suggestion[] {
  checkOptions({ guess: options.guess });
  const skills = visible(catalogue.skills, options);
  return suggestionsFor(new Matcher(skills, QUICK), prompt, {
    mayGuess: guessTest(skills, options.guess),
  });
}

/** Outside a conversation, what is unseen is what a hook's usual catalogue would cut. */
export function guessTest(
  skills: Skill[],
  guess: SuggestOptions["guess"] = "all",
): (skill: Skill) => boolean {
  if (guess !== "unseen") return () => guess === "all";
  const { cut } = fit({ skills, diagnostics: [] }, { budget: DEFAULT_BUDGET });
  return (skill) =>
    cut !== undefined &&
    (cut.get(skill) ?? "").length <
      Math.min(SEEN_LENGTH, summaryOf(skill).length);
}
