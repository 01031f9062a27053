// Tells which of today's skills a past conversation opened.
import { basename, dirname, folderAndParents } from "../host/paths.ts";
import { realPath, tryStat } from "../host/read.ts";
import { hasManifestNamed, readMarketplace } from "../project/plugins.ts";
import { getBareName, type Skill } from "../skills/skill.ts";
import { indexBy } from "../text/group_by.ts";

/** Indexes the skills, and returns a function that finds one by its file or its name. */
export function createSkillFinder(
  skills: Skill[],
): (opened: { name?: string; path?: string }) => Skill | undefined {
  const folderName = (path: string) => basename(dirname(path));
  const byFile = indexBy(skills, ({ path }) => realPath(path));
  const indexes = [
    indexBy(skills, ({ name }) => name),
    indexBy(skills, ({ path }) => folderName(path)),
    indexBy(skills, getBareName),
  ];
  const lookUp = (name: string) => indexes.flatMap((by) => by.get(name) ?? []);
  return ({ name = "", path }) => {
    if (!path) {
      const [, plugin, bare] = /^(.+):(.+)$/.exec(name) ?? [];
      return lookUp(name)[0] ??
        lookUp(bare).find((skill) => belongsToPlugin(skill, plugin));
    }
    const exact = tryStat(path) && byFile.get(realPath(path));
    if (exact) return exact[0];
    if (isInPackage(path)) return undefined;
    // A copy, such as another worktree's or an older plugin's, is in a directory
    // of the same name. A skill of the same name anywhere else is another skill.
    const dir = folderName(dirname(path));
    const isVariable = dir.startsWith("$");
    const copies = [...lookUp(name), ...lookUp(folderName(path))]
      .filter((skill) => isVariable || dir === folderName(dirname(skill.path)));
    const parts = new Set(path.split(/[\\/]/));
    const countShared = (skill: Skill) =>
      skill.path.split(/[\\/]/).filter((part) => parts.has(part)).length;
    return copies.sort((a, b) => countShared(b) - countShared(a))[0];
  };
}

/** Whether a file comes with one of the project's dependencies. */
export function isInPackage(path: string): boolean {
  return /[\\/](?:node_modules|site-packages|vendor)[\\/]/.test(path);
}

/** Whether a harness calls the skill `plugin:name` once its plugin is installed. */
export function belongsToPlugin(
  { name, path }: Skill,
  plugin: string,
): boolean {
  if (name.includes(":")) return name.startsWith(`${plugin}:`);
  const above = folderAndParents(dirname(path)).slice(0, 6);
  return above.some((root) => {
    // A plugin's authors keep the skills for their own work in `.claude` and the like.
    if (/^[\\/]\./.test(path.slice(root.length))) return false;
    return hasManifestNamed(root, plugin) || readMarketplace(root)
      .some(({ name, folder }) => name === plugin && above.includes(folder));
  });
}
