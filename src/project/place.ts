// Finds the project that a working directory is in.
import {
  child,
  folderAndParents,
  isInside,
  relative,
  resolve,
} from "../host/paths.ts";
import { tryListFolder, tryStat } from "../host/read.ts";
import { type Checkout, readCheckout } from "../skills/checkout.ts";
import { SETTINGS_FILE } from "./settings/file.ts";

export interface Place {
  cwd: string;
  /** The folder in which a harness was started. */
  start?: string;
  /** The folder of the settings file, or else the top of the repository, or else `cwd`. */
  root: string;
  /** The top of the repository, where code hosts start their paths, or else the root. */
  top: string;
  /** `cwd` and its parents up to the root. */
  folders: string[];
  /** In a submodule: the folders above the root, up to the top of the project around it. */
  outer: string[];
  /** The project's settings file. */
  file?: string;
  /** In a linked worktree: its top, and the main checkout's. */
  worktree?: { top: string; main: string };
}

/**
 * Finds the project of `cwd`. `start` is the folder in which a harness was started.
 * When the agent leaves that folder's project, it still applies, unless the agent
 * has entered a worktree or a project with its own settings file.
 */
export function locateProject(cwd: string, start?: string): Place {
  const place = { ...findPlace(cwd), start };
  if (!start || place.file || place.worktree || isInside(start, place.root)) {
    return place;
  }
  const started = findPlace(start);
  const between = isInside(cwd, started.root)
    ? folderAndParents(cwd).filter((path) => isInside(path, started.root))
    : place.folders;
  const folders = [...new Set([...between, ...started.folders])];
  return { ...started, cwd, start, folders };
}

/** The main checkout's counterpart of a path; undefined unless it is in a linked worktree. */
export function inMainCheckout(
  path: string,
  { worktree }: Place,
): string | undefined {
  if (!worktree || !isInside(path, worktree.top)) return undefined;
  return resolve(worktree.main, relative(worktree.top, path));
}

function findPlace(cwd: string): Place {
  const above = folderAndParents(cwd);
  // Anyone can put files in a folder such as /tmp, so the search ends below it.
  const end = above.findIndex((path) => path !== cwd && isWorldWritable(path));
  const searched = end < 0 ? above : above.slice(0, end);
  const withSettings = searched
    .find((folder) => tryStat(child(folder, SETTINGS_FILE)));
  const checkouts = findEnclosingCheckouts(searched);
  const root = withSettings ?? checkouts[0]?.top ?? cwd;
  const upTo = (last: string) => searched.slice(0, searched.indexOf(last) + 1);
  const folders = upTo(root);
  const { top, main } = checkouts.at(-1) ?? {};
  return {
    cwd,
    root,
    top: checkouts[0]?.top ?? root,
    folders,
    outer: withSettings ? [] : upTo(top ?? root).slice(folders.length),
    file: withSettings && child(withSettings, SETTINGS_FILE),
    worktree: top && main ? { top, main } : undefined,
  };
}

/** The nearest checkout and, while that is a submodule, those around it. */
function findEnclosingCheckouts(
  folders: string[],
): (Checkout & { top: string })[] {
  const found = [];
  for (const top of folders) {
    const checkout = readCheckout(top);
    if (!checkout || isSandboxLeftover(top)) continue;
    found.push({ ...checkout, top });
    if (checkout.kind !== "submodule") break;
  }
  return found;
}

function isWorldWritable(folder: string): boolean {
  const STICKY_AND_OPEN = 0o1002;
  return ((tryStat(folder)?.mode ?? 0) & STICKY_AND_OPEN) === STICKY_AND_OPEN;
}

/** Codex's sandbox leaves empty `.git` and `.codex` folders where it could write. */
function isSandboxLeftover(folder: string): boolean {
  const isEmpty = (name: string) =>
    tryStat(child(folder, name))?.kind === "folder" &&
    tryListFolder(child(folder, name)).length === 0;
  return !tryStat(resolve(folder, ".git/HEAD")) && isEmpty(".git") &&
    isEmpty(".codex");
}
