// Globs for paths: those that `dirs` expands, and those that `ignore` matches.
import {
  absolute,
  basename,
  child,
  isInside,
  relative,
  resolve,
} from "../host/paths.ts";
import { peek, peekFolder } from "../host/read.ts";
import { isWindows } from "../host/runtime.ts";
import { IGNORED, isForeign, MAX_DEPTH } from "../skills/walk.ts";
import { compare } from "../text/compare.ts";
import { isGlob, matcher } from "../text/glob.ts";

/** The folder before a glob's first wildcard, and the segments from there on. */
function split(glob: string, from: string): [string, string[]] {
  const segments = glob.split(isWindows ? /[\\/]/ : "/");
  const at = segments.findIndex(isGlob);
  // A real name may have brackets in it.
  if (at < 0 || peek(absolute(glob, from))) return [absolute(glob, from), []];
  return [
    absolute(
      segments.slice(0, at).map((name) => `${name}/`).join("") || ".",
      from,
    ),
    segments.slice(at).filter(Boolean),
  ];
}

/** Returns a test of whether a path, or a folder that it is in, matches a glob. */
export function pathMatcher(
  globs: string[],
  from: string,
): (path: string) => boolean {
  const tests = globs.map((glob) => {
    const [base, rest] = split(glob, from);
    const pattern = rest.join("/").replace(/(?:^|\/)\*\*$/, "");
    if (pattern === "") return (path: string) => isInside(path, base);
    const matches = matcher([pattern, `${pattern}/**`]);
    const isAnywhere = glob.startsWith("**/");
    return (path: string) =>
      (isAnywhere || isInside(path, base)) && matches(relative(base, path));
  });
  return (path) => tests.some((test) => test(path));
}

/** The folders that a glob matches, in order; a plain path is itself. */
export function expand(
  glob: string,
  from: string,
  ignores: (path: string) => boolean = () => false,
): string[] {
  const [base, segments] = split(glob, from);
  if (segments.length === 0) return [base];
  let paths = [base];
  for (const segment of segments) {
    const matches = isGlob(segment) && matcher([segment]);
    paths = paths.flatMap((path) => {
      if (segment === "**") return below(path, ignores, MAX_DEPTH);
      if (!matches) return resolve(path, segment);
      return foldersIn(path, true).filter((next) =>
        matches(basename(next)) && !isForeignAt(next)
      );
    });
  }
  return [...new Set(paths)].filter((path) => peek(path)?.kind === "folder")
    .sort(compare);
}

/** A folder and all under it. Links are not followed, so there is no cycle. */
function below(
  path: string,
  ignores: (path: string) => boolean,
  depth: number,
): string[] {
  const inner = depth > 0
    ? foldersIn(path, false).filter((next) =>
      !ignores(next) && !isForeignAt(next)
    )
    : [];
  return [path, ...inner.flatMap((next) => below(next, ignores, depth - 1))];
}

function foldersIn(path: string, withLinks: boolean): string[] {
  return peekFolder(path)
    .filter(({ name, kind }) =>
      !IGNORED.includes(name) &&
      (kind === "folder" || (withLinks && kind === "link"))
    )
    .map(({ name }) => child(path, name));
}

function isForeignAt(path: string): boolean {
  return isForeign({ path, entries: peekFolder(path) });
}
