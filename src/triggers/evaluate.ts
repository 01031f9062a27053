import { visible } from "../catalogue/render.ts";
import { Matcher, QUICK } from "../match/matcher.ts";
import { suggestionsFor } from "../match/suggest.ts";
import {
  findSkills,
  openProject,
  type ScanOptions,
} from "../project/project.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import type { Skill } from "../skills/skill.ts";
import { didYouMean } from "../text/did_you_mean.ts";
import { quote } from "../text/escape.ts";
import { groupBy } from "../text/group_by.ts";
import { plural } from "../text/plural.ts";
import { readTriggers, type Trigger } from "./cases.ts";

/** Which trigger tests to run. */
export interface EvaluateOptions extends ScanOptions {
  /** Only this skill's cases. It still competes with all the others. */
  skill?: string;
  /** Called after each case. */
  onProgress?(done: number, total: number): void;
}

/** One trigger test, and what was suggested for it. */
export interface TriggerCase {
  skill: string;
  prompt: string;
  shouldTrigger: boolean;
  /** Names, best first. */
  suggested: string[];
  passed: boolean;
}

/** The result of {@linkcode evaluate}. */
export interface Evaluation {
  /** Of the prompts that should trigger their skill, the share that did; null with none. */
  recall: number | null;
  /** Of the prompts that should not, the share that did not; null with none. */
  quiet: number | null;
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
  const project = openProject(dirs, options, { isShared: true });
  const { skills, diagnostics } = findSkills(project);
  const { skill: only, onProgress } = options;
  const names = skills.map(({ name }) => name);
  if (only !== undefined && !names.includes(only)) {
    throw new RangeError(
      `No skill is named ${quote(only)}${didYouMean(only, names)}`,
    );
  }

  const matcher = new Matcher(visible(skills), QUICK);
  const shown = new Set(matcher.skills.map(({ name }) => name));
  const tests = skills.flatMap((skill) => {
    const told = only === undefined || only === skill.name ? diagnostics : [];
    const triggers = readTriggers(
      skill,
      told,
      project.dirs.find(({ path }) => path === skill.dir)?.ignores,
    );
    if (skill.hidden && triggers.length > 0) {
      told.push(skipped(skill, triggers.length));
    }
    return skill.hidden
      ? []
      : triggers.map((trigger) => aimed(trigger, skill.name, shown));
  }).filter(({ skill }) => only === undefined || skill === only);

  const cases = tests.map(
    ({ skill, prompt, shouldTrigger, expected }, at): TriggerCase => {
      const suggested = suggestionsFor(matcher, prompt).map(({ skill }) =>
        skill.name
      );
      const isTriggered = expected === null
        ? suggested.length > 0
        : suggested.includes(skill);
      onProgress?.(at + 1, tests.length);
      return {
        skill,
        prompt,
        shouldTrigger,
        suggested,
        passed: isTriggered === shouldTrigger,
      };
    },
  );
  const [recall, quiet] = [true, false].map((side) => {
    const own = cases.filter(({ shouldTrigger }) => shouldTrigger === side);
    return own.length > 0
      ? own.filter(({ passed }) => passed).length / own.length
      : null;
  });
  return { recall, quiet, cases, thefts: theftsIn(cases), diagnostics };
}

/** A case that expects a skill which is not here only says "not its owner". */
function aimed(
  trigger: Trigger,
  owner: string,
  shown: Set<string>,
): Trigger & { skill: string } {
  const name = trigger.expected &&
    [trigger.expected, trigger.expected.split(":").at(-1)!].find((name) =>
      shown.has(name)
    );
  if (name) return { ...trigger, skill: name };
  return {
    ...trigger,
    skill: owner,
    ...trigger.expected && { shouldTrigger: false },
  };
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

function skipped({ path }: Skill, count: number): Diagnostic {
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
