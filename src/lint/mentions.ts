// Finds the places where Markdown names a file.
import { classify } from "../text/markdown.ts";

export interface Mention {
  /** From the skill's folder, with no prefix, anchor or leading `./`. */
  path: string;
  line: number;
  /** `link` only in prose: in code, link syntax is an example. */
  form: "link" | "prose" | "code" | "fence";
  /** A variable or the skill's own name says that the path is in the skill. */
  isAnchored: boolean;
  /** It is written with `./` in front. */
  isDotted: boolean;
  /** The language of the fence that it is in. */
  language: string;
  /** The line's text on each side, cut to a sentence's length. */
  before: string;
  after: string;
  /** The lines above and below, into which the sentence may run. */
  neighbours: [string, string];
}

const VARIABLE =
  /^(?:\$?\{?(?:\w+_)?SKILL_(?:DIR|ROOT|PATH|HOME)\}?|[{<]{1,2}(?:base_?dir|(?:path[-_]to[-_])?(?:this[-_])?skill(?:[-_]?(?:dir|directory|root|path|folder))?)[}>]{1,2})\//i;
const LINK =
  /\]\(\s{0,9}(?:<([^<>\n]{1,300})>|((?:[^\s()]|\([^\s()]{0,99}\)){1,300}))(?:\s{1,9}["'(][^\n]{0,300}?)?\s{0,9}\)|^ {0,3}\[[^^\]][^\]]{0,99}\]:\s+(\S+)(?:\s+["'(].*)?$|<(?:img|a)\s[^<>]{0,300}?(?:src|href)="([^"]{1,300})"/g;
/** No path is longer. */
const MAX_LENGTH = 300;
const IN_PROSE = /[./\\]\S/;
/** In code, a bare `a.b` is far more often a property than a file. */
const IN_CODE = /[\w}>][/\\][\w\xc0-\uffff]|\.sh\b/;
/** Letters by range, which is faster than `\p{L}`, and the signs of variables and globs. */
const SIGNS = "\\w\\xc0-\\u1fff\\u3041-\\ud7ff~$@{}<>*%+\\-";
/** A whole run of those, with a dot or a slash inside. */
const TOKEN = new RegExp(
  `(?<![${SIGNS}])[${SIGNS}]*[./\\\\][${SIGNS}./\\\\]+`,
  "g",
);

/** `names` are those under which the skill may be installed. */
export function mentionsIn(
  body: string,
  firstLine: number,
  names: string[],
): Mention[] {
  const mentions: Mention[] = [];
  const lines = body.split("\n");
  classify(lines).forEach(({ text, kind, language }, index) => {
    const fence = kind === "code";
    if (!fence && kind !== "prose") return;
    const sign = fence ? IN_CODE : IN_PROSE;
    if (!sign.test(text)) return;

    const add = (written: string, at: number, form: Mention["form"]) => {
      const place = placeOf(
        form === "link" ? decoded(written) : written,
        names,
      );
      if (!place) return;
      mentions.push({
        path: place.path,
        isAnchored: place.isAnchored,
        isDotted: place.isDotted,
        line: firstLine + index,
        form,
        language,
        before: text.slice(Math.max(0, at - 120), at),
        after: text.slice(at + written.length, at + written.length + 120),
        neighbours: [
          lines[index - 1]?.slice(-120) ?? "",
          lines[index + 1]?.slice(0, 120) ?? "",
        ],
      });
    };
    const isCode = fence ? () => true : codeSpans(text);
    const rest = !/\][(:]|="/.test(text)
      ? text
      : text.replace(LINK, (link: string, ...groups) => {
        const [target, at] = [groups.slice(0, 4).join(""), groups[4]];
        if (!isCode(at)) add(target, at + link.indexOf(target), "link");
        return " ".repeat(link.length);
      });
    for (const { 0: token, index: at } of rest.matchAll(TOKEN)) {
      if (token.length > MAX_LENGTH || !sign.test(token)) continue;
      const written = token.replace(/^\*\*(?=\w)|(?<=\w)\*\*\.?$|\.$/g, "");
      if (!/[/\\]|\.[a-z]\w{0,5}$/.test(written) || text[at - 1] === ":") {
        continue;
      }
      const start = at + token.indexOf(written);
      add(written, start, fence ? "fence" : isCode(at) ? "code" : "prose");
    }
  });
  return mentions;
}

/** Returns a test of whether an offset is between backticks. */
function codeSpans(text: string): (offset: number) => boolean {
  if (!text.includes("`")) return () => false;
  const isCode = new Uint8Array(text.length);
  let open: RegExpExecArray | undefined;
  for (const run of text.matchAll(/`+/g)) {
    if (!open) open = run;
    else if (run[0] === open[0]) {
      isCode.fill(1, open.index, run.index);
      open = undefined;
    }
  }
  return (offset) => isCode[offset] === 1;
}

function decoded(target: string): string {
  const path = target.replace(/[#?].*/, "").replace(/\\(?=[_() ])/g, "");
  try {
    return decodeURIComponent(path);
  } catch {
    return path; // A percent sign that escapes nothing.
  }
}

function placeOf(
  written: string,
  names: string[],
): Pick<Mention, "path" | "isAnchored" | "isDotted"> | undefined {
  const path = written.replaceAll("\\", "/").replace(/^@/, "");
  if (/^[a-z][\w+.-]*:|^\/\/|^www\.|\0/i.test(path)) return undefined;
  const [, installed, name] = /^((?:.*\/)?skills\/([^/]+)\/)/.exec(path) ?? [];
  const prefix = VARIABLE.exec(path)?.[0] ??
    (names.includes(name) ? installed : "");
  const rest = path.slice(prefix.length).replace(/^(?:\.\/)+/, "");
  return /^(?:[/~]|$)/.test(rest) ? undefined : {
    path: rest,
    isAnchored: prefix !== "",
    isDotted: path.startsWith("./"),
  };
}
