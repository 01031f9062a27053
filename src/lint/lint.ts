import type { HarnessName } from "../harnesses/harness.ts";
import { child, dirname, isInside, upwardFrom } from "../host/paths.ts";
import { peek } from "../host/read.ts";
import type { SettingName } from "../project/options.ts";
import {
  openProject,
  type Project,
  type ScanOptions,
} from "../project/project.ts";
import { landsIn } from "../project/resolve.ts";
import { type Change, save } from "../skills/change.ts";
import type { Diagnostic, Severity } from "../skills/diagnostic.ts";
import { compare } from "../text/compare.ts";
import {
  BASELINE_FILE,
  baselinePath,
  planBaseline,
  type Tally,
  usualBaseline,
  withoutKnown,
} from "./baseline.ts";
import { type Flagged, shown } from "./check.ts";
import { fingerprinted, type Printed } from "./fingerprint.ts";
import { Linter } from "./linter.ts";
import type { Rule } from "./rule.ts";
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
  /** A file of known findings, which are left out. Default: the setting, or `skillcat-baseline.json` if the project has one. */
  baseline?: string;
  /** Called after each skill. */
  onProgress?(done: number, total: number): void;
}

/** The result of {@linkcode lint}. */
export interface Report {
  /** The number of skills. */
  checked: number;
  /** By path, then by line. */
  diagnostics: Diagnostic[];
  /** With a baseline: how many findings it hid, and how many of its entries no longer occur. */
  baseline?: Tally;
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
 * Writes the present findings into the baseline, so that {@linkcode lint} then
 * reports only new ones. Entries for skills that were not checked stay.
 */
export function updateBaseline(
  paths?: string | string[],
  options: LintOptions = {},
): Change {
  return writeBaseline(findAll(paths, options));
}

function writeBaseline({ project, findings, covers }: Run): Change {
  const path = baselinePath(project) ?? child(project.root, BASELINE_FILE);
  if (!project.settings.baseline && !landsIn(project.root, path)) {
    throw new Error(`Cannot write ${path}: a link leads it out of the project`);
  }
  const change = planBaseline(
    path,
    fingerprinted(findings, project, path),
    covers,
  );
  save(change);
  return change;
}

interface Audit {
  project: Project;
  report: Report;
  /** The report's findings with their fingerprints, which few runs need. */
  printed(): Printed[];
  /** The texts in which the rules found something, by path. */
  texts: Map<string, string | undefined>;
}

/**
 * Like {@linkcode lint}, with what the command needs besides. With `onUpdate`,
 * the findings go into the baseline first.
 */
export function audit(
  paths: string | string[] | undefined,
  options: LintOptions,
  onUpdate?: (change: Change) => void,
): Audit {
  const run = findAll(paths, options);
  onUpdate?.(writeBaseline(run));
  const { project, checked, findings: all, covers } = run;
  const path = baselinePath(project) ??
    (options.settings ?? [paths ?? []].flat().length === 0
      ? usualBaseline(project)
      : undefined);
  const printed = () => fingerprinted(all, project, path);
  const texts = new Map(all.map(({ path, text }) => [path, text]));
  if (!path) {
    const diagnostics = all.map(shown);
    return { project, report: { checked, diagnostics }, printed, texts };
  }
  const { findings, baseline } = withoutKnown(path, printed(), covers);
  const diagnostics = findings.map(({ diagnostic }) => diagnostic);
  return {
    project,
    report: { checked, diagnostics, baseline },
    printed: () => findings,
    texts,
  };
}

interface Run {
  project: Project;
  checked: number;
  findings: Flagged[];
  /** Whether the run has checked a file. */
  covers(path: string): boolean;
}

function findAll(
  paths: string | string[] | undefined,
  options: LintOptions,
): Run {
  const project = openProject(paths, options, { isShared: true });
  const { skills, diagnostics } = findTargets(project);
  const linter = new Linter(project, skills, options.rules);
  const isDuplicate = ({ rule }: Diagnostic) => rule === "duplicate-name";
  const found = Array.from(
    linter.check(skills, diagnostics.filter(isDuplicate)),
    (findings, at) => {
      options.onProgress?.(at + 1, skills.length);
      return findings;
    },
  ).flat();
  const findings = [
    ...linter.graded(diagnostics.filter((found) => !isDuplicate(found))),
    ...found,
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
    checked: skills.length,
    findings: findings.sort((a, b) =>
      compare(a.path, b.path) || a.line - b.line
    ),
    covers: (path) =>
      !isPartial || upwardFrom(path).some((folder) => folders.has(folder)) ||
      (!peek(path) && named.some((dir) => isInside(path, dir))),
  };
}
