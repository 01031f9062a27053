// A built-in rule is a Rule that also documents itself and may offer a fix.
import type { Severity } from "../skills/diagnostic.ts";
import type { Finding, Rule } from "./rule.ts";
import type { LintContext, ParsedSkill } from "./parsed_skill.ts";

/** Replaces a span of the text of the finding's file. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** Rules never write. They describe a fix, and fix.ts makes it. */
export type Fix = Edit | { executable: string } | { moves: Edit[] };

export interface FixableFinding extends Finding {
  fix?: Fix;
  /** What tells it from the rule's other findings in the file, for a baseline. Default: the message without its counts. */
  subject?: string;
  /** The path, or the name of the skill, that is cited in vain. */
  cited?: string;
}

export interface BuiltIn extends Omit<Rule, "check"> {
  /** The severity under `--strict`. */
  strict?: Severity;
  reason: string;
  /** Front matter, body text or, in brackets, a state of files. */
  bad: string;
  good: string;
  /** `--fix` mends it, at least where the meaning is certain. */
  fixes?: true;
  /** Absent for what is met while finding and reading the skills. */
  check?(skill: ParsedSkill): FixableFinding[];
  /** For what lies outside the skills. Each finding has an absolute path. */
  checkProject?(demands: LintContext): FixableFinding[];
}

/** What the linter needs of a rule, built in or not. */
export type Runnable = Pick<
  BuiltIn,
  "id" | "severity" | "check" | "checkProject"
>;
