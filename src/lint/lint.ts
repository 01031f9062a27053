import { child } from "../host/paths.ts";
import type { Project } from "../project/project.ts";
import { baselineGuard } from "../project/writing.ts";
import type { Change } from "../skills/change.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { compareWithBase } from "./base/compare.ts";
import type { Comparison } from "./base/summary.ts";
import {
  BASELINE_FILE,
  baselinePath,
  planBaseline,
  usualBaseline,
  withoutKnown,
} from "./baseline.ts";
import { addFingerprints, type Fingerprinted } from "./fingerprint.ts";
import { findAll, type LintOptions, type Run } from "./run.ts";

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
  const guard = baselineGuard(project);
  guard.check(path);
  const change = planBaseline(
    path,
    addFingerprints(diagnostics, project, path),
    covers,
  );
  guard.save(change);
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
  const { instructions } = run.linter.demands;
  const compared = options.base === undefined
    ? undefined
    : compareWithBase(run, options);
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
    ...instructions.length > 0 && { instructions: instructions.length },
    diagnostics: fingerprinted.map(({ diagnostic }) => diagnostic),
    ...baseline && { baseline },
    ...compared && { base: compared.comparison },
  };
  return { project, report, fingerprinted };
}
