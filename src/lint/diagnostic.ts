// A diagnostic inside lint, the form in which users get it, and its fingerprint,
// by which a baseline or the base revision recognises it.
import { child, dirname, relative } from "../host/paths.ts";
import { locateProject, type Place } from "../project/place.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { compare } from "../text/compare.ts";
import { digest } from "../text/digest.ts";
import { maskSecrets } from "../text/secrets.ts";
import type { RuleFinding } from "./built_in.ts";

/** It carries the data that `--fix`, `--base` and the baseline need, so that they need not parse its message. */
export interface LintDiagnostic
  extends Diagnostic, Pick<RuleFinding, "fix" | "subject" | "cited"> {
  /** The text of the file that the offsets of `fix` refer to. */
  basis?: string;
}

/** Drops lint's own data, and masks secrets. */
export function toDiagnostic(found: LintDiagnostic): Diagnostic {
  const { rule, severity, path, line, hint } = found;
  const message = maskSecrets(found.message);
  const diagnostic: Diagnostic = { rule, severity, path, line, message, hint };
  if (found.related) diagnostic.related = found.related;
  if (found.fix || found.fixable) diagnostic.fixable = true;
  if (found.installed) diagnostic.installed = true;
  return diagnostic;
}

export function byPathAndLine(a: Diagnostic, b: Diagnostic): number {
  return compare(a.path, b.path) || a.line - b.line;
}

export interface Fingerprinted {
  diagnostic: Diagnostic;
  /** Its file, from the root of the project, with `/`. */
  file: string;
  subject: string;
  cited?: string;
  /** The same after lines move, counts change, or the project is cloned elsewhere. */
  fingerprint: string;
}

/** With a baseline, paths are relative to the root of the project that holds it. */
export function addFingerprints(
  diagnostics: LintDiagnostic[],
  project: Place,
  baseline?: string,
): Fingerprinted[] {
  const root = baseline ? findBaselineRoot(baseline) : project.root;
  const counts = new Map<string, number>();
  return diagnostics.map((found) => {
    const diagnostic = toDiagnostic(found);
    const file = relative(root, found.path);
    const subject = toSubject(found, root);
    const key = digest(`${found.rule}\0${file}\0${subject}`);
    const occurrence = (counts.get(key) ?? 0) + 1;
    counts.set(key, occurrence);
    const fingerprint = `${key}:${occurrence}`;
    return { diagnostic, file, subject, cited: found.cited, fingerprint };
  });
}

/**
 * Returns the finding's subject. Without one, its message stands in, less this machine's
 * paths and any counts. Users' baselines store that text, so it must not change: before
 * you reword a message, give the finding its old text as `subject`.
 */
export function toSubject(found: LintDiagnostic, root: string): string {
  return found.subject ?? maskSecrets(found.message)
    .replaceAll(child(root, ""), "")
    .replaceAll("\\", "/")
    .replace(/(?<=^| )\d+ (?=\w)/g, "N ");
}

export function findBaselineRoot(path: string): string {
  return locateProject(dirname(path)).root;
}
