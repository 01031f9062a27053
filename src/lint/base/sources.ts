// The files that may still name what a change took away.
import { resolve } from "../../host/paths.ts";
import { peek, readBytes } from "../../host/read.ts";
import { ownerFinder } from "../../project/owner.ts";
import { FILE_LIMIT } from "../../skills/read.ts";
import { type Difference, placeIn } from "./side.ts";

export interface Source {
  /** From the top of the repository. */
  path: string;
  text: string;
  /** The folder of its skill, if it is in one. */
  skill?: string;
  /** Its skill is used in other projects, whose paths may look like ours. */
  isPublished: boolean;
}

/** Records of the past are right to use old names. */
const HISTORY =
  /(?:^|\/)(?:\.changeset\/|(?:change[_-]?logs?|release[_-]?notes)(?:\.d)?\/|(?:change[_-]?log|changes|history|news|release[_-]?notes|releases)(?:[._-][^/]*)?\.(?:mdx?|rst|txt)$|(?:changelog|changes|news)$|skillcat-baseline\.json$)/i;
/** A subagent, a command or a reference that is named so tells how to write one. */
const INSTRUCTIONS = /(?:^|\/)(?:agents|commands|prompts|references)\/[^/]*$/;

/** Each text file of the project's skills, and each other one that has one of the `words`. */
export function findSources(
  { now: { top, held, files } }: Difference,
  words: string[],
): Source[] {
  const ownerOf = ownerFinder({ top });
  return [...files].flatMap(([folder, paths]) => {
    const skill = held.get(folder);
    const owner = skill && ownerOf(skill);
    if (skill ? owner === "installed" : words.length === 0) return [];
    return paths.flatMap((path) => {
      const name = skill ? path.slice(folder.length) : path;
      if (HISTORY.test(name) && !INSTRUCTIONS.test(name)) return [];
      const text = textAt(top, path);
      if (!skill && !words.some((word) => text.includes(word))) return [];
      const isPublished = owner === "published";
      return { path, text, skill: skill && folder, isPublished };
    });
  });
}

/** Empty for a link, and for a binary or huge file. A name is found in any encoding that has ASCII in it. */
function textAt(top: string, name: string): string {
  const path = resolve(top, name);
  const info = peek(path);
  if (info?.kind !== "file" || info.size > FILE_LIMIT) return "";
  if (placeIn(top, path) !== name) return "";
  const bytes = readBytes(path);
  return bytes.includes(0) ? "" : new TextDecoder().decode(bytes);
}
