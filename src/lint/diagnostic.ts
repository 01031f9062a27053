import type { Diagnostic } from "../skills/diagnostic.ts";
import { compare } from "../text/compare.ts";
import type { FixableFinding } from "./built_in.ts";
import { maskSecrets } from "../text/secrets.ts";

/** A diagnostic with the data that `--fix`, `--base` and the baseline need, so that none reads its message. */
export type LintDiagnostic =
  & Diagnostic
  & Pick<FixableFinding, "fix" | "subject" | "cited">
  & {
    /** The text of the file when its `fix` was made. */
    basis?: string;
  };

/** The diagnostic as users get it. */
export function toDiagnostic(found: LintDiagnostic): Diagnostic {
  const { rule, severity, path, line, hint, related, installed } = found;
  return {
    rule,
    severity,
    path,
    line,
    message: maskSecrets(found.message),
    hint,
    ...related && { related },
    ...(found.fix || found.fixable) && { fixable: true },
    ...installed && { installed },
  };
}

export function byPathAndLine(a: Diagnostic, b: Diagnostic): number {
  return compare(a.path, b.path) || a.line - b.line;
}
