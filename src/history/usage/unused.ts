// Groups the unused skills by plugin or directory, with the way to switch each group off.
import type { HarnessName } from "../../harnesses/harness.ts";
import { HOUSEKEEPING } from "../../harnesses/housekeeping.ts";
import { resolve } from "../../host/paths.ts";
import { realPath } from "../../host/read.ts";
import { configHome } from "../../project/directories.ts";
import type { Owner } from "../../project/owner.ts";
import type { Skill } from "../../skills/skill.ts";
import { compare } from "../../text/compare.ts";
import { distinctBy, indexBy } from "../../text/group_by.ts";
import type { Installation } from "./installed.ts";

/** The unused skills of one plugin or directory. */
export interface UnusedGroup {
  /** The skills directory. */
  dir: string;
  /** The plugin, as its harness knows it. */
  plugin?: string;
  /** Whose they are. */
  owner: Owner;
  /** Their names. */
  skills: string[];
  /** How many skills the plugin or directory has, used or not. */
  total: number;
  /** The size of their lines in a catalogue. */
  bytes: number;
  /** One for each harness that was used and lists them by itself. */
  switches: SkillSwitch[];
}

/** How to switch a group of skills off in one harness. */
export interface SkillSwitch {
  /** The harness that lists them. */
  harness: HarnessName;
  /** The setting for the whole plugin, or else for the first skill. It is null if there is none. */
  setting: string | null;
  /** The file that takes the setting. */
  file?: string;
  /** Whether the setting is for the whole plugin. */
  isWholePlugin?: boolean;
}

export interface UsageCandidate {
  skill: Skill;
  owner: Owner;
  /** Whether only this project has the skill. */
  isLocal: boolean;
  isUnused: boolean;
  bytes: number;
}

/** The group that takes the most bytes comes first. */
export function groupUnused(
  candidates: UsageCandidate[],
  installations: Installation[],
  root: string,
): UnusedGroup[] {
  const byName = indexBy(installations, ({ skill }) => skill.name);
  const byFile = indexBy(installations, ({ skill }) => realPath(skill.path));
  const findListings = ({ skill }: UsageCandidate) => [
    ...byFile.get(realPath(skill.path)) ?? [],
    ...byName.get(skill.name) ?? [],
  ];
  const byDir = indexBy(candidates, ({ skill }) => skill.dir);
  const groups = indexBy(
    candidates.filter(({ isUnused }) => isUnused),
    ({ skill, owner }) => `${owner} ${skill.dir}`,
  );
  return [...groups.values()].map((unused): UnusedGroup => {
    const [{ skill: { dir }, owner, isLocal }] = unused;
    const total = byDir.get(dir)!.length;
    const listings = distinctBy(
      unused.flatMap(findListings),
      ({ harness }) => harness.name,
    );
    const plugin = listings.find(({ skill }) => skill.dir === dir)?.plugin;
    const group: UnusedGroup = {
      dir,
      plugin: plugin?.id ?? plugin?.name,
      owner,
      skills: unused.map(({ skill }) => skill.name),
      total,
      bytes: unused.reduce((sum, { bytes }) => sum + bytes, 0),
      switches: listings.map((listing) =>
        describeSwitch(
          listing,
          unused.length === total,
          isLocal ? root : undefined,
        )
      ),
    };
    if (!plugin) delete group.plugin;
    return group;
  }).sort((a, b) => b.bytes - a.bytes || compare(a.dir, b.dir));
}

/** `root` is given for a skill that only this project has. */
function describeSwitch(
  { harness, skill, plugin }: Installation,
  isAllUnused: boolean,
  root?: string,
): SkillSwitch {
  const { switches } = HOUSEKEEPING[harness.name];
  const pluginSetting = isAllUnused && plugin?.id &&
    switches?.plugin?.(plugin.id);
  if (!switches || (plugin && !pluginSetting && switches.wholePluginsOnly)) {
    return { harness: harness.name, setting: null };
  }
  let file = root && switches.project
    ? resolve(root, switches.project)
    : resolve(configHome(harness), switches.user);
  // A project's setting overrides the user's, so a plugin is disabled where it was enabled.
  if (pluginSetting && plugin?.enabledIn) file = resolve(plugin.enabledIn);
  return {
    harness: harness.name,
    setting: pluginSetting || switches.skill(skill, root !== undefined),
    file,
    isWholePlugin: Boolean(pluginSetting),
  };
}
