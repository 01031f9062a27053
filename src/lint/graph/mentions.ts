// Finds the paths in a SKILL.md that may name the skill's own files.
import { SKILL_FILE } from "../../skills/walk.ts";
import { memoiseByObject } from "../../text/memoise.ts";
import { anyOf, findMatches, sequence } from "../../text/regex.ts";
import type { ParsedSkill } from "../parsed_skill.ts";
import { Page } from "./page.ts";
import { findPaths, type FoundPath, LIKELY_PATH } from "./paths.ts";

export interface PathMention extends FoundPath {
  page: Page;
  /** The path from the skill's folder, with no leading `./`. An absolute path stays as it is. */
  path: string;
  isLink: boolean;
  /** Whether it starts with `skills/NAME/` or a variable, which says that it is in the skill. */
  isAnchored: boolean;
}

export const STANDARD_FOLDERS = ["references", "scripts", "assets"];

/** Such as `${CLAUDE_SKILL_DIR}`. */
const SKILL_DIR_VARIABLE =
  /\$?\{?(?:[A-Z]+_)?SKILL_(?:DIR|ROOT|PATH|HOME)\}?"?/;
const SKILL_DIR_WORDS = sequence([
  /(?:path[-_]to[-_])?(?:this[-_])?skill/,
  /(?:[-_]?(?:dir|directory|root|path|folder))?/,
]);
/** Such as `{baseDir}` or `<path-to-skill>`. */
const SKILL_DIR_PLACEHOLDER = sequence(
  [/[{<]{1,2}/, anyOf(/base_?dir/, SKILL_DIR_WORDS), /[}>]{1,2}/],
);
const SKILL_DIR_PREFIX = sequence(
  [/^/, anyOf(SKILL_DIR_VARIABLE, SKILL_DIR_PLACEHOLDER), /\//],
  "i",
);

/** Finds the paths in a skill's licence, hooks and body. */
export const findPathMentions = memoiseByObject(
  (skill: ParsedSkill): PathMention[] => {
    // The specification lets the licence be the name of a bundled file.
    const licences = skill.fields.filter(({ key }) => key === "license")
      .map(({ lines, line }) => new Page(SKILL_FILE, lines[0], line));
    return [...licences, ...skill.hooks, skill.pages[0]].flatMap((page) =>
      findPaths(page.text, LIKELY_PATH, page.links)
        .map((found) => toMention(found, page, skill))
    );
  },
);

function toMention(
  found: FoundPath,
  page: Page,
  skill: ParsedSkill,
): PathMention {
  const isLink = found.anchor !== undefined;
  const whole = found.written.replaceAll("\\", "/").replace(/^@/, "");
  // A link that starts with `../` means what it says, even if it leads back into the skill.
  const isLiteral = isLink && whole.startsWith("../");
  const prefix = isLiteral ? "" : findSkillPrefix(whole, skill);
  const start = whole.slice(prefix.length).replace(/^(?:\.\/)+/, "");
  const rest = isLink ? "" : readPastSpace(page.text, found, start, skill);
  return {
    written: found.written + rest,
    offset: found.offset,
    length: found.length + rest.length,
    page,
    path: start + rest,
    isLink,
    isAnchored: prefix !== "",
  };
}

/** Returns the start of a path that stands for the skill's folder, or `""`. */
function findSkillPrefix(path: string, skill: ParsedSkill): string {
  const [prefix, folder] = /^(?:.*\/)?skills\/([^/]+)\//.exec(path) ?? [];
  if (folder === skill.name || folder === skill.folderName) return prefix!;
  return SKILL_DIR_PREFIX.exec(path)?.[0] ?? "";
}

/** Returns the rest of a name that has spaces, such as ` plan.pdf` for `assets/Sales plan.pdf`. */
function readPastSpace(
  text: string,
  { offset, length }: FoundPath,
  path: string,
  { entries }: ParsedSkill,
): string {
  const end = offset + length;
  if (text[end] !== " " || !path.includes("/")) return "";
  const [topFolder] = path.split("/", 1);
  if (!entries.has(topFolder) && !STANDARD_FOLDERS.includes(topFolder)) {
    return "";
  }
  const [words] = text.slice(end, end + 120).split(/[`\n]/, 1);
  // A whole code span may name a missing file, unless it is a script with arguments.
  const fillsSpan = text[offset - 1] === "`" &&
    text[end + words.length] === "`";
  const endsInExtension = /\w\.[a-z]\w{0,4}$/i.test(words);
  const isComplete = /^scripts\/|\.\w+$/.test(path) || entries.has(path);
  if (fillsSpan && endsInExtension && !isComplete) return words;
  // Otherwise, take the longest name that the skill really has.
  return findMatches(`${words} `, /[ ,.;:)"'*/]/g)
    .map(({ index }) => words.slice(0, index))
    .findLast((rest) => entries.has(path + rest)) ?? "";
}
