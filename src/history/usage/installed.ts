// Finds the skills that each harness has installed, and those installed twice.
import type { InstalledPlugin } from "../../harnesses/files.ts";
import type { Harness } from "../../harnesses/harness.ts";
import { dirname, resolve } from "../../host/paths.ts";
import { realPath } from "../../host/read.ts";
import { HarnessView } from "../../project/harness_view.ts";
import type { Place } from "../../project/place.ts";
import { getBareName, type Skill } from "../../skills/skill.ts";
import { distinctBy, indexBy } from "../../text/group_by.ts";

/** A skill as one harness finds it by itself. */
export interface Installation {
  skill: Skill;
  harness: Harness;
  plugin?: InstalledPlugin;
}

/** A skill that is installed more than once. A link does not count as a copy. */
export interface InstalledTwice {
  /** Its name, without a plugin's prefix. */
  name: string;
  /** The folder of each copy. */
  folders: string[];
}

/** Skills that are switched off are left out. */
export function findInstallations(
  place: Place,
  harnesses: Harness[],
): Installation[] {
  return harnesses.flatMap((harness) => {
    const view = new HarnessView(harness, place);
    const plugins = new Map<string, InstalledPlugin>();
    for (const plugin of view.plugins()) {
      plugins.set(resolve(place.cwd, plugin.path, "skills"), plugin);
    }
    return view.natives().filter(({ off }) => !off)
      .map(({ skill }) => ({ skill, harness, plugin: plugins.get(skill.dir) }));
  });
}

/** Different skills may have one name, so the descriptions must agree too. */
export function findInstalledTwice(skills: Skill[]): InstalledTwice[] {
  const files = distinctBy(skills, ({ path }) => realPath(path));
  return [...indexBy(files, getBareName)].flatMap(([name, all]) => {
    const byDescription = indexBy(all, ({ description }) => description);
    const folders = all
      .filter(({ description }) => byDescription.get(description)!.length > 1)
      .map(({ path }) => dirname(path));
    return folders.length > 0 ? { name, folders } : [];
  });
}
