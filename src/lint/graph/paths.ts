// Finds the paths in a text: its links, and the words that look like a path.
import { anyOf, findMatches, sequence } from "../../text/regex.ts";

/** A path, and where it is in its text. */
export interface FoundPath {
  /** The path as it is written. For a link, it is decoded and has no anchor. */
  written: string;
  offset: number;
  length: number;
  /** Only a link has this field. It is empty if the link has no `#`. */
  anchor?: string;
}

/** `[text](target "title")`. The target is in angle brackets, or has no space. */
const INLINE_LINK = sequence([
  /\]\( {0,9}/,
  anyOf(/<([^<>\n]{1,300})>/, /((?:[^\s()]|\([^\s()]{0,99}\)){1,300})/),
  /(?: {1,9}["'(][^\n]{0,300}?)?/,
  / {0,9}\)/,
], "g");
/** `[label]: target` at the start of a line. A label that starts with `^` is a footnote's. */
const LINK_DEFINITION = sequence([
  /\]: (?<=(?:^|\n) {0,3}\[[^^\]\n][^\]\n]{0,99}\]: )/,
  / {0,8}(\S{1,300})/,
  /(?= {1,9}["'(]|\n|$)/,
], "g");
/** `<a href="target">` or `<img src="target">`. */
const HTML_LINK = sequence([
  /="(?<=src="|href=")/,
  /(?<=<(?:img|a)\s[^<>\n]{0,300}?=")/,
  /([^"\n]{1,300})"/,
], "g");
const NOT_LOCAL = /^[a-z][\w+.-]*:|^\/\/|^www\.|\0/i;

/** Finds the links to local files and headings, including those in code, which are only examples. */
export function findLinks(text: string): FoundPath[] {
  const matches = [INLINE_LINK, LINK_DEFINITION, HTML_LINK]
    .flatMap((pattern) => findMatches(text, pattern));
  return matches.flatMap((match) => {
    // Cursor's rules put `mdc:` before a path.
    const target = (match[1] ?? match[2]).replace(/^mdc:/, "");
    if (NOT_LOCAL.test(target)) return [];
    const [path] = target.split(/[#?]/, 1);
    return {
      written: decodeLink(path),
      // Each kind of link starts with two characters of punctuation.
      offset: text.indexOf(target, match.index + 2),
      length: path.length,
      anchor: decodeLink(target.split("#", 2)[1] ?? ""),
    };
  }).sort((a, b) => a.offset - b.offset);
}

/** Removes Markdown's backslash escapes and decodes percent escapes. */
export function decodeLink(target: string): string {
  const text = target.replace(/\\(?=[_() ])/g, "");
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // It has a percent sign that starts no escape.
  }
}

const MAX_PATH_LENGTH = 300;
/** A letter, or a symbol that occurs in paths, variables and globs. */
const PATH_CHARACTER = /[\w~$@{}<>*%+./\\\xc0-\u1fff\u3041-\ud7ff-]/;
/** Web frameworks give folders names such as `[id]` and `(group)`. */
const ROUTE_FOLDER = /\/[[(]{1,2}[\w.-]{1,60}[\])]{1,2}(?=\/)/;

/** Matches from the first clue that a word is a path to the end of that word. */
function pathPattern(...clues: RegExp[]): RegExp {
  const clue = anyOf(ROUTE_FOLDER, ...clues).source;
  const rest = anyOf(ROUTE_FOLDER, PATH_CHARACTER).source;
  return new RegExp(`${clue}${rest}*`, "g");
}

/** Any word with a slash or an extension. */
const ANY_PATH = pathPattern(/[/\\]/, /\.[a-z]\w{0,9}(?![\w/\\(-])/);
/** Stricter, because `a.b` with no slash is seldom a file unless it ends a code span or has a usual extension. */
export const LIKELY_PATH: RegExp = pathPattern(
  /[/\\](?=[\w.\xc0-\ud7ff])/,
  /\.(?:[a-z]\w{0,9}(?=`)|(?:md|txt|sh)\b)/,
);
/** A path of three or more names, or one that starts with a variable such as `$PROJECT_DIR`. */
export const DEEP_PATH: RegExp = pathPattern(
  /\/(?=[^\s`/]{1,100}\/|(?<=DIR\W{1,4}))/,
);

const BOLD_MARK = /^\*\*(?=\w)|(?<=\w)\*\*\.?$/;
const FULL_STOP = /\.{1,3}$(?<!\/\.+)/;
/** A backslash at the end escapes a closing quote. */
const OUTER_PUNCTUATION = new RegExp(anyOf(BOLD_MARK, FULL_STOP, /\\$/), "g");

const DRIVE = /\b[A-Z]:(?=\\)/;
const QUOTED_VARIABLE = /\$\{?\w{1,40}\}?\\?"(?=\/)/;
/** The part of `C:\a` or `"$ROOT"/a` that a colon or a quote cuts off from the rest. */
const DETACHED_START = sequence([anyOf(DRIVE, QUOTED_VARIABLE), /(?=.$)/]);

/** Finds the links, and the other words that match `pattern`, in order. */
export function findPaths(
  text: string,
  pattern = ANY_PATH,
  links = findLinks(text),
): FoundPath[] {
  const paths = [...links];
  let next = 0;
  for (const { 0: tail, index } of findMatches(text, pattern)) {
    const end = index + tail.length;
    let start = index;
    while (start > 0 && PATH_CHARACTER.test(text[start - 1])) start--;
    while (links[next]?.offset + links[next]?.length <= start) next++;
    const overlapsLink = links[next]?.offset < end;
    if (overlapsLink || end - start > MAX_PATH_LENGTH) continue;
    if (text[start - 1] === ":" || text[start - 1] === '"') {
      const before = text.slice(Math.max(0, start - 50), start + 1);
      start -= DETACHED_START.exec(before)?.[0].length ?? 0;
    }
    const word = text.slice(start, end);
    const written = word.replace(OUTER_PUNCTUATION, "");
    const offset = start + word.indexOf(written);
    paths.push({ written, offset, length: written.length });
  }
  return paths.sort((a, b) => a.offset - b.offset);
}

/** Whether a path in a text starts at a root, a drive or the home folder. */
export function looksAbsolute(path: string): boolean {
  return /^(?:[/~]|[A-Z]:)/.test(path);
}
