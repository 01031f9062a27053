// Shows a project as one harness sees it: the skills that it lists by itself, the
// copies that it would load, and the skills that the user has switched off in it.
import { nameFilter } from "../catalogue/render.ts";
import type {
  HarnessFiles,
  InstalledPlugin,
  ListingDetail,
} from "../harnesses/files.ts";
import type { Harness } from "../harnesses/harness.ts";
import {
  absolute,
  child,
  dirname,
  folderAndParents,
  isInside,
  resolve,
  SEPARATOR,
} from "../host/paths.ts";
import { envIfAllowed, HOME } from "../host/process.ts";
import { isFile, realPath } from "../host/read.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { scanDirectories, type SkillSet } from "../skills/scan.ts";
import {
  DescriptionCache,
  getBareName,
  getFullDescription,
  type Skill,
} from "../skills/skill.ts";
import type { Directory } from "../skills/walk.ts";
import { distinctBy, indexBy } from "../text/group_by.ts";
import { memoiseByObject } from "../text/memoise.ts";
import { openHarnessFiles } from "./harness_files.ts";
import type { Place } from "./place.ts";
import { hasNamedDirs, type Project } from "./project.ts";
import { withTriggers } from "./settings/triggers.ts";

/** A skill that the harness finds without skillcat. */
export interface NativeSkill {
  skill: Skill;
  listing: ListingDetail;
  /** Why it is switched off, if it is. */
  off?: string;
  /** The plugin that it comes with, such as `Codex plugin kit`. */
  plugin?: string;
}

interface HarnessViewOptions {
  /** Where the conversation takes place, such as `cli`. */
  channel?: string;
  /** What a scan of the project has already read. */
  descriptions?: DescriptionCache;
}

export class HarnessView {
  /** The harness's files that could not be read. */
  readonly diagnostics: Diagnostic[] = [];
  /** Why the user has switched a skill off in this harness. */
  readonly whyOff: (skill: Skill) => string | undefined;
  readonly #harness: Harness;
  readonly #place: Place;
  readonly #files: HarnessFiles;
  readonly #descriptions: DescriptionCache;
  #natives?: NativeSkill[];
  #findNative?: (skill: Skill) => NativeSkill | undefined;
  #describesAll?: boolean;

  constructor(
    harness: Harness,
    place: Place,
    options: HarnessViewOptions = {},
  ) {
    this.#harness = harness;
    this.#place = place;
    this.#files = openHarnessFiles(harness, place, this.diagnostics);
    this.#descriptions = options.descriptions ?? new DescriptionCache();
    const whyOff = harness.readSwitches?.(this.#files, options.channel);
    this.whyOff = whyOff ? memoiseByObject(whyOff) : () => undefined;
  }

  /** The skills directories that the harness reads by itself, the project's first. */
  directories(): string[] {
    const { project, inParents } = this.#harness.native;
    const { folders, outer, cwd, start = cwd } = this.#place;
    const parents = inParents ? [...folders, ...outer] : [start];
    return parents
      .flatMap((folder) => project.map((dir) => resolve(folder, dir)))
      .concat(this.personalDirectories());
  }

  personalDirectories(): string[] {
    if (!envIfAllowed(HOME)) return [];
    // `@/` stands for the harness's configuration folder.
    return this.#harness.native.user.map((dir) =>
      dir.startsWith("@/")
        ? resolve(this.#files.home, dir.slice(2))
        : absolute(`~/${dir}`)
    );
  }

  /** The copy of a skill that the harness would load; undefined if it reads none of them. */
  pickOwnCopy(copies: Skill[]): Skill | undefined {
    const personal = this.personalDirectories().flatMap((own) =>
      copies.filter(({ dir }) => dir === own)
    );
    const inProject = this.#harness.native.project.flatMap((own) =>
      copies.filter(({ path }) =>
        path.replaceAll(SEPARATOR, "/").includes(`/${own}/`)
      )
    );
    return personal[0] ?? inProject[0];
  }

  plugins(): InstalledPlugin[] {
    return this.#harness.readPlugins?.(this.#files) ?? [];
  }

  /** The skills in the harness's directories and plugins, named as it names them. */
  natives(): NativeSkill[] {
    return this.#natives ??= [
      ...this.#scan(this.directories()),
      ...this.nativesInPlugins(),
    ];
  }

  nativesInPlugins(): NativeSkill[] {
    return this.plugins().flatMap((plugin) =>
      this.#scan([resolve(this.#place.cwd, plugin.path, "skills")], plugin)
    );
  }

  /** The skills in the harness's directories that a scan of `dirs` did not reach. */
  nativesOutside(dirs: Directory[], { groups }: SkillSet): NativeSkill[] {
    const own = this.directories();
    const unread = own.filter((path) => !dirs.some((dir) => dir.path === path));
    if (!this.#harness.native.nested) return this.#scan(unread);
    const nested = groups
      .filter(({ dir, name }) => own.includes(dir) && !name.startsWith("."))
      .map(({ path }) => path);
    return this.#scan([...unread, ...nested]);
  }

  /** The same skill as the harness finds it by itself, unless that is switched off. */
  findNative(skill: Skill): NativeSkill | undefined {
    this.#findNative ??= nativeSkillFinder(
      this.natives().filter(({ off }) => !off),
    );
    return this.#findNative(skill);
  }

  /** Whether the harness is sure to show the skill's description, with any model. */
  describes(skill: Skill): boolean {
    return this.findNative(skill)?.listing === "described" &&
      (this.#describesAll ??= this.#hasRoomForAll());
  }

  /** When the harness's list is over its budget, we cannot tell which descriptions it keeps. */
  #hasRoomForAll(): boolean {
    const { native: { list }, readListRoom } = this.#harness;
    if (!list) return true;
    // The user may set the budget in an environment variable.
    const asked = list.variable && Number(envIfAllowed(list.variable));
    const room = readListRoom?.(this.#files, asked || undefined) ??
      Math.min(list.room, asked || Infinity);
    const lengths = this.natives()
      .filter(({ off, listing }) => !off && listing !== "absent")
      .map(({ skill }) =>
        skill.name.length + getFullDescription(skill).length + list.markup
      );
    return lengths.reduce((sum, length) => sum + length, 0) <= room;
  }

  #scan(dirs: string[], plugin?: InstalledPlugin): NativeSkill[] {
    const { title, native, loader, readListing } = this.#harness;
    const { top } = this.#place;
    const directories = dirs.map((dir) => ({
      path: dir,
      isNamed: false,
      project: isInside(dir, top) ? top : undefined,
      // Harnesses skip hidden folders.
      ignores: (path: string) => path.includes(`${SEPARATOR}.`, dir.length),
    }));
    const found = scanDirectories(directories, {
      recursive: native.nested,
      descriptions: this.#descriptions,
    });
    const skills = [...found.skills, ...found.shadowed];
    if (skills.length === 0) return [];
    const configuredListing = readListing?.(this.#files);
    const faulty = new Set(
      found.diagnostics.filter(({ rule }) => rule !== "duplicate-name")
        .map(({ path }) => path),
    );
    const mayBeDropped = (skill: Skill) =>
      faulty.has(skill.path) || hasIgnoreFile(skill, native.ignoreFiles);

    function findListing(skill: Skill): ListingDetail {
      if (skill.hidden && !loader.showsHidden) return "absent";
      if (skill.paths && native.honoursPaths) return "absent";
      const usual = native.describes ? "described" : "named";
      const listing = configuredListing?.(skill) ?? usual;
      return listing === "described" && mayBeDropped(skill) ? "named" : listing;
    }
    const source = plugin && `${title} plugin ${plugin.name}`;
    return skills.map((own) => {
      const skill = plugin ? { ...own, name: plugin.prefix + own.name } : own;
      const off = plugin?.off ?? this.whyOff(skill);
      return { skill, off, listing: findListing(skill), plugin: source };
    });
  }
}

/** Whether a file with one of these names is in a folder between a skill and its directory. */
function hasIgnoreFile({ path, dir }: Skill, names?: string[]): boolean {
  if (!names) return false;
  return folderAndParents(dirname(path)).some((folder) =>
    isInside(folder, dir) && names.some((name) => isFile(child(folder, name)))
  );
}

/** Returns a function that finds a skill among `natives`: the same file, or a copy. */
export function nativeSkillFinder(
  natives: NativeSkill[],
): (skill: Skill) => NativeSkill | undefined {
  const byName = indexBy(natives, ({ skill }) => getBareName(skill));
  return (skill) =>
    byName.get(getBareName(skill))?.find(({ skill: other }) =>
      other.name === skill.name
        ? getFullDescription(other) === getFullDescription(skill)
        : realPath(other.path) === realPath(skill.path)
    );
}

/** Appends the skills that the harnesses find by themselves, unless directories were named. */
export function withNativeSkills(
  own: Skill[],
  project: Project,
  harnesses: Harness[],
): Skill[] {
  if (hasNamedDirs(project)) return own;
  const natives = harnesses
    .flatMap((harness) => new HarnessView(harness, project).natives())
    .filter(nativeSkillFilter(project)).filter(({ off }) => !off)
    .map(({ skill }) => skill);
  const all = [...own, ...withTriggers(natives, project.settings)];
  return distinctBy(all, ({ name }) => name);
}

/** Returns a test of whether a harness's skill passes `include`, `exclude` and `ignore`. */
export function nativeSkillFilter(
  { settings, dirs }: Project,
): (native: NativeSkill) => boolean {
  const isWanted = nameFilter(settings);
  return ({ skill }) => isWanted(skill) && !dirs[0]?.ignores?.(skill.path);
}
