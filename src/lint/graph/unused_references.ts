// Finds the reference pages that no chain of mentions from SKILL.md leads to.
import { SKILL_FILE } from "../../skills/walk.ts";
import { indexBy } from "../../text/group_by.ts";
import type { ParsedSkill } from "../parsed_skill.ts";
import { findPathMentions } from "./mentions.ts";
import { decodeLink } from "./paths.ts";

const REFERENCE_PAGE =
  /^references\/(?!(?:.*\/)?(?:readme|license)\.md$).*\.md$/i;
/** A word or, in a script that has no spaces, one character. */
const NAME_PART = /(?:[\w\xc0-\u1fff-]+|[\u3041-\ud7ff])/.source;
/** The start of a name that is neither a glob nor a placeholder. */
const LITERAL_NAME = /[\p{L}\p{N}_](?![\w-]*(?:\*(?!\*)|[{<$]))/u.source;
/** A name with its extension, if any, or a folder with its slash if no single file follows. */
const FILE_OR_FOLDER = new RegExp(
  `${NAME_PART}(?:\\.\\w+|/(?!${LITERAL_NAME}))?`,
  "gu",
);

export function findUnusedReferences(skill: ParsedSkill): string[] {
  const { files, texts } = skill;
  const unreached = new Set(files.filter((file) => REFERENCE_PAGE.test(file)));
  const mentioned = findPathMentions(skill).map(({ path }) => path);
  for (const path of mentioned) unreached.delete(path);
  if (unreached.size === 0) return [];

  const byKeyword = indexBy(
    files.flatMap((file) => listKeywords(file).map((word) => ({ word, file }))),
    ({ word }) => word,
  );
  // Scripts and their settings open files that the agent is never told about.
  const scripts = [...texts.keys()].filter((name) =>
    !/\.md$|^(?:references|evals?|tests?)\//.test(name)
  );
  const queue = new Set([SKILL_FILE, ...mentioned, ...scripts]);
  for (const name of queue) {
    if (unreached.size === 0) break;
    // Letter case is ignored here, because the rule file-case reports it.
    const text = (texts.get(name) ?? "")
      .replace(/(?:%[\da-f]{2})+/gi, decodeLink).toLowerCase();
    for (const word of new Set(text.match(FILE_OR_FOLDER))) {
      const stem = word.replace(/\.\w+$/, "");
      for (const { file } of byKeyword.get(word) ?? byKeyword.get(stem) ?? []) {
        unreached.delete(file);
        queue.add(file);
      }
    }
  }
  return [...unreached];
}

/** Lists the words that lead to a file. For `a/b-c.md`, they are `b-c.md`, `a/`, `b-` and `b-c`. */
function listKeywords(file: string): string[] {
  const [name, ...folders] = file.toLowerCase().split("/").reverse();
  const stem = name.replace(/\.\w+$/, "");
  return [
    name.match(FILE_OR_FOLDER)?.at(-1) ?? name,
    ...folders.map((folder) => `${folder}/`),
    ...stem.match(/^\w+-/) ?? [],
    ...stem.match(/.+[-_].+/) ?? [],
  ];
}
