// Runs all the rules once. No baseline or base revision has hidden any finding yet.
import type { HarnessName } from "../harnesses/harness.ts";
import { dirname, folderAndParents, isInside } from "../host/paths.ts";
import { tryStat } from "../host/read.ts";
import {
  namedPaths,
  openProject,
  type Project,
  type ScanOptions,
} from "../project/project.ts";
import type { Severity } from "../skills/diagnostic.ts";
import type { Skill } from "../skills/skill.ts";
import { indexBy } from "../text/group_by.ts";
import { byPathAndLine, type LintDiagnostic } from "./diagnostic.ts";
import { findUnreadInstructions } from "./instructions.ts";
import { Linter } from "./linter.ts";
import { adjustForOwner, dropInherited } from "./owners.ts";
import type { Rule } from "./rule.ts";
import { findTriggerSettings } from "./rules/triggers.ts";
import { findSkillsToLint } from "./targets.ts";

/** What to check, and how hard. */
export interface LintOptions extends ScanOptions {
  /** Make what the Agent Skills specification requires an error, and its advice and doubtful findings warnings. */
  strict?: boolean;
  /** Also report what these harnesses would drop or cut. */
  harness?: HarnessName | HarnessName[];
  /** By rule id. An unknown id is a `RangeError`. */
  severities?: Record<string, Severity | "off">;
  /** Rules of your own, run after the built-in ones. */
  rules?: Rule[];
  /** A file of known diagnostics, which are left out. Default: the setting, or `skillcat-baseline.json` if the project has one. */
  baseline?: string;
  /** A git revision. Only what the working tree has broken since then is reported. Runs `git`, and writes in a temporary folder. */
  base?: string;
  /** Called after each skill. */
  onProgress?(done: number, total: number): void;
}

export interface LintRun {
  project: Project;
  linter: Linter;
  skills: Skill[];
  diagnostics: LintDiagnostic[];
  /** The diagnostics by each skill's path, including those that a translation shares with its original. */
  bySkill: Map<string, LintDiagnostic[]>;
  /** Whether the run covers a file, so that its baseline entries can be judged. */
  wasChecked(path: string): boolean;
}

export function runAllRules(
  paths: string | string[] | undefined,
  options: LintOptions,
): LintRun {
  const project = openProject(paths, options, { isShared: true });
  const targets = findSkillsToLint(project);
  const { skills } = targets;
  const linter = new Linter(project, skills, options.rules);
  const context = linter.context;
  const duplicates = indexBy(targets.duplicates, ({ path }) => path);
  const bySkill = new Map(skills.map((skill, at) => {
    const found = linter.check(skill, duplicates.get(skill.path));
    options.onProgress?.(at + 1, skills.length);
    return [skill.path, adjustForOwner(skill.path, found, context)];
  }));

  const others = linter.applySeverities([
    ...targets.diagnostics,
    ...findUnreadInstructions(context),
    ...linter.checkProject(),
  ]);
  const diagnostics = [
    ...others.flatMap((one) => adjustForOwner(one.path, [one], context)),
    ...dropInherited(bySkill, context.graph),
    ...linter.applySeverities([...context.graph.brokenLocks]),
  ].sort(byPathAndLine);

  const named = namedPaths(project);
  const { include, exclude, ignore } = project.sources;
  const isWholeProject = named.length === 0 &&
    [include, exclude, ignore].every((source) => source?.kind !== "option");
  const checked = new Set([
    ...skills.map(({ path }) => dirname(path)),
    ...context.instructions,
  ]);
  const isDeletedFromNamed = (path: string) =>
    !tryStat(path) && named.some((dir) => isInside(path, dir));
  const wasChecked = (path: string) =>
    isWholeProject || path === findTriggerSettings(context)?.path ||
    folderAndParents(path).some((place) => checked.has(place)) ||
    isDeletedFromNamed(path);
  return { project, linter, skills, diagnostics, bySkill, wasChecked };
}
