// Finds the front matter and splits it into entries. Values are read in
// fields.ts, one at a time, so that one bad line does not spoil the others.
import { LINE_END } from "../../text/lines.ts";
import { byteLength } from "../../text/size.ts";
import { NOT_UTF8, type ScanFinding } from "../diagnostic.ts";

/** The most bytes that may precede the closing fence. */
export const FRONT_MATTER_LIMIT = 16 * 1024;

/** One top-level `key: value`, with the lines that continue it. */
export interface FrontMatterEntry {
  key: string;
  /** The key's line in the file, from 1. */
  line: number;
  /** The source lines, the key's first. */
  lines: string[];
  /** Where the value starts in the first line. */
  column: number;
}

export interface FrontMatter {
  /** The text between the fences. */
  block: string;
  entries: FrontMatterEntry[];
  /** The lines that belong to no entry and are not comments. */
  strays: number[];
  /** The line of the opening fence, or 0 when there is no front matter. */
  opens: number;
  /** The line of the closing fence, after which the body starts. */
  closes: number;
  /** Why there is nothing to read. */
  finding?: ScanFinding;
  /** Set when it has a merge conflict, in which case only the first side is read. */
  conflict?: ScanFinding;
}

/** Generators put an HTML comment, such as a licence, above the fence. */
const LEADING_COMMENTS = /\s*(?:<!--(?:(?!-->)[^])*-->\s*)*/;
const OPENING_FENCE = new RegExp(
  `^${LEADING_COMMENTS.source}---[^\\S\\r\\n]*(?:\\r\\n?|\\n|$)`,
);
const CLOSING_FENCE = /[\r\n]---[^\S\r\n]*(?:[\r\n]|$)/g;
/** A key, perhaps in quotes, with its colon. The second group is the key. */
const ENTRY_KEY = /^(["']?)([\w\xc0-\uffff][\w\xc0-\uffff.-]*)\1[ \t]*:\s*/;
/** How UTF-16 starts when it is decoded as UTF-8. */
const UTF16_START = /^[\ufffd\0]|^.\0/;

const lenientDecoder = new TextDecoder();

/** Reads the front matter from the first bytes of a file. */
export function decodeFrontMatter(bytes: Uint8Array): FrontMatter {
  const start = bytes.subarray(0, 2 * FRONT_MATTER_LIMIT);
  return splitFrontMatter(lenientDecoder.decode(start), bytes);
}

/** Reads the front matter from the text of a file. */
export function readFrontMatter(text: string): FrontMatter {
  const start = text.startsWith("\ufeff") ? 1 : 0;
  return splitFrontMatter(text.slice(start, 2 * FRONT_MATTER_LIMIT));
}

/** `bytes` show whether a U+FFFD in the text was typed, or replaces invalid UTF-8. */
function splitFrontMatter(text: string, bytes?: Uint8Array): FrontMatter {
  const opening = OPENING_FENCE.exec(text)?.[0];
  if (opening === undefined) {
    const [firstLine] = text.split(LINE_END, 1);
    if (isConflictMarker(firstLine)) {
      return emptyFrontMatter(mergeConflictFinding(1));
    }
    return emptyFrontMatter(UTF16_START.test(text) ? NOT_UTF8 : NO_FENCE);
  }
  const opens = opening.trimEnd().split(LINE_END).length;
  CLOSING_FENCE.lastIndex = opening.length - 1;
  const closing = CLOSING_FENCE.exec(text);
  const end = closing ? closing.index + 1 : text.length;
  const block = text.slice(opening.length, end);
  const size = byteLength(text.slice(0, end));
  if (size > FRONT_MATTER_LIMIT) {
    return emptyFrontMatter({ ...BLOCK_TOO_LARGE, line: opens });
  }
  if (!closing) return emptyFrontMatter({ ...NO_CLOSING_FENCE, line: opens });
  if (bytes && block.includes("\ufffd") && !isUtf8(bytes.subarray(0, size))) {
    return emptyFrontMatter(NOT_UTF8);
  }

  const lines = block.split(LINE_END);
  const closes = opens + lines.length;
  const hasMarker = /^(?:<{7}|={7}|>{7})/m.test(block) &&
    lines.some(isConflictMarker);
  if (!hasMarker) {
    return { block, ...splitEntries(lines, opens + 1), opens, closes };
  }
  const kept = keepFirstSide(lines);
  return {
    block: kept.join("\n"),
    ...splitEntries(kept, opens + 1),
    opens,
    closes,
    conflict: mergeConflictFinding(
      opens + 1 + lines.findIndex(isConflictMarker),
    ),
  };
}

function splitEntries(
  lines: string[],
  firstLine: number,
): Pick<FrontMatter, "entries" | "strays"> {
  const entries: FrontMatterEntry[] = [];
  const strays: number[] = [];
  let margin: number | undefined;
  let open: FrontMatterEntry | undefined;
  lines.forEach((text, index) => {
    const line = firstLine + index;
    const indent = text.length - text.trimStart().length;
    const isComment = text[indent] === "#" && (indent === 0 || !open);
    if (indent === text.length || isComment) return;
    margin ??= indent;
    const key = indent <= margin && ENTRY_KEY.exec(text.slice(indent));
    // A wrapped line that starts with a URL is not the key `https`.
    if (key && !text.startsWith("://", indent + key[2].length)) {
      const column = indent + key[0].length;
      open = { key: key[2], line, lines: [text], column };
      entries.push(open);
    } else if (open && (indent > margin || isWrapped(open, line))) {
      // The blank lines and comments that were skipped belong to the entry too.
      const next = open.line + open.lines.length - firstLine;
      for (let at = next; at <= index; at++) open.lines.push(lines[at]);
    } else {
      strays.push(line);
      open = undefined;
    }
  });
  return { entries, strays };
}

/** A value other than the name may continue with no indent, up to a blank line. */
function isWrapped(
  { key, line, lines }: FrontMatterEntry,
  next: number,
): boolean {
  return next === line + lines.length && key !== "name";
}

function isUtf8(bytes: Uint8Array): boolean {
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(bytes, { stream: true });
    return true;
  } catch {
    return false;
  }
}

function emptyFrontMatter(finding: ScanFinding): FrontMatter {
  return { block: "", entries: [], strays: [], opens: 0, closes: 0, finding };
}

const NO_FENCE: ScanFinding = {
  rule: "front-matter-missing",
  message: "The file does not start with front matter",
  hint: "Make the first line ---, then the keys, then another --- line.",
};

const NO_CLOSING_FENCE: ScanFinding = {
  rule: "front-matter-unclosed",
  message: "The front matter has no closing fence",
  hint: "Add a line that holds only --- after the last key.",
};

const BLOCK_TOO_LARGE: ScanFinding = {
  rule: "front-matter-too-large",
  message: "The front matter has no closing fence within the limit of 16 KiB",
  hint: "Add the missing --- line, or move the long text into the body.",
};

export function isConflictMarker(line: string): boolean {
  return /^(?:[<>|]{7}(?: |$)|={7}$)/.test(line);
}

/** Keeps the first side of each conflict. The rest is blanked, so that each line keeps its number. */
export function keepFirstSide(lines: string[]): string[] {
  let isOther = false;
  return lines.map((line) => {
    if (isConflictMarker(line)) isOther = line[0] === "=" || line[0] === "|";
    return isOther || isConflictMarker(line) ? "" : line;
  });
}

export function mergeConflictFinding(line: number): ScanFinding {
  return {
    rule: "merge-conflict",
    line,
    message: "The file has the markers of a merge conflict",
    hint: "Keep one side, or join the two, and remove the markers.",
  };
}
