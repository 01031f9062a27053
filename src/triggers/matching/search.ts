import { bodyOf } from "../../skills/contents.ts";
import type { Diagnostic } from "../../skills/diagnostic.ts";
import { readWhole } from "../../skills/read.ts";
import type { Skill } from "../../skills/skill.ts";
import { type Match, Matcher } from "./matcher.ts";
import { namingIn } from "./naming.ts";
import { verdicts } from "./verdict.ts";
import { fold } from "./words.ts";

/** Reads every body whole, once. What cannot be read goes into `diagnostics`. */
export function thoroughMatcher(
  skills: Skill[],
  diagnostics: Diagnostic[],
): Matcher {
  const told = new Set(diagnostics.map(({ rule, path }) => rule + path));
  return new Matcher(skills, {
    skills: Infinity,
    read({ path }) {
      const { text, problem } = readWhole(path);
      if (problem && !told.has(problem.rule + path)) diagnostics.push(problem);
      return bodyOf(text ?? "");
    },
  });
}

/** Every match, good enough or not. A query that is a name finds that skill first. */
export function searchWith(matcher: Matcher, query: string): Match[] {
  const named = namingIn(query, matcher.skills);
  const exact = matcher.skills.find(({ name }) =>
    fold(name) === fold(query.trim())
  );
  if (exact) named.set(exact, "asked");
  return verdicts(matcher.rank(query), named);
}
