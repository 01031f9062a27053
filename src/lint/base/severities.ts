// The rules of `--base` run outside the linter, and heed the same settings.
import type { Project } from "../../project/project.ts";
import type { Skill } from "../../skills/skill.ts";
import type { LintDiagnostic } from "../diagnostic.ts";
import { optOutsOf } from "../linter.ts";

export type Unrated = Omit<LintDiagnostic, "severity">;

/** Gives each its severity, and drops those of a rule that is off or that `skill` opts out of. */
export function withSeverities(
  found: Unrated[],
  { settings }: Project,
  skill?: Skill,
): LintDiagnostic[] {
  const optOuts = skill && found.length > 0 ? optOutsOf(skill) : [];
  return found.flatMap((one) => {
    const severity = settings.severities?.[one.rule] ?? "warning";
    return severity === "off" || optOuts.includes(one.rule)
      ? []
      : { ...one, severity };
  });
}
