// Joins, splits and compares paths. The platform-neutral modules of @std/path look
// at `process`, which is slow on Deno (see runtime.ts), so the platform is chosen here.
import { basename as posixBasename } from "@std/path/posix/basename";
import { dirname as posixDirname } from "@std/path/posix/dirname";
import { fromFileUrl as posixFromUrl } from "@std/path/posix/from-file-url";
import { relative as posixRelative } from "@std/path/posix/relative";
import { resolve as posixResolve } from "@std/path/posix/resolve";
import { basename as windowsBasename } from "@std/path/windows/basename";
import { dirname as windowsDirname } from "@std/path/windows/dirname";
import { fromFileUrl as windowsFromUrl } from "@std/path/windows/from-file-url";
import { relative as windowsRelative } from "@std/path/windows/relative";
import { resolve as windowsResolve } from "@std/path/windows/resolve";
import { cwd, home } from "./process.ts";
import { isWindows } from "./runtime.ts";

export const SEPARATOR: string = isWindows ? "\\" : "/";

/** What separates the entries of `PATH`. */
export const DELIMITER: string = isWindows ? ";" : ":";

export const basename: (path: string) => string = isWindows
  ? windowsBasename
  : posixBasename;

export const dirname: (path: string) => string = isWindows
  ? windowsDirname
  : posixDirname;

export function fromFileUrl(url: URL): string {
  return isWindows ? windowsFromUrl(url) : posixFromUrl(url);
}

/**
 * Resolves `paths` against the absolute path `from`. A drive letter becomes upper
 * case, because editors write `C:` as `c:`.
 */
export const resolve: (from: string, ...paths: string[]) => string = isWindows
  ? (...paths) =>
    windowsResolve(...paths).replace(/^[a-z]:/, (drive) => drive.toUpperCase())
  : posixResolve;

/** The relative path between two absolute paths, with `/` on every platform. */
export function relative(from: string, to: string): string {
  return isWindows
    ? windowsRelative(from, to).replaceAll("\\", "/")
    : posixRelative(from, to);
}

/** The path of a folder's entry. Cheaper than `resolve`. */
export function child(folder: string, name: string): string {
  return folder.endsWith(SEPARATOR) ? folder + name : folder + SEPARATOR + name;
}

/** Makes a path absolute, and expands a leading `~`. */
export function absolute(path: string, from?: string): string {
  if (/^~(?:[/\\]|$)/.test(path)) return resolve(home(), `.${path.slice(1)}`);
  if (!isWindows && path.startsWith("/")) return resolve(path);
  return resolve(from === undefined ? cwd() : absolute(from), path);
}

/** Resolves each step against the one before, as a series of `cd` commands would. */
export function resolveSteps(steps: string[], from: string): string {
  return steps.reduce((at, step) => absolute(step, at), from);
}

/** Whether `path` is `folder` or lies below it. */
export function isInside(path: string, folder: string): boolean {
  if (isWindows) [path, folder] = [path.toLowerCase(), folder.toLowerCase()];
  return path === folder || path.startsWith(child(folder, ""));
}

/** A path to show to the user. It is relative when it is below the working directory. */
export function shortPath(path: string): string {
  const here = cwd();
  return isInside(path, here) ? relative(here, path) || "." : path;
}

/** A folder and those above it, the nearest first. */
export function folderAndParents(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...folderAndParents(parent)];
}
