// Builds a matcher that reads whole bodies, for the commands that have time for it.
import { extractBody } from "../../skills/contents.ts";
import type { Diagnostic } from "../../skills/diagnostic.ts";
import { tryReadTextFile } from "../../skills/read.ts";
import type { Skill } from "../../skills/skill.ts";
import { Matcher } from "./matcher.ts";

/** A body that cannot be read is added to `diagnostics`, unless it is there already. */
export function createFullTextMatcher(
  skills: Skill[],
  diagnostics: Diagnostic[],
): Matcher {
  const known = new Set(diagnostics.map(({ rule, path }) => rule + path));
  return new Matcher(skills, {
    limit: Infinity,
    read({ path }) {
      const { text, problem } = tryReadTextFile(path);
      if (problem && !known.has(problem.rule + path)) diagnostics.push(problem);
      return extractBody(text ?? "");
    },
  });
}
