// Gives a lesson to a skill and to its copies in other harnesses' directories.
import type { Change } from "../skills/change.ts";
import { isSameText } from "../project/copies.ts";
import { teach } from "./lesson.ts";
import type { Lesson } from "./ticket.ts";

export interface Teaching {
  changes: Change[];
  /** The copies that have the lesson too. */
  equal: string[];
  /** The copies that say something else, and are left alone. */
  differing: string[];
}

/** Copies are compared as they will be, so the next run finishes one that was killed between them. */
export function teachCopies(
  path: string,
  copies: string[],
  lesson: Lesson,
  read: (path: string) => string | undefined,
): Teaching {
  const textAfter = (file: string, changes: Change[]) =>
    changes.find((change) => change.path === file)?.after ?? read(file)!;
  const changes = teach(path, lesson, read);
  const wanted = textAfter(path, changes);
  const teaching: Teaching = { changes, equal: [], differing: [] };
  for (const copy of copies) {
    const own = teachIfAble(copy, lesson, read);
    if (own && isSameText(textAfter(copy, own), wanted)) {
      teaching.changes.push(...own);
      teaching.equal.push(copy);
    } else teaching.differing.push(copy);
  }
  return teaching;
}

/** The skill itself could take the lesson, so a copy that cannot is no equal one. */
function teachIfAble(...args: Parameters<typeof teach>): Change[] | undefined {
  try {
    return teach(...args);
  } catch {
    return undefined;
  }
}
