// The one way to write, rename or delete. A cloned project is untrusted, so each
// path is followed through its links and must end in a place that is allowed.
import {
  basename,
  child,
  dirname,
  folderAndParents,
  isInside,
  relative,
  resolve,
} from "../host/paths.ts";
import {
  containsHome,
  followLinks,
  linkTarget,
  tryStat,
} from "../host/read.ts";
import { isAllowed } from "../host/runtime.ts";
import * as disk from "../host/write.ts";
import { readCheckout } from "./checkout.ts";

/** Where a guard lets writes go. All paths are absolute. */
interface WritablePlaces {
  /** Places such as the project. A write must stay inside them, even through a link. */
  confined?: string[];
  /** The user's own folders. The user made the links in them, so those may lead anywhere. */
  own?: string[];
  /** A sentence for the refusal, which says how to allow the write. */
  advice?: string;
}

export class WriteGuard {
  #places: WritablePlaces;
  #cleanedFolders = new Set<string>();

  constructor(places: WritablePlaces) {
    this.#places = places;
  }

  allows(path: string, real: string = followLinks(path)): boolean {
    const { own = [], confined = [] } = this.#places;
    const keepsToClone = (place: string) => !leavesClone(place, path, real);
    return own.some((place) => isInside(path, place) && keepsToClone(place)) ||
      confined.some((place) =>
        leadsInside(place, path, real) && keepsToClone(place)
      );
  }

  /** Returns the real path, or throws when it may not be changed. */
  check(path: string, real: string = followLinks(path)): string {
    if (this.allows(path, real)) return real;
    let reason = `a link leads it out of its project or directory, to ${real}`;
    if (hasGitFolder(real)) {
      reason = `it leads into git's own files, to ${real}`;
    } else if (real === path) reason = "it is outside the project";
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

  /** Removes a file if it exists. For a link, it removes the link and not the target. */
  remove(path: string): void {
    const entry = this.#checkEntry(path);
    this.#removeDraftsOnce(dirname(entry));
    disk.remove(entry);
  }

  /** Removes the folders above a path while they are empty, may be changed and are not in `kept`. */
  removeEmptyParents(path: string, kept: string[]): void {
    for (const folder of folderAndParents(dirname(path))) {
      const mayRemove = !kept.includes(folder) && this.allows(folder) &&
        !linkTarget(folder);
      if (!mayRemove || !disk.removeIfEmpty(folder)) return;
    }
  }

  rename(from: string, to: string): void {
    disk.rename(this.#checkEntry(from), this.#checkEntry(to));
  }

  setMode(path: string, mode: number): void {
    disk.setMode(this.check(path), mode);
  }

  /** Writes or removes a change's file. It does not rename it or set its mode. */
  save({ path, before, after }: Change): void {
    if (after === before) return;
    if (after === undefined) this.remove(path);
    else this.write(path, after);
  }

  /** Gives `action` a path in `folder` for a temporary folder, and removes that afterwards. */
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

  /** Call this only while holding the folder's lock, when no draft there can be in use. */
  removeAllDrafts(folder: string): void {
    disk.removeDrafts(this.check(folder), true);
  }

  /** Like `check`, for a change to a link itself. */
  #checkEntry(path: string): string {
    return this.check(path, child(followLinks(dirname(path)), basename(path)));
  }

  #removeDraftsOnce(folder: string): void {
    if (!this.#cleanedFolders.has(folder)) disk.removeDrafts(folder);
    this.#cleanedFolders.add(folder);
  }
}

/** Whether `path`, which really leads to `real`, stays inside `place` and out of its `.git`. */
function leadsInside(place: string, path: string, real: string): boolean {
  if (!isAllowed({ name: "read", path: place })) return false;
  const top = followLinks(place);
  if (!isInside(real, top) || hasGitFolder(relative(top, real))) return false;
  // A place that holds the home folder also holds ~/.ssh and the like, so no
  // link may be followed in it.
  return real === resolve(top, relative(place, path)) || !containsHome(top);
}

/** A cloned repository inside an allowed place is untrusted, so its links must stay inside it. */
function leavesClone(place: string, path: string, real: string): boolean {
  const clone = folderAndParents(dirname(path)).find((folder) => {
    const checkout = folder !== place && isInside(folder, place) &&
      readCheckout(folder);
    return checkout && checkout.main !== place;
  });
  return clone !== undefined && !leadsInside(clone, path, real);
}

/** A write into `.git` could make git run a command, through a hook or its configuration. */
function hasGitFolder(path: string): boolean {
  return /(?:^|[\\/])\.git(?:[\\/]|$)/i.test(path);
}

/** An edit of one file, planned or made. */
export interface Change {
  /** Absolute. */
  path: string;
  /** The old text; absent when the file is new or its text stays. */
  before?: string;
  /** The new text; absent when the file is removed or its text stays. */
  after?: string;
  /** The file's new path. */
  renamedTo?: string;
  /** Set when the file gains the exec bit. */
  executable?: boolean;
}
