// Which of the hook's skills the agent has opened.
import { basename, child, dirname, SEPARATOR } from "../host/paths.ts";
import { isFile, realPath } from "../host/read.ts";
import { areEqual } from "../project/copies.ts";
import { bareName, type Skill } from "../skills/skill.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { isInPackage } from "../history/skill_finder.ts";

/** Each is given by its name, or by the path of the folder whose `SKILL.md` was read. */
export function findOpened(
  given: string[],
  skills: Skill[],
  copies: Skill[] = [],
): Skill[] {
  return [...new Set(given)].flatMap((one) => {
    const skill = skills.find(({ name, path }) =>
      name === one || dirname(path) === one
    ) ??
      (one.includes(SEPARATOR)
        ? findByFile(child(one, SKILL_FILE), skills, copies)
        : skills.find((skill) => isCalled(skill, bareName({ name: one }))));
    return skill ?? [];
  });
}

/** A harness may call a skill by its folder's name, and with or without its plugin's. */
function isCalled(skill: Skill, name: string): boolean {
  return bareName(skill) === name || basename(dirname(skill.path)) === name;
}

/** The file may be a link to a skill or a copy of it. One that is missing, or only a namesake, is none. */
function findByFile(
  path: string,
  skills: Skill[],
  copies: Skill[],
): Skill | undefined {
  const afterVariable = /\$[^\\/]*([\\/][^$]*)$/.exec(path)?.[1];
  if (afterVariable) {
    return skills.find((skill) => skill.path.endsWith(afterVariable));
  }
  if (!isFile(path)) return undefined;
  const real = realPath(path);
  const names = [path, real].map((one) => basename(dirname(one)));
  return skills.find((skill) => {
    if (!names.some((name) => isCalled(skill, name))) return false;
    const own = [skill, ...copies.filter(({ name }) => name === skill.name)];
    return own.some((copy) => realPath(copy.path) === real) ||
      (!isInPackage(path) && areEqual(skill, { path }));
  });
}
