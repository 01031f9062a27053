// Runs users' own rules, validates what they return, and names the rule that fails.
import { errorReason } from "../host/runtime.ts";
import { RULE_LEVELS } from "../project/settings/options.ts";
import { checkChoice, UsageError } from "../project/settings/validate.ts";
import type { Skill } from "../skills/skill.ts";
import { quote } from "../text/escape.ts";
import type { RunnableRule } from "./built_in.ts";
import type { ParsedSkill } from "./parsed_skill.ts";
import type { Finding, LintedSkill, Rule } from "./rule.ts";

/** Throws a `RangeError` for a value that is not a valid rule. */
export function wrapHouseRule(rule: Rule, skills: Skill[]): RunnableRule {
  const id = rule?.id;
  if (typeof id !== "string" || typeof rule.check !== "function") {
    const which = id ? `, and ${quote(String(id))} lacks one of them` : "";
    throw new RangeError(`A rule needs an id and a check function${which}`);
  }
  if (!id || /[\p{C}\p{Zl}\p{Zp}]/u.test(id)) {
    throw new RangeError(
      `A rule's id must be one line of text, not ${quote(id)}`,
    );
  }
  const all = skills.map((skill) => ({ ...skill }));
  return {
    id,
    severity: checkChoice(
      `The severity of ${quote(id)}`,
      rule.severity,
      RULE_LEVELS,
    ),
    check(skill) {
      try {
        const result = rule.check(toLintedSkill(skill), all);
        return toFindingList(result).map(validateFinding);
      } catch (error) {
        const ErrorClass = error instanceof UsageError ? RangeError : Error;
        const failed = `The rule ${quote(id)} failed on ${skill.path}`;
        throw new ErrorClass(`${failed}: ${errorReason(error)}`, {
          cause: error,
        });
      }
    },
  };
}

/** Copies the documented fields, so that a rule cannot change what other rules see. */
function toLintedSkill(skill: ParsedSkill): LintedSkill {
  const { name, description, path, dir, hidden, pinned } = skill;
  const { whenToUse, paths, text, frontMatter, body, bodyLine, files } = skill;
  const copy: LintedSkill = {
    ...{ name, description, path, dir, hidden, pinned, text, body, bodyLine },
    frontMatter: structuredClone(frontMatter),
    files: [...files],
  };
  if (whenToUse) copy.whenToUse = whenToUse;
  if (paths) copy.paths = [...paths];
  return copy;
}

/** A rule may return nothing, one finding, or any iterable of findings. */
function toFindingList(result: unknown): Finding[] {
  if (!result) return [];
  if (typeof result !== "object") {
    throw new UsageError(
      `it must return a list of findings, not a ${typeof result}`,
    );
  }
  if ("then" in result || Symbol.asyncIterator in result) {
    // A rejection that nobody handles would end the process.
    Promise.resolve(result).catch(() => {});
    throw new UsageError("it is async, and rules must be synchronous");
  }
  if (Symbol.iterator in result) return [...result as Iterable<Finding>];
  return [result as Finding];
}

function validateFinding(finding: Finding): Finding {
  const { message, hint, line, path, severity, related } = finding ?? {};
  if (typeof message !== "string") {
    throw new UsageError("a finding has no message");
  }
  for (const [name, value] of Object.entries({ hint, path, related })) {
    if (typeof (value ?? "") !== "string") {
      throw new UsageError(`a finding's ${name} must be text`);
    }
  }
  if (!Number.isSafeInteger(line ?? 1)) {
    throw new UsageError(
      `a finding's line must be a whole number, not ${quote(String(line))}`,
    );
  }
  if (severity !== undefined) {
    checkChoice("a finding's severity", severity, RULE_LEVELS.slice(1));
  }
  // A rule whose search failed may give line 0 or -1, which SARIF does not allow.
  const safeLine = Math.max(1, line ?? 1);
  return { message, hint: hint ?? "", line: safeLine, path, severity, related };
}
