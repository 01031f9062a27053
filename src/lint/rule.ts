// The public types for a user's own rule.
import type { Severity } from "../skills/diagnostic.ts";
import type { Skill } from "../skills/skill.ts";

/** A skill, read whole, as a rule sees it. */
export interface LintedSkill extends Skill {
  /** `SKILL.md` as it is on disk, with its BOM and line ends. */
  text: string;
  /** The keys of the front matter, with their values as YAML reads them. */
  frontMatter: Record<string, unknown>;
  /** What follows the front matter, with LF line ends. */
  body: string;
  /** The line of the file on which the body starts. */
  bodyLine: number;
  /** The other files in the skill's folder, relative to it, with `/`. */
  files: string[];
}

/** One thing that a rule found. */
export interface Finding {
  /** What is wrong. */
  message: string;
  /** What to do about it. */
  hint: string;
  /** Default: 1. */
  line?: number;
  /** Absolute, or from the skill's folder. Default: its `SKILL.md`. */
  path?: string;
  /** Replaces the rule's severity, for a finding that is more or less certain than usual. */
  severity?: Severity;
  /** The other path involved. */
  related?: string;
}

/**
 * A check of one skill. `all` has every skill of the run, and is the same array
 * on each call.
 *
 * ```ts
 * import { lint, type Rule } from "skillcat";
 *
 * const owned: Rule = {
 *   id: "owner-missing",
 *   severity: "warning",
 *   check: ({ frontMatter }) =>
 *     frontMatter.owner ? [] : [{ message: "No owner", hint: "Add owner:" }],
 * };
 * console.log(lint(".agents/skills", { rules: [owned] }).diagnostics);
 * ```
 */
export interface Rule {
  /** A readable name in kebab case, such as `owner-missing`. */
  id: string;
  /** The level of its findings, unless the settings give another. */
  severity: Severity | "off";
  /** Returns the findings in one skill. `all` has every skill of the run. */
  check(skill: LintedSkill, all: readonly Skill[]): Iterable<Finding>;
}
