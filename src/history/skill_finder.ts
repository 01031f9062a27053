// Tells which of today's skills a conversation opened.
import { basename, dirname, upwardFrom } from "../host/paths.ts";
import { realPath, tryStat } from "../host/read.ts";
import { hasManifestNamed, marketplaceAt } from "../project/plugins.ts";
import { bareName, type Skill } from "../skills/skill.ts";
import { indexBy } from "../text/group_by.ts";

/** Finds the skill that a conversation opened, by its file or by its name. */
type SkillFinder = (
  opened: { name?: string; path?: string },
) => Skill | undefined;

const folderOf = (path: string) => basename(dirname(path));

export function skillFinder(skills: Skill[]): SkillFinder {
  const byFile = indexBy(skills, ({ path }) => realPath(path));
  const byName = indexBy(skills, ({ name }) => name);
  const byBareName = indexBy(skills, bareName);
  const byFolder = indexBy(skills, ({ path }) => folderOf(path));
  const namesakes = (name: string) => [
    ...byName.get(name) ?? [],
    ...byFolder.get(name) ?? [],
    ...byBareName.get(name) ?? [],
  ];
  const named = (name: string) => {
    const [, plugin, bare] = /^(.+):(.+)$/.exec(name) ?? [];
    return namesakes(name)[0] ??
      namesakes(bare).find((skill) => isOfPlugin(skill, plugin));
  };
  return ({ name = "", path }) => {
    if (!path) return named(name);
    const exact = tryStat(path) && byFile.get(realPath(path));
    if (exact) return exact[0];
    // A copy, such as another worktree's or an older plugin's, lies in a
    // directory of the same name. A namesake elsewhere is another skill.
    if (isInPackage(path)) return undefined;
    const dir = folderOf(dirname(path));
    const copies = [...namesakes(name), ...namesakes(folderOf(path))].filter((
      skill,
    ) => dir.startsWith("$") || dir === folderOf(dirname(skill.path)));
    const parts = new Set(path.split(/[\\/]/));
    const shared = (skill: Skill) =>
      skill.path.split(/[\\/]/).filter((part) => parts.has(part)).length;
    return copies.sort((a, b) => shared(b) - shared(a))[0];
  };
}

/** Whether a file comes with one of the project's dependencies. */
export function isInPackage(path: string): boolean {
  return /[\\/](?:node_modules|site-packages|vendor)[\\/]/.test(path);
}

/** Whether a harness calls the skill `plugin:name` once its plugin is installed. */
export function isOfPlugin({ name, path }: Skill, plugin: string): boolean {
  if (name.includes(":")) return name.startsWith(`${plugin}:`);
  const above = upwardFrom(dirname(path)).slice(0, 6);
  return above.some((root) =>
    // A plugin's authors keep the skills for their own work in `.claude` and the like.
    !/^[\\/]\./.test(path.slice(root.length)) &&
    (hasManifestNamed(root, plugin) ||
      marketplaceAt(root).some(({ name, folder }) =>
        name === plugin && above.includes(folder)
      ))
  );
}
