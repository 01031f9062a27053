// The line that ends a catalogue from which something was cut.
import { child, SEPARATOR } from "../host/paths.ts";
import { isWindows } from "../host/runtime.ts";
import { type Skill, summaryOf } from "../skills/skill.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { shellWord, windowsWord } from "../text/shell.ts";
import type { Language } from "./layout.ts";
import type { Plan } from "./sheet.ts";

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
 * A command that finds any of the skills. The default is grep, or findstr on Windows, because it works
 * wherever skillcat is installed, and is the same text on every runtime.
 */
export function findCommand(skills: Skill[], findWith?: string): string {
  const paths = [...new Set(skills.map(({ dir }) => dir))];
  const dirs = paths.map(isWindows ? windowsWord : shellWord);
  if (findWith) return `${findWith} WORD ${dirs.join(" ")}`;
  if (isWindows) {
    const files = paths.map((dir) => windowsWord(child(dir, SKILL_FILE)));
    return `findstr -s -i -m WORD ${files.join(" ")}`;
  }
  return skills.every(matchesStar)
    ? `grep -il WORD ${dirs.map((dir) => `${dir}/*/${SKILL_FILE}`).join(" ")}`
    : `find -L ${dirs.join(" ")} -name ${SKILL_FILE} -exec grep -il WORD {} +`;
}

function matchesStar({ path, dir }: Skill): boolean {
  const folder = path.slice(child(dir, "").length, -SKILL_FILE.length - 1);
  return !folder.startsWith(".") && !folder.includes(SEPARATOR);
}
