// Names a diagnostic by what it is about, not by where it stands or how it is worded.
import { child, dirname, relative } from "../host/paths.ts";
import { locate, type Place } from "../project/place.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { digest } from "../text/digest.ts";
import { maskSecrets } from "../text/secrets.ts";
import { type LintDiagnostic, toDiagnostic } from "./diagnostic.ts";

export interface Fingerprinted {
  diagnostic: Diagnostic;
  /** Its file, from the root of the project, with `/`. */
  file: string;
  subject: string;
  cited?: string;
  /** The same after lines move, counts change, or the project is cloned elsewhere. */
  fingerprint: string;
}

/** With a baseline, paths start at the root of the project that it lies in. */
export function addFingerprints(
  diagnostics: LintDiagnostic[],
  project: Place,
  baseline?: string,
): Fingerprinted[] {
  const root = baseline ? rootOfBaseline(baseline) : project.root;
  const counts = new Map<string, number>();
  return diagnostics.map((found) => {
    const diagnostic = toDiagnostic(found);
    const file = relative(root, found.path);
    const subject = subjectOf(found, root);
    const key = digest(`${found.rule}\0${file}\0${subject}`);
    counts.set(key, (counts.get(key) ?? 0) + 1);
    const fingerprint = `${key}:${counts.get(key)}`;
    return { diagnostic, file, subject, cited: found.cited, fingerprint };
  });
}

/**
 * A finding that states no subject, as a house rule's cannot, is known by its whole
 * message, without the machine's paths and the numbers. Baselines store this form.
 */
export function subjectOf(
  { subject, message }: LintDiagnostic,
  root: string,
): string {
  return subject ?? maskSecrets(message).replaceAll(child(root, ""), "")
    .replaceAll("\\", "/").replace(/(?<=^| )\d+ (?=\w)/g, "N ");
}

export function rootOfBaseline(path: string): string {
  return locate(dirname(path)).root;
}
