// One skill, read once for all the rules.
import type { Harness } from "../harnesses/harness.ts";
import { basename, dirname } from "../host/paths.ts";
import { bodyOf, type Content } from "../skills/contents.ts";
import type { Diagnostic, Fault } from "../skills/diagnostic.ts";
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
import { readListed } from "../skills/read.ts";
import { describe, describeUsual, type Skill } from "../skills/skill.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { isMapping } from "../text/mapping.ts";
import type { Graph } from "./graph/graph.ts";
import { type Link, linksIn } from "./graph/links.ts";
import type { Mention } from "./graph/mention.ts";
import { mentionsIn } from "./graph/mentions.ts";
import { Page } from "./graph/page.ts";
import type { LintedSkill } from "./rule.ts";

/** What a run tells the rules. */
export interface Demands {
  strict: boolean;
  harnesses: Harness[];
  graph: Graph;
}

export interface Subject extends LintedSkill, Demands {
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
  faults: Fault[];
  contents: Content[];
  /** The text of `SKILL.md` and of each other text file, by relative name. */
  texts: Map<string, string>;
  /** `SKILL.md` first, then the other Markdown files, each with its links. */
  pages: { page: Page; links: Link[] }[];
  /** The paths that `SKILL.md` names. */
  mentions: Mention[];
  /** The text files that could not be read. */
  unread: Diagnostic[];
}

const TEXT_FILE =
  /\.(?:mdx?|markdown|txt|ya?ml|json|toml|env|ini|[bz]?a?sh|ps1|bat|cmd|py|rb|pl|php|[cm]?[jt]s)$|^scripts\/(?:.*\/)?[^./]+$/i;

export function subjectOf(
  skill: Skill,
  text: string,
  { strict, harnesses, graph }: Demands,
): Subject {
  const folder = dirname(skill.path);
  const front = frontMatterOf(text);
  const fields = front.entries.map((entry) =>
    Object.assign(readEntry(front, entry), entry)
  );
  const flow = fields.length === 0 && parseWhole(front).value;
  const { name, description, more, faults } = describeUsual(text) ??
    describe(front);
  const contents = graph.contentsOf(folder)
    .filter(({ path }) => path !== skill.path);
  const files = contents.filter(({ kind }) => kind === "file");

  const texts = new Map([[SKILL_FILE, text]]);
  const unread = [];
  for (const file of files.filter(({ name }) => TEXT_FILE.test(name))) {
    const { text, problem } = readListed(file.path);
    if (!problem) texts.set(file.name, text);
    // Only prose must be UTF-8: a script or data may be another encoding.
    else if (problem.rule !== "not-utf8" || file.name.endsWith(".md")) {
      unread.push(problem);
    }
  }

  const body = bodyOf(text, front);
  const bodyLine = front.closes + 1;
  const pages = [...texts].filter(([name]) => name.endsWith(".md")).map(
    ([name, text]) => {
      const page = name === SKILL_FILE
        ? new Page(name, body, bodyLine)
        : new Page(name, text);
      return { page, links: linksIn(page) };
    },
  );
  const folderName = basename(folder);
  const owner = {
    names: [name, folderName],
    there: new Set(contents.map(({ name }) => name)),
  };
  return {
    name: name || folderName,
    description,
    path: skill.path,
    dir: skill.dir,
    strict,
    harnesses,
    graph,
    hasName: name !== "",
    text,
    frontMatter: isMapping(flow)
      ? flow
      : Object.fromEntries(fields.map(({ key, value }) => [key, value])),
    body,
    bodyLine,
    files: files.map(({ name }) => name),
    folder,
    home: dirname(folder),
    folderName,
    front,
    fields,
    faults,
    contents,
    texts,
    pages,
    mentions: [
      // The specification lets the licence be the name of a bundled file.
      ...fields.filter(({ key }) => key === "license").flatMap((
        { lines, line },
      ) => mentionsIn(new Page(SKILL_FILE, lines[0], line), [], owner)),
      ...mentionsIn(
        pages[0].page,
        pages[0].links,
        owner,
      ),
    ],
    unread,
    ...more,
  };
}

/** The line of a key or, when there is none, of the opening fence. */
export function lineOf({ fields, front }: Subject, key: string): number {
  return fields.findLast((field) => field.key.toLowerCase() === key)?.line ??
    Math.max(1, front.opens);
}
