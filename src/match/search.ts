import { bodyOf } from "../skills/contents.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { readWhole } from "../skills/read.ts";
import type { Skill } from "../skills/skill.ts";
import { type Match, rank } from "./rank.ts";
import { namesIn } from "./words.ts";

/** Reads the bodies once, for any number of queries. */
export function searcher(
  skills: Skill[],
  diagnostics: Diagnostic[],
): (query: string) => Match[] {
  const told = new Set(diagnostics.map(({ rule, path }) => rule + path));
  const bodies = skills.map(({ path }) => {
    const { text, problem } = readWhole(path);
    if (problem && !told.has(problem.rule + path)) diagnostics.push(problem);
    return bodyOf(text ?? "");
  });
  return (query) => {
    const isNamed = namesIn(query);
    // A one-word name, such as `video`, may be in the query by chance.
    const isAsked = ({ skill: { name } }: Match) =>
      (name.includes("-") || name.length === query.trim().length) &&
      isNamed(name);
    const matches = rank(skills, query, bodies);
    return [...new Set([...matches.filter(isAsked), ...matches])];
  };
}
