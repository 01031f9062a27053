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
import {
  holdsHome,
  isFile,
  realPath,
  tryListFolder,
  tryStat,
} from "../../host/read.ts";
import { WorkTree } from "../../project/work_tree.ts";
import { type Owner, ownerFinder } from "../../project/owner.ts";
import { locate, type Place } from "../../project/place.ts";
import { type Plugin, pluginsHolding } from "../../project/plugins.ts";
import type { Diagnostic } from "../../skills/diagnostic.ts";
import type { Skill } from "../../skills/skill.ts";
import { IGNORED, SKILL_FILE } from "../../skills/walk.ts";
import { indexBy } from "../../text/group_by.ts";

interface Listing {
  /** The paths of the files and folders, by their names. */
  byName: Map<string, string[]>;
  /** The paths of the files; absent when there are too many to list. */
  files?: string[];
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
  /** The top of the project that lint runs in. */
  readonly top: string;
  readonly #byFolder: Map<string, Skill>;
  readonly #made = new Map<string, unknown>();

  constructor(skills: readonly Skill[], { top }: Pick<Place, "top">) {
    this.skills = skills;
    this.top = top;
    this.#byFolder = new Map(skills.map((one) => [dirname(one.path), one]));
  }

  /** Makes a value once for the run. */
  once<T>(key: string, make: () => T): T {
    if (!this.#made.has(key)) this.#made.set(key, make());
    return this.#made.get(key) as T;
  }

  /** Whose the skill at `path` is. */
  ownerOf(path: string): Owner {
    const onBrokenLock = (lock: Diagnostic) => this.brokenLocks.add(lock);
    const find = this.once("owners", () => ownerFinder(this, onBrokenLock));
    return this.once(`owner ${path}`, () => find({ path }));
  }

  /** The folders from which a path of the project may start, the nearest first. */
  rootsAbove(home: string): string[] {
    return this.once(`roots ${home}`, () => {
      let { top } = locate(home);
      // Outside git, the project is the one that lint runs in, or the folder above the skills.
      if (top === home && !tryStat(child(home, ".git"))) {
        const isHere = isInside(home, this.top) && !holdsHome(this.top);
        top = isHere ? this.top : dirname(home);
      }
      return upwardFrom(home).filter((folder) => isInside(folder, top));
    });
  }

  /** The repository that a folder lies in. */
  checkoutOf(home: string): WorkTree {
    const top = this.rootsAbove(home).at(-1)!;
    return this.once(`checkout ${top}`, () => new WorkTree(top));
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
          .filter((other) => tryStat(child(other, SKILL_FILE)))
        : [];
      const linked = isFile(path) ? [dirname(realPath(path))] : [];
      return [...linked, ...translated].filter((other) => other !== folder);
    });
  }

  /**
   * The folders of the skills in `home`, by their names and by their folders' names.
   * Read from disk, so that a skill has the same siblings when it is linted alone.
   */
  siblingsIn(home: string): Map<string, string> {
    return this.once(`siblings ${home}`, () => {
      const siblings = new Map<string, string>();
      for (const { name } of tryListFolder(home)) {
        const folder = child(home, name);
        const skill = this.#byFolder.get(folder);
        if (!skill && !isFile(child(folder, SKILL_FILE))) continue;
        siblings.set(name, folder).set(skill?.name ?? name, folder);
      }
      return siblings;
    });
  }

  /** The plugins of the repository that a folder lies in. */
  pluginsAround(home: string): Plugin[] {
    const { top } = this.checkoutOf(home);
    return this.once(`plugins ${top}`, () => pluginsHolding(this.skills, top));
  }

  /** Undefined when there are too many. */
  filesBelow(root: string): string[] | undefined {
    return this.#listing(root).files;
  }

  /** The paths in the project that end as `tail` does, except those that git ignores. */
  pathsEndingIn(home: string, tail: string): string[] {
    const checkout = this.checkoutOf(home);
    return this.once(`ending ${checkout.top} ${tail}`, () => {
      const namesakes = this.#listing(checkout.top).byName.get(basename(tail));
      return (namesakes ?? []).filter((path) =>
        path.replaceAll("\\", "/").endsWith(`/${tail}`) &&
        !checkout.ignores(path)
      );
    });
  }

  /** The file at `path` in each skill of `home` that has one. */
  siblingsWith(home: string, path: string): string[] {
    return this.pathsEndingIn(home, path).filter((found) =>
      dirname(found.slice(0, -path.length)) === home
    );
  }

  /** Where the project has a skill, a command, a workflow or a subagent of this name. */
  placesNamed(home: string, name: string): string[] {
    const byName = this.once(
      "names",
      () => indexBy([...this.skills], ({ name }) => name),
    );
    return [
      ...byName.get(name)?.map(({ path }) => path) ?? [],
      ...["", ".md", ".toml", ".js"].flatMap((end) =>
        this.pathsEndingIn(home, name + end)
      ),
    ];
  }

  #listing(root: string): Listing {
    return this.once(`listing ${root}`, () => {
      const byName = new Map<string, string[]>();
      const files: string[] = [];
      const queue = [{ folder: root, depth: 0 }];
      for (const { folder, depth } of queue) {
        if (byName.size + queue.length > MAX_ENTRIES) return { byName };
        for (const { name, kind } of tryListFolder(folder)) {
          const path = child(folder, name);
          byName.get(name)?.push(path) ?? byName.set(name, [path]);
          if (kind !== "folder") files.push(path);
          else if (depth < MAX_DEPTH && !IGNORED.includes(name)) {
            queue.push({ folder: path, depth: depth + 1 });
          }
        }
      }
      return { byName, files };
    });
  }
}
