import { dirname } from "../host/paths.ts";
import { landing, makeFolder, remove, writeAtomic } from "../host/write.ts";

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

/** Writes or removes the text of a change. */
export function save({ path, before, after }: Change): void {
  if (after === before) return;
  if (after === undefined) return remove(path);
  makeFolder(dirname(landing(path)));
  writeAtomic(path, after);
}
