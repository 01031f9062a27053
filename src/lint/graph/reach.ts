// Which references no chain of mentions from SKILL.md reaches.
import { SKILL_FILE } from "../../skills/walk.ts";
import { groupBy, indexBy } from "../../text/group_by.ts";
import type { ParsedSkill } from "../parsed_skill.ts";
import { mentionsOf } from "./mentions.ts";

/** A name that a text may have, and the files that it leads to. */
interface Lead {
  word: string;
  /** What must come after the word. */
  follows: RegExp;
  files: string[];
}

const AFTER_NAME = /^(?![\w-])/;
/** A folder alone, or with a glob or a placeholder, leads to all in it. */
const AFTER_FOLDER = /^(?![\p{L}\p{N}_])|^[\w-]*(?:\*(?!\*)|[{<$])/u;
/** With more leads than this, searching each text for each would be quadratic. */
const FEW = 50;

export function unreachedReferences(skill: ParsedSkill): string[] {
  const { files, texts } = skill;
  const left = new Set(files.filter(isReference));
  if (left.size === 0) return [];
  const named = mentionsOf(skill).map(({ path }) => path);
  // Usually SKILL.md names them all, and no text has to be searched.
  for (const path of named) left.delete(path);
  if (left.size === 0) return [];
  // Scripts and their settings open files that the agent is never told of.
  const queue = new Set([
    SKILL_FILE,
    ...named.filter((name) => texts.has(name)),
    ...[...texts.keys()].filter((name) =>
      !/\.md$|^(?:references|evals?|tests?)\//.test(name)
    ),
  ]);
  const leads = new Set(
    leadsTo(
      files.filter((file) =>
        left.has(file) || (texts.has(file) && !queue.has(file))
      ),
    ),
  );
  const byKey = indexBy(leads.size > FEW ? [...leads] : [], keyOf);
  for (const name of queue) {
    if (left.size === 0) break;
    // A wrong letter case is left to file-case.
    const text = texts.get(name)?.toLowerCase() ?? "";
    const likely = leads.size <= FEW
      ? [...leads]
      : [...new Set(runsOf(text))].flatMap((run) => byKey.get(run) ?? []);
    for (
      const lead of likely.filter((lead) =>
        leads.has(lead) && hasWord(text, lead.word, lead.follows)
      )
    ) {
      leads.delete(lead);
      for (const file of lead.files) {
        left.delete(file);
        queue.add(file);
      }
    }
  }
  return [...left];
}

function leadsTo(files: string[]): Lead[] {
  const all = files.flatMap((file) => {
    const [name, ...parents] = file.toLowerCase().split("/").reverse();
    const stem = name.replace(/\.\w+$/, "");
    const words = new Set([
      /[-_]/.test(stem) ? stem : name,
      encodeURI(name.toWellFormed()).toLowerCase(),
      ...parents.map((parent) => `${parent}/`),
      // An index may give only the prefix of a family of files.
      ...stem.match(/^\w+-/)?.map((prefix) => `\`${prefix}`) ?? [],
    ]);
    return [...words].map((word) => ({ word, file }));
  });
  return groupBy(all, ({ word }) => word).map((same) => ({
    word: same[0].word,
    follows: /[/-]$/.test(same[0].word) ? AFTER_FOLDER : AFTER_NAME,
    files: same.map(({ file }) => file),
  }));
}

function runsOf(text: string): string[] {
  return text.match(/[\w\xc0-\u1fff-]+|[\u3041-\ud7ff]/g) ?? [];
}

/** The last run of letters before the extension, which a text with the word must have. */
function keyOf({ word }: Lead): string {
  return runsOf(word.replace(/\.\w+$/, "")).at(-1) ?? runsOf(word)[0] ?? "";
}

/** Whether a word starts somewhere in the text, and what follows it matches. */
function hasWord(text: string, word: string, follows: RegExp): boolean {
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
    const end = at + word.length;
    if (
      !/[\w-]/.test(text[at - 1] ?? "") &&
      follows.test(text.slice(end, end + 80))
    ) return true;
  }
  return false;
}

function isReference(file: string): boolean {
  return /^references\/.*\.md$/.test(file) &&
    !/\/(?:readme|license)\.md$/i.test(file);
}
