// Which of several skills with one name is listed.
import { basename, dirname, relative, resolve } from "../host/paths.ts";
import { linkTarget, realPath } from "../host/read.ts";
import { quote } from "../text/escape.ts";
import { groupBy } from "../text/group_by.ts";
import { diagnose, type Diagnostic } from "./diagnostic.ts";
import type { Skill } from "./skill.ts";

/** Of two skills with one name, the one with the higher number wins. */
export type Claim = (skill: Skill) => number;

/**
 * Sorts skills of one name, the winner first: by claim, by directory, and then
 * a folder that bears the name before one that does not, such as a backup. One
 * file that is reached by several paths is one skill.
 */
export function byPrecedence(rivals: Skill[], claim: Claim): Skill[] {
  const dirs = rivals.map(({ dir }) => dir);
  const isMisnamed = ({ name, path }: Skill) =>
    Number(basename(dirname(path)).normalize() !== name.normalize());
  const ranked = rivals.toSorted((a, b) =>
    claim(b) - claim(a) || dirs.indexOf(a.dir) - dirs.indexOf(b.dir) ||
    isMisnamed(a) - isMisnamed(b)
  );
  return groupBy(ranked, ({ path }) => realPath(path)).map(pickOriginal);
}

/**
 * Of several paths to one file, prefers one without links: the skill's other
 * files lie beside it.
 */
function pickOriginal(same: Skill[]): Skill {
  const isReal = ({ path, dir }: Skill) =>
    dir === same[0].dir &&
    realPath(path) === resolve(realPath(dir), relative(dir, path));
  if (same.length === 1) return same[0];
  return same.find(isReal) ?? same.find(({ path }) => !linkTarget(path)) ??
    same[0];
}

export function duplicate(loser: Skill, winner: Skill): Diagnostic {
  const diagnostic = diagnose(loser.path, {
    rule: "duplicate-name",
    message: `${quote(loser.name)} is shadowed by ${winner.path}`,
    hint: "Rename one of the two skills, or remove one.",
    related: winner.path,
  });
  // From another directory, the winner may be meant to override it.
  const [a, b] = [loser, winner].map(({ path }) => dirname(dirname(path)));
  return a === b ? diagnostic : { ...diagnostic, severity: "warning" };
}
