// Writes the line that ends a catalogue from which something was cut. It counts
// the cuts, and gives a command that finds any skill.
import { child, relative, SEPARATOR } from "../host/paths.ts";
import { isWindows } from "../host/runtime.ts";
import { getFullDescription, type Skill } from "../skills/skill.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { groupBy } from "../text/group_by.ts";
import { quoteForShell, quoteWindowsPath } from "../text/shell_quote.ts";
import type { KeptDescriptions } from "./budget.ts";
import { isBelowBase, type Language } from "./layout.ts";

const CUT_KINDS = ["leftOut", "nameOnly", "shortened"] as const;

type CutCounts = Record<typeof CUT_KINDS[number], number>;

const LAST_LINE_WORDS = {
  en: {
    leftOut: "# left out",
    nameOnly: "# by name only",
    shortened: "# shortened",
    find: "To find a skill",
  },
  ru: {
    leftOut: "не показано: #",
    nameOnly: "без описания: #",
    shortened: "сокращено: #",
    find: "Найти скилл",
  },
};

export function countCuts(skills: Skill[], kept: KeptDescriptions): CutCounts {
  const cuts = {
    leftOut: skills.length - kept.size,
    nameOnly: 0,
    shortened: 0,
  };
  for (const [skill, text] of kept) {
    if (text !== getFullDescription(skill)) {
      cuts[text ? "shortened" : "nameOnly"]++;
    }
  }
  return cuts;
}

export function renderLastLine(
  cuts: CutCounts,
  command: string,
  lang: Language,
): string {
  const words = LAST_LINE_WORDS[lang];
  const counts = CUT_KINDS.filter((kind) => cuts[kind] > 0)
    .map((kind) => words[kind].replace("#", String(cuts[kind])));
  return `… ${counts.join(", ")}. ${words.find}: ${command}`;
}

/**
 * Returns a command that finds any of the skills. The default is grep, or findstr
 * on Windows, since those work however skillcat is installed. The directories
 * below `base` are not spelled out one by one.
 */
export function buildFindCommand(
  skills: Skill[],
  findWith?: string,
  base?: string,
): string {
  const dirs = [...new Set(skills.map(({ dir }) => dir))];
  const below = dirs.filter((dir) => base && isBelowBase(dir, base));
  const others = dirs.filter((dir) => !below.includes(dir));
  if (isWindows) {
    // Its shells expand no globs, but findstr searches subfolders by itself.
    if (findWith) {
      return `${findWith} WORD ${dirs.map(quoteWindowsPath).join(" ")}`;
    }
    if (base) others.unshift(base);
    const files = others.map((dir) => quoteWindowsPath(child(dir, SKILL_FILE)));
    return `findstr -s -i -m WORD ${files.join(" ")}`;
  }
  const globs = base ? buildShellGlobs(below, base) : [];
  const words = [...globs, ...others.map(quoteForShell)];
  if (findWith) return `${findWith} WORD ${words.join(" ")}`;
  if (skills.every(isMatchedByStar)) {
    const files = words.map((dir) => `${dir}/*/${SKILL_FILE}`);
    return `grep -il WORD ${files.join(" ")}`;
  }
  const roots = words.join(" ");
  return `find -L ${roots} -name ${SKILL_FILE} -exec grep -il WORD {} +`;
}

/** A star matches a skill's folder only if that is not hidden and lies directly in its directory. */
function isMatchedByStar({ path, dir }: Skill): boolean {
  const folder = path.slice(child(dir, "").length, -SKILL_FILE.length - 1);
  return !folder.startsWith(".") && !folder.includes(SEPARATOR);
}

/** Returns one POSIX glob for the directories of each depth, with `*` where their names differ. */
function buildShellGlobs(dirs: string[], base: string): string[] {
  const paths = dirs.map((dir) => relative(base, dir).split("/"));
  // A star matches no hidden name, so each of those needs a glob of its own.
  const shape = (names: string[]) =>
    names.map((name) => name.startsWith(".") ? name : "*").join("/");
  return groupBy(paths, shape).map((same) => {
    const names = same[0].map((name, at) =>
      same.every((other) => other[at] === name) ? quoteForShell(name) : "*"
    );
    return [quoteForShell(base), ...names].join("/");
  });
}
