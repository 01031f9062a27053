// One run of all the rules, before a baseline or a base hides any finding.
import type { HarnessName } from "../harnesses/harness.ts";
import { dirname, isInside, upwardFrom } from "../host/paths.ts";
import { tryStat } from "../host/read.ts";
import {
  namedPaths,
  openProject,
  type Project,
  type ScanOptions,
} from "../project/project.ts";
import type { Diagnostic, Severity } from "../skills/diagnostic.ts";
import type { Skill } from "../skills/skill.ts";
import { indexBy } from "../text/group_by.ts";
import { adjustForOwner, withoutInherited } from "./owners.ts";
import { byPathAndLine, type LintDiagnostic } from "./diagnostic.ts";
import { unreadInstructions } from "./instructions.ts";
import { Linter } from "./linter.ts";
import type { Rule } from "./rule.ts";
import { settingsTriggers } from "./rules/triggers.ts";
import { findTargets } from "./targets.ts";

/** What to check, and how hard. */
export interface LintOptions extends ScanOptions {
  /** Make each demand of the Agent Skills specification an error, and its advice and other doubts warnings. */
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

export interface Run {
  project: Project;
  linter: Linter;
  skills: Skill[];
  diagnostics: LintDiagnostic[];
  /** Those of each skill, also what a translation shares with its original. */
  bySkill: Map<string, LintDiagnostic[]>;
  /** Whether the run has checked a file. */
  covers(path: string): boolean;
}

export function findAll(
  paths: string | string[] | undefined,
  options: LintOptions,
): Run {
  const project = openProject(paths, options, { isShared: true });
  const { skills, diagnostics: early } = findTargets(project);
  const linter = new Linter(project, skills, options.rules);
  const { demands, demands: { graph } } = linter;
  const isDuplicate = ({ rule }: Diagnostic) => rule === "duplicate-name";
  const duplicates = indexBy(early.filter(isDuplicate), ({ path }) => path);
  const blame = adjustForOwner(project, graph);
  const bySkill = new Map(skills.map((skill, at) => {
    const own = linter.check(skill, duplicates.get(skill.path));
    options.onProgress?.(at + 1, skills.length);
    return [skill.path, blame(skill.path, own)];
  }));

  const others = [
    ...early.filter((one) => !isDuplicate(one)),
    ...unreadInstructions(demands),
    ...linter.checkProject(),
  ];
  const diagnostics = [
    ...linter.rate(others).flatMap((one) => blame(one.path, [one])),
    ...withoutInherited(bySkill, graph),
    ...linter.rate([...graph.brokenLocks]),
  ].sort(byPathAndLine);

  const named = namedPaths(project);
  const { include, exclude, ignore } = project.sources;
  const isPartial = named.length > 0 ||
    [include, exclude, ignore].some((source) => source?.kind === "option");
  const checked = new Set([
    ...skills.map(({ path }) => dirname(path)),
    ...demands.instructions,
  ]);
  const covers = (path: string) =>
    !isPartial || path === settingsTriggers(demands)?.path ||
    upwardFrom(path).some((place) => checked.has(place)) ||
    (!tryStat(path) && named.some((dir) => isInside(path, dir)));
  return { project, linter, skills, diagnostics, bySkill, covers };
}
