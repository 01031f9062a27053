// Reads a whole skill: its body and the files beside it.
import { child, dirname, isInside } from "../host/paths.ts";
import { type FileKind, listFolder, realPath, stat } from "../host/read.ts";
import { errorReason } from "../host/runtime.ts";
import { lineStart } from "../text/lines.ts";
import { readFrontMatter } from "./front_matter/entries.ts";
import { frontMatterToObject } from "./front_matter/fields.ts";
import { readText } from "./read.ts";
import type { Skill } from "./skill.ts";
import { IGNORED_FOLDERS, MAX_WALK_DEPTH } from "./walk.ts";

const MAX_CONTENTS = 10_000;

/** Returns the text after the front matter, with LF line ends and no BOM. */
export function extractBody(
  text: string,
  front = readFrontMatter(text),
): string {
  const body = text.slice(lineStart(text, front.closes + 1));
  const unified = body.includes("\r") ? body.replace(/\r\n?/g, "\n") : body;
  return unified.replace(/^\ufeff/, "");
}

/** Something that lies in a skill's folder, at any depth. */
export interface SkillFolderItem {
  /** Its path from the skill's folder, with `/`. */
  name: string;
  path: string;
  /** For a link, this is the target's kind, or undefined if there is no target. */
  kind?: FileKind;
  isLink: boolean;
  /** Why it could not be read. */
  failure?: string;
}

/** Lists everything below a folder, sorted by name. It follows each linked folder once. */
export function listSkillFolder(root: string): SkillFolderItem[] {
  const contents: SkillFolderItem[] = [];
  const followed = new Set<string>();

  function shouldFollow(link: string): boolean {
    const real = realPath(link);
    if (followed.has(real)) return false;
    // A link to a folder above itself would make a cycle.
    if (isInside(realPath(dirname(link)), real)) return false;
    followed.add(real);
    return true;
  }

  function enter(folder: string, prefix: string, depth: number): void {
    for (const { name, kind } of listFolder(folder)) {
      if (IGNORED_FOLDERS.includes(name)) continue;
      const path = child(folder, name);
      const isLink = kind === "link";
      const content: SkillFolderItem = {
        name: prefix + name,
        path,
        kind,
        isLink,
      };
      contents.push(content);
      try {
        if (isLink) content.kind = stat(path)?.kind;
        if (content.kind !== "folder") continue;
        if (isLink && !shouldFollow(path)) continue;
        if (depth === MAX_WALK_DEPTH) {
          content.failure = `it is ${depth} levels down`;
        } else if (contents.length > MAX_CONTENTS) {
          content.failure = "the skill has over 10,000 files";
        } else enter(path, `${content.name}/`, depth + 1);
      } catch (error) {
        content.failure = errorReason(error);
      }
    }
  }

  enter(root, "", 1);
  return contents;
}

/** A skill's front matter and body, and the absolute paths of the files that come with it. */
export interface SkillContents {
  /** Every key of the front matter, with its value as YAML reads it. */
  frontMatter: Record<string, unknown>;
  /** The text after the front matter. */
  body: string;
  /** The files below `references/`. */
  references: string[];
  /** The files below `scripts/`. */
  scripts: string[];
}

/**
 * Reads a whole skill. Throws when `SKILL.md` cannot be read.
 *
 * ```ts
 * import { readSkill, scan } from "skillcat";
 * console.log(readSkill(scan(".agents/skills").skills[0]).body);
 * ```
 */
export function readSkill(skill: Pick<Skill, "path">): SkillContents {
  const files = listSkillFolder(dirname(skill.path))
    .filter(({ kind }) => kind === "file");
  const listUnder = (prefix: string) =>
    files.filter(({ name }) => name.startsWith(prefix)).map(({ path }) => path);
  const text = readText(skill.path);
  const front = readFrontMatter(text);
  return {
    frontMatter: frontMatterToObject(front),
    body: extractBody(text, front).replace(/^\n+/, "").trimEnd(),
    references: listUnder("references/"),
    scripts: listUnder("scripts/"),
  };
}
