// Reads the trigger tests in a skill's evals folder, in the shapes that authors use.
import { child, dirname } from "../host/paths.ts";
import { listFolder, stat } from "../host/read.ts";
import { errorReason } from "../host/runtime.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { readWhole } from "../skills/read.ts";
import type { Skill } from "../skills/skill.ts";
import type { Directory } from "../skills/walk.ts";
import { readJsonc } from "../text/jsonc.ts";
import { listAt, textAt, valueAt } from "../text/mapping.ts";

export interface WrittenCase {
  prompt: string;
  shouldTrigger: boolean;
  /** The skill that it expects, if it names one. Null means that it expects no skill. */
  expected?: string | null;
}

const MAX_CASES = 10_000;

export const EXAMPLE =
  '[{ "query": "ship version 2", "should_trigger": true }]';

/** A file with anything wrong in it gives a diagnostic and no cases. */
export function readCases(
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
        hint: `Write it as ${EXAMPLE}, or leave it out with --ignore.`,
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
  const { text, problem } = readWhole(path);
  if (problem) throw new Error(problem.message);
  const data = readJsonc(text);
  const readSide = (side: string, should_trigger: boolean) =>
    listAt(data, "trigger", side).map((item) => ({
      prompt: textAt(item, "prompt") ?? item,
      should_trigger,
    }));
  const items = [
    ...listAt(data),
    ...["queries", "evals", "cases"].flatMap((key) => listAt(data, key)),
    ...readSide("positive", true),
    ...readSide("negative", false),
  ];
  if (items.length === 0) throw new Error("it has no list of cases");
  if (items.length > MAX_CASES) {
    throw new Error("it is over the limit of 10,000 cases");
  }
  return items.map((item, at) => {
    const prompt = ["query", "prompt", "question", "q"]
      .map((key) => textAt(item, key)).find((text) => text?.trim());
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
  const should = valueAt(item, "should_trigger");
  if (should !== undefined) {
    return typeof should === "boolean" ? { shouldTrigger: should } : undefined;
  }
  const expected = valueAt(item, "expected_skill");
  if (expected === null || typeof expected === "string") {
    return { shouldTrigger: expected !== null, expected };
  }
  const word = textAt(item, "expect");
  if (word) return { shouldTrigger: word.toLowerCase() === "trigger" };
  // A test of a skill's output assumes that the skill is used.
  const testsOutput = ["expected_output", "assertions", "expectations"]
    .some((key) => valueAt(item, key) !== undefined);
  return testsOutput ? { shouldTrigger: true } : undefined;
}
