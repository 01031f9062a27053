// Tells which files of a working tree git tracks, ignores or leaves out.
import { type Git, records } from "../host/git.ts";
import { child, isInside, relative, resolve } from "../host/paths.ts";
import { realPath, tryStat } from "../host/read.ts";
import {
  gitIfAllowed,
  gitignoreMatcher,
  ignoredByGit,
  submodulesOf,
} from "./ignored.ts";

export interface TrackedFile {
  mode: string;
  id: string;
  /** Whether a sparse checkout leaves it out. */
  isSkipped: boolean;
}

/** The files in git's index, by their paths from the top of the repository. */
export function trackedFiles(git: Git): Map<string, TrackedFile> {
  const entries = records(git(["ls-files", "--stage", "-t", "-z"]));
  return new Map(entries.map((entry) => {
    const [, tag, mode, id, path] = /^(.) (\d+) (\w+) \d\t(.*)/s.exec(entry)!;
    return [path, { mode, id, isSkipped: tag === "S" }];
  }));
}

/** The folders above a relative path. For `a/b/c` they are `""`, `a` and `a/b`. */
export function foldersOf(path: string): string[] {
  const folders = [""];
  for (let at = 0; (at = path.indexOf("/", at + 1)) > 0;) {
    folders.push(path.slice(0, at));
  }
  return folders;
}

interface GitIndex {
  files: Map<string, TrackedFile>;
  /** The files that a sparse checkout leaves out, and their folders. */
  skipped: Set<string>;
  /** Whether `core.fileMode` is false, so that git does not look at exec bits. */
  ignoresModes: boolean;
}

/**
 * Its methods take absolute paths. Git runs when it is first needed. If it cannot
 * run, no file counts as tracked.
 */
export class WorkTree {
  readonly #isInGitignore: (path: string) => boolean;
  #cachedIndex?: GitIndex;

  constructor(readonly top: string) {
    this.#isInGitignore = gitignoreMatcher(top);
  }

  /** Whether a `.gitignore` lists a path or, as with `static/*`, all that it holds. */
  ignores(path: string): boolean {
    const name = relative(this.top, path);
    const hasExtension = /[^/]\.\w+$/.test(name);
    return isInside(path, this.top) &&
      this.#isInGitignore(hasExtension ? name : `${name}/x`);
  }

  /** Whether a path may be missing here, and still exist on another machine. */
  mayLack(path: string): boolean {
    return this.ignores(path) ||
      submodulesOf(this.top).some((folder) => isInside(path, folder)) ||
      this.#index.skipped.has(relative(this.top, path));
  }

  /** The files that a sparse checkout leaves out. */
  skippedFiles(): string[] {
    const { files, skipped } = this.#index;
    return [...skipped].filter((path) => files.has(path))
      .map((path) => resolve(this.top, path));
  }

  isTracked(file: string): boolean {
    const { files } = this.#index;
    return files.size > 0 && files.has(this.#toGitPath(file));
  }

  /** Those of a folder's files that git does not track, and would not add. */
  leftOut(folder: string, files: string[]): string[] {
    const paths = files.map((file) => this.#toGitPath(resolve(folder, file)));
    const untracked = paths.filter((path) =>
      !this.#index.files.has(path) && !path.startsWith("../")
    );
    const ignored = ignoredByGit(this.top, untracked);
    return files.filter((_, index) => ignored.includes(paths[index]));
  }

  /** Whether git records a file as not executable, and would not notice a `chmod`. */
  keepsUnexecutable(file: string): boolean {
    const { files, ignoresModes } = this.#index;
    return ignoresModes && files.get(this.#toGitPath(file))?.mode === "100644";
  }

  #toGitPath(file: string): string {
    return relative(realPath(this.top), realPath(file));
  }

  get #index(): GitIndex {
    return this.#cachedIndex ??= tryReadIndex(this.top) ??
      { files: new Map(), skipped: new Set(), ignoresModes: false };
  }
}

function tryReadIndex(top: string): GitIndex | undefined {
  const git = tryStat(child(top, ".git")) && gitIfAllowed(top);
  if (!git) return undefined;
  try {
    const files = trackedFiles(git);
    const skipped = [...files].filter(([, { isSkipped }]) => isSkipped)
      .flatMap(([path]) => [path, ...foldersOf(path)]);
    const modes = git(["config", "--bool", "--default=true", "core.fileMode"]);
    const ignoresModes = modes.trim() === "false";
    return { files, skipped: new Set(skipped), ignoresModes };
  } catch {
    return undefined;
  }
}
