import { globToRegExp } from "@std/path/posix/glob-to-regexp";
import { type Catalogue, inOrder } from "../skills/scan.ts";
import type { Skill } from "../skills/skill.ts";
import { toJson } from "../text/escape.ts";
import { byteLength } from "../text/size.ts";
import { type Plan, plan } from "./budget.ts";
import { countCuts, findCommand, lastLine } from "./last_line.ts";
import { type Layout, textLayout, XML_LAYOUT } from "./layout.ts";

/** How to write a catalogue. */
export interface RenderOptions {
  /** Default: `text`. `xml` is the Agent Skills `<available_skills>` form. */
  format?: "text" | "xml" | "json";
  /** The language of the header. Default: `en`. */
  lang?: "en" | "ru";
  /** Replaces each directory's header; `{dir}` stands for its path. */
  header?: string;
  /** Globs for the names of skills to leave out. */
  exclude?: string[];
  /** The most UTF-8 bytes that the whole text may have. Default: no limit. */
  budget?: number;
  /** Over budget, the skills that fit this text best keep the most. */
  prompt?: string;
  /** Offered in the last line in place of grep, such as `skillcat search`. */
  findWith?: string;
}

/**
 * Writes the text that goes into a prompt. Pure: the same skills give the same
 * bytes. Text and XML are `""` when there is nothing to list. Throws a
 * `RangeError` when the budget cannot hold even the header and the last line.
 *
 * ```ts
 * import { render, scan } from "skillcat";
 * console.log(render(scan(".agents/skills"), { lang: "ru" }));
 * ```
 */
export function render(
  catalogue: Catalogue,
  options: RenderOptions = {},
): string {
  return fit(catalogue, options).text;
}

/** Renders, and tells what each skill kept if the budget cut anything. */
export function fit(
  catalogue: Catalogue,
  options: RenderOptions,
): { text: string; cut?: Plan } {
  const { format = "text", lang = "en", budget = Infinity } = options;
  const skills = visible(catalogue.skills, options.exclude);
  if (format === "json") {
    const json = toJson({ skills, diagnostics: catalogue.diagnostics });
    if (byteLength(json) <= budget) return { text: json };
    throw tooSmall(budget, "JSON is never cut, and", byteLength(json));
  }
  if (skills.length === 0) return { text: "" };
  const layout = format === "xml"
    ? XML_LAYOUT
    : textLayout(lang, options.header);

  let whole = "";
  for (const piece of pieces(skills, layout, (skill) => skill.description)) {
    // No text has more UTF-16 units than UTF-8 bytes.
    if ((whole += piece).length > budget) break;
  }
  whole += layout.end();
  if (byteLength(whole) <= budget) return { text: whole };

  const command = findCommand(skills, options.findWith);
  const all = skills.length;
  const end = byteLength(layout.end(lastLine([all, all, all], command, lang)));
  const header = layout.header(skills[0].dir, true);
  if (byteLength(header) + end > budget) {
    const what = "the header with the last line";
    throw tooSmall(budget, what, byteLength(header) + end);
  }
  const kept = plan(skills, budget - end, layout, options.prompt);
  const shown = skills.filter((skill) => kept.has(skill));
  const entries = [...pieces(shown, layout, (skill) => kept.get(skill)!)];
  const note = lastLine(countCuts(skills, kept), command, lang);
  return { text: (entries.join("") || header) + layout.end(note), cut: kept };
}

function* pieces(
  skills: Skill[],
  layout: Layout,
  describe: (skill: Skill) => string,
): Generator<string> {
  let dir;
  for (const skill of skills) {
    if (skill.dir !== dir) yield layout.header(skill.dir, dir === undefined);
    dir = skill.dir;
    yield layout.entry(skill, describe(skill));
  }
}

function tooSmall(budget: number, what: string, bytes: number): RangeError {
  return new RangeError(
    `The budget of ${budget} bytes is too small: ${what} needs ${bytes}`,
  );
}

/** The skills that an agent is told about, in the catalogue's order. */
export function visible(skills: Skill[], exclude?: string[]): Skill[] {
  return inOrder(skills.filter(isShown(exclude)));
}

/** Whether an agent would be told about no skill at all. */
export function isEmpty(
  { skills }: Catalogue,
  { exclude }: RenderOptions,
): boolean {
  return !skills.some(isShown(exclude));
}

function isShown(exclude: string[] = []): (skill: Skill) => boolean {
  const globs = exclude.map((glob) => globToRegExp(glob));
  return ({ name, hidden }) =>
    !hidden && !globs.some((glob) => glob.test(name));
}
