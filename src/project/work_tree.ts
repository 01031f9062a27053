// Tells which files of a working tree git tracks, ignores or leaves out.
import { type Git, openGit, splitGitRecords } from "../host/git.ts";
import { child, isInside, relative, resolve } from "../host/paths.ts";
import { ExitError } from "../host/programs.ts";
import { realPath, tryStat } from "../host/read.ts";
import { isAllowed } from "../host/runtime.ts";
import { tryReadText } from "../skills/read.ts";
import { globMatcher, globProblem } from "../text/glob.ts";
import { LINE_END } from "../text/lines.ts";
import { memoiseByText } from "../text/memoise.ts";
import { locateProject } from "./place.ts";

export interface TrackedFile {
  mode: string;
  id: string;
  /** Whether a sparse checkout leaves it out. */
  isSkipped: boolean;
}

/** The files in git's index, by their paths from the top of the repository. */
export function readTrackedFiles(git: Git): Map<string, TrackedFile> {
  const entries = splitGitRecords(git(["ls-files", "--stage", "-t", "-z"]));
  return new Map(entries.map((entry) => {
    const [, tag, mode, id, path] = /^(.) (\d+) (\w+) \d\t(.*)/s.exec(entry)!;
    return [path, { mode, id, isSkipped: tag === "S" }];
  }));
}

/** The folders above a relative path. For `a/b/c` they are `""`, `a` and `a/b`. */
export function ancestorFolders(path: string): string[] {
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
  mayExistElsewhere(path: string): boolean {
    return this.ignores(path) ||
      listSubmodules(this.top).some((folder) => isInside(path, folder)) ||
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
  findIgnoredFiles(folder: string, files: string[]): string[] {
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
    const files = readTrackedFiles(git);
    const skipped = [...files].filter(([, { isSkipped }]) => isSkipped)
      .flatMap(([path]) => [path, ...ancestorFolders(path)]);
    const modes = git(["config", "--bool", "--default=true", "core.fileMode"]);
    const ignoresModes = modes.trim() === "false";
    return { files, skipped: new Set(skipped), ignoresModes };
  } catch {
    return undefined;
  }
}

/** Undefined when git is not installed, or Deno may not run it. */
function gitIfAllowed(top: string): Git | undefined {
  const mayRun = isAllowed({ name: "run" }) && isAllowed({ name: "env" });
  return mayRun ? openGit(top) : undefined;
}

/**
 * Those of the paths, which start at `root`, that git would not add. When git
 * cannot be asked, the `.gitignore` files decide.
 */
export function ignoredByGit(root: string, paths: string[]): string[] {
  if (paths.length === 0) return [];
  try {
    // The root may be a subfolder of its repository.
    const git = gitIfAllowed(locateProject(realPath(root)).top);
    const command = ["-C", root, "-c", "core.quotePath=false", "check-ignore"];
    if (git) {
      return git([...command, "--", ...paths]).split(LINE_END).filter(Boolean);
    }
  } catch (error) {
    // Git exits 1 when it ignores none of the paths.
    if (error instanceof ExitError && error.status === 1) return [];
  }
  return paths.filter(gitignoreMatcher(root));
}

/**
 * Returns a test of whether the `.gitignore` files list a path, which starts at
 * `root`. The answer is the same on every machine. The path need not exist, so
 * patterns for folders match any path.
 */
function gitignoreMatcher(root: string): (path: string) => boolean {
  const getPatterns = memoiseByText((folder) =>
    readGitignore(resolve(root, folder))
  );
  function isListed(names: string[]): boolean {
    const matching = names.flatMap((_, depth) =>
      getPatterns(names.slice(0, depth).join("/"))
        .filter(({ matches }) => matches(names.slice(depth).join("/")))
    );
    // The last line of the deepest file decides.
    return matching.at(-1)?.isNegated === false;
  }
  return (path) =>
    path.split("/").some((_, at, names) => isListed(names.slice(0, at + 1)));
}

function readGitignore(folder: string) {
  const text = tryReadText(resolve(folder, ".gitignore"));
  return text.split(LINE_END).flatMap((line) => {
    const pattern = line.trim().replace(/^!|\/$/g, "");
    if (!pattern || line.startsWith("#")) return [];
    // Only a slash ties a pattern to its folder. Git has no braces or groups.
    const glob = (pattern.includes("/") ? pattern : `**/${pattern}`)
      .replace(/^\//, "").replace(/[{}()]/g, "\\$&");
    if (globProblem([glob])) return [];
    return { isNegated: line.startsWith("!"), matches: globMatcher([glob]) };
  });
}

/** The folders of a repository's submodules. In a clone they are empty until fetched. */
export function listSubmodules(top: string): string[] {
  const listed = tryReadText(resolve(top, ".gitmodules"))
    .match(/(?<=^[ \t]{0,9}path ?= ?)\S.*/gm) ?? [];
  return listed.map((folder) => resolve(top, folder.trim()));
}
