// Lint's entry points: runs the rules, hides known findings, and builds the report.
import { child } from "../host/paths.ts";
import { tryStat } from "../host/read.ts";
import { type Project, resolvePathSetting } from "../project/project.ts";
import { baselineGuard } from "../project/writing.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import type { Change } from "../skills/write_guard.ts";
import { compareWithBase } from "./base/compare.ts";
import type { Comparison } from "./base/summary.ts";
import { applyBaseline, BASELINE_FILE, planBaseline } from "./baseline.ts";
import { addFingerprints, type Fingerprinted } from "./diagnostic.ts";
import { type LintOptions, type LintRun, runAllRules } from "./run.ts";

/** The result of {@linkcode lint}. */
export interface Report {
  /** The number of skills. */
  checked: number;
  /** The number of instruction files, such as `AGENTS.md`, if any was checked. */
  instructions?: number;
  /** By path, then by line. */
  diagnostics: Diagnostic[];
  /** With a baseline: how many diagnostics it hid, and how many of its entries no longer occur. */
  baseline?: { path: string; known: number; stale: number };
  /** With `base`: what has changed since then. */
  base?: Comparison;
}

/**
 * Audits skills directories, skill folders or `SKILL.md` files; with no paths,
 * the project's skills and instruction files, by its settings. Runs no script and writes nothing.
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
  return lintWithFingerprints(paths, options).report;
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
  return writeBaseline(runAllRules(paths, options));
}

function writeBaseline({ project, diagnostics, wasChecked }: LintRun): Change {
  const path = resolvePathSetting(project, "baseline") ??
    child(project.root, BASELINE_FILE);
  const guard = baselineGuard(project);
  guard.check(path);
  const fingerprinted = addFingerprints(diagnostics, project, path);
  const change = planBaseline(path, fingerprinted, wasChecked);
  guard.save(change);
  return change;
}

/**
 * Like {@linkcode lint}, but also returns the project and the fingerprints, which the
 * command needs. With `onUpdate`, the diagnostics go into the baseline first.
 */
export function lintWithFingerprints(
  paths: string | string[] | undefined,
  options: LintOptions,
  onUpdate?: (change: Change) => void,
): { project: Project; report: Report; fingerprinted: Fingerprinted[] } {
  const run = runAllRules(paths, options);
  onUpdate?.(writeBaseline(run));
  const { project } = run;
  const compared = options.base === undefined
    ? undefined
    : compareWithBase(run, options);
  const { diagnostics } = compared ?? run;
  const usesSettings = options.settings ?? [paths ?? []].flat().length === 0;
  const path = findBaseline(project, usesSettings);
  const all = addFingerprints(diagnostics, project, path);
  const baseline = path ? applyBaseline(path, all, run.wasChecked) : undefined;
  const old = new Set(
    all.filter((_, at) => compared?.old.has(diagnostics[at])),
  );
  const fingerprinted = (baseline?.fresh ?? all).filter((one) => !old.has(one));

  // The order of the keys is that of the JSON output.
  const counts: Omit<Report, "diagnostics"> = { checked: run.skills.length };
  const { instructions } = run.linter.context;
  if (instructions.length > 0) counts.instructions = instructions.length;
  const report: Report = {
    ...counts,
    diagnostics: fingerprinted.map(({ diagnostic }) => diagnostic),
  };
  if (baseline) report.baseline = baseline.counts;
  if (compared) report.base = compared.comparison;
  return { project, report, fingerprinted };
}

/** The default file counts only in a run that uses the project's settings. */
function findBaseline(project: Project, usesSettings: boolean) {
  const usual = child(project.root, BASELINE_FILE);
  return resolvePathSetting(project, "baseline") ??
    (usesSettings && tryStat(usual) ? usual : undefined);
}
