// Reads a harness's configuration through an interface, so that this folder does no I/O.
import { getList, getValue } from "../text/data.ts";

/** Paths are absolute, and may be joined with `/`. */
export interface HarnessFiles {
  /** The user's configuration folder for the harness. */
  home: string;
  /** The operating system, such as `linux`, `darwin` or `windows`. */
  system: string;
  /** The folders from the project's root down to the working directory. */
  folders: string[];
  /**
   * Parses a file, by default as JSON with comments. Returns undefined if it is
   * missing or broken. A file that lacks `word` counts as missing, which saves
   * parsing it. One over `maxKiB` counts as broken; the default is 1 MiB, or 5 MiB
   * in `home`.
   */
  data(
    path: string,
    word?: string,
    parse?: (text: string) => unknown,
    maxKiB?: number,
  ): unknown;
  /** Returns the names of a folder's subfolders. */
  list(path: string): string[];
  /** Whether two paths lead to one place. */
  isSame(a: string, b: string): boolean;
}

export interface SkillRef {
  name: string;
  /** The path of its `SKILL.md`. */
  path: string;
}

/** How much a harness's own list shows of a skill. */
export type ListingDetail = "described" | "named" | "absent";

/** An installed plugin or extension. */
export interface InstalledPlugin {
  name: string;
  /** Its key in the harness's settings. */
  id?: string;
  /** The settings file that decides whether it is enabled. */
  enabledIn?: string;
  /** Its folder, whose `skills` the harness reads. */
  path: string;
  /** What the harness puts before the names of its skills. */
  prefix: string;
  /** Why it is switched off. */
  off?: string;
}

/** One command in a harness's settings. */
export interface HookEntry {
  /** The path of the settings file. */
  path: string;
  event: string;
  command: string;
  /** The index of its group in the event's list, and its own index in the group. */
  position: [number, number];
  timeout?: unknown;
}

/** Returns the user's `settings.json`, and then those in the project's `folder`. */
export function settingsFiles(files: HarnessFiles, folder: string): string[] {
  const inProject = files.folders.map((path) => `${path}/${folder}`);
  return [files.home, ...inProject].map((path) => `${path}/settings.json`);
}

/** Returns a setting's value in each file that has it, in the order of `paths`. */
export function readSetting(
  files: HarnessFiles,
  paths: string[],
  ...keys: string[]
): { path: string; value: unknown }[] {
  return paths.flatMap((path) => {
    const value = getValue(files.data(path, keys.at(-1)), ...keys);
    return value === undefined ? [] : { path, value };
  });
}

/** Returns the value that applies, which is the one in the last file that has the setting. */
export function readLastValue(
  files: HarnessFiles,
  paths: string[],
  ...keys: string[]
): unknown {
  return readSetting(files, paths, ...keys).at(-1)?.value;
}

/** Says where a setting is made, if the value that applies is `value`. */
export function explainIfSetTo(
  value: boolean,
  files: HarnessFiles,
  paths: string[],
  ...keys: string[]
): string | undefined {
  const last = readSetting(files, paths, ...keys).at(-1);
  if (last?.value !== value) return undefined;
  return `${keys.join(".")} is ${value} in ${last.path}`;
}

/** Reads a setting that lists disabled names. The function returned says where a name is listed. */
export function readDisabledNames(
  files: HarnessFiles,
  paths: string[],
  ...keys: string[]
): (item: { name: string }) => string | undefined {
  const lists = readSetting(files, paths, ...keys)
    .map(({ path, value }) => ({ path, names: new Set(getList(value)) }));
  return ({ name }) => {
    const list = lists.find(({ names }) => names.has(name));
    return list && `${keys.join(".")} in ${list.path}`;
  };
}

export function skillFolderPath({ path }: SkillRef): string {
  return path.slice(0, -"/SKILL.md".length);
}

export function skillFolderName(skill: SkillRef): string {
  return skillFolderPath(skill).split(/[\\/]/).at(-1)!;
}
