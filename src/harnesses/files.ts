// How a harness's facts get at its configuration, with no I/O of their own.
import { listAt, valueAt } from "../text/mapping.ts";

/** Paths are absolute, and may be joined with `/`. */
export interface Files {
  /** The user's configuration folder for the harness. */
  home: string;
  /** The operating system, such as `linux`, `darwin` or `windows`. */
  system: string;
  /** From the project's root down to the working directory. */
  folders: string[];
  /**
   * A file's data; undefined when it is missing, broken, or lacks `word`, which
   * spares parsing it. The default parser reads JSON with comments. A file over
   * `maxKiB` counts as broken; the default is 1 MiB, or 5 MiB in `home`.
   */
  data(
    path: string,
    word?: string,
    parse?: (text: string) => unknown,
    maxKiB?: number,
  ): unknown;
  /** The folders in a folder, by name. */
  list(path: string): string[];
  /** Whether two paths lead to one place. */
  isSame(a: string, b: string): boolean;
}

export interface SkillRef {
  name: string;
  /** Of `SKILL.md`. */
  path: string;
}

/** How much a harness's own list shows of a skill. */
export type Listing = "described" | "named" | "absent";

/** An installed plugin or extension. */
export interface Plugin {
  name: string;
  /** Its key in the harness's settings. */
  id?: string;
  /** The settings file that has the last word on it. */
  enabledIn?: string;
  /** Its folder, whose `skills` the harness reads. */
  path: string;
  /** What the harness puts before the names of its skills. */
  prefix: string;
  /** Why it is switched off. */
  off?: string;
}

/** One setting from each file that has it, in the files' order. */
export function settingIn(
  files: Files,
  paths: string[],
  ...keys: string[]
): { path: string; value: unknown }[] {
  return paths.map((path) => ({
    path,
    value: valueAt(files.data(path, keys.at(-1)), ...keys),
  }))
    .filter(({ value }) => value !== undefined);
}

/** The user's `settings.json`, then the project's in `folder`. */
export function settingsFiles(
  { home, folders }: Files,
  folder: string,
): string[] {
  return [
    `${home}/settings.json`,
    ...folders.map((path) => `${path}/${folder}/settings.json`),
  ];
}

/** The switches of a harness that keeps a list of disabled names. */
export function disabledIn(
  files: Files,
  paths: string[],
  ...keys: string[]
): (skill: SkillRef) => string | undefined {
  const lists = settingIn(files, paths, ...keys).map(({ path, value }) => ({
    path,
    names: new Set(listAt(value)),
  }));
  return ({ name }) => {
    const list = lists.find(({ names }) => names.has(name));
    return list && `${keys.join(".")} in ${list.path}`;
  };
}

export function folderOf({ path }: SkillRef): string {
  return path.slice(0, -"/SKILL.md".length);
}

export function folderName(skill: SkillRef): string {
  return folderOf(skill).split(/[\\/]/).at(-1)!;
}

/** One command in a harness's settings. */
export interface HookEntry {
  /** Of the settings file. */
  path: string;
  event: string;
  command: string;
  /** The index of its group in the event's list, and its own in the group. */
  position: [number, number];
  timeout?: unknown;
}

/** Names a setting that has `value` in the last of the files that has it at all. */
export function settingIs(
  value: unknown,
  files: Files,
  paths: string[],
  ...keys: string[]
): string | undefined {
  const last = settingIn(files, paths, ...keys).at(-1);
  return last?.value === value
    ? `${keys.join(".")} is ${value} in ${last!.path}`
    : undefined;
}
