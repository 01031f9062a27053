import { wanted } from "../catalogue/render.ts";
import type { Harness } from "../harnesses/harness.ts";
import { withTriggers } from "../settings/triggers.ts";
import type { Skill } from "../skills/skill.ts";
import { distinctBy } from "../text/group_by.ts";
import { HarnessView } from "./harness_view.ts";
import { hasNamedDirs, type Project } from "./project.ts";

/** `own`, and then the skills that the harnesses find by themselves, unless directories were named. */
export function withNativeSkills(
  own: Skill[],
  project: Project,
  harnesses: Harness[],
): Skill[] {
  if (hasNamedDirs(project)) return own;
  const isWanted = wanted(project.settings);
  const natives = harnesses
    .flatMap((harness) => new HarnessView(harness, project).natives())
    .filter(({ skill, off }) =>
      !off && isWanted(skill) && !project.dirs[0]?.ignores?.(skill.path)
    ).map(({ skill }) => skill);
  return distinctBy(
    [...own, ...withTriggers(natives, project.settings)],
    ({ name }) => name,
  );
}
