// One skill, parsed once for all the rules.
import type { Harness } from "../harnesses/harness.ts";
import { basename, dirname } from "../host/paths.ts";
import { bodyOf } from "../skills/contents.ts";
import type { ScanFinding } from "../skills/diagnostic.ts";
import {
  type Entry,
  type FrontMatter,
  frontMatterOf,
} from "../skills/front_matter/entries.ts";
import {
  type Field,
  parseWhole,
  readEntry,
} from "../skills/front_matter/fields.ts";
import { describe, type Skill } from "../skills/skill.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { isMapping } from "../text/mapping.ts";
import type { Graph } from "./graph/graph.ts";
import { Page } from "./graph/page.ts";
import type { LintedSkill } from "./rule.ts";
import type { SkillFiles } from "./skill_files.ts";

/** What a run tells the rules. */
export interface Demands {
  strict: boolean;
  harnesses: Harness[];
  graph: Graph;
}

export interface ParsedSkill extends LintedSkill, Demands, SkillFiles {
  folder: string;
  /** The folder that it lies in, with its siblings. */
  home: string;
  folderName: string;
  front: FrontMatter;
  /** Each entry of the front matter, with its value. */
  fields: (Entry & Field)[];
  /** Whether the front matter gives the name. */
  hasName: boolean;
  /** What a scan reports of this skill. */
  findings: ScanFinding[];
  /** `SKILL.md` first, then the other Markdown files. */
  pages: Page[];
}

export function parseSkill(
  skill: Skill,
  files: SkillFiles,
  demands: Demands,
): ParsedSkill {
  const { text, contents, texts } = files;
  const folder = dirname(skill.path);
  const front = frontMatterOf(text);
  const fields = front.entries.map((entry) =>
    Object.assign(readEntry(front, entry), entry)
  );
  const flow = fields.length === 0 && parseWhole(front).value;
  const { name, description, more, findings } = describe(front);
  const body = bodyOf(text, front);
  const bodyLine = front.closes + 1;
  const pages = [...texts].filter(([name]) => name.endsWith(".md")).map(
    ([name, text]) =>
      name === SKILL_FILE
        ? new Page(name, body, bodyLine)
        : new Page(name, text),
  );
  const folderName = basename(folder);
  return {
    name: name || folderName,
    description,
    path: skill.path,
    dir: skill.dir,
    hasName: name !== "",
    frontMatter: isMapping(flow)
      ? flow
      : Object.fromEntries(fields.map(({ key, value }) => [key, value])),
    body,
    bodyLine,
    files: contents.filter(({ kind }) => kind === "file").map(({ name }) =>
      name
    ),
    folder,
    home: dirname(folder),
    folderName,
    front,
    fields,
    findings,
    pages,
    ...files,
    ...demands,
    ...more,
  };
}

/** The line of a key or, when there is none, of the opening fence. */
export function lineOf({ fields, front }: ParsedSkill, key: string): number {
  return fields.findLast((field) => field.key.toLowerCase() === key)?.line ??
    Math.max(1, front.opens);
}
