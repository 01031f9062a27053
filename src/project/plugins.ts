// The plugins that a repository holds, by their manifests and its marketplace.
import { dirname, isInside, resolve, upwardFrom } from "../host/paths.ts";
import { isFile, tryListFolder, tryStat } from "../host/read.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { distinctBy } from "../text/group_by.ts";
import { tryJsonc } from "../text/jsonc.ts";
import { listAt, textAt, valueAt } from "../text/mapping.ts";
import { tryReadText } from "./ignored.ts";

const MANIFESTS = [
  ".claude-plugin/plugin.json",
  ".codex-plugin/plugin.json",
  ".cursor-plugin/plugin.json",
  ".github/plugin/plugin.json",
  "gemini-extension.json",
  "qwen-extension.json",
];

export function hasManifest(folder: string): boolean {
  return MANIFESTS.some((file) => tryStat(resolve(folder, file)));
}

/** Whether a manifest in the folder gives the plugin this name. */
export function hasManifestNamed(folder: string, name: string): boolean {
  return MANIFESTS.some((file) =>
    textAt(tryReadJson(resolve(folder, file)), "name") === name
  );
}

/** A plugin, as a manifest or a marketplace describes it. */
export interface Plugin {
  name?: string;
  folder: string;
  /** The file that describes it. */
  file: string;
  /** The paths under its key `skills`, from its folder. */
  skills: string[];
}

/** The plugins that the marketplace at `root` lists by a path. */
export function marketplaceAt(root: string): Plugin[] {
  const file = resolve(root, ".claude-plugin/marketplace.json");
  return listAt(tryReadJson(file), "plugins").flatMap((entry) => {
    const source = textAt(entry, "source");
    return source === undefined
      ? []
      : toPlugin(entry, file, resolve(root, source));
  });
}

/** Those described at `top`, in its `plugins/`, or on the way down to the skills. */
export function pluginsHolding(
  skills: readonly { path: string }[],
  top: string,
): Plugin[] {
  const folders = distinctBy(
    skills.map(({ path }) => dirname(dirname(path))),
    String,
  )
    .flatMap(upwardFrom).filter((folder) => isInside(folder, top));
  const usual = tryListFolder(resolve(top, "plugins")).map(({ name }) =>
    resolve(top, "plugins", name)
  );
  return [...new Set([top, ...usual, ...folders])].flatMap((folder) => {
    const files = MANIFESTS.map((file) => resolve(folder, file)).filter(
      tryStat,
    );
    return [
      ...marketplaceAt(folder),
      ...files.map((file) => toPlugin(tryReadJson(file), file, folder)),
    ];
  }).filter(({ folder }) => isInside(folder, top));
}

/** The skills that Claude Code loads for an entry: the folder itself if it is one, or else those in it. */
export function skillsAt(folder: string): string[] {
  const isSkill = (path: string) => isFile(resolve(path, SKILL_FILE));
  if (isSkill(folder)) return [folder];
  return tryListFolder(folder).map(({ name }) => resolve(folder, name)).filter(
    isSkill,
  );
}

function toPlugin(entry: unknown, file: string, folder: string): Plugin {
  const skills = [valueAt(entry, "skills")].flat()
    .filter((path) => typeof path === "string");
  return { name: textAt(entry, "name"), folder, file, skills };
}

/** A file that its own tool cannot read ships nothing. */
function tryReadJson(path: string): unknown {
  return tryJsonc(tryReadText(path));
}
