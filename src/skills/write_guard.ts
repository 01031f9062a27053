// The one way to write, rename or delete. A cloned project is untrusted, so each
// path is followed through its links and must end in a place that is allowed.
import {
  basename,
  child,
  dirname,
  isInside,
  relative,
  resolve,
  upwardFrom,
} from "../host/paths.ts";
import { followLinks, holdsHome, linkTarget, tryStat } from "../host/read.ts";
import { isAllowed } from "../host/runtime.ts";
import * as disk from "../host/write.ts";
import type { Change } from "./change.ts";
import { checkoutAt } from "./checkout.ts";

/** Where a guard lets writes go. All paths are absolute. */
export interface Places {
  /** Places such as the project, which no link may lead a write out of. */
  confined?: string[];
  /** The user's own folders, whose links the user made: those may lead anywhere. */
  own?: string[];
  /** The sentence with which a refusal tells how to allow the write. */
  advice?: string;
}

export class WriteGuard {
  #places: Places;
  #tidied = new Set<string>();

  constructor(places: Places) {
    this.#places = places;
  }

  allows(path: string, real: string = followLinks(path)): boolean {
    const { own = [], confined = [] } = this.#places;
    const isKeptIn = (place: string) => !leavesClone(place, path, real);
    return own.some((place) => isInside(path, place) && isKeptIn(place)) ||
      confined.some((place) => endsIn(place, path, real) && isKeptIn(place));
  }

  /** Returns the real path, or throws when it may not be changed. */
  check(path: string, real: string = followLinks(path)): string {
    if (this.allows(path, real)) return real;
    const reason = hasGitFolder(real)
      ? `it leads into git's own files, to ${real}`
      : real === path
      ? "it is outside the project"
      : `a link leads it out of its project or directory, to ${real}`;
    const message = `${reason}. ${this.#places.advice ?? ""}`.trim();
    throw new Error(`Cannot change ${path}: ${message}`, {
      cause: new Error(message),
    });
  }

  makeFolder(path: string, mode?: number): void {
    disk.makeFolder(this.check(path), mode);
  }

  /** Writes a file atomically, and makes its folder. `mode` is for a new file. */
  write(path: string, text: string, mode?: number): void {
    const folder = dirname(this.check(path));
    if (!tryStat(folder)) disk.makeFolder(folder);
    this.#removeDraftsOnce(folder);
    disk.writeAtomic(path, text, mode);
  }

  /** Makes an empty file that must not exist yet. */
  create(path: string): void {
    disk.createFile(this.#checkEntry(path), "");
  }

  /** Removes a file, or a link and not its target, unless it is gone. */
  remove(path: string): void {
    const entry = this.#checkEntry(path);
    this.#removeDraftsOnce(dirname(entry));
    disk.remove(entry);
  }

  /** Removes the folders above a path while they are empty, may be changed and are not in `kept`. */
  removeEmptyParents(path: string, kept: string[]): void {
    for (const folder of upwardFrom(dirname(path))) {
      const isFree = !kept.includes(folder) && this.allows(folder) &&
        !linkTarget(folder);
      if (!isFree || !disk.removeIfEmpty(folder)) return;
    }
  }

  rename(from: string, to: string): void {
    disk.rename(this.#checkEntry(from), this.#checkEntry(to));
  }

  setMode(path: string, mode: number): void {
    disk.setMode(this.check(path), mode);
  }

  /** Writes or removes the text of a change. */
  save({ path, before, after }: Change): void {
    if (after === before) return;
    if (after === undefined) this.remove(path);
    else this.write(path, after);
  }

  /** Gives `action` a path in `folder` at which to make a temporary folder. */
  withDraftFolder<T>(folder: string, action: (draft: string) => T): T {
    const draft = child(folder, disk.draftName());
    const real = this.#checkEntry(draft);
    this.#removeDraftsOnce(dirname(real));
    try {
      return action(draft);
    } finally {
      disk.removeFolder(real);
    }
  }

  /** For the holder of a folder's lock, who knows that no draft there is in use. */
  removeAllDrafts(folder: string): void {
    disk.removeDrafts(this.check(folder), true);
  }

  /** Like `check`, for a change to a link itself. */
  #checkEntry(path: string): string {
    return this.check(path, child(followLinks(dirname(path)), basename(path)));
  }

  #removeDraftsOnce(folder: string): void {
    if (!this.#tidied.has(folder)) disk.removeDrafts(folder);
    this.#tidied.add(folder);
  }
}

function endsIn(place: string, path: string, real: string): boolean {
  if (!isAllowed({ name: "read", path: place })) return false;
  const top = followLinks(place);
  if (!isInside(real, top) || hasGitFolder(relative(top, real))) return false;
  // A place that holds the home folder also holds ~/.ssh and the like, so no
  // link may be followed in it.
  return real === resolve(top, relative(place, path)) || !holdsHome(top);
}

/** A clone may lie in an allowed place. Its links must stay in the clone. */
function leavesClone(place: string, path: string, real: string): boolean {
  const clone = upwardFrom(dirname(path)).find((folder) => {
    const checkout = folder !== place && isInside(folder, place) &&
      checkoutAt(folder);
    return checkout && checkout.main !== place;
  });
  return clone !== undefined && !endsIn(clone, path, real);
}

/** A write into `.git` could make git run a command, through a hook or its configuration. */
function hasGitFolder(path: string): boolean {
  return /(?:^|[\\/])\.git(?:[\\/]|$)/i.test(path);
}
