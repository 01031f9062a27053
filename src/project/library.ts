// The functions of mod.ts that first have to find the skills.
import { searcher } from "../match/search.ts";
import { writeSkill } from "../skills/create.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { type Catalogue, survey } from "../skills/scan.ts";
import type { Skill } from "../skills/skill.ts";
import { directories, directoryForNew } from "./directories.ts";

/** Where to look for skills. */
export interface ScanOptions {
  /** Also look deeper than the folders directly under each directory. */
  recursive?: boolean;
  /** Where relative and default directories start. Default: the process's. */
  cwd?: string;
}

/**
 * Reads the front matter of every skill in `dirs`, or else in `SKILLS_DIR`,
 * or else in the default directories. A bad skill is a diagnostic, never an
 * exception.
 *
 * ```ts
 * import { scan } from "skillcat";
 * for (const skill of scan(".agents/skills").skills) console.log(skill.name);
 * ```
 */
export function scan(
  dirs?: string | string[],
  options: ScanOptions = {},
): Catalogue {
  const found = survey(directories(dirs, options.cwd), options.recursive);
  return { skills: found.skills, diagnostics: found.diagnostics };
}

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

/** Where a new skill goes and what it says. */
export interface CreateOptions {
  /** Default: the project's skills directory, or `.agents/skills`. */
  dir?: string;
  /** What the skill does and when to use it. Default: made from the name. */
  description?: string;
}

/**
 * Starts a skill and returns the path of its `SKILL.md`. Throws a `RangeError`
 * for a name or description that the specification forbids, and an `Error`
 * when the skill exists.
 */
export function createSkill(name: string, options: CreateOptions = {}): string {
  return writeSkill(name, directoryForNew(options.dir), options.description);
}
