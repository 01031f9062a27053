// Writes a catalogue as text, XML or JSON, and cuts it to its budget if it must.
import { child, relative, SEPARATOR } from "../host/paths.ts";
import { isWindows } from "../host/runtime.ts";
import { type Catalogue, sortSkills } from "../skills/scan.ts";
import { getFullDescription, type Skill } from "../skills/skill.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { toJson } from "../text/escape.ts";
import { globMatcher } from "../text/glob.ts";
import { groupBy } from "../text/group_by.ts";
import { quoteForShell, quoteWindowsPath } from "../text/shell_quote.ts";
import { byteLength } from "../text/size.ts";
import { BudgetTracker, type KeptDescriptions, spendBudget } from "./budget.ts";
import {
  type CatalogueLayout,
  compactLayout,
  findSharedBase,
  isBelowBase,
  type Language,
  textLayout,
  XML_LAYOUT,
} from "./layout.ts";

/** How to write a catalogue. */
export interface RenderOptions {
  /** Default: `text`. `xml` is the Agent Skills `<available_skills>` form. */
  format?: "text" | "xml" | "json";
  /** The language of the header. Default: `en`. */
  lang?: "en" | "ru";
  /** Replaces each directory's header; `{dir}` stands for its path. */
  header?: string;
  /** Globs for the names of the only skills to list. */
  include?: string[];
  /** Globs for the names of skills to leave out. */
  exclude?: string[];
  /** The most UTF-8 bytes that the whole text may have. Default: no limit. */
  budget?: number;
  /** When the catalogue must be cut, the skills that match this text best keep the most. */
  prompt?: string;
  /** The command that the last line suggests in place of grep, such as `skillcat search`. */
  findWith?: string;
}

export interface BudgetOptions extends RenderOptions {
  /** Measures a text, for a cap that is not in bytes. It must never return less than the text's length. */
  sizeOf?(text: string): number;
}

type NameFilter = Pick<RenderOptions, "include" | "exclude">;

/** Returns the text and, if anything had to be cut, what each skill kept. */
export function renderWithinBudget(
  catalogue: Catalogue,
  options: BudgetOptions,
): { text: string; cut?: KeptDescriptions } {
  const { format = "text", lang = "en", budget = Infinity } = options;
  const { sizeOf = byteLength } = options;
  const skills = visibleSkills(catalogue.skills, options);
  if (format === "json") {
    const json = toJson({ skills, diagnostics: catalogue.diagnostics });
    if (sizeOf(json) <= budget) return { text: json };
    throw budgetError(budget, "JSON is never cut, and", sizeOf(json));
  }
  if (skills.length === 0) return { text: "" };

  let layout = format === "xml" ? XML_LAYOUT : textLayout(lang, options.header);
  let whole = renderWholeIfItFits(skills, layout, options);
  if (whole) return { text: whole };
  // Paths are shortened before any description is.
  const base = findSharedBase(skills, budget);
  if (base && format === "text" && options.header === undefined) {
    layout = compactLayout(lang, base);
    whole = renderWholeIfItFits(skills, layout, options);
    if (whole) return { text: whole };
  }

  // Room is reserved for the longest last line that could be needed.
  const command = buildFindCommand(skills, options.findWith, base);
  const all = skills.length;
  const mostCuts = { leftOut: all, nameOnly: all, shortened: all };
  const reserved = sizeOf(layout.end(renderLastLine(mostCuts, command, lang)));
  const header = layout.header(skills[0].dir, true);
  const least = sizeOf(header) + reserved;
  if (least > budget) {
    throw budgetError(budget, "the header with the last line", least);
  }
  const tracker = new BudgetTracker(budget - reserved, layout, sizeOf);
  spendBudget(skills, tracker, options.prompt);
  const { kept } = tracker;
  const shown = skills.filter((skill) => kept.has(skill));
  const text = renderEntries(shown, layout, (skill) => kept.get(skill)!);
  const lastLine = renderLastLine(countCuts(skills, kept), command, lang);
  return { text: (text || header) + layout.end(lastLine), cut: kept };
}

function renderWholeIfItFits(
  skills: Skill[],
  layout: CatalogueLayout,
  { budget = Infinity, sizeOf = byteLength }: BudgetOptions,
): string | undefined {
  // This saves rendering a catalogue that is far too long.
  const least = skills.reduce(
    (sum, skill) => sum + getFullDescription(skill).length,
    0,
  );
  if (least > budget) return undefined;
  const text = renderEntries(skills, layout, getFullDescription) + layout.end();
  return sizeOf(text) <= budget ? text : undefined;
}

/** Puts a header above the first entry of each directory. */
function renderEntries(
  skills: Skill[],
  layout: CatalogueLayout,
  describe: (skill: Skill) => string,
): string {
  return skills.map((skill, at) => {
    const isNewDir = skill.dir !== skills[at - 1]?.dir;
    const header = isNewDir ? layout.header(skill.dir, at === 0) : "";
    return header + layout.entry(skill, describe(skill));
  }).join("");
}

function budgetError(budget: number, what: string, bytes: number): RangeError {
  return new RangeError(
    `The budget of ${budget} bytes is too small: ${what} needs ${bytes}`,
  );
}

/** Returns the skills that an agent is told about, in the catalogue's order. */
export function visibleSkills(
  skills: Skill[],
  filter: NameFilter = {},
): Skill[] {
  const isWanted = nameFilter(filter);
  return sortSkills(skills.filter((skill) => !skill.hidden && isWanted(skill)));
}

/** Whether an agent would be told about no skill at all. */
export function isCatalogueEmpty({ skills }: Catalogue): boolean {
  return skills.every(({ hidden }) => hidden);
}

/** Returns a test of whether a skill is included and not excluded. */
export function nameFilter(
  { include, exclude = [] }: NameFilter,
): (skill: Skill) => boolean {
  const isIncluded = include?.length ? globMatcher(include) : () => true;
  const isExcluded = globMatcher(exclude);
  return ({ name }) => isIncluded(name) && !isExcluded(name);
}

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

function countCuts(skills: Skill[], kept: KeptDescriptions): CutCounts {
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

function renderLastLine(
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
function buildFindCommand(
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
