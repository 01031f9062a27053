// The paths in a SKILL.md that may be those of the skill's own files.
import { SKILL_FILE } from "../../skills/walk.ts";
import { matchesIn } from "../../text/matches.ts";
import { onceEach } from "../../text/once_each.ts";
import type { ParsedSkill } from "../parsed_skill.ts";
import { Page } from "./page.ts";
import { FILE_PATH, pathsIn, type Written } from "./paths.ts";

export interface Mention extends Written {
  page: Page;
  /** From the skill's folder, with no prefix or leading `./`. An absolute path stays as it is. */
  path: string;
  isLink: boolean;
  /** A variable or the skill's own name says that the path is in the skill. */
  isAnchored: boolean;
}

export const OWN_FOLDERS = ["references", "scripts", "assets"];

const IN_SHELL = /\$?\{?(?:[A-Z]+_)?SKILL_(?:DIR|ROOT|PATH|HOME)\}?"?/;
const IN_WORDS =
  /base_?dir|(?:path[-_]to[-_])?(?:this[-_])?skill(?:[-_]?(?:dir|directory|root|path|folder))?/;
/** What stands for the skill's folder. */
const VARIABLE = new RegExp(
  `^(?:${IN_SHELL.source}|[{<]{1,2}(?:${IN_WORDS.source})[}>]{1,2})/`,
  "i",
);

/** In the licence, the hooks and the body. */
export const mentionsOf = onceEach((skill: ParsedSkill): Mention[] => {
  // The specification lets the licence be the name of a bundled file.
  const licences = skill.fields.filter(({ key }) => key === "license")
    .map(({ lines, line }) => new Page(SKILL_FILE, lines[0], line));
  return [...licences, ...skill.hooks, skill.pages[0]].flatMap((page) =>
    pathsIn(page.text, FILE_PATH, page.links).map((path) =>
      toMention(path, page, skill)
    )
  );
});

function toMention(found: Written, page: Page, skill: ParsedSkill): Mention {
  const { offset, anchor } = found;
  const isLink = anchor !== undefined;
  const whole = found.written.replaceAll("\\", "/").replace(/^@/, "");
  // A link that starts with `../` is taken literally, even through the skill's own folder.
  const prefix = isLink && whole.startsWith("../")
    ? ""
    : prefixOf(whole, skill);
  const start = whole.slice(prefix.length).replace(/^(?:\.\/)+/, "");
  const rest = isLink ? "" : restOfName(page.text, found, start, skill);
  return {
    written: found.written + rest,
    offset,
    length: found.length + rest.length,
    page,
    path: start + rest,
    isLink,
    isAnchored: prefix !== "",
  };
}

/** The start of a path that stands for the skill's folder. */
function prefixOf(path: string, { name, folderName }: ParsedSkill): string {
  if (!path.includes("/")) return "";
  const [installed, folder] = /^(?:.*\/)?skills\/([^/]+)\//.exec(path) ?? [];
  if (folder === name || folder === folderName) return installed!;
  return VARIABLE.exec(path)?.[0] ?? "";
}

/** The words with which a name goes on past a space, as in `assets/Sales plan.pdf`. */
function restOfName(
  text: string,
  { offset, length }: Written,
  path: string,
  { entries }: ParsedSkill,
): string {
  const end = offset + length;
  if (text[end] !== " " || !path.includes("/")) return "";
  const [top] = path.split("/", 1);
  if (!entries.has(top) && !OWN_FOLDERS.includes(top)) return "";
  const [words] = text.slice(end, end + 120).split(/[`\n]/, 1);
  // A whole code span may name a missing file, unless it is a script with arguments.
  const isWhole = text[offset - 1] === "`" &&
    text[end + words.length] === "`" &&
    /\w\.[a-z]\w{0,4}$/i.test(words) && !/^scripts\/|\.\w+$/.test(path) &&
    !entries.has(path);
  if (isWhole) return words;
  return matchesIn(`${words} `, /[ ,.;:)"'*/]/g)
    .map(({ index }) => words.slice(0, index))
    .findLast((rest) => entries.has(path + rest)) ?? "";
}
