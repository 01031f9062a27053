// How a catalogue is spelled, in each format and language.
import { child, relative, SEPARATOR } from "../host/paths.ts";
import type { Skill } from "../skills/skill.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { escapeForPrompt, escapeLinesForPrompt } from "../text/escape.ts";
import { isBelow } from "./shared_base.ts";

export interface Layout {
  /** What goes above the first skill of a directory. */
  header(dir: string, isFirst: boolean): string;
  /** A skill's entry, with all, some or none of its description. */
  entry(skill: Skill, description: string): string;
  /** What goes below the last skill, with a note on what was cut. */
  end(note?: string): string;
}

const WORDS = {
  en: {
    title: "Skills",
    below: "by folder, from",
    inside: "In",
    instruction:
      "before acting, read the fitting skill's NAME/SKILL.md; references/ and scripts/ may lie beside it",
  },
  ru: {
    title: "Скиллы",
    below: "по папкам, от",
    inside: "В",
    instruction:
      "прежде чем действовать, прочитай NAME/SKILL.md подходящего скилла; рядом могут лежать references/ и scripts/",
  },
};

export type Language = keyof typeof WORDS;

export function textLayout(lang: Language, header?: string): Layout {
  const { title, instruction } = WORDS[lang];
  return {
    header(dir, isFirst) {
      const text = header?.replaceAll("{dir}", () => escapeForPrompt(dir)) ??
        `${title} (${escapeForPrompt(dir)})${
          isFirst ? ` — ${instruction}` : ""
        }`;
      // The path may complete a tag that the header opens, so this comes last.
      return text && `${header ? escapeLinesForPrompt(text) : text}\n`;
    },
    entry: textEntry,
    end: (note) => note ? `${escapeForPrompt(note)}\n` : "",
  };
}

/** For many directories: names `base` once, and those below it from there. */
export function compactLayout(lang: Language, base: string): Layout {
  const { title, instruction, below, inside } = WORDS[lang];
  return {
    ...textLayout(lang),
    header(dir, isFirst) {
      const first = `${title} (${below} ${
        escapeForPrompt(base)
      }) — ${instruction}\n`;
      const path = isBelow(dir, base) ? relative(base, dir) : dir;
      return `${isFirst ? first : ""}${inside} ${escapeForPrompt(path)}:\n`;
    },
  };
}

export function textEntry(skill: Skill, description: string): string {
  const { name, path, dir } = skill;
  const isUsual = path === child(dir, name + SEPARATOR + SKILL_FILE) &&
    escapeForPrompt(name) === name;
  const place = isUsual ? "" : ` (${relative(dir, path)})`;
  return `${
    escapeForPrompt(`- ${name}${description && `: ${description}`}${place}`)
  }\n`;
}

export const XML_LAYOUT: Layout = {
  header: (_dir, isFirst) => isFirst ? "<available_skills>\n" : "",
  entry: ({ name, path }, description) =>
    `<skill>\n${element("name", name)}${element("description", description)}${
      element("location", path)
    }</skill>\n`,
  end: (note) => `${note ? element("note", note) : ""}</available_skills>\n`,
};

const ENTITIES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&apos;",
};

function element(tag: string, text: string): string {
  const escaped = escapeForPrompt(
    text.replace(/[&<>"']/g, (sign) => ENTITIES[sign]),
  );
  return `<${tag}>${escaped}</${tag}>\n`;
}
