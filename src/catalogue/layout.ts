// How a catalogue's headers and entries are written, in each format and language.
import { child, folderAndParents, relative, SEPARATOR } from "../host/paths.ts";
import type { Skill } from "../skills/skill.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { escapeForPrompt, escapeLinesForPrompt } from "../text/escape.ts";
import { groupBy } from "../text/group_by.ts";

export interface CatalogueLayout {
  /** What goes above the first skill of a directory. */
  header(dir: string, isFirst: boolean): string;
  /** A skill's entry, with all, some or none of its description. */
  entry(skill: Skill, description: string): string;
  /** What goes below the last skill, with a note on what was cut. */
  end(note?: string): string;
}

const HEADER_WORDS = {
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

export type Language = keyof typeof HEADER_WORDS;

/** Up to this many directories are always spelled out. */
const FEW_DIRS = 3;

export function textLayout(lang: Language, header?: string): CatalogueLayout {
  const { title, instruction } = HEADER_WORDS[lang];
  return {
    header(dir, isFirst) {
      const path = escapeForPrompt(dir);
      const custom = header?.replaceAll("{dir}", () => path);
      // The path may complete a tag that the header opens, so escaping comes last.
      if (custom !== undefined) {
        return custom && `${escapeLinesForPrompt(custom)}\n`;
      }
      return `${title} (${path})${isFirst ? ` — ${instruction}` : ""}\n`;
    },
    entry: renderTextEntry,
    end: (note) => note ? `${escapeForPrompt(note)}\n` : "",
  };
}

export function renderTextEntry(skill: Skill, description: string): string {
  const { name, path, dir } = skill;
  let line = description ? `- ${name}: ${description}` : `- ${name}`;
  const nameGivesPath = path === child(dir, name + SEPARATOR + SKILL_FILE) &&
    escapeForPrompt(name) === name;
  if (!nameGivesPath) line += ` (${relative(dir, path)})`;
  return `${escapeForPrompt(line)}\n`;
}

/** Names `base` once and the directories below it relatively, so that many paths do not use up a budget. */
export function compactLayout(lang: Language, base: string): CatalogueLayout {
  const { title, instruction, below, inside } = HEADER_WORDS[lang];
  const top = `${title} (${below} ${escapeForPrompt(base)}) — ${instruction}\n`;
  return {
    ...textLayout(lang),
    header(dir, isFirst) {
      const path = isBelowBase(dir, base) ? relative(base, dir) : dir;
      return `${isFirst ? top : ""}${inside} ${escapeForPrompt(path)}:\n`;
    },
  };
}

/** Finds the folder that saves the most when it is named only once, if the paths are worth shortening. */
export function findSharedBase(
  skills: Skill[],
  budget: number,
): string | undefined {
  const dirs = [...new Set(skills.map(({ dir }) => dir))];
  // Each path appears twice: in its header and in the last line.
  const pathsLength = 2 * dirs.join().length;
  if (dirs.length <= FEW_DIRS || pathsLength < budget / 10) return undefined;
  // The root of the disk is left out, because it saves nothing.
  const parents = dirs.flatMap((dir) => folderAndParents(dir).slice(1, -1));
  const saving = (same: string[]) => (same.length - 1) * same[0].length;
  const [best] = groupBy(parents, String)
    .filter((same) => same.length > FEW_DIRS)
    .sort((a, b) => saving(b) - saving(a));
  return best?.[0];
}

export function isBelowBase(dir: string, base: string): boolean {
  return dir.startsWith(child(base, ""));
}

export const XML_LAYOUT: CatalogueLayout = {
  header: (_dir, isFirst) => isFirst ? "<available_skills>\n" : "",
  entry({ name, path }, description) {
    const fields = xmlElement("name", name) +
      xmlElement("description", description) + xmlElement("location", path);
    return `<skill>\n${fields}</skill>\n`;
  },
  end: (note) => `${note ? xmlElement("note", note) : ""}</available_skills>\n`,
};

const XML_ENTITIES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&apos;",
};

function xmlElement(tag: string, text: string): string {
  const escaped = text.replace(/[&<>"']/g, (sign) => XML_ENTITIES[sign]);
  return `<${tag}>${escapeForPrompt(escaped)}</${tag}>\n`;
}
