// The library's `suggest`, and the rule for which skills may be guessed at.
import { DEFAULT_BUDGET, SEEN_LENGTH } from "../catalogue/budget.ts";
import { renderWithinBudget, visibleSkills } from "../catalogue/render.ts";
import { promptFileLocator } from "../project/checkouts.ts";
import type { Project } from "../project/project.ts";
import {
  checkOptions,
  SETTINGS,
  type Settings,
} from "../project/settings/options.ts";
import type { Catalogue } from "../skills/scan.ts";
import { getFullDescription, type Skill } from "../skills/skill.ts";
import { BEST_BODIES, Matcher } from "./matching/matcher.ts";
import {
  type JudgeOptions,
  type Suggestion,
  suggestSkills,
} from "./matching/verdict.ts";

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

type Guess = NonNullable<SuggestOptions["guess"]>;

/**
 * Returns at most three skills that fit a prompt, best first. Most prompts get
 * none. It reads the start of the likeliest skills' bodies.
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
  const skills = visibleSkills(catalogue.skills, options);
  return suggestSkills(new Matcher(skills, BEST_BODIES), prompt, {
    mayGuess: createGuessTest(skills, options.guess),
  });
}

/**
 * Returns a project's `guess` setting. A project that sets neither it nor `suggest`
 * gets "all", so that `eval` and `suggest` test its descriptions.
 */
export function getGuessSetting({ settings }: Project): Guess {
  return settings.guess ?? (settings.suggest ? SETTINGS.guess.default : "all");
}

/** Returns the options with which the project's hook judges a first prompt, apart from what depends on the harness. */
export function getJudgeOptions(
  project: Project,
  skills: Skill[],
): JudgeOptions {
  return {
    mayGuess: createGuessTest(
      skills,
      getGuessSetting(project),
      project.settings,
    ),
    placeFiles: promptFileLocator(project),
  };
}

/** Outside a conversation, a skill is unseen if a hook's catalogue would cut its description short. */
function createGuessTest(
  skills: Skill[],
  guess: Guess = "all",
  { budget = DEFAULT_BUDGET, lang, header, findWith }: Settings = {},
): (skill: Skill) => boolean {
  if (guess !== "unseen") return () => guess === "all";
  const options = { budget, lang, header, findWith };
  const { cut } = renderWithinBudget({ skills, diagnostics: [] }, options);
  if (!cut) return () => false;
  return (skill) =>
    (cut.get(skill) ?? "").length <
      Math.min(SEEN_LENGTH, getFullDescription(skill).length);
}
