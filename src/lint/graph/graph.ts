// What lies around the skills of one run: their siblings and their repositories.
// Each part is listed once, when a rule first needs it.
import { basename, child, dirname } from "../../host/paths.ts";
import { isFile, peek, peekFolder } from "../../host/read.ts";
import { fold, wordsOf } from "../../match/words.ts";
import { locate } from "../../project/place.ts";
import { type Content, listContents } from "../../skills/contents.ts";
import type { Skill } from "../../skills/skill.ts";
import { IGNORED, MAX_DEPTH, SKILL_FILE } from "../../skills/walk.ts";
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
  /** The names of its files, without their folders. */
  files: Set<string>;
}

const MAX_ENTRIES = 200_000;

export class Graph {
  readonly skills: readonly Skill[];
  readonly #made = new Map<string, unknown>();
  readonly #words = new Map<string, string[]>();

  constructor(skills: readonly Skill[]) {
    this.skills = skills;
  }

  /** Makes a value once for the run. */
  once<T>(key: string, make: () => T): T {
    if (!this.#made.has(key)) this.#made.set(key, make());
    return this.#made.get(key) as T;
  }

  /** The words of a name or a description. */
  wordsIn(text: string): string[] {
    let words = this.#words.get(text);
    if (!words) this.#words.set(text, words = wordsOf(fold(text)));
    return words;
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

  /** Those on disk, so that a skill has the same siblings when it is linted alone. */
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
      const members = new Map(
        folders.flatMap((folder) =>
          [[basename(folder), folder], [
            known.get(folder) ?? basename(folder),
            folder,
          ]] as const
        ),
      );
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

  /** A folder that cannot be listed is no fault of its siblings. */
  #peekContents(folder: string): Content[] {
    try {
      return this.contentsOf(folder);
    } catch {
      return [];
    }
  }

  repositoryOf(home: string): Repository {
    const root = this.foldersAbove(home).at(-1)!;
    return this.once(`repository ${root}`, () => this.#list(root));
  }

  #list(root: string): Repository {
    const names = new Set(this.skills.map(({ name }) => name));
    const files = new Set<string>();
    const linted = new Set(this.skills.map(({ path }) => dirname(path)));
    const queue = [{ path: root, depth: 0 }];
    for (const { path, depth } of queue) {
      if (files.size + queue.length > MAX_ENTRIES) break;
      if (linted.has(path)) {
        names.add(basename(path));
        for (const { name } of this.#peekContents(path)) {
          files.add(name.slice(name.lastIndexOf("/") + 1));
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
        if (kind !== "folder") files.add(name);
        else if (depth < MAX_DEPTH && !IGNORED.includes(name)) {
          queue.push({ path: child(path, name), depth: depth + 1 });
        }
      }
    }
    return { names, files };
  }
}
