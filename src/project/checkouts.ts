// Turns a file's path into a path from the project's root, whichever of the
// project's checkouts the file is in.
import {
  absolute,
  basename,
  child,
  dirname,
  folderAndParents,
  isInside,
  relative,
  resolve,
} from "../host/paths.ts";
import { envIfAllowed, HOME } from "../host/process.ts";
import { followLinks, isAbsent, isFile, tryListFolder } from "../host/read.ts";
import { readCheckout } from "../skills/checkout.ts";
import { tryReadTextFile } from "../skills/read.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { memoiseByText } from "../text/memoise.ts";
import type { FileUse } from "../text/shell_line.ts";
import type { Place } from "./place.ts";

/** The project's root, in the main checkout and in each linked worktree. */
export function listCheckoutRoots({ root, worktree }: Place): string[] {
  const top = worktree?.top ?? folderAndParents(root).find(readCheckout) ??
    root;
  const main = worktree?.main ?? top;
  const store = resolve(main, ".git/worktrees");
  const linked = tryListFolder(store).flatMap(({ name }) => {
    const file = tryReadTextFile(resolve(store, name, "gitdir")).text?.trim();
    return file ? dirname(resolve(store, name, file)) : [];
  });
  const subfolder = isInside(root, top) ? relative(top, root) : "";
  const roots = [main, ...linked].map((folder) => resolve(folder, subfolder));
  return [...new Set([root, followLinks(root), ...roots])];
}

/**
 * Returns a test of whether a folder that no longer exists was in the project.
 * Git forgets a removed worktree, so the test goes by the repository's URL.
 */
export function removedCheckoutMatcher(
  { root, top, worktree }: Place,
): (folder: string, repository: string) => boolean {
  const config =
    tryReadTextFile(resolve(worktree?.main ?? top, ".git/config")).text;
  const remotes = [...config?.matchAll(/^\s*url *= *(.+)/gm) ?? []]
    .map(([, url]) => normaliseRemote(url));
  // A project may be one package of its repository.
  const subfolder = isInside(root, top) ? relative(top, root) : "";
  return (folder, repository) =>
    remotes.includes(normaliseRemote(repository)) && isAbsent(folder) &&
    `${folder.replaceAll("\\", "/")}/`.includes(subfolder && `/${subfolder}/`);
}

/** Keeps only the host and the path, which are the same over SSH and HTTPS. */
function normaliseRemote(url: string): string {
  return url.trim().toLowerCase()
    .replace(/^\w+:\/\//, "") // The scheme
    .replace(/^[^/]*@/, "") // The user
    .replace(/:(?:\d+\/)?/, "/") // The port, or the colon of host:path
    .replace(/(?:\.git)?\/*$/, "");
}

/** A file that was read or edited, by its absolute path. */
export type UsedFile = Pick<FileUse, "kind" | "path">;

/** Harnesses keep worktrees here. Git no longer lists those that were removed. */
const WORKTREE_PREFIX = /^\.(?:[\w-]+\/)?worktrees\/[^/]+\//;

/**
 * Returns a function that gives each file's path from the root of its checkout,
 * which is what triggers match. It drops files outside `roots`. It also drops
 * reads in a skill's folder, because reading a skill is not work on the project.
 */
export function usedFileLocator(
  roots: string[],
): (files: UsedFile[]) => string[] {
  // A worktree may lie inside the main checkout.
  const innerFirst = roots.toSorted((a, b) => b.length - a.length);
  const findRoot = (path: string) =>
    innerFirst.find((root) => isInside(path, root));
  const isSkill = memoiseByText((folder) => isFile(child(folder, SKILL_FILE)));
  return (files) =>
    files.flatMap(({ kind, path: given }) => {
      const path = findRoot(given) ? given : tryFollowLinks(given);
      const root = findRoot(path);
      if (!root) return [];
      const fromRoot = relative(root, path).replace(WORKTREE_PREFIX, "");
      // The root is left out, because a whole repository may be one skill.
      const folders = folderAndParents(dirname(path))
        .slice(0, fromRoot.split("/").length - 1);
      const readsSkill = kind === "read" &&
        (basename(path) === SKILL_FILE || folders.some(isSkill));
      return readsSkill ? [] : fromRoot;
    });
}

function tryFollowLinks(path: string): string {
  try {
    return followLinks(path);
  } catch {
    // A path that we may not follow is outside the project.
    return path;
  }
}

/**
 * Like {@linkcode usedFileLocator}, for the paths in a prompt. These may be relative
 * to the working directory or to the root, so both are tried.
 */
export function promptFileLocator(place: Place): (paths: string[]) => string[] {
  return (paths) => {
    const candidates = paths
      // On Windows, looking at `//host/share` would use the network.
      .filter((path) => !path.startsWith("//"))
      .filter((path) => !path.startsWith("~") || envIfAllowed(HOME))
      .flatMap((path) =>
        [place.cwd, place.root].map((start) => absolute(path, start))
      );
    return usedFileLocator(listCheckoutRoots(place))(
      [...new Set(candidates)].map((path) => ({ kind: "read", path })),
    );
  };
}
