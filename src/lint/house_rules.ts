// Runs users' own rules, checks what they return, and names the rule that fails.
import { errorReason } from "../host/runtime.ts";
import { oneOf, UsageError } from "../project/settings/flags.ts";
import { LEVELS } from "../project/settings/options.ts";
import type { Skill } from "../skills/skill.ts";
import { quote } from "../text/escape.ts";
import type { Runnable } from "./built_in.ts";
import type { Finding, LintedSkill, Rule } from "./rule.ts";
import type { ParsedSkill } from "./parsed_skill.ts";

/** Throws a `RangeError` for a value that is not a valid rule. */
export function adopt(rule: Rule, skills: Skill[]): Runnable {
  if (typeof rule?.id !== "string" || typeof rule.check !== "function") {
    throw new RangeError(
      `A rule needs an id and a check function${
        rule?.id ? `, and ${quote(String(rule.id))} has not both` : ""
      }`,
    );
  }
  const { id } = rule;
  if (!id || /[\p{C}\p{Zl}\p{Zp}]/u.test(id)) {
    throw new RangeError(
      `A rule's id must be one line of text, not ${quote(id)}`,
    );
  }
  const all = skills.map((skill) => ({ ...skill }));
  return {
    id,
    severity: oneOf(`The severity of ${quote(id)}`, rule.severity, LEVELS),
    check(subject) {
      try {
        return findingsIn(rule.check(toLintedSkill(subject), all)).map(
          validateFinding,
        );
      } catch (error) {
        const Kind = error instanceof UsageError ? RangeError : Error;
        throw new Kind(
          `The rule ${quote(id)} failed on ${subject.path}: ${
            errorReason(error)
          }`,
          { cause: error },
        );
      }
    },
  };
}

/** A copy of the documented fields, so that a rule cannot change what others see. */
function toLintedSkill(skill: ParsedSkill): LintedSkill {
  const { name, description, path, dir, hidden, pinned } = skill;
  const { whenToUse, paths, text, frontMatter, body, bodyLine, files } = skill;
  return {
    ...{ name, description, path, dir, hidden, pinned, text, body, bodyLine },
    ...whenToUse && { whenToUse },
    ...paths && { paths: [...paths] },
    frontMatter: structuredClone(frontMatter),
    files: [...files],
  };
}

/** What a rule returned, as a list. One finding may come bare. */
function findingsIn(result: unknown): Finding[] {
  if (!result) return [];
  if (typeof result !== "object") {
    throw new UsageError(
      `it must return a list of findings, not a ${typeof result}`,
    );
  }
  if ("then" in result || Symbol.asyncIterator in result) {
    // A rejection that nobody handles would end the process.
    Promise.resolve(result).catch(() => {});
    throw new UsageError(
      "it is async, and a rule must return its findings at once",
    );
  }
  return Symbol.iterator in result
    ? [...result as Iterable<Finding>]
    : [result as Finding];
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
    oneOf("a finding's severity", severity, LEVELS.slice(1));
  }
  // A rule whose search failed may give line 0 or -1, which SARIF does not allow.
  return {
    message,
    hint: hint ?? "",
    line: Math.max(1, line ?? 1),
    path,
    severity,
    related,
  };
}
