// What git knows of the files of a working tree.
import { type Git, gitIn, records } from "../host/git.ts";
import { child, isInside, relative, resolve } from "../host/paths.ts";
import { realPath, tryStat } from "../host/read.ts";
import { isAllowed } from "../host/runtime.ts";
import { gitignoreMatcher, ignoredByGit, isInSubmodule } from "./ignored.ts";

export interface TrackedFile {
  mode: string;
  id: string;
  /** A sparse checkout leaves it out. */
  isSkipped: boolean;
}

/** The index, by path from the top. */
export function trackedFiles(git: Git): Map<string, TrackedFile> {
  const entries = records(git(["ls-files", "--stage", "-t", "-z"]));
  return new Map(entries.map((entry) => {
    const [, tag, mode, id, path] = /^(.) (\d+) (\w+) \d\t(.*)/s.exec(entry)!;
    return [path, { mode, id, isSkipped: tag === "S" }];
  }));
}

/** The folders above a path, from the top, which is `""`. */
export function foldersOf(path: string): string[] {
  const folders = [""];
  for (let at = 0; (at = path.indexOf("/", at + 1)) > 0;) {
    folders.push(path.slice(0, at));
  }
  return folders;
}

interface Index {
  files: Map<string, TrackedFile>;
  /** The files that a sparse checkout leaves out, and their folders. */
  skipped: Set<string>;
  /** Under `core.fileMode=false`, git never sees an exec bit on the disk. */
  ignoresModes: boolean;
}

/** Takes absolute paths. Git runs when it is first needed. Where it cannot, nothing is tracked. */
export class WorkTree {
  readonly top: string;
  readonly #isListed: (path: string) => boolean;
  #read?: Index;

  constructor(top: string) {
    this.top = top;
    this.#isListed = gitignoreMatcher(top);
  }

  /** Whether a `.gitignore` lists a path or, as with `static/*`, all that it holds. */
  ignores(path: string): boolean {
    const name = relative(this.top, path);
    const isFolder = !/[^/]\.\w+$/.test(name);
    return isInside(path, this.top) &&
      this.#isListed(isFolder ? `${name}/x` : name);
  }

  /** Whether a path may be there on one machine, and not in this working tree. */
  mayLack(path: string): boolean {
    return this.ignores(path) || isInSubmodule(this.top, path) ||
      this.#index.skipped.has(relative(this.top, path));
  }

  /** Those that a sparse checkout leaves out. */
  skippedFiles(): string[] {
    const { files, skipped } = this.#index;
    return [...skipped].filter((path) => files.has(path)).map((path) =>
      resolve(this.top, path)
    );
  }

  isTracked(file: string): boolean {
    const { files } = this.#index;
    return files.size > 0 && files.has(this.#nameOf(file));
  }

  /** Those of a folder's files that git has not, and would not add. */
  leftOut(folder: string, files: string[]): string[] {
    const nameOf = (file: string) => this.#nameOf(resolve(folder, file));
    const untracked = files.map(nameOf).filter((name) =>
      !this.#index.files.has(name) && !name.startsWith("../")
    );
    const ignored = ignoredByGit(this.top, untracked);
    return ignored.length === 0
      ? []
      : files.filter((file) => ignored.includes(nameOf(file)));
  }

  /** Whether git records a file as not executable, and would not notice a `chmod`. */
  keepsUnexecutable(file: string): boolean {
    const { files, ignoresModes } = this.#index;
    return ignoresModes && files.get(this.#nameOf(file))?.mode === "100644";
  }

  #nameOf(file: string): string {
    return relative(realPath(this.top), realPath(file));
  }

  get #index(): Index {
    return this.#read ??= readIndex(this.top) ??
      { files: new Map(), skipped: new Set(), ignoresModes: false };
  }
}

function readIndex(top: string): Index | undefined {
  const mayRun = isAllowed({ name: "run" }) && isAllowed({ name: "env" });
  const git = mayRun && tryStat(child(top, ".git")) && gitIn(top);
  if (!git) return undefined;
  try {
    const files = trackedFiles(git);
    const skipped = [...files].filter(([, { isSkipped }]) => isSkipped)
      .flatMap(([path]) => [path, ...foldersOf(path)]);
    const modes = git(["config", "--bool", "--default=true", "core.fileMode"]);
    return {
      files,
      skipped: new Set(skipped),
      ignoresModes: modes.trim() === "false",
    };
  } catch {
    return undefined;
  }
}
