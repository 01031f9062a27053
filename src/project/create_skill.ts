import { openProject, type ProjectOptions } from "./project.ts";
import { directoryForNew, skillsGuard } from "./writing.ts";
import { writeSkill } from "../skills/create.ts";

/** Where a new skill goes and what it says. */
export interface CreateOptions extends ProjectOptions {
  /** Default: the project's skills directory, or `.agents/skills`. */
  dir?: string;
  /** What the skill does and when to use it. Default: made from the name. */
  description?: string;
  /** The language of its template text. Default: `en`. */
  lang?: "en" | "ru";
}

/**
 * Creates a skill and returns the path of its `SKILL.md`. Throws a `RangeError`
 * for a name or description that the specification forbids, and an `Error`
 * when the skill exists.
 *
 * ```ts
 * import { createSkill } from "skillcat";
 * console.log(createSkill("deploy", { description: "Use to ship a release." }));
 * ```
 */
export function createSkill(name: string, options: CreateOptions = {}): string {
  const project = openProject(options.dir, options);
  const dir = directoryForNew(project);
  return writeSkill(skillsGuard(project), name, dir, {
    description: options.description,
    lang: project.settings.lang,
  });
}
