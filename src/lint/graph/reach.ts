// Which references no chain of mentions from SKILL.md reaches.
import { SKILL_FILE } from "../../skills/walk.ts";
import { indexBy } from "../../text/group_by.ts";
import type { ParsedSkill } from "../parsed_skill.ts";
import { mentionsOf } from "./mentions.ts";
import { withoutEscapes } from "./paths.ts";

const REFERENCE = /^references\/(?!(?:.*\/)?(?:readme|license)\.md$).*\.md$/i;
/** After a slash: a name that is neither a glob nor a placeholder. */
const ONE_FILE = /[\p{L}\p{N}_](?![\w-]*(?:\*(?!\*)|[{<$]))/u.source;
const NAME = /(?:[\w\xc0-\u1fff-]+|[\u3041-\ud7ff])/.source;
/** A name with its extension, or a folder that stands for all in it. */
const KEY = new RegExp(`${NAME}(?:\\.\\w+|/(?!${ONE_FILE}))?`, "gu");

export function unreachedReferences(skill: ParsedSkill): string[] {
  const { files, texts } = skill;
  const left = new Set(files.filter((file) => REFERENCE.test(file)));
  if (left.size === 0) return [];
  const named = mentionsOf(skill).map(({ path }) => path);
  // Usually SKILL.md names them all, and no text has to be searched.
  for (const path of named) left.delete(path);
  if (left.size === 0) return [];
  const leads = files.flatMap((file) =>
    keysOf(file).map((key) => ({ key, file }))
  );
  const byKey = indexBy(leads, ({ key }) => key);
  // Scripts and their settings open files that the agent is never told of.
  const opened = [...texts.keys()].filter((name) =>
    !/\.md$|^(?:references|evals?|tests?)\//.test(name)
  );
  const queue = new Set([SKILL_FILE, ...named, ...opened]);
  for (const name of queue) {
    if (left.size === 0) break;
    // A wrong letter case is left to file-case.
    const text = (texts.get(name) ?? "").replace(
      /(?:%[\da-f]{2})+/gi,
      withoutEscapes,
    );
    for (const word of new Set(text.toLowerCase().match(KEY))) {
      const stem = word.replace(/\.\w+$/, "");
      for (const { file } of byKey.get(word) ?? byKey.get(stem) ?? []) {
        left.delete(file);
        queue.add(file);
      }
    }
  }
  return [...left];
}

/** The words that lead to a file: its name, a folder of it, or the prefix of its family. */
function keysOf(file: string): string[] {
  const [name, ...folders] = file.toLowerCase().split("/").reverse();
  const stem = name.replace(/\.\w+$/, "");
  return [
    name.match(KEY)?.at(-1) ?? name,
    ...folders.map((folder) => `${folder}/`),
    ...stem.match(/^\w+-/) ?? [],
    ...stem.match(/.+[-_].+/) ?? [],
  ];
}
