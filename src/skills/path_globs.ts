// Expands the globs of the `dirs` setting, and matches paths against those of `ignore`.
import {
  absolute,
  child,
  dirname,
  isInside,
  relative,
  resolve,
} from "../host/paths.ts";
import {
  type FolderEntry,
  realPath,
  tryListFolder,
  tryStat,
} from "../host/read.ts";
import { isWindows } from "../host/runtime.ts";
import { compare } from "../text/compare.ts";
import { quote } from "../text/escape.ts";
import { globMatcher, globProblem, isGlob, parseGlobs } from "../text/glob.ts";
import { distinctBy, indexBy } from "../text/group_by.ts";
import {
  isForeignFolder,
  MAX_OUTSIDE_FOLDERS,
  MAX_WALK_DEPTH,
  mayBeEntered,
} from "./walk.ts";

/** Splits a glob into the folder before its first wildcard, and the rest. */
function splitAtWildcard(
  glob: string,
  from: string,
): { base: string; rest: string } {
  const segments = glob.split(isWindows ? /[\\/]/ : "/");
  const at = segments.findIndex(isGlob);
  // A real name may have brackets in it.
  if (at < 0 || tryStat(absolute(glob, from))) {
    return { base: absolute(glob, from), rest: "" };
  }
  const base = segments.slice(0, at).map((name) => `${name}/`).join("");
  return {
    base: absolute(base || ".", from),
    rest: segments.slice(at).filter(Boolean).join("/"),
  };
}

/** Like {@linkcode globProblem}, for paths that start in `from`. */
export function pathGlobProblem(
  globs: string[],
  from: string,
): string | undefined {
  const rests = globs.filter(isGlob)
    .map((glob) => splitAtWildcard(glob, from).rest);
  const goesUp = (glob: string) => {
    const segments = glob.split("/");
    const first = segments.findIndex(isGlob);
    return first >= 0 && segments.includes("..", first);
  };
  const problem = globProblem(rests);
  if (problem) return problem;
  const at = parseGlobs(rests).findIndex(({ any }) => any.some(goesUp));
  if (at < 0) return undefined;
  return `${quote(rests[at].slice(0, 80))}: ".." cannot follow a wildcard`;
}

/** Returns a test of whether a path, or a folder that it is in, matches a glob. */
export function createPathMatcher(
  globs: string[],
  from: string,
): (path: string) => boolean {
  const toKey = (path: string) => isWindows ? path.toLowerCase() : path;
  const createMatcher = (some: { rest: string }[]) =>
    some.some(({ rest }) => rest === "")
      ? () => true
      : globMatcher(some.map(({ rest }) => rest), { orInside: true });
  const parts = globs.map((glob) => {
    const { base, rest } = splitAtWildcard(glob, from);
    return { glob, base, rest: rest.replace(/(?:^|\/)\*\*$/, "") };
  });
  const byBase = new Map<string, (path: string) => boolean>();
  for (const [key, same] of indexBy(parts, ({ base }) => toKey(base))) {
    byBase.set(key, createMatcher(same));
  }
  // A glob that starts with `**/` also applies outside `from`, as in the personal directories.
  const anywhere = createMatcher(
    parts.filter(({ glob, rest }) => rest && glob.startsWith("**/")),
  );
  return (path) => {
    for (let base = path;; base = dirname(base)) {
      if (byBase.get(toKey(base))?.(relative(base, path))) return true;
      if (dirname(base) === base) break;
    }
    return !isInside(path, from) && anywhere(relative(from, path));
  };
}

/** How many folders globs may visit. One that is visited again counts again. */
const MAX_GLOB_VISITS = 200_000;

interface GlobFolder {
  path: string;
  /** Its path with links resolved. */
  real: string;
}

type GlobListing = { inner: FolderEntry[]; isForeign: boolean };

/**
 * Returns the folders that a glob matches, sorted. A plain path is returned whether
 * it exists or not. Throws a `RangeError` when the search reaches a limit.
 */
export function expandDirectoryGlob(
  glob: string,
  from: string,
  ignores?: (path: string) => boolean,
): string[] {
  const { base, rest } = splitAtWildcard(glob, from);
  if (rest === "") return [base];
  const [{ any, none }] = parseGlobs([rest]);
  const isExcluded = globMatcher(none);
  const search = new GlobSearch(glob, from, ignores);
  const paths = any.flatMap((one) => search.follow(base, one))
    .filter((path) => !isExcluded(relative(base, path)));
  return [...new Set(paths)].sort(compare);
}

/** Keeps the search for one glob, with all its alternatives, within the limits. */
class GlobSearch {
  readonly #listings = new Map<string, GlobListing>();
  readonly #realFrom: string;
  #visits = 0;
  #outside = 0;

  constructor(
    readonly glob: string,
    readonly from: string,
    readonly ignores?: (path: string) => boolean,
  ) {
    this.#realFrom = resolveFolder(from)[0]?.real ?? from;
  }

  /** Finds the folders below `base` that a glob without braces matches. */
  follow(base: string, glob: string): string[] {
    let folders = resolveFolder(base);
    const segments = glob.split("/").filter(Boolean);
    for (const [at, segment] of segments.entries()) {
      if (segment === "**" && segments[at - 1] === "**") continue;
      const next = this.#step(folders, segment).sort((a, b) =>
        compare(child(a.path, ""), child(b.path, ""))
      );
      // Links may give one folder many paths, and the first is enough.
      folders = distinctBy(next, ({ real }) => real);
    }
    return folders.map(({ path }) => path);
  }

  #step(folders: GlobFolder[], segment: string): GlobFolder[] {
    if (segment === "**") return this.#addDescendants(folders);
    if (!isGlob(segment)) {
      this.#count(folders.length);
      return folders.flatMap(({ path }) =>
        resolveFolder(resolve(path, segment))
      );
    }
    const matches = globMatcher([segment]);
    return folders.flatMap((folder) =>
      this.#listSubfolders(folder, ({ name }) => matches(name))
    );
  }

  /** Links are not followed, so there is no cycle. */
  #addDescendants(folders: GlobFolder[]): GlobFolder[] {
    const isRealFolder = ({ kind }: FolderEntry) => kind === "folder";
    const found = new Map(
      folders.map((folder) => [folder.real, { ...folder, depth: 0 }]),
    );
    for (const { depth, ...folder } of found.values()) {
      if (depth === MAX_WALK_DEPTH) break;
      for (const next of this.#listSubfolders(folder, isRealFolder)) {
        if (found.has(next.real)) continue;
        found.set(next.real, { ...next, depth: depth + 1 });
      }
    }
    return [...found.values()];
  }

  #listSubfolders(
    parent: GlobFolder,
    isWanted: (entry: FolderEntry) => boolean,
  ): GlobFolder[] {
    const entries = this.#list(parent).inner;
    this.#count(entries.length);
    return entries.filter(isWanted).flatMap(({ name, kind }) => {
      const path = child(parent.path, name);
      if (this.ignores?.(path)) return [];
      if (kind === "link") return resolveFolder(path);
      return { path, real: child(parent.real, name) };
    }).filter((folder) => !this.#list(folder).isForeign);
  }

  #list({ path, real }: GlobFolder): GlobListing {
    const known = this.#listings.get(real);
    if (known) return known;
    if (
      !isInside(real, this.#realFrom) && ++this.#outside > MAX_OUTSIDE_FOLDERS
    ) {
      throw this.#limitError("5,000 folders outside that one");
    }
    const entries = tryListFolder(path);
    const listing = {
      inner: entries.filter(mayBeEntered),
      isForeign: isForeignFolder({ path, entries }),
    };
    this.#listings.set(real, listing);
    return listing;
  }

  #count(visits: number): void {
    this.#visits += visits;
    if (this.#visits > MAX_GLOB_VISITS) {
      throw this.#limitError("200,000 folders");
    }
  }

  #limitError(limit: string): RangeError {
    const cause =
      `the search stopped at the limit of ${limit}. Narrow the glob, or add to "ignore"`;
    return new RangeError(
      `${quote(this.glob)} under "dirs", from ${this.from}: ${cause}`,
    );
  }
}

/** Returns the folder that a path leads to, in a list that is empty if there is none. */
function resolveFolder(path: string): GlobFolder[] {
  if (tryStat(path)?.kind !== "folder") return [];
  return [{ path, real: realPath(path) }];
}
