import { type Catalogue, sortSkills } from "../skills/scan.ts";
import { type Skill, summaryOf } from "../skills/skill.ts";
import { toJson } from "../text/escape.ts";
import { globMatcher } from "../text/glob.ts";
import { byteLength } from "../text/size.ts";
import { plan } from "./budget.ts";
import { countCuts, findCommand, lastLine } from "./last_line.ts";
import {
  compactLayout,
  type Layout,
  textLayout,
  XML_LAYOUT,
} from "./layout.ts";
import { sharedBase } from "./shared_base.ts";
import { BudgetTracker, type Plan } from "./budget_tracker.ts";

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
  /** Over budget, the skills that fit this text best keep the most. */
  prompt?: string;
  /** Offered in the last line in place of grep, such as `skillcat search`. */
  findWith?: string;
}

/** For a harness whose cap is not in bytes. */
export interface BudgetOptions extends RenderOptions {
  /** What the budget counts; never less than a text's length. Default: bytes. */
  sizeOf?(text: string): number;
}

/** Renders, and tells what each skill kept if the budget cut anything. */
export function renderWithinBudget(
  catalogue: Catalogue,
  options: BudgetOptions,
): { text: string; cut?: Plan } {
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

  const least = skills.reduce((sum, skill) => sum + summaryOf(skill).length, 0);
  const wholeIfItFits = () => {
    if (least > budget) return undefined;
    const text = entries(skills, layout, summaryOf) + layout.end();
    return sizeOf(text) <= budget ? { text } : undefined;
  };
  let whole = wholeIfItFits();
  const base = whole ? undefined : sharedBase(skills, budget);
  if (base && format === "text" && options.header === undefined) {
    layout = compactLayout(lang, base);
    whole = wholeIfItFits();
  }
  if (whole) return whole;

  const command = findCommand(skills, options.findWith, base);
  const all = skills.length;
  const end = sizeOf(layout.end(lastLine([all, all, all], command, lang)));
  const header = layout.header(skills[0].dir, true);
  if (sizeOf(header) + end > budget) {
    const what = "the header with the last line";
    throw budgetError(budget, what, sizeOf(header) + end);
  }
  const sheet = new BudgetTracker(budget - end, layout, sizeOf);
  const kept = plan(skills, sheet, options.prompt);
  const shown = skills.filter((skill) => kept.has(skill));
  const text = entries(shown, layout, (skill) => kept.get(skill)!) || header;
  const note = lastLine(countCuts(skills, kept), command, lang);
  return { text: text + layout.end(note), cut: kept };
}

/** The skills' entries, with a header above the first of each directory. */
function entries(
  skills: Skill[],
  layout: Layout,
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

/** The skills that an agent is told about, in the catalogue's order. */
export function visibleSkills(
  skills: Skill[],
  filter: NameFilter = {},
): Skill[] {
  const isWanted = nameFilter(filter);
  return sortSkills(skills.filter((skill) => !skill.hidden && isWanted(skill)));
}

/** Whether an agent would be told about no skill at all. */
export function isEmpty({ skills }: Catalogue): boolean {
  return skills.every(({ hidden }) => hidden);
}

type NameFilter = Pick<RenderOptions, "include" | "exclude">;

/** Returns a test of whether a skill is included and not excluded. */
export function nameFilter(
  { include, exclude = [] }: NameFilter,
): (skill: Skill) => boolean {
  const isIncluded = include?.length ? globMatcher(include) : () => true;
  const isExcluded = globMatcher(exclude);
  return ({ name }) => isIncluded(name) && !isExcluded(name);
}
