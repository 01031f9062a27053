// Decides which of several skills with one name is listed.
import { basename, dirname, relative, resolve } from "../host/paths.ts";
import { linkTarget, realPath } from "../host/read.ts";
import { quote } from "../text/escape.ts";
import { groupBy } from "../text/group_by.ts";
import { diagnose, type Diagnostic } from "./diagnostic.ts";
import type { Skill } from "./skill.ts";

/** Gives a skill's priority. Of two skills with one name, the higher number wins. */
export type SkillPriority = (skill: Skill) => number;

/**
 * Sorts skills of one name, the winner first. Priority decides, then the order of
 * the directories. After that, a folder with the skill's name beats one without,
 * such as a backup. One file that is reached by several paths is one skill.
 */
export function sortByPrecedence(
  skills: Skill[],
  priority: SkillPriority,
): Skill[] {
  const dirs = skills.map(({ dir }) => dir);
  const isMisnamed = ({ name, path }: Skill) =>
    basename(dirname(path)).normalize() !== name.normalize();
  const sorted = skills.toSorted((a, b) =>
    priority(b) - priority(a) || dirs.indexOf(a.dir) - dirs.indexOf(b.dir) ||
    Number(isMisnamed(a)) - Number(isMisnamed(b))
  );
  return groupBy(sorted, ({ path }) => realPath(path)).map(pickOriginal);
}

/** Of several paths to one file, picks one without links, because the skill's other files lie beside it. */
function pickOriginal(same: Skill[]): Skill {
  if (same.length === 1) return same[0];
  const hasNoLinks = ({ path, dir }: Skill) =>
    dir === same[0].dir &&
    realPath(path) === resolve(realPath(dir), relative(dir, path));
  return same.find(hasNoLinks) ?? same.find(({ path }) => !linkTarget(path)) ??
    same[0];
}

export function diagnoseDuplicateName(loser: Skill, winner: Skill): Diagnostic {
  const diagnostic = diagnose(loser.path, {
    rule: "duplicate-name",
    message: `${quote(loser.name)} is shadowed by ${winner.path}`,
    hint: "Rename one of the two skills, or remove one.",
    related: winner.path,
  });
  // A winner from another directory may be meant to override the loser.
  const [a, b] = [loser, winner].map(({ path }) => dirname(dirname(path)));
  return a === b ? diagnostic : { ...diagnostic, severity: "warning" };
}
