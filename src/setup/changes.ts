// Planning and making the edits of a set-up.
import { linkTarget } from "../host/read.ts";
import { reasonOf } from "../host/runtime.ts";
import { checkReplaceable } from "../host/write.ts";
import type { Change } from "../skills/change.ts";
import { readIfThere } from "../skills/read.ts";

/** Throws, naming the file, when it cannot be read or edited. */
export function planEdit(
  path: string,
  edit: (text: string | undefined) => string | undefined,
): Change {
  const before = readIfThere(path);
  try {
    const after = edit(before);
    // Refused now, before any other file of the set-up is changed.
    if (before !== undefined && after !== before) checkReplaceable(path);
    // A file that is left empty goes, unless it is a link that the user made.
    if (after === undefined && before !== undefined && linkTarget(path)) {
      return { path, before, after: path.endsWith(".json") ? "{}\n" : "" };
    }
    return { path, before, after };
  } catch (error) {
    throw new Error(`Cannot edit ${path}: ${reasonOf(error)}`);
  }
}

export function isEdit({ before, after }: Change): boolean {
  return before !== after;
}
