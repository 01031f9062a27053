// Where a file lies in the project, in whichever of its checkouts.
import {
  absolute,
  basename,
  child,
  dirname,
  isInside,
  relative,
  resolve,
  upwardFrom,
} from "../host/paths.ts";
import { envIfAllowed, HOME } from "../host/process.ts";
import { followLinks, isAbsent, isFile, tryListFolder } from "../host/read.ts";
import { checkoutAt } from "../skills/checkout.ts";
import { readWhole } from "../skills/read.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { oncePerText } from "../text/once_each.ts";
import type { FileUse } from "../text/shell_line.ts";
import type { Place } from "./place.ts";

/** The project's root, in the main checkout and in each linked worktree. */
export function checkoutsOf({ root, worktree }: Place): string[] {
  const top = worktree?.top ?? upwardFrom(root).find(checkoutAt) ?? root;
  const main = worktree?.main ?? top;
  const store = resolve(main, ".git/worktrees");
  const linked = tryListFolder(store).flatMap(({ name }) => {
    const file = readWhole(resolve(store, name, "gitdir")).text?.trim();
    return file ? dirname(resolve(store, name, file)) : [];
  });
  const inside = isInside(root, top) ? relative(top, root) : "";
  const copies = [main, ...linked].map((folder) => resolve(folder, inside));
  return [...new Set([root, followLinks(root), ...copies])];
}

/**
 * Git forgets a worktree once it is removed. Returns a test of whether a folder
 * that is gone was in the project, by the address of the repository that it was in.
 */
export function removedCheckoutTest(
  { root, top, worktree }: Place,
): (folder: string, repository: string) => boolean {
  const config = readWhole(resolve(worktree?.main ?? top, ".git/config")).text;
  const remotes = [...config?.matchAll(/^\s*url *= *(.+)/gm) ?? []]
    .map(([, url]) => plainAddress(url));
  // A project may be one package of its repository.
  const inside = isInside(root, top) ? relative(top, root) : "";
  return (folder, repository) =>
    remotes.includes(plainAddress(repository)) && isAbsent(folder) &&
    `${folder.replaceAll("\\", "/")}/`.includes(inside && `/${inside}/`);
}

/** The host and the path, which are the same over SSH and HTTPS. */
function plainAddress(url: string): string {
  return url.trim().toLowerCase().replace(/^\w+:\/\//, "").replace(
    /^[^/]*@/,
    "",
  )
    .replace(/:(?:\d+\/)?/, "/").replace(/(?:\.git)?\/*$/, "");
}

/** A file that was read or edited, by its absolute path. */
export type UsedFile = Pick<FileUse, "kind" | "path">;

/** Harnesses keep worktrees in such folders, which git forgets once they are removed. */
const WORKTREE = /^\.(?:[\w-]+\/)?worktrees\/[^/]+\//;

/**
 * Returns a function that gives files as triggers see them: from the root of their
 * checkout. It leaves out those outside `roots`, and reads in a skill's folder, as
 * studying a skill is no work on the project.
 */
export function workFinder(roots: string[]): (files: UsedFile[]) => string[] {
  // A worktree may lie inside the main checkout.
  const innerFirst = roots.toSorted((a, b) => b.length - a.length);
  const rootAbove = (path: string) =>
    innerFirst.find((root) => isInside(path, root));
  const isSkill = oncePerText((folder) => isFile(child(folder, SKILL_FILE)));
  return (files) =>
    files.flatMap(({ kind, path: given }) => {
      const path = rootAbove(given) ? given : throughLinks(given);
      const root = rootAbove(path);
      if (!root) return [];
      const place = relative(root, path).replace(WORKTREE, "");
      // A repository that is one skill has work in it too.
      const folders = upwardFrom(dirname(path))
        .slice(0, place.split("/").length - 1);
      const isStudied = kind === "read" &&
        (basename(path) === SKILL_FILE || folders.some(isSkill));
      return isStudied ? [] : place;
    });
}

function throughLinks(path: string): string {
  try {
    return followLinks(path);
  } catch {
    // A path that we may not follow is outside the project.
    return path;
  }
}

/** Returns a function that places the paths in a prompt, which may start at the working directory or the root. */
export function namedFileFinder(place: Place): (paths: string[]) => string[] {
  const { cwd, root } = place;
  return (paths) => {
    // On Windows, a look at `//host/share` would use the network.
    const local = paths.filter((path) =>
      !path.startsWith("//") && (!path.startsWith("~") || envIfAllowed(HOME))
    );
    const named = local.flatMap((path) =>
      [cwd, root].map((start) => absolute(path, start))
    );
    return workFinder(checkoutsOf(place))(
      [...new Set(named)].map((path) => ({ kind: "read", path })),
    );
  };
}
