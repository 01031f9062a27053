// What one harness makes of a project: the skills that it lists by itself, the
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
import { filesOf } from "./harness_files.ts";
import type { Place } from "./place.ts";

/** A skill that the harness finds without skillcat. */
export interface Native {
  skill: Skill;
  listing: Listing;
  /** Why it is switched off. */
  off?: string;
  /** The plugin that it comes with, such as `Codex plugin kit`. */
  plugin?: string;
}

interface ViewOptions {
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
  #twinOf?: (skill: Skill) => Native | undefined;
  #describesAll?: boolean;

  constructor(harness: Harness, place: Place, options: ViewOptions = {}) {
    this.#harness = harness;
    this.#place = place;
    this.#files = filesOf(harness, place, this.diagnostics);
    this.#descriptions = options.descriptions ?? new Descriptions();
    const read = harness.readSwitches?.(this.#files, options.channel);
    const answers = new Map<Skill, string | undefined>();
    this.whyOff = (skill) => {
      if (read && !answers.has(skill)) answers.set(skill, read(skill));
      return answers.get(skill);
    };
  }

  /** Its own skills directories, the project's first. */
  directories(): string[] {
    const { project, inParents } = this.#harness.native;
    const { folders, outer, cwd, start = cwd } = this.#place;
    return [
      ...(inParents ? [...folders, ...outer] : [start]).flatMap((folder) =>
        project.map((dir) => resolve(folder, dir))
      ),
      ...this.personalDirectories(),
    ];
  }

  personalDirectories(): string[] {
    return (envIfAllowed(HOME) ? this.#harness.native.user : []).map((dir) =>
      dir.startsWith("@/")
        ? resolve(this.#files.home, dir.slice(2))
        : absolute(`~/${dir}`)
    );
  }

  /** Of a skill's copies, the one that it would load; undefined if it reads none of them. */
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

  /** The skills in its directories and its plugins, named as it names them. */
  natives(): Native[] {
    return this.#natives ??= [
      ...this.#nativesIn(this.directories()),
      ...this.nativesInPlugins(),
    ];
  }

  nativesInPlugins(): Native[] {
    return this.plugins().flatMap((plugin) =>
      this.#nativesIn([resolve(this.#place.cwd, plugin.path, "skills")], plugin)
    );
  }

  /** The skills in its directories that a scan of `dirs` did not reach. */
  nativesOutside(dirs: Directory[], { groups }: SkillSet): Native[] {
    const own = this.directories();
    const unread = own.filter((path) => !dirs.some((dir) => dir.path === path));
    const nested = this.#harness.native.nested
      ? groups.filter(({ dir, name }) =>
        own.includes(dir) && !name.startsWith(".")
      ).map(({ path }) => path)
      : [];
    return this.#nativesIn([...unread, ...nested]);
  }

  /** The skill as the harness finds it by itself, unless it is switched off. */
  twinOf(skill: Skill): Native | undefined {
    this.#twinOf ??= twinIn(this.natives().filter(({ off }) => !off));
    return this.#twinOf(skill);
  }

  /** Whether every model of the harness is sure to get the skill's description from it. */
  describes(skill: Skill): boolean {
    return this.twinOf(skill)?.listing === "described" &&
      (this.#describesAll ??= this.#hasRoomForAll());
  }

  /** Past its budget, nobody can tell which descriptions the harness keeps. */
  #hasRoomForAll(): boolean {
    const { native: { list }, readListRoom } = this.#harness;
    if (!list) return true;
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

  #nativesIn(dirs: string[], plugin?: Plugin): Native[] {
    const { title, native, loader, readListing } = this.#harness;
    const found = scanDirectories(
      dirs.map((path) => ({
        path,
        isNamed: false,
        ignores: hiddenFolderTest(path),
      })),
      { recursive: native.nested, descriptions: this.#descriptions },
    );
    const skills = [...found.skills, ...found.shadowed];
    if (skills.length === 0) return [];
    const listingOf = readListing?.(this.#files);
    const faulty = new Set(
      found.diagnostics.filter(({ rule }) => rule !== "duplicate-name")
        .map(({ path }) => path),
    );
    const mayBeDropped = (skill: Skill) =>
      faulty.has(skill.path) || hasIgnoreFile(skill, native.ignoreFiles);

    function listing(skill: Skill): Listing {
      const isHeldBack = (skill.hidden && !loader.showsHidden) ||
        (skill.paths && native.honoursPaths);
      if (isHeldBack) return "absent";
      const usual = native.describes ? "described" : "named";
      const set = listingOf?.(skill) ?? usual;
      return set === "described" && mayBeDropped(skill) ? "named" : set;
    }
    const source = plugin && `${title} plugin ${plugin.name}`;
    return skills.map((own) => {
      const skill = plugin ? { ...own, name: plugin.prefix + own.name } : own;
      const off = plugin?.off ?? this.whyOff(skill);
      return { skill, off, listing: listing(skill), plugin: source };
    });
  }
}

/** Harnesses skip hidden folders. */
function hiddenFolderTest(dir: string): (path: string) => boolean {
  return (path) => path.includes(`${SEPARATOR}.`, dir.length);
}

/** Whether a file of one of these names lies between a skill and its directory. */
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
    byName.get(bareName(skill))?.find((other) =>
      other.skill.name === skill.name
        ? summaryOf(other.skill) === summaryOf(skill)
        : realPath(other.skill.path) === realPath(skill.path)
    );
}
