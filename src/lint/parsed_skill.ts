// Reads and parses a skill once, for all the rules.
import type { Harness } from "../harnesses/harness.ts";
import { basename, dirname } from "../host/paths.ts";
import type { Project } from "../project/project.ts";
import {
  extractBody,
  listSkillFolder,
  type SkillFolderItem,
} from "../skills/contents.ts";
import type { Diagnostic, ScanFinding } from "../skills/diagnostic.ts";
import {
  type FrontMatter,
  type FrontMatterEntry,
  readFrontMatter,
} from "../skills/front_matter/entries.ts";
import {
  type Field,
  frontMatterToObject,
  readEntries,
} from "../skills/front_matter/fields.ts";
import { tryReadRegularFile } from "../skills/read.ts";
import { describeSkill, type Skill } from "../skills/skill.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { countCodePoints } from "../text/size.ts";
import type { Graph } from "./graph/graph.ts";
import { Page } from "./graph/page.ts";
import type { LintedSkill } from "./rule.ts";

/** What a run tells the rules. */
export interface LintContext {
  strict: boolean;
  harnesses: Harness[];
  graph: Graph;
  project: Project;
  /** The paths of the instruction files. */
  instructions: string[];
}

interface SkillFiles {
  /** The text of `SKILL.md`. */
  text: string;
  /** Everything else in the skill's folder. */
  contents: SkillFolderItem[];
  /** The text of `SKILL.md` and of each other text file, by relative name. */
  texts: Map<string, string>;
  /** The text files that could not be read. */
  unread: Diagnostic[];
}

export interface ParsedSkill extends LintedSkill, LintContext, SkillFiles {
  folder: string;
  /** The parent of `folder`, which holds the sibling skills too. */
  home: string;
  folderName: string;
  front: FrontMatter;
  /** Each entry of the front matter, with its value. */
  fields: (FrontMatterEntry & Field)[];
  /** Whether the front matter gives the name. */
  hasName: boolean;
  /** What a scan reports of this skill. */
  findings: ScanFinding[];
  /** `SKILL.md` first, then the other Markdown files. */
  pages: Page[];
  /** The commands of the hooks in its front matter, as a shell block. */
  hooks: Page[];
  /** The relative paths of everything in its folder, except dangling links. */
  entries: Set<string>;
}

export const SCRIPT_EXTENSION = /\.(?:[bz]?a?sh|py|rb|pl|php|[cm]?[jt]s)$/;
const OTHER_TEXT_EXTENSION =
  /\.(?:mdx?|markdown|txt|ya?ml|json|toml|env|ini|ps1|bat|cmd)$/i;
const SCRIPT_WITHOUT_EXTENSION = /^scripts\/(?:.*\/)?[^./]+$/i;

function isTextFile(name: string): boolean {
  return OTHER_TEXT_EXTENSION.test(name) ||
    SCRIPT_EXTENSION.test(name.toLowerCase()) ||
    SCRIPT_WITHOUT_EXTENSION.test(name);
}

/** Reads the other files of the skill whose `SKILL.md` is at `path` and has this text. */
export function readSkillFiles(path: string, text: string): SkillFiles {
  const contents = listSkillFolder(dirname(path))
    .filter((one) => one.path !== path);
  const texts = new Map([[SKILL_FILE, text]]);
  const unread: Diagnostic[] = [];
  for (const file of contents) {
    if (file.kind !== "file" || !isTextFile(file.name)) continue;
    const { text, problem } = tryReadRegularFile(file.path);
    if (!problem) texts.set(file.name, text);
    // Only prose must be UTF-8: a script or data may be in another encoding.
    else if (problem.rule !== "not-utf8" || file.name.endsWith(".md")) {
      unread.push({ ...problem, severity: "warning" });
    }
  }
  return { text, contents, texts, unread };
}

export function parseSkill(
  skill: Skill,
  files: SkillFiles,
  context: LintContext,
): ParsedSkill {
  const { text, contents, texts } = files;
  const folder = dirname(skill.path);
  const front = readFrontMatter(text);
  const fields = readEntries(front);
  const { name, description, more, findings } = describeSkill(front);
  const body = extractBody(text, front);
  const bodyLine = front.closes + 1;
  const pages = [new Page(SKILL_FILE, body, bodyLine)];
  for (const [name, text] of texts) {
    const isPage = name.endsWith(".md") && name !== SKILL_FILE;
    if (isPage) pages.push(new Page(name, text));
  }
  const present = contents.filter(({ kind }) => kind);
  const folderName = basename(folder);
  return {
    name: name || folderName,
    description,
    path: skill.path,
    dir: skill.dir,
    hasName: name !== "",
    frontMatter: frontMatterToObject(front, fields),
    body,
    bodyLine,
    files: present.filter(({ kind }) => kind === "file").map(({ name }) =>
      name
    ),
    folder,
    home: dirname(folder),
    folderName,
    front,
    fields,
    findings,
    pages,
    hooks: fields.filter(({ key }) => key === "hooks").map(toHookPage),
    entries: new Set([
      SKILL_FILE,
      ...present.map(({ name }) => name.normalize()),
    ]),
    ...files,
    ...context,
    ...more,
  };
}

const COMMAND_KEY = /^.*?\bcommand: */;
const KEY_OR_COMMENT = /^[\s-]*(?:\w+:(?: .*)?|#.*)$/;

/** Turns the hooks into a shell block. Other keys and comments are blanked, so that each command keeps its line. */
function toHookPage({ lines, line }: FrontMatterEntry): Page {
  const commands = lines.map((text) =>
    text.replace(COMMAND_KEY.test(text) ? COMMAND_KEY : KEY_OR_COMMENT, "")
  );
  return new Page(SKILL_FILE, ["```sh", ...commands].join("\n"), line - 1);
}

/** The line of a key or, when there is none, of the opening fence. */
export function findKeyLine(
  { fields, front }: ParsedSkill,
  key: string,
): number {
  return fields.findLast((field) => field.key.toLowerCase() === key)?.line ??
    Math.max(1, front.opens);
}

/** Counts the code points of a key's text. Any other kind of value has none. */
export function measureValue({ frontMatter }: ParsedSkill, key: string) {
  const value = frontMatter[key];
  return typeof value === "string" ? countCodePoints(value.trim()) : 0;
}

/** Reads a value that is a list of names, or one text with commas or spaces between them. */
export function splitNames(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === "string")
    .flatMap((text) => text.match(/[^\s,]+/g) ?? []);
}
