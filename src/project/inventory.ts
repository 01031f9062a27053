// Every skill that some agent can meet in a project, for `list`, `search` and `show`.
import { HARNESSES } from "../harnesses/all.ts";
import { dirname } from "../host/paths.ts";
import { realPath } from "../host/read.ts";
import type { SkillSet } from "../skills/scan.ts";
import { withTriggers } from "./settings/triggers.ts";
import { Descriptions, type Skill, summaryOf } from "../skills/skill.ts";
import { HarnessView, type Native } from "./harness_view.ts";
import { isWantedIn } from "./native_skills.ts";
import { findSkills, hasNamedDirs, type Project } from "./project.ts";

export interface Inventory {
  /** The project's skills, with the diagnostics of the harnesses' too. */
  found: SkillSet;
  /** The other skills in the harnesses' own directories and in their plugins. */
  natives: Native[];
  /** Those that repeat a skill above, perhaps under a plugin's name. */
  repeats: Native[];
}

/** The harnesses' skills are left out when directories were named. */
export function takeInventory(project: Project): Inventory {
  const found = findSkills(project);
  const descriptions = new Descriptions();
  const views = hasNamedDirs(project) ? [] : Object.values(HARNESSES)
    .map((harness) => new HarnessView(harness, project, { descriptions }));
  const all = views.flatMap((view) => [
    ...view.nativesOutside(project.dirs, found),
    ...view.nativesInPlugins(),
  ]).filter(isWantedIn(project));
  // A skill that is on in any harness counts as on.
  all.sort((a, b) => Number(Boolean(a.off)) - Number(Boolean(b.off)));

  const inventory: Inventory = { found, natives: [], repeats: [] };
  const known = all.length > 0 ? [...found.skills, ...found.shadowed] : [];
  const seen = new Set(known.flatMap(identities));
  for (const native of all) {
    const [skill] = withTriggers([native.skill], project.settings);
    const own = identities(skill);
    const isRepeat = own.some((identity) => seen.has(identity));
    inventory[isRepeat ? "repeats" : "natives"].push({ ...native, skill });
    for (const identity of own) seen.add(identity);
  }
  found.diagnostics = views.reduce(
    (list, view) => list.concat(view.diagnostics),
    found.diagnostics,
  );
  return inventory;
}

/** Two skills are one if they are one file, or have one name and one description. */
function identities(skill: Skill): string[] {
  return [realPath(skill.path), `${skill.name}\n${summaryOf(skill)}`];
}

/** The plugin that a skill comes with, or else its directory. */
export function sourceOf(
  { skill, plugin }: Pick<Native, "skill" | "plugin">,
): string {
  return plugin ?? dirname(dirname(skill.path));
}
