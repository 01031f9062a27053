// The shape of a built-in rule. Unlike a user's rule, it documents itself and may offer a fix.
import { SCAN_SEVERITIES, type Severity } from "../skills/diagnostic.ts";
import type { LintContext, ParsedSkill } from "./parsed_skill.ts";
import type { Finding, Rule } from "./rule.ts";

/** Replaces a span of the text of the finding's file. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

export interface RuleFinding extends Finding {
  /** Rules never write. They describe a fix, and fix.ts applies it. */
  fix?: Edit | { executable: string } | { moves: Edit[] };
  /** How a baseline tells it from the rule's other findings in the file. Default: the message, without counts. */
  subject?: string;
  /** The path or skill name that the file cites and that does not exist. */
  cited?: string;
}

/** What the linter needs of a rule, whether it is built in or the user's. */
export interface RunnableRule extends Omit<Rule, "check"> {
  /** Absent when the rule's findings are made elsewhere, such as by the scan. */
  check?(skill: ParsedSkill): RuleFinding[];
  /** Checks files outside the skills. Each finding has an absolute path. */
  checkProject?(context: LintContext): RuleFinding[];
}

export interface BuiltInRule extends RunnableRule {
  /** The severity under `--strict`. */
  strict?: Severity;
  reason: string;
  /** An example: front matter, body text or, in brackets, a description of files. */
  bad: string;
  good: string;
  /** Set when `--fix` can fix it, at least where the meaning is certain. */
  fixes?: true;
}

/** The id and severity of a rule that a scan reports too. */
export function scanRule(id: keyof typeof SCAN_SEVERITIES): RunnableRule {
  return { id, severity: SCAN_SEVERITIES[id] };
}

/** A rule whose check only passes on what the scan found in the front matter. */
export function scanCheck(id: keyof typeof SCAN_SEVERITIES): RunnableRule {
  return { ...scanRule(id), check: (skill) => pickScanFindings(skill, id) };
}

export function pickScanFindings(skill: ParsedSkill, id: string): Finding[] {
  return skill.findings.filter(({ rule }) => rule === id);
}
