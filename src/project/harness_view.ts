// What one harness makes of a project: the skills that it lists by itself, and
// those that the user has switched off in it.
import type { Files, Listing, Plugin } from "../harnesses/files.ts";
import type { Harness } from "../harnesses/harness.ts";
import { absolute, resolve, SEPARATOR } from "../host/paths.ts";
import { envIfAllowed, HOME } from "../host/process.ts";
import { realPath } from "../host/read.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { type Catalogue, type Survey, survey } from "../skills/scan.ts";
import { bareName, type Skill, summaryOf } from "../skills/skill.ts";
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
}

export class HarnessView {
  /** The harness's files that could not be read. */
  readonly diagnostics: Diagnostic[] = [];
  /** Why the user has switched a skill off in this harness. */
  readonly whyOff: (skill: Skill) => string | undefined;
  readonly #harness: Harness;
  readonly #place: Place;
  readonly #files: Files;

  constructor(harness: Harness, place: Place, channel?: string) {
    this.#harness = harness;
    this.#place = place;
    this.#files = filesOf(harness, place, this.diagnostics);
    const read = harness.readSwitches?.(this.#files, channel);
    const answers = new Map<Skill, string | undefined>();
    this.whyOff = (skill) => {
      if (read && !answers.has(skill)) answers.set(skill, read(skill));
      return answers.get(skill);
    };
  }

  /** Its own skills directories, the project's first. */
  directories(): string[] {
    const { project, user, inParents } = this.#harness.native;
    const { folders, outer, cwd, start = cwd } = this.#place;
    return [
      ...(inParents ? [...folders, ...outer] : [start]).flatMap((folder) =>
        project.map((dir) => resolve(folder, dir))
      ),
      ...(envIfAllowed(HOME) ? user : []).map((dir) =>
        dir.startsWith("@/")
          ? resolve(this.#files.home, dir.slice(2))
          : absolute(`~/${dir}`)
      ),
    ];
  }

  plugins(): Plugin[] {
    return this.#harness.readPlugins?.(this.#files) ?? [];
  }

  /** Its skills that a scan of `dirs` did not find. No skill is read twice. */
  nativesOutside(dirs: Directory[], { groups, skills }: Survey): Native[] {
    const own = this.directories();
    const unread = own.filter((path) => !dirs.some((dir) => dir.path === path));
    const nested = this.#harness.native.nested
      ? groups.filter(({ dir, name }) =>
        own.includes(dir) && !name.startsWith(".")
      ).map(({ path }) => path)
      : [];
    // A plugin's directory may be among `dirs`, where its skills have plain names.
    const paths = new Set(skills.map(({ path }) => path));
    return this.natives([...unread, ...nested]).filter(({ skill }) =>
      !paths.has(skill.path)
    );
  }

  /** The skills in `dirs` and in its plugins, named as the harness names them. */
  natives(dirs: string[] = this.directories()): Native[] {
    const { native, loader, readListing } = this.#harness;
    const listingOf = readListing?.(this.#files);
    const sources = [
      { dirs, prefix: "", off: undefined },
      ...this.plugins().map((plugin) => ({
        ...plugin,
        dirs: [resolve(this.#place.cwd, plugin.path, "skills")],
      })),
    ];
    return sources.flatMap(({ dirs, prefix, off }) => {
      const found = survey(
        dirs.map((path) => ({
          path,
          isNamed: false,
          ignores: hiddenFolderTest(path),
        })),
        native.nested,
      );
      const faulty = new Set(
        found.diagnostics.filter(({ rule }) => rule !== "duplicate-name").map((
          { path },
        ) => path),
      );
      return [...found.skills, ...found.shadowed].map((own): Native => {
        const skill = prefix ? { ...own, name: prefix + own.name } : own;
        const isHeldBack = (skill.hidden && !loader.showsHidden) ||
          (skill.paths && native.honoursPaths);
        const usual = native.describes ? "described" : "named";
        const listing = listingOf?.(skill) ?? usual;
        // The harness may drop or misread a skill with a fault.
        const isDoubtful = listing === "described" && faulty.has(skill.path);
        return {
          skill,
          off: off ?? this.whyOff(skill),
          listing: isHeldBack ? "absent" : isDoubtful ? "named" : listing,
        };
      });
    });
  }
}

/** Harnesses skip hidden folders. */
function hiddenFolderTest(dir: string): (path: string) => boolean {
  return (path) => path.includes(`${SEPARATOR}.`, dir.length);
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

/** Leaves out the skills that the harness describes by itself. */
export function withoutNative(
  catalogue: Catalogue,
  view: HarnessView,
): Catalogue {
  const twinOf = twinIn(
    view.natives().filter(({ listing, off }) =>
      listing === "described" && !off
    ),
  );
  return {
    ...catalogue,
    skills: catalogue.skills.filter((skill) => !twinOf(skill)),
  };
}
