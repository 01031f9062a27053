// Reads the files of one skill, once for all the rules.
import { dirname } from "../host/paths.ts";
import type { Content } from "../skills/contents.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { readListed } from "../skills/read.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import type { Graph } from "./graph/graph.ts";

export interface SkillFiles {
  /** Of `SKILL.md`. */
  text: string;
  /** All else in its folder. */
  contents: Content[];
  /** The text of `SKILL.md` and of each other text file, by relative name. */
  texts: Map<string, string>;
  /** The text files that could not be read. */
  unread: Diagnostic[];
}

const TEXT_FILE =
  /\.(?:mdx?|markdown|txt|ya?ml|json|toml|env|ini|[bz]?a?sh|ps1|bat|cmd|py|rb|pl|php|[cm]?[jt]s)$|^scripts\/(?:.*\/)?[^./]+$/i;

/** The files of the skill whose `SKILL.md` lies at `path`, and has this text. */
export function readFiles(
  path: string,
  text: string,
  graph: Graph,
): SkillFiles {
  const contents = graph.contentsOf(dirname(path)).filter((content) =>
    content.path !== path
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
