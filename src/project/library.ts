// The functions of mod.ts that first have to find the skills.
import { fit, type RenderOptions, visible } from "../catalogue/render.ts";
import { child } from "../host/paths.ts";
import { Matcher, QUICK } from "../match/matcher.ts";
import { searchWith, thoroughMatcher } from "../match/search.ts";
import {
  type Suggestion,
  suggestionsFor,
  toSuggestion,
} from "../match/suggest.ts";
import { writeSkill } from "../skills/create.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import type { Catalogue } from "../skills/scan.ts";
import type { Skill } from "../skills/skill.ts";
import { nameProblem } from "../skills/specification.ts";
import { checkOptions, RENDER_FLAGS } from "./options.ts";
import {
  findSkills,
  openProject,
  type ProjectOptions,
  type ScanOptions,
} from "./project.ts";
import { checkWritable, directoryForNew } from "./writing.ts";

/**
 * Reads the front matter of every skill in `dirs`, or else of those that apply
 * in the project. A bad skill is a diagnostic, never an exception; a broken
 * `skillcat.json` is a `RangeError`.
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
  const project = openProject(dirs, options);
  const { skills, diagnostics } = findSkills(project);
  const set = RENDERING.filter((name) =>
    project.sources[name] && project.sources[name].kind !== "option"
  );
  const defaults = Object.fromEntries(
    set.map((name) => [name, project.settings[name]]),
  );
  return { skills, diagnostics, ...set.length > 0 && { defaults } };
}

const RENDERING = ["budget", "lang", "header", "findWith"] as const;

/**
 * Writes the text that goes into a prompt. Pure: the same catalogue gives the
 * same bytes. Text and XML are `""` when there is nothing to list. Throws a
 * `RangeError` for an unknown format or language, and when the budget cannot
 * hold even the header and the last line.
 *
 * ```ts
 * import { render, scan } from "skillcat";
 * console.log(render(scan(".agents/skills"), { lang: "ru" }));
 * ```
 */
export function render(
  catalogue: Catalogue,
  options: RenderOptions = {},
): string {
  checkOptions(options, RENDER_FLAGS);
  const given = Object.entries(options).filter(([, value]) =>
    value !== undefined
  );
  return fit(catalogue, { ...catalogue.defaults, ...Object.fromEntries(given) })
    .text;
}

/** Which skills of a catalogue may be suggested. */
export interface SuggestOptions {
  /** Globs for the names of the only skills to consider. */
  include?: string[];
  /** Globs for the names of skills never to suggest. */
  exclude?: string[];
}

/**
 * The skills that fit a prompt: at most three, best first, and for most prompts
 * none. Reads the start of the likeliest skills' bodies.
 *
 * ```ts
 * import { scan, suggest } from "skillcat";
 * const [best] = suggest(scan(".agents/skills"), "file a ticket for this");
 * console.log(best.skill.name, best.words);
 * ```
 */
export function suggest(
  catalogue: Catalogue,
  prompt: string,
  options: SuggestOptions = {},
): Suggestion[] {
  return suggestionsFor(
    new Matcher(visible(catalogue.skills, options), QUICK),
    prompt,
  );
}

/** Where to search, and how many skills to return. */
export interface SearchOptions extends ScanOptions {
  /** Default: 10. */
  limit?: number;
}

/** The skills that fit a query, and what could not be read on the way. */
export interface SearchResults {
  /** Best first. Skills that match nothing, and hidden ones, are left out. */
  results: (Skill & { score: number })[];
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
  checkOptions(options, { limit: { value: "N", help: "" } });
  const { skills, diagnostics } = scan(dirs, options);
  const shown = skills.filter(({ hidden }) => !hidden);
  const matches = searchWith(thoroughMatcher(shown, diagnostics), query);
  const results = matches.slice(0, options.limit ?? 10);
  return {
    results: results.map(toSuggestion).map(({ skill, score }) => ({
      ...skill,
      score,
    })),
    diagnostics,
  };
}

/** Where a new skill goes and what it says. */
export interface CreateOptions extends ProjectOptions {
  /** Default: the project's skills directory, or `.agents/skills`. */
  dir?: string;
  /** What the skill does and when to use it. Default: made from the name. */
  description?: string;
  /** The language of the text that it starts with. Default: `en`. */
  lang?: "en" | "ru";
}

/**
 * Starts a skill and returns the path of its `SKILL.md`. Throws a `RangeError`
 * for a name or description that the specification forbids, and an `Error`
 * when the skill exists.
 */
export function createSkill(name: string, options: CreateOptions = {}): string {
  const project = openProject(options.dir, options);
  const dir = directoryForNew(project);
  if (!nameProblem(name)) checkWritable(project, child(dir, name));
  return writeSkill(name, dir, {
    description: options.description,
    lang: project.settings.lang,
  });
}
