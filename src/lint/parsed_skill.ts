// One skill, read and parsed once for all the rules.
import type { Harness } from "../harnesses/harness.ts";
import { basename, dirname } from "../host/paths.ts";
import type { Project } from "../project/project.ts";
import { bodyOf, type Content, listContents } from "../skills/contents.ts";
import type { Diagnostic, ScanFinding } from "../skills/diagnostic.ts";
import {
  type Entry,
  type FrontMatter,
  frontMatterOf,
} from "../skills/front_matter/entries.ts";
import {
  type Field,
  readEntries,
  toObject,
} from "../skills/front_matter/fields.ts";
import { readListed } from "../skills/read.ts";
import { describe, type Skill } from "../skills/skill.ts";
import { SKILL_FILE } from "../skills/walk.ts";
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
  /** Of `SKILL.md`. */
  text: string;
  /** All else in its folder. */
  contents: Content[];
  /** The text of `SKILL.md` and of each other text file, by relative name. */
  texts: Map<string, string>;
  /** The text files that could not be read. */
  unread: Diagnostic[];
}

export interface ParsedSkill extends LintedSkill, LintContext, SkillFiles {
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
  /** The commands of the hooks in its front matter, as a shell block. */
  hooks: Page[];
  /** The paths of all that is there in its folder. */
  entries: Set<string>;
}

const TEXT_FILE =
  /\.(?:mdx?|markdown|txt|ya?ml|json|toml|env|ini|[bz]?a?sh|ps1|bat|cmd|py|rb|pl|php|[cm]?[jt]s)$|^scripts\/(?:.*\/)?[^./]+$/i;

/** The files of the skill whose `SKILL.md` lies at `path`, and has this text. */
export function readFiles(path: string, text: string): SkillFiles {
  const contents = listContents(dirname(path)).filter((one) =>
    one.path !== path
  );
  const texts = new Map([[SKILL_FILE, text]]);
  const unread: Diagnostic[] = [];
  for (const file of contents) {
    if (file.kind !== "file" || !TEXT_FILE.test(file.name)) continue;
    const { text, problem } = readListed(file.path);
    if (!problem) texts.set(file.name, text);
    // Only prose must be UTF-8: a script or data may be another encoding.
    else if (problem.rule !== "not-utf8" || file.name.endsWith(".md")) {
      unread.push({ ...problem, severity: "warning" });
    }
  }
  return { text, contents, texts, unread };
}

export function parseSkill(
  skill: Skill,
  files: SkillFiles,
  demands: LintContext,
): ParsedSkill {
  const { text, contents, texts } = files;
  const folder = dirname(skill.path);
  const front = frontMatterOf(text);
  const fields = readEntries(front);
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
    frontMatter: toObject(front, fields),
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
    hooks: fields.filter(({ key }) => key === "hooks").map(commandsOf),
    entries: new Set([
      SKILL_FILE,
      ...contents.filter(({ kind }) => kind).map(({ name }) =>
        name.normalize()
      ),
    ]),
    ...files,
    ...demands,
    ...more,
  };
}

/** Blanks the other keys, so that each command keeps its line. */
function commandsOf({ lines, line }: Entry): Page {
  const commands = lines.map((text) =>
    text.replace(/^.*?\bcommand: *|^[\s-]*(?:\w+:(?: .*)?|#.*)$/, "")
  );
  return new Page(SKILL_FILE, ["```sh", ...commands].join("\n"), line - 1);
}

/** The line of a key or, when there is none, of the opening fence. */
export function lineOf({ fields, front }: ParsedSkill, key: string): number {
  return fields.findLast((field) => field.key.toLowerCase() === key)?.line ??
    Math.max(1, front.opens);
}
