import type { HarnessName } from "../harnesses/harness.ts";
import { openProject, type ScanOptions } from "../project/project.ts";
import type { Diagnostic, Severity } from "../skills/diagnostic.ts";
import { compare } from "../text/compare.ts";
import { masked } from "../text/secrets.ts";
import { type Flagged, Linter } from "./linter.ts";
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
  /** Called after each skill. */
  onProgress?(done: number, total: number): void;
}

/** The result of {@linkcode lint}. */
export interface Report {
  /** The number of skills. */
  checked: number;
  /** By path, then by line. */
  diagnostics: Diagnostic[];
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
  const project = openProject(paths, options, { isShared: true });
  const linter = new Linter(project, options.rules);
  const { skills, diagnostics } = findTargets(project);
  const byPath = new Map<string, Diagnostic[]>();
  for (
    const found of diagnostics.filter(({ rule }) => rule === "duplicate-name")
  ) {
    byPath.set(found.path, [found]);
  }
  const found = skills.flatMap((skill, at) => {
    const findings = linter.checkFile(skill, skills, byPath.get(skill.path));
    options.onProgress?.(at + 1, skills.length);
    return findings;
  });
  const rest = linter.graded(
    diagnostics.filter(({ rule }) => rule !== "duplicate-name"),
  );
  return {
    checked: skills.length,
    diagnostics: [...rest, ...found]
      .map(({ fix, ...diagnostic }: Flagged) => ({
        ...diagnostic,
        message: masked(diagnostic.message),
        ...fix && { fixable: true },
      }))
      .sort((a, b) => compare(a.path, b.path) || a.line - b.line),
  };
}
