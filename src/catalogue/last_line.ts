// The line that ends a catalogue from which something was cut.
import { child, SEPARATOR } from "../host/paths.ts";
import { isWindows } from "../host/runtime.ts";
import { type Skill, summaryOf } from "../skills/skill.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { shellWord, windowsWord } from "../text/shell.ts";
import type { Language } from "./layout.ts";
import { isBelow, shellGlobs } from "./shared_base.ts";
import type { Plan } from "./budget_tracker.ts";

/** How many skills are left out, bare names, and shortened. */
type Cuts = [number, number, number];

const WORDS = {
  en: ["# left out", "# by name only", "# shortened", "To find a skill"],
  ru: ["не показано: #", "без описания: #", "сокращено: #", "Найти скилл"],
};

export function countCuts(skills: Skill[], kept: Plan): Cuts {
  const cuts: Cuts = [skills.length - kept.size, 0, 0];
  kept.forEach((text, skill) => {
    if (text !== summaryOf(skill)) cuts[text ? 2 : 1]++;
  });
  return cuts;
}

export function lastLine(cuts: Cuts, command: string, lang: Language): string {
  const counts = cuts.flatMap((count, at) =>
    count > 0 ? WORDS[lang][at].replace("#", String(count)) : []
  );
  return `… ${counts.join(", ")}. ${WORDS[lang][3]}: ${command}`;
}

/**
 * A command that finds any of the skills. The default is grep, or findstr on
 * Windows, which works however skillcat is installed and on every runtime. The
 * directories below `base` are not spelled out.
 */
export function findCommand(
  skills: Skill[],
  findWith?: string,
  base?: string,
): string {
  const paths = [...new Set(skills.map(({ dir }) => dir))];
  const below = base ? paths.filter((path) => isBelow(path, base)) : [];
  const others = paths.filter((path) => !below.includes(path));
  if (isWindows) {
    // Its shells expand no globs, but findstr goes down by itself.
    if (findWith) return `${findWith} WORD ${paths.map(windowsWord).join(" ")}`;
    const files = [...base ? [base] : [], ...others].map((dir) =>
      windowsWord(child(dir, SKILL_FILE))
    );
    return `findstr -s -i -m WORD ${files.join(" ")}`;
  }
  const dirs = [
    ...base ? shellGlobs(below, base) : [],
    ...others.map(shellWord),
  ];
  if (findWith) return `${findWith} WORD ${dirs.join(" ")}`;
  return skills.every(matchesStar)
    ? `grep -il WORD ${dirs.map((dir) => `${dir}/*/${SKILL_FILE}`).join(" ")}`
    : `find -L ${dirs.join(" ")} -name ${SKILL_FILE} -exec grep -il WORD {} +`;
}

function matchesStar({ path, dir }: Skill): boolean {
  const folder = path.slice(child(dir, "").length, -SKILL_FILE.length - 1);
  return !folder.startsWith(".") && !folder.includes(SEPARATOR);
}
