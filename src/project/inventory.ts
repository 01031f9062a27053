// Collects every skill that some agent can find in a project, for `list`, `search` and `show`.
import { HARNESSES } from "../harnesses/all.ts";
import { dirname } from "../host/paths.ts";
import { realPath } from "../host/read.ts";
import type { SkillSet } from "../skills/scan.ts";
import {
  DescriptionCache,
  getFullDescription,
  type Skill,
} from "../skills/skill.ts";
import {
  HarnessView,
  type NativeSkill,
  nativeSkillFilter,
} from "./harness_view.ts";
import { findSkills, hasNamedDirs, type Project } from "./project.ts";
import { withTriggers } from "./settings/triggers.ts";

interface Inventory {
  /** The project's skills. The diagnostics also cover the harnesses' configuration files. */
  found: SkillSet;
  /** The other skills in the harnesses' own directories and in their plugins. */
  natives: NativeSkill[];
  /** The harnesses' skills that repeat one of those, perhaps under a plugin's name. */
  repeats: NativeSkill[];
}

/** The harnesses' skills are left out when directories were named. */
export function takeInventory(project: Project): Inventory {
  const found = findSkills(project);
  const inventory: Inventory = { found, natives: [], repeats: [] };
  if (hasNamedDirs(project)) return inventory;

  const descriptions = new DescriptionCache();
  const views = Object.values(HARNESSES)
    .map((harness) => new HarnessView(harness, project, { descriptions }));
  const all = views.flatMap((view) => [
    ...view.nativesOutside(project.dirs, found),
    ...view.nativesInPlugins(),
  ]).filter(nativeSkillFilter(project));
  found.diagnostics = found.diagnostics
    .concat(views.flatMap((view) => view.diagnostics));
  if (all.length === 0) return inventory;

  // A skill that is on in any harness counts as on, so those come first.
  all.sort((a, b) => Number(Boolean(a.off)) - Number(Boolean(b.off)));
  const seen = new Set(
    [...found.skills, ...found.shadowed].flatMap(identities),
  );
  for (const native of all) {
    const [skill] = withTriggers([native.skill], project.settings);
    const own = identities(skill);
    const isRepeat = own.some((identity) => seen.has(identity));
    inventory[isRepeat ? "repeats" : "natives"].push({ ...native, skill });
    for (const identity of own) seen.add(identity);
  }
  return inventory;
}

/** Two skills are the same if they share a file, or both a name and a description. */
function identities(skill: Skill): string[] {
  return [realPath(skill.path), `${skill.name}\n${getFullDescription(skill)}`];
}

/** The plugin that a skill comes with, or else its directory. */
export function describeSkillSource(
  { skill, plugin }: Pick<NativeSkill, "skill" | "plugin">,
): string {
  return plugin ?? dirname(dirname(skill.path));
}
