// Which skills are installed, where each comes from, and which harnesses list it.
import type { Plugin } from "../../harnesses/files.ts";
import type { Harness } from "../../harnesses/harness.ts";
import { dirname, resolve } from "../../host/paths.ts";
import { realPath } from "../../host/read.ts";
import { HarnessView } from "../../project/harness_view.ts";
import type { Place } from "../../project/place.ts";
import { bareName, type Skill } from "../../skills/skill.ts";
import { distinctBy, indexBy } from "../../text/group_by.ts";

/** A skill as one harness finds it by itself. */
export interface Installation {
  skill: Skill;
  harness: Harness;
  plugin?: Plugin;
}

/** A skill that is installed more than once. A link is no second copy. */
export interface InstalledTwice {
  /** Without a plugin's prefix. */
  name: string;
  /** The folder of each copy. */
  folders: string[];
}

/** Those that are not switched off. */
export function installationsIn(
  place: Place,
  harnesses: Harness[],
): Installation[] {
  return harnesses.flatMap((harness) => {
    const view = new HarnessView(harness, place);
    const plugins = new Map(
      view.plugins().map((
        one,
      ) => [resolve(place.cwd, one.path, "skills"), one]),
    );
    return view.natives().filter(({ off }) => !off).map(({ skill }) => ({
      skill,
      harness,
      plugin: plugins.get(skill.dir),
    }));
  });
}

/** Different skills may have one name, so the descriptions must agree too. */
export function installedTwice(skills: Skill[]): InstalledTwice[] {
  const files = distinctBy(skills, ({ path }) => realPath(path));
  return [...indexBy(files, bareName)].flatMap(([name, all]) => {
    const copies = all.filter((one) =>
      all.some((other) =>
        other !== one && other.description === one.description
      )
    );
    const folders = copies.map(({ path }) => dirname(path));
    return folders.length > 0 ? { name, folders } : [];
  });
}
