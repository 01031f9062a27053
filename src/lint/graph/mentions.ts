// Finds the places where Markdown names a file.
import { SKILL_FILE } from "../../skills/walk.ts";
import { matchesIn } from "../../text/matches.ts";
import { onceEach } from "../../text/once_each.ts";
import type { ParsedSkill } from "../parsed_skill.ts";
import type { Link } from "./links.ts";
import { isLive, Page, type Spot } from "./page.ts";
import { pathWordsIn, type Span } from "./path_words.ts";

/** One place where Markdown names a path. */
export interface Mention extends SkillPath {
  /** As it stands in the text or, for a link, without its escapes. */
  written: string;
  form: "link" | "prose" | "code" | "fence";
  line: number;
  /** The language of the fence that it is in. */
  language: string;
  /** The start of its line, up to the path at most. */
  lead: string;
  /** The text on its line before and after it. */
  before: string;
  after: string;
  /** The lines above and below, into which the sentence may run. */
  neighbours: [string, string];
}

interface SkillPath {
  /** From the skill's folder, with no prefix, anchor or leading `./`. */
  path: string;
  /** A variable or the skill's own name says that the path is in the skill. */
  isAnchored: boolean;
  /** It is written with `./` in front. */
  isDotted: boolean;
}

export const OWN_FOLDERS = ["references", "scripts", "assets"];

const VARIABLE =
  /^(?:\$?\{?(?:\w+_)?SKILL_(?:DIR|ROOT|PATH|HOME)\}?|[{<]{1,2}(?:base_?dir|(?:path[-_]to[-_])?(?:this[-_])?skill(?:[-_]?(?:dir|directory|root|path|folder))?)[}>]{1,2})\//i;
/** A sentence seldom has more characters on one side of a path. */
const REACH = 120;

/** The skill whose paths are looked for. */
interface Owner {
  /** The names under which it may be installed. */
  names: string[];
  /** The paths of all that lies in its folder. */
  there: Set<string>;
  /** The first parts, in lower case, that a path of its own may have. */
  tops: Set<string>;
}

/** The paths that a skill's `SKILL.md` names. */
export const mentionsOf: (skill: ParsedSkill) => Mention[] = onceEach(
  (skill) => {
    const paths = skill.contents.map(({ name }) => name);
    const owner = {
      names: [skill.name, skill.folderName],
      there: new Set(paths),
      tops: new Set([
        ...OWN_FOLDERS,
        ...paths.map((path) => path.toLowerCase()),
      ]),
    };
    const [body] = skill.pages;
    // The specification lets the licence be the name of a bundled file.
    return skill.fields.filter(({ key }) => key === "license")
      .flatMap(({ lines, line }) =>
        mentionsIn(new Page(SKILL_FILE, lines[0], line), [], owner)
      )
      .concat(mentionsIn(body, body.links, owner));
  },
);

/** Every link, and each other path that may be one of the skill's files, in order. */
function mentionsIn(page: Page, links: Link[], owner: Owner): Mention[] {
  const linked = links.map(({ path, offset, length }) => (
    { written: path, offset, length, isLink: true }
  ));
  return [...linked, ...pathWordsIn(page.text, links)]
    .sort((a, b) => a.offset - b.offset)
    .flatMap((span) => mentionAt(page, span, owner) ?? []);
}

function mentionAt(page: Page, span: Span, owner: Owner): Mention | undefined {
  const { written, offset, length, isLink } = span;
  // A link that starts with `../` is taken literally, even through the skill's own folder.
  const names = isLink && written.startsWith("../") ? [] : owner.names;
  const place = skillPathOf(written, names);
  if (!place || !(isLink || mayBeOwn(place, owner))) return undefined;
  const rest = isLink ? "" : restOfName(page.text, span, place.path, owner);
  if (rest) {
    const whole = { written: written + rest, length: length + rest.length };
    return mentionAt(page, { ...span, ...whole }, owner);
  }
  const spot = page.spotAt(offset);
  const { text, column, index, line, language } = spot;
  const form = formOf(span, spot);
  return form && {
    path: place.path,
    isAnchored: place.isAnchored,
    isDotted: place.isDotted,
    written,
    form,
    line,
    language,
    lead: text.slice(0, Math.min(column, REACH)),
    ...wordsAround(length, spot),
    neighbours: [
      page.lines[index - 1]?.text.slice(-REACH) ?? "",
      page.lines[index + 1]?.text.slice(0, REACH) ?? "",
    ],
  };
}

export function wordsAround(
  length: number,
  { text, column }: Spot,
): Pick<Mention, "before" | "after"> {
  return {
    before: text.slice(Math.max(0, column - REACH), column),
    after: text.slice(column + length, column + length + REACH),
  };
}

/** Undefined where the span names nothing: in a comment, or as link syntax in code. */
function formOf(span: Span, spot: Spot): Mention["form"] | undefined {
  if (span.isLink) return isLive(spot) ? "link" : undefined;
  if (spot.kind === "prose") return spot.isInSpan ? "code" : "prose";
  // In code, a bare `a.b` is far more often a property than a file.
  const isPath = /[/\\]|\.sh$/.test(span.written);
  return spot.kind === "code" && isPath ? "fence" : undefined;
}

/** The words with which a name goes on past a space, as in `assets/Sales plan.pdf`. */
function restOfName(
  text: string,
  { offset, length }: Span,
  path: string,
  { there }: Owner,
): string {
  const end = offset + length;
  if (text[end] !== " " || !path.includes("/") || path.includes(" ")) return "";
  const [words] = text.slice(end, end + 120).split(/[`\n]/, 1);
  // A whole code span may name a missing file, unless it is a script with arguments.
  const isWhole = text[offset - 1] === "`" &&
    text[end + words.length] === "`" &&
    /\w\.[a-z]\w{0,4}$/i.test(words) && !/^scripts\/|\.\w+$/.test(path) &&
    !there.has(path);
  if (isWhole) return words;
  return matchesIn(`${words} `, /[ ,.;:)"'*/]/g).map(({ index }) =>
    words.slice(0, index)
  )
    .findLast((rest) => there.has(path + rest)) ?? "";
}

/** An absolute path stays as it is, unless it leads through the skill's own folder. */
function skillPathOf(written: string, names: string[]): SkillPath | undefined {
  const path = written.replaceAll("\\", "/").replace(/^@/, "");
  if (/^\/\/|^www\./i.test(path)) return undefined;
  const installed = /^(?:.*\/)?skills\/([^/]+)\//.exec(path);
  const prefix = VARIABLE.exec(path)?.[0] ??
    (installed && names.includes(installed[1]) ? installed[0] : "");
  const rest = path.slice(prefix.length).replace(/^(?:\.\/)+/, "");
  return rest
    ? { path: rest, isAnchored: prefix !== "", isDotted: path.startsWith("./") }
    : undefined;
}

export function isAbsolute(path: string): boolean {
  return /^(?:[/~]|[A-Z]:)/.test(path);
}

/** Whether a word may be the path of a file of this skill, or of a sibling. */
function mayBeOwn({ path, isAnchored }: SkillPath, { tops }: Owner): boolean {
  const slash = path.indexOf("/");
  if (slash < 0) return path.indexOf(".") > 0;
  return isAnchored || path.endsWith(".md") || path.startsWith("../") ||
    tops.has(path.slice(0, slash).toLowerCase()) ||
    path.includes("skills/") || isInHome(path);
}

export function isInHome(path: string): boolean {
  return /^(?:\/(?:Users|home)|[A-Z]:[\\/]Users)[\\/]/.test(path);
}
