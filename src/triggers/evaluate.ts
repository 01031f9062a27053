import { visibleSkills } from "../catalogue/render.ts";
import { judgeOptionsIn } from "./suggest.ts";
import { Matcher, QUICK } from "./matching/matcher.ts";
import { type Suggestion, suggestionsFor } from "./matching/suggest.ts";
import {
  findSkills,
  openProject,
  type ScanOptions,
} from "../project/project.ts";
import { withPublished } from "../project/published.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { noSuchSkillMessage } from "../skills/no_such_skill.ts";
import type { Skill } from "../skills/skill.ts";
import { groupBy } from "../text/group_by.ts";
import { plural } from "../text/plural.ts";
import { type Case, readCases } from "./cases.ts";

/** Which trigger tests to run. */
export interface EvaluateOptions extends ScanOptions {
  /** Which skills may be suggested by their words alone. Default: as in the project's hook, or else `"all"`. */
  guess?: "all" | "unseen" | "none";
  /** Only this skill's cases. It still competes with all the others. */
  skill?: string;
  /** Called after each case. */
  onProgress?(done: number, total: number): void;
}

/** One trigger test, and what was suggested for it. */
export interface TriggerCase {
  /** The name of the skill that has the test. */
  skill: string;
  /** What the user would type. */
  prompt: string;
  /** Whether the skill should be suggested for the prompt. */
  shouldTrigger: boolean;
  /** Names, best first. */
  suggested: string[];
  /** Why the skill was suggested; absent when it was not. */
  reason?: Suggestion["reason"];
  /** Whether the suggestions agree with `shouldTrigger`. */
  passed: boolean;
}

/** The result of {@linkcode evaluate}. */
export interface Evaluation {
  /** Of the prompts that should trigger their skill, the share that did; null with none. */
  recall: number | null;
  /** Of the prompts that should not, the share that did not; null with none. */
  quiet: number | null;
  /** How many prompts that should trigger their skill did so by a phrase. */
  byPhrase: number;
  /** How many did so on a guess alone. A hook may not guess at a skill that the model has seen. */
  byGuess: number;
  /** Every test that was run. */
  cases: TriggerCase[];
  /** Where `thief` came first for a prompt of `skill`, the most frequent first. */
  thefts: { skill: string; thief: string; count: number }[];
  /** Of the skills, and of the test files that were not run. */
  diagnostics: Diagnostic[];
}

/**
 * Runs the trigger tests in the skills' `evals` folders through the code that a
 * hook suggests with. It tests skillcat's suggestions, not a model.
 *
 * ```ts
 * import { evaluate } from "skillcat";
 * console.log(evaluate(".agents/skills").cases.filter(({ passed }) => !passed));
 * ```
 */
export function evaluate(
  dirs?: string | string[],
  options: EvaluateOptions = {},
): Evaluation {
  const project = withPublished(openProject(dirs, options, { isShared: true }));
  const { skills, diagnostics } = findSkills(project);
  const { skill: only, onProgress } = options;
  if (only !== undefined && !skills.some(({ name }) => name === only)) {
    throw new RangeError(noSuchSkillMessage(only, skills));
  }

  const matcher = new Matcher(visibleSkills(skills), QUICK);
  const judging = judgeOptionsIn(project, matcher.skills);
  const shown = new Set(matcher.skills.map(({ name }) => name));
  const tests = skills.flatMap((skill) => {
    const told = only === undefined || only === skill.name ? diagnostics : [];
    const dir = project.dirs.find(({ path }) => path === skill.dir);
    const own = readCases(skill, told, dir?.ignores);
    if (!skill.hidden) return own.map((one) => withSkill(one, skill, shown));
    if (own.length > 0) told.push(skippedWarning(skill, own.length));
    return [];
  }).filter(({ skill }) => only === undefined || skill === only);

  const cases = tests.map((test, at): TriggerCase => {
    const { skill, prompt, shouldTrigger, expected } = test;
    const all = suggestionsFor(matcher, prompt, judging);
    const suggested = all.map((it) => it.skill.name);
    const reason = all[suggested.indexOf(skill)]?.reason;
    const isTriggered = expected === null
      ? suggested.length > 0
      : suggested.includes(skill);
    const passed = isTriggered === shouldTrigger;
    onProgress?.(at + 1, tests.length);
    return {
      skill,
      prompt,
      shouldTrigger,
      suggested,
      ...reason && { reason },
      passed,
    };
  });
  const [recall, quiet] = [true, false].map((side) => {
    const own = cases.filter(({ shouldTrigger }) => shouldTrigger === side);
    return own.length > 0
      ? own.filter(({ passed }) => passed).length / own.length
      : null;
  });
  const [byPhrase, byGuess] = ["phrase", "guess"].map((kind) =>
    cases.filter(({ shouldTrigger, reason }) =>
      shouldTrigger && reason === kind
    ).length
  );
  return {
    recall,
    quiet,
    byPhrase,
    byGuess,
    cases,
    thefts: theftsIn(cases),
    diagnostics,
  };
}

/** A case that expects a skill which is absent only tests that its owner stays quiet. */
function withSkill(
  test: Case,
  owner: Skill,
  shown: Set<string>,
): Case & { skill: string } {
  const { expected } = test;
  if (!expected) return { ...test, skill: owner.name };
  const names = [expected, expected.split(":").at(-1)!];
  const skill = names.find((name) => shown.has(name));
  if (skill) return { ...test, skill };
  return { ...test, skill: owner.name, shouldTrigger: false };
}

function theftsIn(cases: TriggerCase[]): Evaluation["thefts"] {
  const stolen = cases.filter((
    { skill, shouldTrigger, suggested: [first = skill] },
  ) => shouldTrigger && first !== skill);
  return groupBy(stolen, ({ skill, suggested }) => `${skill}\0${suggested[0]}`)
    .map((same) => ({
      skill: same[0].skill,
      thief: same[0].suggested[0],
      count: same.length,
    }))
    .sort((a, b) => b.count - a.count);
}

function skippedWarning({ path }: Skill, count: number): Diagnostic {
  return {
    rule: "triggers-skipped",
    severity: "warning",
    path,
    line: 1,
    message: `Skipped its ${
      plural(count, "trigger test")
    }: a hidden skill is never suggested`,
    hint: "Remove disable-model-invocation, or the tests.",
  };
}
