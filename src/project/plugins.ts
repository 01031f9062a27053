// Finds the plugins that a repository holds, by their manifests and marketplaces.
import { dirname, folderAndParents, isInside, resolve } from "../host/paths.ts";
import { isFile, tryListFolder, tryStat } from "../host/read.ts";
import { tryReadText } from "../skills/read.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { getList, getString, getValue, tryJsonc } from "../text/data.ts";

const MANIFESTS = [
  ".claude-plugin/plugin.json",
  ".codex-plugin/plugin.json",
  ".cursor-plugin/plugin.json",
  ".github/plugin/plugin.json",
  "gemini-extension.json",
  "qwen-extension.json",
];

/** A plugin, as a manifest or a marketplace declares it. */
export interface DeclaredPlugin {
  name?: string;
  folder: string;
  /** The file that declares it. */
  file: string;
  /** The paths under its key `skills`, relative to its folder. */
  skills: string[];
}

/** The plugins that are declared at `top`, in its `plugins/`, or in a folder above a skill. */
export function findDeclaredPlugins(
  skills: readonly { path: string }[],
  top: string,
): DeclaredPlugin[] {
  const dirs = new Set(skills.map(({ path }) => dirname(dirname(path))));
  const aboveSkills = [...dirs].flatMap(folderAndParents)
    .filter((folder) => isInside(folder, top));
  const inPlugins = listEntryPaths(resolve(top, "plugins"));
  return [...new Set([top, ...inPlugins, ...aboveSkills])]
    .flatMap(readDeclaredPlugins).filter(({ folder }) => isInside(folder, top));
}

/** The plugins in a folder's marketplace, and the folder itself if it is a plugin. */
export function readDeclaredPlugins(folder: string): DeclaredPlugin[] {
  return [...readMarketplace(folder), ...readManifests(folder)];
}

/** The plugins that the marketplace at `root` lists by a path. */
export function readMarketplace(root: string): DeclaredPlugin[] {
  const file = resolve(root, ".claude-plugin/marketplace.json");
  return getList(tryJsonc(tryReadText(file)), "plugins").flatMap((entry) => {
    const source = getString(entry, "source");
    if (source === undefined) return [];
    return toPlugin(entry, file, resolve(root, source));
  });
}

function readManifests(folder: string): DeclaredPlugin[] {
  return MANIFESTS.map((name) => resolve(folder, name)).filter(tryStat)
    .map((file) => toPlugin(tryJsonc(tryReadText(file)), file, folder));
}

/** Whether a manifest in the folder gives the plugin this name. */
export function hasManifestNamed(folder: string, name: string): boolean {
  return readManifests(folder).some((plugin) => plugin.name === name);
}

function toPlugin(
  entry: unknown,
  file: string,
  folder: string,
): DeclaredPlugin {
  const skills = [getValue(entry, "skills")].flat()
    .filter((path) => typeof path === "string");
  return { name: getString(entry, "name"), folder, file, skills };
}

/**
 * The skill folders that Claude Code loads for a path under `skills`: the folder
 * itself if it is a skill, or else those in it.
 */
export function listPluginSkills(folder: string): string[] {
  const isSkill = (path: string) => isFile(resolve(path, SKILL_FILE));
  return isSkill(folder) ? [folder] : listEntryPaths(folder).filter(isSkill);
}

function listEntryPaths(folder: string): string[] {
  return tryListFolder(folder).map(({ name }) => resolve(folder, name));
}
