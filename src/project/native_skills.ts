import { nameFilter } from "../catalogue/render.ts";
import type { Harness } from "../harnesses/harness.ts";
import { withTriggers } from "./settings/triggers.ts";
import type { Skill } from "../skills/skill.ts";
import { distinctBy } from "../text/group_by.ts";
import { HarnessView, type Native } from "./harness_view.ts";
import { hasNamedDirs, type Project } from "./project.ts";

/** Appends the skills that the harnesses find by themselves, unless directories were named. */
export function withNativeSkills(
  own: Skill[],
  project: Project,
  harnesses: Harness[],
): Skill[] {
  if (hasNamedDirs(project)) return own;
  const natives = harnesses
    .flatMap((harness) => new HarnessView(harness, project).natives())
    .filter(isWantedIn(project)).filter(({ off }) => !off)
    .map(({ skill }) => skill);
  const all = [...own, ...withTriggers(natives, project.settings)];
  return distinctBy(all, ({ name }) => name);
}

/** Returns a test of whether a harness's skill passes `include`, `exclude` and `ignore`. */
export function isWantedIn(
  { settings, dirs }: Project,
): (native: Native) => boolean {
  const isWanted = nameFilter(settings);
  return ({ skill }) => isWanted(skill) && !dirs[0]?.ignores?.(skill.path);
}
