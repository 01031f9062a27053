import type { Diagnostic } from "../skills/diagnostic.ts";
import { compare } from "../text/compare.ts";
import type { FixableFinding } from "./built_in.ts";
import { maskSecrets } from "../text/secrets.ts";

/** A diagnostic with what `--fix` and the baseline need of it. */
export type LintDiagnostic =
  & Diagnostic
  & Pick<FixableFinding, "fix" | "subject">;

/** The diagnostic as users get it. */
export function toDiagnostic(
  { fix, subject: _, ...rest }: LintDiagnostic,
): Diagnostic {
  const message = maskSecrets(rest.message);
  return { ...rest, message, ...fix && { fixable: true } };
}

export function byPathAndLine(a: Diagnostic, b: Diagnostic): number {
  return compare(a.path, b.path) || a.line - b.line;
}
