// The library's `evaluate`, which runs the skills' trigger tests.
import { visibleSkills } from "../catalogue/render.ts";
import {
  findSkills,
  openProject,
  type ScanOptions,
} from "../project/project.ts";
import { withPublished } from "../project/published.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { noSuchSkillMessage } from "../skills/no_such_skill.ts";
import { bareName, type Skill } from "../skills/skill.ts";
import { groupBy } from "../text/group_by.ts";
import { plural } from "../text/plural.ts";
import { readCases, type WrittenCase } from "./cases.ts";
import { Matcher, QUICK } from "./matching/matcher.ts";
import { type Suggestion, suggestionsFor } from "./matching/suggest.ts";
import { judgeOptionsIn } from "./suggest.ts";

/** Which trigger tests to run. */
export interface EvaluateOptions extends ScanOptions {
  /** Which skills may be suggested by their words alone. Default: as in the project's hook, or else `"all"`. */
  guess?: "all" | "unseen" | "none";
  /** Run only this skill's cases. It still competes with all the others. */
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
  /** The names of the suggested skills, best first. */
  suggested: string[];
  /** Why the skill was suggested; absent when it was not. */
  reason?: Suggestion["reason"];
  /** Whether the suggestions agree with `shouldTrigger`. */
  passed: boolean;
}

/** The result of {@linkcode evaluate}. */
export interface Evaluation {
  /** Of the prompts that should trigger their skill, the share that did. Null when there are none. */
  recall: number | null;
  /** Of the prompts that should not, the share that did not. Null when there are none. */
  quiet: number | null;
  /** How many prompts that should trigger their skill did so by a phrase. */
  byPhrase: number;
  /** How many did so on a guess alone. A hook may not guess at a skill that the model has seen. */
  byGuess: number;
  /** Every test that was run. */
  cases: TriggerCase[];
  /** How often another skill, `thief`, came first for a prompt of `skill`. The highest counts come first. */
  thefts: { skill: string; thief: string; count: number }[];
  /** What is wrong with the skills, and with the test files that were not run. */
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
  const isSelected = (name: string) => only === undefined || name === only;
  // Every skill's tests are read, since a test may expect another skill.
  const tests = skills.flatMap((skill) => {
    const reported = isSelected(skill.name) ? diagnostics : [];
    const dir = project.dirs.find(({ path }) => path === skill.dir);
    const own = readCases(skill, reported, dir?.ignores);
    if (!skill.hidden) return own.map((one) => assignSkill(one, skill, shown));
    if (own.length > 0) reported.push(skippedWarning(skill, own.length));
    return [];
  }).filter(({ skill }) => isSelected(skill));

  const cases = tests.map((test, at): TriggerCase => {
    const { skill, prompt, shouldTrigger, expected } = test;
    const suggestions = suggestionsFor(matcher, prompt, judging);
    const suggested = suggestions.map(({ skill }) => skill.name);
    const reason = suggestions[suggested.indexOf(skill)]?.reason;
    const isTriggered = expected === null ? suggested.length > 0 : !!reason;
    const passed = isTriggered === shouldTrigger;
    onProgress?.(at + 1, tests.length);
    const result = { skill, prompt, shouldTrigger, suggested };
    return reason ? { ...result, reason, passed } : { ...result, passed };
  });
  const positive = cases.filter(({ shouldTrigger }) => shouldTrigger);
  return {
    recall: measurePassRate(positive),
    quiet: measurePassRate(cases.filter(({ shouldTrigger }) => !shouldTrigger)),
    byPhrase: positive.filter(({ reason }) => reason === "phrase").length,
    byGuess: positive.filter(({ reason }) => reason === "guess").length,
    cases,
    thefts: countThefts(positive),
    diagnostics,
  };
}

/** Decides which skill a case tests. If it expects a skill that is absent, its owner must not trigger. */
function assignSkill(
  test: WrittenCase,
  owner: Skill,
  shown: Set<string>,
): WrittenCase & { skill: string } {
  const { expected } = test;
  if (!expected) return { ...test, skill: owner.name };
  const names = [expected, bareName({ name: expected })];
  const skill = names.find((name) => shown.has(name));
  if (skill) return { ...test, skill };
  return { ...test, skill: owner.name, shouldTrigger: false };
}

function measurePassRate(cases: TriggerCase[]): number | null {
  if (cases.length === 0) return null;
  return cases.filter(({ passed }) => passed).length / cases.length;
}

function countThefts(positive: TriggerCase[]): Evaluation["thefts"] {
  const thefts = positive
    .map(({ skill, suggested }) => ({ skill, thief: suggested[0] ?? skill }))
    .filter(({ skill, thief }) => thief !== skill);
  return groupBy(thefts, ({ skill, thief }) => `${skill}\0${thief}`)
    .map((same) => ({ ...same[0], count: same.length }))
    .sort((a, b) => b.count - a.count);
}

function skippedWarning({ path }: Skill, count: number): Diagnostic {
  const tests = plural(count, "trigger test");
  return {
    rule: "triggers-skipped",
    severity: "warning",
    path,
    line: 1,
    message: `Skipped its ${tests}: a hidden skill is never suggested`,
    hint: "Remove disable-model-invocation, or the tests.",
  };
}
