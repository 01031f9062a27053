// Finds the places where Markdown names a file.
import type { Content } from "../../skills/contents.ts";
import type { Link } from "./links.ts";
import { Mention, type Placed } from "./mention.ts";
import type { Page } from "./page.ts";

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

/**
 * `names` are those under which the skill may be installed. Only links, and
 * the paths for which `matters` holds, are kept.
 */
export function mentionsIn(
  page: Page,
  links: Link[],
  names: string[],
  matters: (place: Placed) => boolean,
): Mention[] {
  const mentions: Mention[] = [];
  const add = (
    written: string,
    offset: number,
    length: number,
    isLink: boolean,
  ) => {
    const place = placeOf(written, names);
    if (!place || !(isLink || matters(place))) return;
    mentions.push(
      new Mention(page, { written, offset, length, isLink }, place),
    );
  };

  const { text } = page;
  for (const { path, offset, length } of links) add(path, offset, length, true);
  let link = 0;
  SIGN.lastIndex = 0;
  for (let match; (match = SIGN.exec(text));) {
    let [start, end] = [match.index, SIGN.lastIndex];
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
      (text[start - 1] === ":" && !isDrive)
    ) continue;
    if (isDrive) start -= 2;
    const token = text.slice(start, end);
    const written = token.includes("**") || token.endsWith(".")
      ? token.replace(/^\*\*(?=\w)|(?<=\w)\*\*\.?$|\.$/g, "")
      : token;
    add(written, start + token.indexOf(written), written.length, false);
  }
  return mentions.sort((a, b) => a.span.offset - b.span.offset);
}

/** An absolute path stays as it is, unless it leads through the skill's own folder. */
function placeOf(written: string, names: string[]): Placed | undefined {
  // Most paths have no prefix and no backslash.
  if (!/^\W|^$|\\|skill|^www\./i.test(written)) {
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
export function mattersTo(contents: Content[]): (place: Placed) => boolean {
  const tops = new Set([
    ...OWN_FOLDERS,
    ...contents.map(({ name }) => name.split("/", 1)[0].toLowerCase()),
  ]);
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
