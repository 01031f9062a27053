// What lies around the skills of one run: their siblings and their repositories.
// Each part is listed once, when a rule first needs it.
import {
  basename,
  child,
  dirname,
  isInside,
  relative,
  resolve,
  upwardFrom,
} from "../../host/paths.ts";
import { isFile, peek, peekFolder, realPath } from "../../host/read.ts";
import { gitignoreMatcher } from "../../project/ignored.ts";
import { type Owner, ownerFinder } from "../../project/owner.ts";
import { locate, type Place } from "../../project/place.ts";
import { type Content, listContents } from "../../skills/contents.ts";
import type { Diagnostic } from "../../skills/diagnostic.ts";
import type { Skill } from "../../skills/skill.ts";
import { IGNORED, SKILL_FILE } from "../../skills/walk.ts";
import { indexBy } from "../../text/group_by.ts";

/** The skills side by side in one folder. */
export interface Family {
  /** The folders of the skills, by their names and by their folders' names. */
  members: Map<string, string>;
  /** How many skills there are. */
  size: number;
}

/** Everything in a repository that a skill may point at. */
export interface Repository {
  /** The names of its skills, commands, agents and plugins. */
  names: Set<string>;
  /** The folders that have a file or a folder, by its name. */
  files: Map<string, string[]>;
  /** The paths of its files; absent when there are too many to list. */
  paths?: string[];
}

const MAX_ENTRIES = 200_000;
/** A Java package alone may be ten folders deep. */
const MAX_DEPTH = 24;

/** The name of a folder of translations. */
const LANGUAGE =
  /^(?:ar|bg|bn|cn|cs|da|de|el|es|fa|fi|fr|he|hi|hr|hu|id|it|ja|jp|ko|kr|ms|nb|nl|no|pl|pt|ro|ru|sk|sr|sv|ta|th|tr|tw|uk|ur|vi|zh)(?:[-_](?:[a-z]{2}|\d{3}|han[st]))?$/i;

export class Graph {
  readonly skills: readonly Skill[];
  /** Those met while finding owners. */
  readonly brokenLocks = new Set<Diagnostic>();
  readonly #place: Pick<Place, "top">;
  readonly #made = new Map<string, unknown>();

  constructor(skills: readonly Skill[], place: Pick<Place, "top">) {
    this.skills = skills;
    this.#place = place;
  }

  /** Makes a value once for the run. */
  once<T>(key: string, make: () => T): T {
    if (!this.#made.has(key)) this.#made.set(key, make());
    return this.#made.get(key) as T;
  }

  /** A folder and those above it, up to its project's root. */
  foldersAbove(home: string): string[] {
    return this.once(`above ${home}`, () => {
      const { folders, root } = locate(home);
      // Outside git, the folder above the skills is as far as one can tell.
      return root === home && !peek(child(home, ".git"))
        ? [home, dirname(home)]
        : folders;
    });
  }

  /** The root of the project in which a hook would meet the skill in `folder`. */
  projectOf(folder: string): string {
    const { root } = locate(folder);
    return root === folder ? this.#place.top : root;
  }

  /** Whose the skill at `path` is. */
  ownerOf(path: string): Owner {
    const find = this.once(
      "owners",
      () => ownerFinder(this.#place, (lock) => this.brokenLocks.add(lock)),
    );
    return this.once(`owner ${path}`, () => find({ path }));
  }

  /** The folders from which a path of the project may start, the nearest first. */
  rootsAbove(home: string): string[] {
    return this.once(`roots ${home}`, () => {
      const inProject = upwardFrom(home).filter((folder) =>
        isInside(folder, this.#place.top)
      );
      const { top } = locate(home);
      // The skill may be in a repository of its own, inside the project or elsewhere.
      return top === home && inProject.length > 0
        ? inProject
        : upwardFrom(home).filter((folder) => isInside(folder, top));
    });
  }

  /** Whether git ignores a path, which a clone may then lack. */
  isIgnored(home: string, path: string): boolean {
    const top = this.rootsAbove(home).at(-1)!;
    return isInside(path, top) &&
      this.once(`ignored ${top}`, () => gitignoreMatcher(top))(
        relative(top, path),
      );
  }

  /**
   * The folders that the skill at `path` is a copy from: where its link leads,
   * and `skills/x` for a translation such as `docs/ja/skills/x`.
   */
  originalsOf(path: string): string[] {
    return this.once(`originals ${path}`, () => {
      const folder = dirname(path);
      const language = upwardFrom(folder).slice(1, 5).find((above) =>
        LANGUAGE.test(basename(above))
      );
      const translated = language
        ? [resolve(language, "../en"), ...upwardFrom(language).slice(1, 4)]
          .map((start) => resolve(start, relative(language, folder)))
          .filter((other) => peek(child(other, SKILL_FILE)))
        : [];
      const linked = peek(path) ? [dirname(realPath(path))] : [];
      return [...linked, ...translated].filter((other) => other !== folder);
    });
  }

  /** Read from disk, so that a skill has the same siblings when it is linted alone. */
  familyIn(home: string): Family {
    return this.once(`family ${home}`, () => {
      const known = this.once(
        "by folder",
        () =>
          new Map(this.skills.map(({ path, name }) => [dirname(path), name])),
      );
      const folders = peekFolder(home).map(({ name }) => child(home, name))
        .filter((folder) =>
          known.has(folder) || isFile(child(folder, SKILL_FILE))
        );
      const members = new Map<string, string>();
      for (const folder of folders) {
        members.set(basename(folder), folder);
        members.set(known.get(folder) ?? basename(folder), folder);
      }
      return { members, size: folders.length };
    });
  }

  /** The siblings' folders that have a file at `path`. */
  holdersOf(home: string, path: string): string[] {
    const index = this.once(`files ${home}`, () => {
      const folders = [...new Set(this.familyIn(home).members.values())];
      const all = folders.flatMap((folder) =>
        this.#peekContents(folder).map(({ name }) => ({ name, folder }))
      );
      return indexBy(all, ({ name }) => name);
    });
    return index.get(path)?.map(({ folder }) => folder) ?? [];
  }

  contentsOf(folder: string): Content[] {
    return this.once(`contents ${folder}`, () => listContents(folder));
  }

  /** Empty for a folder that cannot be listed, which is reported with its own skill. */
  #peekContents(folder: string): Content[] {
    try {
      return this.contentsOf(folder);
    } catch {
      return [];
    }
  }

  repositoryOf(home: string): Repository {
    return this.#repositoryAt(this.foldersAbove(home).at(-1)!);
  }

  /** Undefined when there are too many. */
  filesBelow(root: string): string[] | undefined {
    return this.#repositoryAt(root).paths;
  }

  /** The paths in the project that end as `tail` does, except those that git ignores. */
  pathsEndingIn(home: string, tail: string): string[] {
    const top = this.rootsAbove(home).at(-1)!;
    const name = basename(tail);
    return this.once(
      `ending ${top} ${tail}`,
      () =>
        (this.#repositoryAt(top).files.get(name) ?? [])
          .map((folder) => resolve(folder, name))
          .filter((path) =>
            path.replaceAll("\\", "/").endsWith(`/${tail}`) &&
            !this.isIgnored(home, path)
          ),
    );
  }

  #repositoryAt(root: string): Repository {
    return this.once(`repository ${root}`, () => this.#list(root));
  }

  #list(root: string): Repository {
    const names = new Set(this.skills.map(({ name }) => name));
    const files = new Map<string, string[]>();
    const add = (name: string, folder: string) =>
      files.get(name)?.push(folder) ?? files.set(name, [folder]);
    const paths: string[] = [];
    const linted = new Set(this.skills.map(({ path }) => dirname(path)));
    const queue = [{ path: root, depth: 0 }];
    for (const { path, depth } of queue) {
      if (files.size + queue.length > MAX_ENTRIES) return { names, files };
      if (linted.has(path)) {
        names.add(basename(path));
        for (const content of this.#peekContents(path)) {
          add(basename(content.path), dirname(content.path));
          if (content.kind !== "folder") paths.push(content.path);
        }
        continue;
      }
      // `commands/git/push.md` is typed as `/git:push`.
      const isNaming =
        /[\\/](?:commands(?:[\\/][^\\/]+)?|agents|plugins|prompts|workflows|skills)$/
          .test(path);
      for (const { name, kind } of peekFolder(path)) {
        if (name === SKILL_FILE) names.add(basename(path));
        if (isNaming && (kind === "file" || basename(path) !== "skills")) {
          names.add(name.split(".")[0]);
        }
        add(name, path);
        if (kind !== "folder") paths.push(child(path, name));
        if (kind === "folder" && depth < MAX_DEPTH && !IGNORED.includes(name)) {
          queue.push({ path: child(path, name), depth: depth + 1 });
        }
      }
    }
    return { names, files, paths };
  }
}
