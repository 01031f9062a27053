// The library's `search`, which finds the best skills for a query.
import { describeSkillSource, takeInventory } from "../project/inventory.ts";
import { openProject, type ScanOptions } from "../project/project.ts";
import { withPublished } from "../project/published.ts";
import { checkOptions } from "../project/settings/options.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import type { Skill } from "../skills/skill.ts";
import { createFullTextMatcher } from "./matching/full_text.ts";
import { findNamedSkills } from "./matching/naming.ts";
import { judgeMatches, toSuggestion } from "./matching/verdict.ts";
import { foldText } from "./matching/words.ts";

/** Where to search, and how many skills to return. */
export interface SearchOptions extends ScanOptions {
  /** Default: 10. */
  limit?: number;
}

/** The skills that fit a query, and what could not be read on the way. */
export interface SearchResults {
  /**
   * Best first. Skills that match nothing, and hidden ones, are left out.
   * `source` is the skill's directory, or the plugin that it comes with.
   */
  results: (Skill & { score: number; source: string })[];
  /** What is wrong with the skills that were searched. */
  diagnostics: Diagnostic[];
}

/**
 * Finds the best skills for a task by the words of their names, descriptions
 * and bodies. With no `dirs`, it searches the skills that apply in the project,
 * those that the repository publishes, and the harnesses' and their plugins' own.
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
  const { found: { skills, diagnostics }, natives } = takeInventory(
    withPublished(openProject(dirs, options)),
  );
  const usable = natives.filter(({ off }) => !off);
  const plugins = new Map(
    usable.map(({ skill, plugin }) => [skill.path, plugin]),
  );
  const shown = [...skills, ...usable.map(({ skill }) => skill)]
    .filter(({ hidden }) => !hidden);
  const named = findNamedSkills(query, shown);
  // A query that is exactly a name finds that skill first.
  const exact = shown.find(({ name }) =>
    foldText(name) === foldText(query.trim())
  );
  if (exact) named.set(exact, "asked");
  const matches = createFullTextMatcher(shown, diagnostics).rank(query);
  const results = judgeMatches(matches, named).slice(0, options.limit ?? 10);
  return {
    results: results.map(toSuggestion).map(({ skill, score }) => ({
      ...skill,
      score,
      source: describeSkillSource({ skill, plugin: plugins.get(skill.path) }),
    })),
    diagnostics,
  };
}
