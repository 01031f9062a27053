// The library's `evaluate`, which runs the skills' trigger tests.
import { visibleSkills } from "../catalogue/render.ts";
import { child, dirname } from "../host/paths.ts";
import { listFolder, stat } from "../host/read.ts";
import { errorReason } from "../host/runtime.ts";
import {
  findSkills,
  openProject,
  type ScanOptions,
} from "../project/project.ts";
import { withPublished } from "../project/published.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { noSuchSkillMessage } from "../skills/no_such_skill.ts";
import { tryReadTextFile } from "../skills/read.ts";
import { getBareName, type Skill } from "../skills/skill.ts";
import type { Directory } from "../skills/walk.ts";
import { getList, getString, getValue, readJsonc } from "../text/data.ts";
import { plural } from "../text/format.ts";
import { groupBy } from "../text/group_by.ts";
import { BEST_BODIES, Matcher } from "./matching/matcher.ts";
import { type Suggestion, suggestSkills } from "./matching/verdict.ts";
import { getJudgeOptions } from "./suggest.ts";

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

  const matcher = new Matcher(visibleSkills(skills), BEST_BODIES);
  const judging = getJudgeOptions(project, matcher.skills);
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
    const suggestions = suggestSkills(matcher, prompt, judging);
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
  const names = [expected, getBareName({ name: expected })];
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

interface WrittenCase {
  prompt: string;
  shouldTrigger: boolean;
  /** The skill that it expects, if it names one. Null means that it expects no skill. */
  expected?: string | null;
}

const MAX_CASES = 10_000;

export const EXAMPLE_TRIGGER_TEST =
  '[{ "query": "ship version 2", "should_trigger": true }]';

/** A file with anything wrong in it gives a diagnostic and no cases. */
function readCases(
  skill: Skill,
  diagnostics: Diagnostic[],
  ignores?: Directory["ignores"],
): WrittenCase[] {
  const folder = child(dirname(skill.path), "evals");
  const tryRead = <T>(path: string, read: () => T[]): T[] => {
    try {
      return read();
    } catch (error) {
      diagnostics.push({
        rule: "triggers-unreadable",
        severity: "error",
        path,
        line: 1,
        message: `Not read as trigger tests: ${errorReason(error)}`,
        hint:
          `Write it as ${EXAMPLE_TRIGGER_TEST}, or leave it out with --ignore.`,
      });
      return [];
    }
  };
  const list = () => stat(folder)?.kind === "folder" ? listFolder(folder) : [];
  return tryRead(folder, list)
    .filter(({ name }) => /^[^.].*\.json$/i.test(name))
    .map(({ name }) => child(folder, name))
    .filter((path) => !ignores?.(path))
    .flatMap((path) => tryRead(path, () => readCaseFile(path)));
}

function readCaseFile(path: string): WrittenCase[] {
  const { text, problem } = tryReadTextFile(path);
  if (problem) throw new Error(problem.message);
  const data = readJsonc(text);
  const readSide = (side: string, should_trigger: boolean) =>
    getList(data, "trigger", side).map((item) => ({
      prompt: getString(item, "prompt") ?? item,
      should_trigger,
    }));
  const items = [
    ...getList(data),
    ...["queries", "evals", "cases"].flatMap((key) => getList(data, key)),
    ...readSide("positive", true),
    ...readSide("negative", false),
  ];
  if (items.length === 0) throw new Error("it has no list of cases");
  if (items.length > MAX_CASES) {
    throw new Error("it is over the limit of 10,000 cases");
  }
  return items.map((item, at) => {
    const prompt = ["query", "prompt", "question", "q"]
      .map((key) => getString(item, key)).find((text) => text?.trim());
    const expectation = readExpectation(item);
    if (!prompt) throw new Error(`case ${at + 1} has no "query"`);
    if (!expectation) {
      throw new Error(
        `case ${at + 1} has no "should_trigger" that is true or false`,
      );
    }
    return { prompt, ...expectation };
  });
}

function readExpectation(
  item: unknown,
): Omit<WrittenCase, "prompt"> | undefined {
  const should = getValue(item, "should_trigger");
  if (should !== undefined) {
    return typeof should === "boolean" ? { shouldTrigger: should } : undefined;
  }
  const expected = getValue(item, "expected_skill");
  if (expected === null || typeof expected === "string") {
    return { shouldTrigger: expected !== null, expected };
  }
  const word = getString(item, "expect");
  if (word) return { shouldTrigger: word.toLowerCase() === "trigger" };
  // A test of a skill's output assumes that the skill is used.
  const testsOutput = ["expected_output", "assertions", "expectations"]
    .some((key) => getValue(item, key) !== undefined);
  return testsOutput ? { shouldTrigger: true } : undefined;
}
