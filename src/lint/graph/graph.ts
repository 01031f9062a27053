// Answers the rules' questions about what surrounds the skills: their siblings and
// their repositories. Each answer is worked out once, when a rule first asks.
import {
  basename,
  child,
  dirname,
  folderAndParents,
  isInside,
  relative,
  resolve,
} from "../../host/paths.ts";
import {
  containsHome,
  isFile,
  realPath,
  tryListFolder,
  tryStat,
} from "../../host/read.ts";
import { type Owner, ownerFinder } from "../../project/owner.ts";
import { locateProject, type Place } from "../../project/place.ts";
import {
  type DeclaredPlugin,
  findDeclaredPlugins,
} from "../../project/plugins.ts";
import { WorkTree } from "../../project/work_tree.ts";
import type { Diagnostic } from "../../skills/diagnostic.ts";
import type { Skill } from "../../skills/skill.ts";
import { IGNORED_FOLDERS, SKILL_FILE } from "../../skills/walk.ts";
import { indexBy } from "../../text/group_by.ts";

interface TreeListing {
  /** The paths of the files and folders, by their names. */
  byName: Map<string, string[]>;
  /** The paths of the files. It is absent when there are too many to list. */
  files?: string[];
}

const MAX_TREE_ENTRIES = 200_000;
/** A Java package alone may be ten folders deep. */
const MAX_TREE_DEPTH = 24;

const LANGUAGE_CODES =
  `ar bg bn cn cs da de el es fa fi fr he hi hr hu id it ja jp ko kr ms nb nl no
  pl pt ro ru sk sr sv ta th tr tw uk ur vi zh`.split(/\s+/);
const REGION_OR_SCRIPT = /[-_](?:[a-z]{2}|\d{3}|han[st])/;
/** The name of a folder of translations, such as `ja` or `zh-CN`. */
const LANGUAGE_FOLDER = new RegExp(
  `^(?:${LANGUAGE_CODES.join("|")})(?:${REGION_OR_SCRIPT.source})?$`,
  "i",
);

export class Graph {
  readonly skills: readonly Skill[];
  /** The problems in lock files that were met while looking up owners. */
  readonly brokenLocks = new Set<Diagnostic>();
  /** The top of the project that lint runs in. */
  readonly top: string;
  readonly #byFolder: Map<string, Skill>;
  readonly #cache = new Map<string, unknown>();

  constructor(skills: readonly Skill[], { top }: Pick<Place, "top">) {
    this.skills = skills;
    this.top = top;
    this.#byFolder = new Map(
      skills.map((skill) => [dirname(skill.path), skill]),
    );
  }

  /** Calls `make` once for each key in a run, and keeps its result. */
  once<T>(key: string, make: () => T): T {
    if (!this.#cache.has(key)) this.#cache.set(key, make());
    return this.#cache.get(key) as T;
  }

  /** Finds who owns the skill whose `SKILL.md` is at `path`. */
  getOwner(path: string): Owner {
    const onBrokenLock = (lock: Diagnostic) => this.brokenLocks.add(lock);
    const find = this.once("owners", () => ownerFinder(this, onBrokenLock));
    return this.once(`owner ${path}`, () => find({ path }));
  }

  /** Lists the folders that a path of the project may start from: `home`, and those above it. */
  findRoots(home: string): string[] {
    return this.once(`roots ${home}`, () => {
      let { top } = locateProject(home);
      // Outside git, the project is the one that lint runs in, or the folder above the skills.
      if (top === home && !tryStat(child(home, ".git"))) {
        const isHere = isInside(home, this.top) && !containsHome(this.top);
        top = isHere ? this.top : dirname(home);
      }
      return folderAndParents(home).filter((folder) => isInside(folder, top));
    });
  }

  /** Finds the working tree that a folder is in. */
  getWorkTree(home: string): WorkTree {
    const top = this.findRoots(home).at(-1)!;
    return this.once(`work tree ${top}`, () => new WorkTree(top));
  }

  /**
   * Finds the folders that the skill at `path` is a copy of: the target of its
   * link, or `skills/x` for a translation such as `docs/ja/skills/x`.
   */
  findOriginals(path: string): string[] {
    return this.once(`originals ${path}`, () => {
      const folder = dirname(path);
      const linked = isFile(path) ? [dirname(realPath(path))] : [];
      return [...linked, ...findUntranslated(folder)]
        .filter((other) => other !== folder);
    });
  }

  /**
   * Maps the name and the folder name of each skill in `home` to its folder. It
   * reads the disk, so that a skill has the same siblings when it is linted alone.
   */
  listSiblings(home: string): Map<string, string> {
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

  /** Finds the plugins of the repository that a folder is in. */
  listPlugins(home: string): DeclaredPlugin[] {
    const { top } = this.getWorkTree(home);
    return this.once(
      `plugins ${top}`,
      () => findDeclaredPlugins(this.skills, top),
    );
  }

  /** Lists the files below a folder, or returns undefined if there are too many. */
  listFilesBelow(root: string): string[] | undefined {
    return this.#listTree(root).files;
  }

  /** Finds the paths in the project that end with `tail`, except those that git ignores. */
  findPathsEndingWith(home: string, tail: string): string[] {
    const workTree = this.getWorkTree(home);
    return this.once(`ending ${workTree.top} ${tail}`, () => {
      const sameName = this.#listTree(workTree.top).byName.get(basename(tail));
      return (sameName ?? []).filter((path) =>
        path.replaceAll("\\", "/").endsWith(`/${tail}`) &&
        !workTree.ignores(path)
      );
    });
  }

  /** Finds the file at `path` in each skill of `home` that has one. */
  findInSiblings(home: string, path: string): string[] {
    return this.findPathsEndingWith(home, path).filter((found) =>
      dirname(found.slice(0, -path.length)) === home
    );
  }

  /** Finds the skills, commands, workflows and subagents of the project that have this name. */
  findByName(home: string, name: string): string[] {
    const byName = this.once(
      "names",
      () => indexBy([...this.skills], ({ name }) => name),
    );
    return [
      ...byName.get(name)?.map(({ path }) => path) ?? [],
      ...["", ".md", ".toml", ".js"].flatMap((end) =>
        this.findPathsEndingWith(home, name + end)
      ),
    ];
  }

  #listTree(root: string): TreeListing {
    return this.once(`listing ${root}`, () => {
      const byName = new Map<string, string[]>();
      const files: string[] = [];
      const queue = [{ folder: root, depth: 0 }];
      for (const { folder, depth } of queue) {
        if (byName.size + queue.length > MAX_TREE_ENTRIES) return { byName };
        for (const { name, kind } of tryListFolder(folder)) {
          const path = child(folder, name);
          if (!byName.has(name)) byName.set(name, []);
          byName.get(name)!.push(path);
          if (kind !== "folder") files.push(path);
          else if (depth < MAX_TREE_DEPTH && !IGNORED_FOLDERS.includes(name)) {
            queue.push({ folder: path, depth: depth + 1 });
          }
        }
      }
      return { byName, files };
    });
  }
}

/** If the folder is below a language's folder, finds the skills that it may be translated from. */
function findUntranslated(folder: string): string[] {
  const language = folderAndParents(folder).slice(1, 5)
    .find((above) => LANGUAGE_FOLDER.test(basename(above)));
  if (!language) return [];
  return [resolve(language, "../en"), ...folderAndParents(language).slice(1, 4)]
    .map((start) => resolve(start, relative(language, folder)))
    .filter((other) => tryStat(child(other, SKILL_FILE)));
}
