import { findSkills, openProject, type ScanOptions } from "./project.ts";
import type { Catalogue } from "../skills/scan.ts";

const RENDERING = ["budget", "lang", "header", "findWith"] as const;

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
  const set = RENDERING.filter((name) =>
    project.sources[name] && project.sources[name].kind !== "option"
  );
  const defaults = Object.fromEntries(
    set.map((name) => [name, project.settings[name]]),
  );
  return { skills, diagnostics, ...set.length > 0 && { defaults } };
}
