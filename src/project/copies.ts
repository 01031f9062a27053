// Skills of one name in different harnesses' directories are copies of one
// skill. Teams keep them on purpose, so equal copies are no fault.
import { resolve } from "../host/paths.ts";
import { isFile, peekFolder, realPath } from "../host/read.ts";
import { readWhole } from "../skills/read.ts";
import type { Skill } from "../skills/skill.ts";
import { distinctBy } from "../text/group_by.ts";
import { LINE_END } from "../text/lines.ts";

/** Captures the folder that holds a directory such as `.claude/skills`. */
const HARNESS_DIRECTORY = /^(.*)[\\/]\.[^\\/]+[\\/]skills?[\\/]/;

/**
 * Whether two skills are copies. Their directories must stand side by side in
 * one folder, or both be among the `personal` ones: a project's skill overrides
 * a personal one, and a package's overrides the root's.
 */
export function areCopies(a: Skill, b: Skill, personal: string[]): boolean {
  if (a.name !== b.name) return false;
  if (personal.includes(a.dir) && personal.includes(b.dir)) {
    return a.dir !== b.dir;
  }
  const [first, second] = [a, b].map(({ path }) =>
    HARNESS_DIRECTORY.exec(path)
  );
  if (!first || !second) return false;
  return first[1] === second[1] && first[0] !== second[0];
}

/** Whether two copies have the same `SKILL.md`, however an editor saved it. */
export function areEqual(
  a: Pick<Skill, "path">,
  b: Pick<Skill, "path">,
): boolean {
  const [first, second] = [a, b].map(({ path }) => readWhole(path).text);
  return first !== undefined && second !== undefined &&
    isSameText(first, second);
}

export function isSameText(a: string, b: string): boolean {
  const plain = (text: string) => text.trim().split(LINE_END).join("\n");
  return plain(a) === plain(b);
}

/**
 * The `SKILL.md` of each copy that is a file of its own: among the `others`, and
 * in every directory such as `.codex/skills` beside the skill's.
 */
export function copiesOf(
  skill: Skill,
  others: Skill[],
  personal: string[],
): string[] {
  const [directory, base] = HARNESS_DIRECTORY.exec(skill.path) ?? [];
  const beside = base === undefined ? [] : peekFolder(base)
    .filter(({ name }) => name.startsWith("."))
    .map(({ name }) =>
      resolve(base, name, "skills", skill.path.slice(directory!.length))
    );
  const known = others.filter((other) => areCopies(skill, other, personal));
  const paths = [skill.path, ...known.map(({ path }) => path), ...beside];
  return distinctBy(paths.filter(isFile), realPath).slice(1);
}
