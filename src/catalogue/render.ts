import { globToRegExp } from "@std/path/posix/glob-to-regexp";
import { textLayout, XML_LAYOUT } from "./layout.ts";
import type { Catalogue } from "./scan.ts";
import type { Skill } from "./skill.ts";
import { compare, toJson } from "./text.ts";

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
}

/**
 * Writes the text that goes into a prompt. Pure: the same skills give the same
 * bytes. Text and XML are `""` when there is nothing to list.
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
  const { format = "text", lang = "en" } = options;
  const skills = visible(catalogue.skills, options.exclude);
  if (format === "json") {
    return toJson({ skills, diagnostics: catalogue.diagnostics });
  }
  if (skills.length === 0) return "";
  const layout = format === "xml"
    ? XML_LAYOUT
    : textLayout(lang, options.header);
  return skills.map((skill, index) =>
    (skill.dir === skills[index - 1]?.dir
      ? ""
      : layout.header(skill.dir, index === 0)) +
    layout.entry(skill, skill.description)
  ).join("") + layout.end;
}

/** The skills that an agent is told about, in the catalogue's order. */
export function visible(skills: Skill[], exclude: string[] = []): Skill[] {
  const globs = exclude.map((glob) => globToRegExp(glob));
  const dirs = [...new Set(skills.map(({ dir }) => dir))];
  return skills
    .filter(({ name, hidden }) => !hidden && !globs.some((g) => g.test(name)))
    .sort((a, b) =>
      dirs.indexOf(a.dir) - dirs.indexOf(b.dir) || compare(a.name, b.name)
    );
}
