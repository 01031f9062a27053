// The library's `scan`, `render` and `createSkill`.
import type { Catalogue } from "../skills/scan.ts";
import { findSkills, openProject, type ScanOptions } from "./project.ts";

const RENDER_SETTINGS = ["budget", "lang", "header", "findWith"] as const;

/**
 * Reads the front matter of every skill in `dirs`, or else of those that apply
 * in the project. A bad skill is a diagnostic, never an exception; a broken
 * `skillcat.json` is a `RangeError`. On Deno without `--allow-env`, personal
 * directories are left out.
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
  const { settings, sources } = project;
  const defaults = RENDER_SETTINGS
    .filter((name) => sources[name] && sources[name].kind !== "option")
    .map((name) => [name, settings[name]]);
  if (defaults.length === 0) return { skills, diagnostics };
  return { skills, diagnostics, defaults: Object.fromEntries(defaults) };
}
