// Users' own rules get only what is documented, and answer for their own faults.
import { reasonOf } from "../host/runtime.ts";
import { oneOf, UsageError } from "../project/flags.ts";
import { LEVELS } from "../project/options.ts";
import type { Skill } from "../skills/skill.ts";
import { quote } from "../text/escape.ts";
import type { BuiltIn } from "./built_in.ts";
import type { Finding, LintedSkill, Rule } from "./rule.ts";
import type { Subject } from "./subject.ts";

/** Throws a `RangeError` for what is no rule. */
export function adopt(
  rule: Rule,
  skills: Skill[],
): Pick<BuiltIn, "id" | "severity" | "check"> {
  if (typeof rule?.id !== "string" || typeof rule.check !== "function") {
    throw new RangeError(
      `A rule needs an id and a check function${
        rule?.id ? `, and ${quote(String(rule.id))} has not both` : ""
      }`,
    );
  }
  const { id } = rule;
  const all = skills.map((skill) => ({ ...skill }));
  return {
    id,
    severity: oneOf(`The severity of ${quote(id)}`, rule.severity, LEVELS),
    check(subject) {
      try {
        return Array.from(rule.check(documented(subject), all) ?? [], checked);
      } catch (error) {
        const Kind = error instanceof UsageError ? RangeError : Error;
        throw new Kind(
          `The rule ${quote(id)} failed on ${subject.path}: ${reasonOf(error)}`,
          { cause: error },
        );
      }
    },
  };
}

function documented(subject: Subject): LintedSkill {
  const {
    name,
    description,
    path,
    dir,
    hidden,
    pinned,
    whenToUse,
    paths,
    text,
    frontMatter,
    body,
    bodyLine,
    files,
  } = subject;
  return {
    ...{ name, description, path, dir, hidden, pinned, text, body, bodyLine },
    ...whenToUse && { whenToUse },
    ...paths && { paths: [...paths] },
    frontMatter: structuredClone(frontMatter),
    files: [...files],
  };
}

function checked(
  { message, hint = "", line, path, severity, related }: Finding,
): Finding {
  if (typeof message !== "string") {
    throw new UsageError("a finding has no message");
  }
  if (severity !== undefined) {
    oneOf("a finding's severity", severity, LEVELS.slice(1));
  }
  return { message, hint, line, path, severity, related };
}
