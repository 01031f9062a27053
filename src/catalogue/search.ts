import { bodyOf, readWhole } from "./contents.ts";
import type { Diagnostic } from "./diagnostic.ts";
import { type Match, rank } from "./rank.ts";
import { scan, type ScanOptions } from "./scan.ts";
import type { Skill } from "./skill.ts";
import { namesIn } from "./words.ts";

/** Where to search, and how many skills to return. */
export interface SearchOptions extends ScanOptions {
  /** Default: 10. */
  limit?: number;
}

/** The skills that fit a query, and what could not be read on the way. */
export interface SearchResults {
  /** Best first. Skills that match nothing, and hidden ones, are left out. */
  results: Skill[];
  diagnostics: Diagnostic[];
}

/**
 * Finds the best skills for a task by the words of their names, descriptions
 * and bodies. `dirs` is as for {@linkcode scan}.
 *
 * ```ts
 * import { search } from "skillcat";
 * console.log(search("review my SKILL.md", ".agents/skills").results[0].name);
 * ```
 */
export function search(
  query: string,
  dirs?: string | string[],
  options: SearchOptions = {},
): SearchResults {
  const { skills, diagnostics } = scan(dirs, options);
  const shown = skills.filter(({ hidden }) => !hidden);
  const matches = searcher(shown, diagnostics)(query);
  const results = matches.slice(0, options.limit ?? 10);
  return { results: results.map(({ skill }) => skill), diagnostics };
}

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
