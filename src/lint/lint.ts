import type { HarnessName } from "../harnesses/harness.ts";
import { child, dirname, isInside, upwardFrom } from "../host/paths.ts";
import { peek } from "../host/read.ts";
import type { SettingName } from "../settings/options.ts";
import {
  openProject,
  type Project,
  type ScanOptions,
} from "../project/project.ts";
import { baselineGate } from "../project/writing.ts";
import type { Change } from "../skills/change.ts";
import type { Diagnostic, Severity } from "../skills/diagnostic.ts";
import type { Skill } from "../skills/skill.ts";
import { indexBy } from "../text/group_by.ts";
import { compareWithBase } from "./base/compare.ts";
import type { Comparison } from "./base/summary.ts";
import {
  BASELINE_FILE,
  baselinePath,
  planBaseline,
  usualBaseline,
  withoutKnown,
} from "./baseline.ts";
import { blamer, withoutInherited } from "./blame.ts";
import { byPathAndLine, type LintDiagnostic } from "./diagnostic.ts";
import { addFingerprints, type Fingerprinted } from "./fingerprint.ts";
import { Linter } from "./linter.ts";
import type { Rule } from "./rule.ts";
import { findBrokenPreloads } from "./rules/invocation.ts";
import { checkSettingsTriggers } from "./rules/triggers.ts";
import { findTargets } from "./targets.ts";

/** What to check, and how hard. */
export interface LintOptions extends ScanOptions {
  /** Make each demand of the Agent Skills specification an error. */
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

/** The result of {@linkcode lint}. */
export interface Report {
  /** The number of skills. */
  checked: number;
  /** By path, then by line. */
  diagnostics: Diagnostic[];
  /** With a baseline: how many diagnostics it hid, and how many of its entries no longer occur. */
  baseline?: { path: string; known: number; stale: number };
  /** With `base`: what has changed since then. */
  base?: Comparison;
}

/**
 * Audits skills directories, skill folders or `SKILL.md` files; with no paths,
 * the project's skills, by its settings. Runs no script and writes nothing.
 *
 * ```ts
 * import { lint } from "skillcat";
 * console.log(lint(".agents/skills", { strict: true }).diagnostics);
 * ```
 */
export function lint(
  paths?: string | string[],
  options: LintOptions = {},
): Report {
  return audit(paths, options).report;
}

/**
 * Writes the present diagnostics into the baseline, so that {@linkcode lint} then
 * reports only new ones. Entries for skills that were not checked stay.
 *
 * ```ts
 * import { updateBaseline } from "skillcat";
 * console.log(updateBaseline(".agents/skills", { baseline: "known.json" }).path);
 * ```
 */
export function updateBaseline(
  paths?: string | string[],
  options: LintOptions = {},
): Change {
  return writeBaseline(findAll(paths, options));
}

function writeBaseline({ project, diagnostics, covers }: Run): Change {
  const path = baselinePath(project) ?? child(project.root, BASELINE_FILE);
  const gate = baselineGate(project);
  gate.check(path);
  const change = planBaseline(
    path,
    addFingerprints(diagnostics, project, path),
    covers,
  );
  gate.save(change);
  return change;
}

interface Audit {
  project: Project;
  report: Report;
  /** The report's diagnostics, with their fingerprints. */
  fingerprinted: Fingerprinted[];
}

/**
 * Like {@linkcode lint}, with what the command needs besides. With `onUpdate`,
 * the diagnostics go into the baseline first.
 */
export function audit(
  paths: string | string[] | undefined,
  options: LintOptions,
  onUpdate?: (change: Change) => void,
): Audit {
  const run = findAll(paths, options);
  onUpdate?.(writeBaseline(run));
  const { project, skills, covers } = run;
  const compared = options.base === undefined ? undefined : compareWithBase(
    options.base,
    run,
    (paths, cwd) => findAll(paths, { ...options, cwd, onProgress: undefined }),
  );
  const all = (compared ?? run).diagnostics;
  const path = baselinePath(project) ??
    (options.settings ?? [paths ?? []].flat().length === 0
      ? usualBaseline(project)
      : undefined);
  const marked = addFingerprints(all, project, path);
  const { fresh = marked, baseline } = path
    ? withoutKnown(path, marked, covers)
    : {};
  const old = new Set(marked.filter((_, at) => compared?.old.has(all[at])));
  const fingerprinted = fresh.filter((one) => !old.has(one));
  const report = {
    checked: skills.length,
    diagnostics: fingerprinted.map(({ diagnostic }) => diagnostic),
    ...baseline && { baseline },
    ...compared && { base: compared.comparison },
  };
  return { project, report, fingerprinted };
}

interface Run {
  project: Project;
  skills: Skill[];
  diagnostics: LintDiagnostic[];
  /** Whether the run has checked a file. */
  covers(path: string): boolean;
}

function findAll(
  paths: string | string[] | undefined,
  options: LintOptions,
): Run {
  const project = openProject(paths, options, { isShared: true });
  const { skills, diagnostics: early } = findTargets(project);
  const linter = new Linter(project, skills, options.rules);
  const isDuplicate = ({ rule }: Diagnostic) => rule === "duplicate-name";
  const duplicates = indexBy(
    early.filter(isDuplicate),
    ({ path }) => path,
  );
  const blame = blamer(project, linter.demands.graph);
  const found = new Map(skills.map((skill, at) => {
    const own = linter.check(skill, duplicates.get(skill.path));
    options.onProgress?.(at + 1, skills.length);
    return [skill.path, blame(skill.path, own)];
  }));
  const inSettings = checkSettingsTriggers(project, linter.demands.graph);
  const diagnostics = [
    ...linter.applySeverities(inSettings ?? []),
    ...linter.applySeverities([
      ...early.filter((found) => !isDuplicate(found)),
      ...findBrokenPreloads(linter.demands),
    ]).flatMap((one) => blame(one.path, [one])),
    ...withoutInherited(found, linter.demands.graph),
    ...linter.applySeverities([...linter.demands.graph.brokenLocks]),
  ];
  const named = project.dirs.filter(({ origin }) => origin === "named").map((
    { path },
  ) => path);
  const isPartial = named.length > 0 ||
    ["include", "exclude", "ignore"].some((name) =>
      project.sources[name as SettingName]?.kind === "option"
    );
  const folders = new Set(skills.map(({ path }) => dirname(path)));
  return {
    project,
    skills,
    diagnostics: diagnostics.sort(byPathAndLine),
    covers: (path) =>
      !isPartial || (inSettings !== undefined && path === project.file) ||
      upwardFrom(path).some((folder) => folders.has(folder)) ||
      (!peek(path) && named.some((dir) => isInside(path, dir))),
  };
}
