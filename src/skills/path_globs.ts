// Globs for paths: those that `dirs` expands, and those that `ignore` matches.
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
import { globMatcher, globProblem, isGlob } from "../text/glob.ts";
import { readGlobs } from "../text/glob_syntax.ts";
import { distinctBy, groupBy } from "../text/group_by.ts";
import { isForeign, MAX_DEPTH, MAX_OUTSIDE, mayBeEntered } from "./walk.ts";

/** The folder before a glob's first wildcard, and the glob from there on. */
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
  const rests = globs.filter(isGlob).map((glob) =>
    splitAtWildcard(glob, from).rest
  );
  const goesUp = (glob: string) => {
    const segments = glob.split("/");
    const first = segments.findIndex(isGlob);
    return first >= 0 && segments.includes("..", first);
  };
  const problem = globProblem(rests);
  if (problem) return problem;
  const at = readGlobs(rests).findIndex(({ any }) => any.some(goesUp));
  return at < 0
    ? undefined
    : `${quote(rests[at].slice(0, 80))}: ".." cannot follow a wildcard`;
}

/** Returns a test of whether a path, or a folder that it is in, matches a glob. */
export function pathMatcher(
  globs: string[],
  from: string,
): (path: string) => boolean {
  const keyOf = (path: string) => isWindows ? path.toLowerCase() : path;
  const matcherOf = (some: { rest: string }[]) =>
    some.some(({ rest }) => rest === "")
      ? () => true
      : globMatcher(some.map(({ rest }) => rest), { orInside: true });
  const parts = globs.map((glob) => {
    const { base, rest } = splitAtWildcard(glob, from);
    return { glob, base, rest: rest.replace(/(?:^|\/)\*\*$/, "") };
  });
  const byBase = new Map(
    groupBy(parts, ({ base }) => keyOf(base)).map((
      same,
    ) => [keyOf(same[0].base), matcherOf(same)]),
  );
  // A glob that starts with `**/` also applies outside `from`, as in the personal directories.
  const anywhere = matcherOf(
    parts.filter(({ glob, rest }) => rest && glob.startsWith("**/")),
  );
  return (path) => {
    for (let base = path;; base = dirname(base)) {
      if (byBase.get(keyOf(base))?.(relative(base, path))) return true;
      if (dirname(base) === base) break;
    }
    return !isInside(path, from) && anywhere(relative(from, path));
  };
}

/** How many folders globs may visit. One that is visited again counts again. */
const MAX_VISITS = 200_000;

interface Folder {
  path: string;
  /** Where it is, with links resolved. */
  real: string;
}

type Listing = { inner: FolderEntry[]; isForeign: boolean };

/**
 * The folders that a glob matches, in order; a plain path is itself. Throws a
 * `RangeError` at a limit.
 */
export function expand(
  glob: string,
  from: string,
  ignores?: (path: string) => boolean,
): string[] {
  const { base, rest } = splitAtWildcard(glob, from);
  if (rest === "") return [base];
  const [{ any, none }] = readGlobs([rest]);
  const isBarred = globMatcher(none);
  const search = new Search(glob, from, ignores);
  const paths = any.flatMap((one) => search.follow(base, one))
    .filter((path) => !isBarred(relative(base, path)));
  return [...new Set(paths)].sort(compare);
}

/** Keeps the search for one glob, with all its alternatives, within the limits. */
class Search {
  readonly #listings = new Map<string, Listing>();
  readonly #realFrom: string;
  #visits = 0;
  #outside = 0;

  constructor(
    readonly glob: string,
    readonly from: string,
    readonly ignores?: (path: string) => boolean,
  ) {
    this.#realFrom = folderAt(from)[0]?.real ?? from;
  }

  /** The folders below `base` that a glob without braces matches. */
  follow(base: string, glob: string): string[] {
    let folders = folderAt(base);
    const segments = glob.split("/").filter(Boolean);
    for (const [at, segment] of segments.entries()) {
      if (segment === "**" && segments[at - 1] === "**") continue;
      const next = this.#step(folders, segment).sort((a, b) =>
        compare(child(a.path, ""), child(b.path, ""))
      );
      // Links may lead to one folder by many ways, and the first is enough.
      folders = distinctBy(next, ({ real }) => real);
    }
    return folders.map(({ path }) => path);
  }

  #step(folders: Folder[], segment: string): Folder[] {
    if (segment === "**") return this.#withAllBelow(folders);
    if (!isGlob(segment)) {
      this.#count(folders.length);
      return folders.flatMap(({ path }) => folderAt(resolve(path, segment)));
    }
    const matches = globMatcher([segment]);
    return folders.flatMap((folder) =>
      this.#foldersIn(folder, ({ name }) => matches(name))
    );
  }

  /** Links are not followed, so there is no cycle. */
  #withAllBelow(folders: Folder[]): Folder[] {
    const found = new Map(
      folders.map((folder) => [folder.real, { ...folder, depth: 0 }]),
    );
    for (const { depth, ...folder } of found.values()) {
      if (depth === MAX_DEPTH) break;
      for (
        const next of this.#foldersIn(folder, ({ kind }) => kind === "folder")
      ) {
        if (!found.has(next.real)) {
          found.set(next.real, { ...next, depth: depth + 1 });
        }
      }
    }
    return [...found.values()];
  }

  #foldersIn(
    parent: Folder,
    isWanted: (entry: FolderEntry) => boolean,
  ): Folder[] {
    const entries = this.#list(parent).inner;
    this.#count(entries.length);
    return entries.filter(isWanted).flatMap(({ name, kind }) => {
      const path = child(parent.path, name);
      if (this.ignores?.(path)) return [];
      return kind === "link"
        ? folderAt(path)
        : { path, real: child(parent.real, name) };
    }).filter((folder) => !this.#list(folder).isForeign);
  }

  #list({ path, real }: Folder): Listing {
    const known = this.#listings.get(real);
    if (known) return known;
    if (!isInside(real, this.#realFrom) && ++this.#outside > MAX_OUTSIDE) {
      throw this.#tooWide("5,000 folders outside that one");
    }
    const entries = tryListFolder(path);
    const listing = {
      inner: entries.filter(mayBeEntered),
      isForeign: isForeign({ path, entries }),
    };
    this.#listings.set(real, listing);
    return listing;
  }

  #count(visits: number): void {
    this.#visits += visits;
    if (this.#visits > MAX_VISITS) throw this.#tooWide("200,000 folders");
  }

  #tooWide(limit: string): RangeError {
    const cause =
      `the search stopped at the limit of ${limit}. Narrow the glob, or add to "ignore"`;
    return new RangeError(
      `${quote(this.glob)} under "dirs", from ${this.from}: ${cause}`,
    );
  }
}

/** The folder that a path leads to, if there is one. */
function folderAt(path: string): Folder[] {
  return tryStat(path)?.kind === "folder"
    ? [{ path, real: realPath(path) }]
    : [];
}
