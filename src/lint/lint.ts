import { HARNESSES } from "../harnesses/all.ts";
import type { HarnessName } from "../harnesses/harness.ts";
import { resolve } from "../host/paths.ts";
import { codeOf, reasonOf } from "../host/runtime.ts";
import type { ScanOptions } from "../project/library.ts";
import { readWhole } from "../skills/contents.ts";
import {
  type Diagnostic,
  type Severity,
  unreadable,
} from "../skills/diagnostic.ts";
import type { Skill } from "../skills/skill.ts";
import { compare } from "../text/compare.ts";
import { didYouMean, known } from "../text/did_you_mean.ts";
import { quote } from "../text/escape.ts";
import { isMapping } from "../text/mapping.ts";
import { masked } from "../text/secrets.ts";
import type { BuiltIn, Fix } from "./built_in.ts";
import type { Rule } from "./rule.ts";
import { IGNORE_KEY, RULES } from "./rules/all.ts";
import { type Demands, lineOf, type Subject, subjectOf } from "./subject.ts";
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
 * the directories that {@linkcode scan} uses. Runs no script and writes nothing.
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
  const linter = new Linter(options);
  const { skills, diagnostics } = findTargets(paths, options);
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
      .map(({ fix, ...diagnostic }: Found) => ({
        ...diagnostic,
        message: masked(diagnostic.message),
        ...fix && { fixable: true },
      }))
      .sort((a, b) => compare(a.path, b.path) || a.line - b.line),
  };
}

type Runnable = Pick<BuiltIn, "id" | "severity" | "check">;
type Found = Diagnostic & { fix?: Fix };

/** The rules of one run, at the severities that its options give them. */
export class Linter {
  readonly demands: Demands;
  readonly #rules: Runnable[];
  readonly #active: Runnable[];
  readonly #severities: Map<string, Severity | "off">;

  constructor(
    { strict = false, harness = [], severities = {}, rules = [] }: LintOptions,
  ) {
    const harnesses = [harness].flat().map((name) =>
      HARNESSES[known("harness", name, Object.keys(HARNESSES))]
    );
    this.demands = { strict, harnesses };
    this.#rules = [...RULES, ...rules];
    const ids = this.#rules.map(({ id }) => id);
    this.#severities = new Map([
      ...RULES.flatMap((rule) =>
        strict && rule.strict ? [[rule.id, rule.strict] as const] : []
      ),
      ...Object.entries(severities).map(([id, level]) =>
        [known("rule", id, ids), level] as const
      ),
    ]);
    this.#active = this.#rules.filter(({ id, severity }) =>
      (this.#severities.get(id) ?? severity) !== "off"
    );
  }

  checkFile(skill: Skill, all: Skill[], earlier: Diagnostic[] = []): Found[] {
    const { text, problem } = readWhole(skill.path);
    if (problem) return this.graded([...earlier, problem]);
    try {
      return this.#check(subjectOf(skill, text, this.demands), all, earlier);
    } catch (error) {
      // A file system's refusal is the skill's fault; anything else is a rule's.
      if (!codeOf(error) && (error as Error).name !== "NotCapable") throw error;
      return this.graded([...earlier, unreadable(skill.path, reasonOf(error))]);
    }
  }

  #check(skill: Subject, all: Skill[], earlier: Diagnostic[]): Found[] {
    const found: Found[] = [];
    for (const { id, severity: usual, check } of this.#active) {
      for (const finding of check?.(skill, all) ?? []) {
        found.push({
          rule: id,
          severity: finding.severity ?? usual as Severity,
          path: finding.path ? resolve(skill.folder, finding.path) : skill.path,
          line: finding.line ?? 1,
          message: finding.message,
          hint: finding.hint,
          ...finding.related && { related: finding.related },
          ...finding.fix && { fix: finding.fix },
        });
      }
    }
    found.push(
      ...earlier.map((diagnostic) => ({
        ...diagnostic,
        line: lineOf(skill, "name"),
      })),
      ...skill.unread.map((diagnostic): Found => ({
        ...diagnostic,
        severity: "warning",
      })),
    );
    return this.graded(this.#withoutIgnored(skill, found));
  }

  graded(diagnostics: Found[]): Found[] {
    return diagnostics.flatMap((diagnostic) => {
      const severity = this.#severities.get(diagnostic.rule) ??
        diagnostic.severity;
      return severity === "off" ? [] : { ...diagnostic, severity };
    });
  }

  #withoutIgnored(skill: Subject, found: Found[]): Found[] {
    const { metadata } = skill.frontMatter;
    const ignored = [isMapping(metadata) ? metadata[IGNORE_KEY] : []].flat()
      .flatMap((ids) =>
        typeof ids === "string" ? ids.match(/[^\s,]+/g) ?? [] : []
      );
    const ids = RULES.map(({ id }) => id);
    // What only another run would find, with its own rules or options, may stay.
    const isIdle = (id: string) =>
      ids.includes(id)
        ? this.#active.some((rule) => rule.id === id) &&
          !id.startsWith("harness-")
        : didYouMean(id, ids) !== "" &&
          !this.#rules.some((rule) => rule.id === id);
    const unused = ignored
      .filter((id) => !found.some(({ rule }) => rule === id) && isIdle(id))
      .map((id): Found => ({
        rule: "ignore-unused",
        severity: "warning",
        path: skill.path,
        line: lineOf(skill, "metadata"),
        message: `Ignoring ${quote(id)} silences nothing${
          ids.includes(id) ? "" : didYouMean(id, ids)
        }`,
        hint: `Remove it from ${IGNORE_KEY}, or correct it.`,
      }));
    return [...found, ...unused].filter(({ rule }) => !ignored.includes(rule));
  }
}
