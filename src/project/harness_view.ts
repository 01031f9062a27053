// Shows a project as one harness sees it: the skills that it lists by itself, the
// copies that it would load, and the skills that the user has switched off in it.
import type { Files, Listing, Plugin } from "../harnesses/files.ts";
import type { Harness } from "../harnesses/harness.ts";
import {
  absolute,
  child,
  dirname,
  isInside,
  resolve,
  SEPARATOR,
  upwardFrom,
} from "../host/paths.ts";
import { envIfAllowed, HOME } from "../host/process.ts";
import { isFile, realPath } from "../host/read.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { scanDirectories, type SkillSet } from "../skills/scan.ts";
import {
  bareName,
  Descriptions,
  type Skill,
  summaryOf,
} from "../skills/skill.ts";
import type { Directory } from "../skills/walk.ts";
import { indexBy } from "../text/group_by.ts";
import { onceEach } from "../text/once_each.ts";
import { filesOf } from "./harness_files.ts";
import type { Place } from "./place.ts";

/** A skill that the harness finds without skillcat. */
export interface Native {
  skill: Skill;
  listing: Listing;
  /** Why it is switched off, if it is. */
  off?: string;
  /** The plugin that it comes with, such as `Codex plugin kit`. */
  plugin?: string;
}

interface HarnessViewOptions {
  /** Where the conversation takes place, such as `cli`. */
  channel?: string;
  /** What a scan of the project has already read. */
  descriptions?: Descriptions;
}

export class HarnessView {
  /** The harness's files that could not be read. */
  readonly diagnostics: Diagnostic[] = [];
  /** Why the user has switched a skill off in this harness. */
  readonly whyOff: (skill: Skill) => string | undefined;
  readonly #harness: Harness;
  readonly #place: Place;
  readonly #files: Files;
  readonly #descriptions: Descriptions;
  #natives?: Native[];
  #findNative?: (skill: Skill) => Native | undefined;
  #describesAll?: boolean;

  constructor(
    harness: Harness,
    place: Place,
    options: HarnessViewOptions = {},
  ) {
    this.#harness = harness;
    this.#place = place;
    this.#files = filesOf(harness, place, this.diagnostics);
    this.#descriptions = options.descriptions ?? new Descriptions();
    const whyOff = harness.readSwitches?.(this.#files, options.channel);
    this.whyOff = whyOff ? onceEach(whyOff) : () => undefined;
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
  ownCopy(copies: Skill[]): Skill | undefined {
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

  plugins(): Plugin[] {
    return this.#harness.readPlugins?.(this.#files) ?? [];
  }

  /** The skills in the harness's directories and plugins, named as it names them. */
  natives(): Native[] {
    return this.#natives ??= [
      ...this.#scan(this.directories()),
      ...this.nativesInPlugins(),
    ];
  }

  nativesInPlugins(): Native[] {
    return this.plugins().flatMap((plugin) =>
      this.#scan([resolve(this.#place.cwd, plugin.path, "skills")], plugin)
    );
  }

  /** The skills in the harness's directories that a scan of `dirs` did not reach. */
  nativesOutside(dirs: Directory[], { groups }: SkillSet): Native[] {
    const own = this.directories();
    const unread = own.filter((path) => !dirs.some((dir) => dir.path === path));
    if (!this.#harness.native.nested) return this.#scan(unread);
    const nested = groups
      .filter(({ dir, name }) => own.includes(dir) && !name.startsWith("."))
      .map(({ path }) => path);
    return this.#scan([...unread, ...nested]);
  }

  /** The same skill as the harness finds it by itself, unless that is switched off. */
  twinOf(skill: Skill): Native | undefined {
    this.#findNative ??= twinIn(this.natives().filter(({ off }) => !off));
    return this.#findNative(skill);
  }

  /** Whether the harness is sure to show the skill's description, with any model. */
  describes(skill: Skill): boolean {
    return this.twinOf(skill)?.listing === "described" &&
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
        skill.name.length + summaryOf(skill).length + list.markup
      );
    return lengths.reduce((sum, length) => sum + length, 0) <= room;
  }

  #scan(dirs: string[], plugin?: Plugin): Native[] {
    const { title, native, loader, readListing } = this.#harness;
    const directories = dirs.map((dir) => ({
      path: dir,
      isNamed: false,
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

    function findListing(skill: Skill): Listing {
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
  return upwardFrom(dirname(path)).some((folder) =>
    isInside(folder, dir) && names.some((name) => isFile(child(folder, name)))
  );
}

/** Returns a function that finds a skill among `natives`: the same file, or a copy. */
export function twinIn(
  natives: Native[],
): (skill: Skill) => Native | undefined {
  const byName = indexBy(natives, ({ skill }) => bareName(skill));
  return (skill) =>
    byName.get(bareName(skill))?.find(({ skill: other }) =>
      other.name === skill.name
        ? summaryOf(other) === summaryOf(skill)
        : realPath(other.path) === realPath(skill.path)
    );
}
