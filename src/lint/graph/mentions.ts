// Finds the places where Markdown names a file.
import { SKILL_FILE } from "../../skills/walk.ts";
import { matchesIn } from "../../text/matches.ts";
import { onceEach } from "../../text/once_each.ts";
import type { Subject } from "../subject.ts";
import type { Link } from "./links.ts";
import { Mention, type Placed, type Span } from "./mention.ts";
import { Page } from "./page.ts";

export const OWN_FOLDERS = ["references", "scripts", "assets"];

const VARIABLE =
  /^(?:\$?\{?(?:\w+_)?SKILL_(?:DIR|ROOT|PATH|HOME)\}?|[{<]{1,2}(?:base_?dir|(?:path[-_]to[-_])?(?:this[-_])?skill(?:[-_]?(?:dir|directory|root|path|folder))?)[}>]{1,2})\//i;
/** No path is longer. */
const MAX_LENGTH = 300;
/** What a path has: a slash between two names, or an extension at its end. */
const SIGN = /[/\\][\w\xc0-\uffff]|\.[a-z]\w{0,5}(?![\w/\\(-])/g;
/** 1 for letters, and for the signs of paths, variables and globs. */
const IN_PATH = new Uint8Array(0x10000).fill(1, 0xc0, 0x2000).fill(
  1,
  0x3041,
  0xd800,
);
for (let code = 0; code < 128; code++) {
  IN_PATH[code] = Number(/[\w~$@{}<>*%+./\\-]/.test(String.fromCharCode(code)));
}

/** What tells the paths that may be a skill's own. */
interface Owner {
  /** Those under which the skill may be installed. */
  names: string[];
  /** The names of what lies in its folder. */
  there: Set<string>;
  /** Whether one of those has a space. */
  hasSpaces: boolean;
}

/** The paths that a skill's `SKILL.md` names. */
export const mentionsOf: (skill: Subject) => Mention[] = onceEach((skill) => {
  const owner = {
    names: [skill.name, skill.folderName],
    there: new Set(skill.contents.map(({ name }) => name)),
    hasSpaces: skill.contents.some(({ name }) => name.includes(" ")),
  };
  const [body] = skill.pages;
  // The specification lets the licence be the name of a bundled file.
  return skill.fields.filter(({ key }) => key === "license")
    .flatMap(({ lines, line }) =>
      mentionsIn(new Page(SKILL_FILE, lines[0], line), [], owner)
    )
    .concat(mentionsIn(body, body.links, owner));
});

/** Every link, and each other path that may be one of the skill's files, in order. */
function mentionsIn(
  page: Page,
  links: Link[],
  owner: Owner,
): Mention[] {
  const { names, there } = owner;
  const { text } = page;
  const matters = mattersTo(there);
  const mentions: Mention[] = [];
  const add = (span: Span) => {
    const { written, isLink, length } = span;
    // A link that climbs leads where it leads, whatever folders it passes.
    const place = placeOf(
      written,
      isLink && written.startsWith("../") ? [] : names,
    );
    if (!place || !(isLink || matters(place))) return;
    const rest = isLink ? "" : restOfName(text, span, place.path, owner);
    if (rest) {
      add({ ...span, written: written + rest, length: length + rest.length });
    } else mentions.push(new Mention(page, span, place));
  };

  for (const { path, offset, length } of links) {
    add({ written: path, offset, length, isLink: true });
  }
  let link = 0;
  for (SIGN.lastIndex = 0; SIGN.test(text);) {
    let end = SIGN.lastIndex;
    let start = end - 1;
    while (start > 0 && IN_PATH[text.charCodeAt(start - 1)]) start--;
    while (end < text.length && IN_PATH[text.charCodeAt(end)]) end++;
    SIGN.lastIndex = end;
    while (
      link < links.length && links[link].offset + links[link].length <= start
    ) link++;
    const isInLink = link < links.length && links[link].offset < end;
    const isDrive = text[start - 1] === ":" &&
      /\b[A-Z]:\\/.test(text.slice(Math.max(0, start - 3), start + 1));
    if (
      isInLink || end - start > MAX_LENGTH ||
      (text[start - 1] === ":" && !isDrive && !text.startsWith("-$", start))
    ) continue;
    if (isDrive) start -= 2;
    const token = text.slice(start, end);
    const written = token.includes("**") || token.endsWith(".")
      ? token.replace(/^\*\*(?=\w)|(?<=\w)\*\*\.?$|\.$/g, "")
      : token;
    const offset = start + token.indexOf(written);
    add({ written, offset, length: written.length, isLink: false });
  }
  return mentions.sort((a, b) => a.span.offset - b.span.offset);
}

/** The words with which a name goes on past a space, as in `assets/Sales plan.pdf`. */
function restOfName(
  text: string,
  { offset, length }: Span,
  path: string,
  { there, hasSpaces }: Owner,
): string {
  const opensSpan = text[offset - 1] === "`";
  if (!opensSpan && !hasSpaces) return "";
  const end = offset + length;
  if (text[end] !== " " || !path.includes("/") || path.includes(" ")) return "";
  const [words] = text.slice(end, end + 120).split(/[`\n]/, 1);
  // The whole of a span may name a file that is gone. After a script come its arguments.
  const isWhole = opensSpan &&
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
function placeOf(written: string, names: string[]): Placed | undefined {
  // Most paths have no prefix and no backslash.
  if (!/^(?:[@{<]|\.\/|www\.|$)|\\|skill/i.test(written)) {
    return { path: written, isAnchored: false, isDotted: false };
  }
  const path = written.replaceAll("\\", "/").replace(/^@/, "");
  if (/^\/\/|^www\./i.test(path)) return undefined;
  const [, installed, name] =
    path.includes("skills/") && /^((?:.*\/)?skills\/([^/]+)\/)/.exec(path) ||
    [];
  const prefix = VARIABLE.exec(path)?.[0] ??
    (names.includes(name!) ? installed! : "");
  const rest = path.slice(prefix.length).replace(/^(?:\.\/)+/, "");
  return rest
    ? { path: rest, isAnchored: prefix !== "", isDotted: path.startsWith("./") }
    : undefined;
}

export function isAbsolute(path: string): boolean {
  return /^(?:[/~]|[A-Z]:)/.test(path);
}

/** Returns a quick test of whether a path could be worth a look at its sentence. */
function mattersTo(there: Set<string>): (place: Placed) => boolean {
  const tops = new Set(OWN_FOLDERS);
  for (const name of there) {
    if (!name.includes("/")) tops.add(name.toLowerCase());
  }
  return ({ path, isAnchored }) => {
    const slash = path.indexOf("/");
    if (slash < 0) return path.indexOf(".") > 0;
    return isAnchored || path.endsWith(".md") ||
      tops.has(path.slice(0, slash).toLowerCase()) ||
      path.includes("skills/") || isInHome(path);
  };
}

export function isInHome(path: string): boolean {
  return /^(?:\/(?:Users|home)|[A-Z]:[\\/]Users)[\\/]/.test(path);
}
