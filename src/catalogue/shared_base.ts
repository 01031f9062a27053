// Keeps the paths of many directories from using up a budget.
import { child, relative, upwardFrom } from "../host/paths.ts";
import type { Skill } from "../skills/skill.ts";
import { groupBy } from "../text/group_by.ts";
import { shellWord } from "../text/shell.ts";

/** Up to this many directories are always spelled out. */
const FEW = 3;

/**
 * The folder that saves the most when it is named only once. Undefined while the
 * paths, each in a header and in the last line, take under a tenth of the budget.
 */
export function sharedBase(
  skills: Skill[],
  budget: number,
): string | undefined {
  const dirs = [...new Set(skills.map(({ dir }) => dir))];
  if (dirs.length <= FEW || 2 * dirs.join().length < budget / 10) {
    return undefined;
  }
  // The top of the disk is left out, because it saves nothing.
  const above = dirs.flatMap((dir) => upwardFrom(dir).slice(1, -1));
  const saving = (same: string[]) => (same.length - 1) * same[0].length;
  return groupBy(above, String).filter(({ length }) => length > FEW)
    .sort((a, b) => saving(b) - saving(a))[0]?.[0];
}

export function isBelow(dir: string, base: string): boolean {
  return dir.startsWith(child(base, ""));
}

/** One POSIX glob for the directories of each depth, with `*` where their names differ. */
export function shellGlobs(dirs: string[], base: string): string[] {
  // A star matches no hidden name.
  const shapeOf = (names: string[]) =>
    names.map((name) => name.startsWith(".") ? name : "*").join("/");
  return groupBy(dirs.map((dir) => relative(base, dir).split("/")), shapeOf)
    .map((same) => {
      const names = same[0].map((name, at) =>
        same.every((other) => other[at] === name) ? shellWord(name) : "*"
      );
      return [shellWord(base), ...names].join("/");
    });
}
