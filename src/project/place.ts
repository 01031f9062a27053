// Finds the project that a working directory is in.
import {
  child,
  isInside,
  relative,
  resolve,
  upwardFrom,
} from "../host/paths.ts";
import { tryListFolder, tryStat } from "../host/read.ts";
import { SETTINGS_FILE } from "./settings/file.ts";
import { type Checkout, checkoutAt } from "../skills/checkout.ts";

export interface Place {
  cwd: string;
  /** The folder in which a harness was started. */
  start?: string;
  /** The folder of the settings file; or else git's; or else `cwd`. */
  root: string;
  /** The top of the repository, from which code hosts count paths; or else the root. */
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
 * `start` is the folder in which a harness was started. Its project stays when
 * the agent leaves it, unless that is for another project or a worktree.
 */
export function locate(cwd: string, start?: string): Place {
  const place = { ...placeOf(cwd), start };
  if (!start || place.file || place.worktree || isInside(start, place.root)) {
    return place;
  }
  const started = placeOf(start);
  const between = isInside(cwd, started.root)
    ? upwardFrom(cwd).filter((path) => isInside(path, started.root))
    : place.folders;
  return {
    ...started,
    cwd,
    start,
    folders: [...new Set([...between, ...started.folders])],
  };
}

/** The main checkout's counterpart of a path; undefined unless it is in a linked worktree. */
export function inMainCheckout(
  path: string,
  { worktree }: Place,
): string | undefined {
  if (!worktree || !isInside(path, worktree.top)) return undefined;
  return resolve(worktree.main, relative(worktree.top, path));
}

function placeOf(cwd: string): Place {
  const above = upwardFrom(cwd);
  const shared = above.findIndex((folder) =>
    folder !== cwd && isWorldWritable(folder)
  );
  const all = shared < 0 ? above : above.slice(0, shared);
  const marked = all.find((folder) => tryStat(child(folder, SETTINGS_FILE)));
  const checkouts = checkoutsIn(all);
  const root = marked ?? checkouts[0]?.top ?? cwd;
  const upTo = (top = root) => all.slice(0, all.indexOf(top) + 1);
  const { top, main } = checkouts.at(-1) ?? {};
  return {
    cwd,
    root,
    top: checkouts[0]?.top ?? root,
    folders: upTo(),
    outer: marked ? [] : upTo(top).slice(upTo().length),
    file: marked && child(marked, SETTINGS_FILE),
    worktree: top && main ? { top, main } : undefined,
  };
}

/** The nearest checkout and, while that is a submodule, those around it. */
function checkoutsIn(folders: string[]): (Checkout & { top: string })[] {
  const found = [];
  for (const top of folders) {
    const checkout = checkoutAt(top);
    if (!checkout || isLeftover(top)) continue;
    found.push({ ...checkout, top });
    if (checkout.kind !== "submodule") break;
  }
  return found;
}

/** Anyone can put files in a folder such as /tmp, so the search ends below it. */
function isWorldWritable(folder: string): boolean {
  const STICKY_AND_OPEN = 0o1002;
  return ((tryStat(folder)?.mode ?? 0) & STICKY_AND_OPEN) === STICKY_AND_OPEN;
}

/** Codex's sandbox leaves empty `.git` and `.codex` folders where it could write. */
function isLeftover(folder: string): boolean {
  const isEmpty = (name: string) =>
    tryStat(child(folder, name))?.kind === "folder" &&
    tryListFolder(child(folder, name)).length === 0;
  return !tryStat(resolve(folder, ".git/HEAD")) && isEmpty(".git") &&
    isEmpty(".codex");
}
