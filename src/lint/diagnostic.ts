// A diagnostic inside lint, and the form in which users get it.
import type { Diagnostic } from "../skills/diagnostic.ts";
import { compare } from "../text/compare.ts";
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
