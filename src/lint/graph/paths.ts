// Finds the paths in a text: its links, and its words that look like a path.
import { matchesAt, matchesIn } from "../../text/matches.ts";

/** A path, and where it stands in its text. */
export interface Written {
  /** As it stands there or, for a link, without its escapes and its anchor. */
  written: string;
  offset: number;
  length: number;
  /** Set for a link, and empty if that has none. */
  anchor?: string;
}

const TARGET = /<([^<>\n]{1,300})>|((?:[^\s()]|\([^\s()]{0,99}\)){1,300})/;
const TITLE = / {1,9}["'(][^\n]{0,300}?/;
const INLINE = new RegExp(
  `\\]\\( {0,9}(?:${TARGET.source})(?:${TITLE.source})? {0,9}\\)`,
  "y",
);
const DEFINED =
  /\]: (?<=(?:^|\n) {0,3}\[[^^\]\n][^\]\n]{0,99}\]: ) {0,8}(\S{1,300})(?= {1,9}["'(]|\n|$)/y;
const IN_TAG =
  /="(?<=src="|href=")(?<=<(?:img|a)\s[^<>\n]{0,300}?=")([^"\n]{1,300})"/y;
const ADDRESS = /^[a-z][\w+.-]*:|^\/\/|^www\.|\0/i;

/** The links to files, or to places in them. Includes link syntax in code, where it is only an example. */
export function linksIn(text: string): Written[] {
  const matches = [
    ...matchesAt(text, "](", INLINE),
    ...matchesAt(text, "]: ", DEFINED),
    ...matchesAt(text, '="', IN_TAG),
  ];
  return matches.flatMap((match) => {
    // Cursor's rules put `mdc:` before a path.
    const target = (match[1] ?? match[2]).replace(/^mdc:/, "");
    if (ADDRESS.test(target)) return [];
    const [path] = target.split(/[#?]/, 1);
    return {
      written: withoutEscapes(path),
      // Each form opens with two characters of punctuation.
      offset: text.indexOf(target, match.index + 2),
      length: path.length,
      anchor: withoutEscapes(target.split("#", 2)[1] ?? ""),
    };
  }).sort((a, b) => a.offset - b.offset);
}

export function withoutEscapes(target: string): string {
  const text = target.replace(/\\(?=[_() ])/g, "");
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // A percent sign that escapes nothing.
  }
}

const MAX_LENGTH = 300;
/** A letter, or a sign that paths, variables and globs have. */
const IN_PATH = /[\w~$@{}<>*%+./\\\xc0-\u1fff\u3041-\ud7ff-]/;
/** Web frameworks name folders `[id]` and `(group)`. */
const ROUTE = /\/[[(]{1,2}[\w.-]{1,60}[\])]{1,2}(?=\/)/;
/** In prose, a bare `a.b` is seldom a file, unless it ends a code span or is a text. */
const LIKELY_EXTENSION = /\.(?:[a-z]\w{0,9}(?=`)|(?:md|txt|sh)\b)/;

/** Matches from a `sign` that makes a word a path to the end of the word. */
function fromSign(...signs: RegExp[]): RegExp {
  const any = [ROUTE, ...signs].map(({ source }) => source).join("|");
  return new RegExp(`(?:${any})(?:${ROUTE.source}|${IN_PATH.source})*`, "g");
}

const ANY_PATH = fromSign(/[/\\]/, /\.[a-z]\w{0,9}(?![\w/\\(-])/);
export const FILE_PATH: RegExp = fromSign(
  /[/\\](?=[\w.\xc0-\ud7ff])/,
  LIKELY_EXTENSION,
);
/** Three names or more, or a variable such as `$PROJECT_DIR` and one. */
export const DEEP_PATH: RegExp = fromSign(
  /\/(?=[^\s`/]{1,100}\/|(?<=DIR\W{1,4}))/,
);

/** The marks of bold text, a full stop, and the escape of a closing quote. */
const PUNCTUATION = /^\*\*(?=\w)|(?<=\w)\*\*\.?$|\.{1,3}$(?<!\/\.+)|\\$/g;
/** The start of `C:\a`, and of `"$ROOT"/a`. */
const DETACHED_START = /(?:\b[A-Z]:(?=\\)|\$\{?\w{1,40}\}?\\?"(?=\/))(?=.$)/;

/** The links, and the other words of the given kind, in order. */
export function pathsIn(
  text: string,
  kind = ANY_PATH,
  links = linksIn(text),
): Written[] {
  const paths = [...links];
  let nextLink = 0;
  for (const { 0: tail, index } of matchesIn(text, kind)) {
    const end = index + tail.length;
    let start = index;
    while (start > 0 && IN_PATH.test(text[start - 1])) start--;
    while (links[nextLink]?.offset + links[nextLink]?.length <= start) {
      nextLink++;
    }
    if (links[nextLink]?.offset < end || end - start > MAX_LENGTH) continue;
    if (text[start - 1] === ":" || text[start - 1] === '"') {
      const lead = text.slice(Math.max(0, start - 50), start + 1);
      start -= DETACHED_START.exec(lead)?.[0].length ?? 0;
    }
    const word = text.slice(start, end);
    const written = word.replace(PUNCTUATION, "");
    const offset = start + word.indexOf(written);
    paths.push({ written, offset, length: written.length });
  }
  return paths.sort((a, b) => a.offset - b.offset);
}

const QUOTED = [
  /`([^`]{2,300})`/g,
  /"([^"]{2,300})"/g,
  /'([^']{2,300})'/g,
];

/** What stands between backticks or quotes in a line. Only there can a path have any character. */
export function quotedIn(line: string): Written[] {
  return QUOTED.flatMap((pattern) => matchesIn(line, pattern)).map((
    { 1: written, index },
  ) => ({ written, offset: index + 1, length: written.length }));
}

export function isAbsolute(path: string): boolean {
  return /^(?:[/~]|[A-Z]:)/.test(path);
}
