// Finds the front matter and splits it into entries. Values are read in
// fields.ts, one at a time, so that a bad line spoils no other.
import { LINE_END } from "../../text/lines.ts";
import { byteLength } from "../../text/size.ts";
import { NOT_UTF8, type ScanFinding } from "../diagnostic.ts";
import { conflictAt, firstSide, isMarker } from "./conflict.ts";

/** The most bytes that may precede the closing fence. */
export const FRONT_MATTER_LIMIT = 16 * 1024;

/** One top-level `key: value`, with the lines that continue it. */
export interface Entry {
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
  entries: Entry[];
  /** The lines that belong to no entry and are not comments. */
  strays: number[];
  /** The line of the opening fence; 0 with no front matter. */
  opens: number;
  /** The line of the closing fence, after which the body starts. */
  closes: number;
  /** Why there is nothing to read. */
  finding?: ScanFinding;
  /** It has the markers of a merge conflict, of which the first side is read. */
  conflict?: ScanFinding;
}

/** Generators put an HTML comment, such as a licence, above the fence. */
const OPENING = /^\s*(?:<!--(?:(?!-->)[^])*-->\s*)*---[^\S\r\n]*(?:\r\n?|\n|$)/;
const CLOSING = /[\r\n]---[^\S\r\n]*(?:[\r\n]|$)/g;
const KEY = /^(["']?)([\w\xc0-\uffff][\w\xc0-\uffff.-]*)\1[ \t]*:\s*/;

const lenient = new TextDecoder();

/**
 * Reads the front matter from a file's bytes. With `isWhole` false they are
 * only its head, and the result is undefined when more is needed.
 */
export function parseFrontMatter(bytes: Uint8Array): FrontMatter;
export function parseFrontMatter(
  bytes: Uint8Array,
  isWhole: boolean,
): FrontMatter | undefined;
export function parseFrontMatter(
  bytes: Uint8Array,
  isWhole = true,
): FrontMatter | undefined {
  const text = lenient.decode(bytes.subarray(0, 2 * FRONT_MATTER_LIMIT));
  return parseText(text, isWhole, bytes);
}

/** The front matter of a file that has been read whole. */
export function frontMatterOf(text: string): FrontMatter {
  const start = text.startsWith("\ufeff") ? 1 : 0;
  return parseText(text.slice(start, 2 * FRONT_MATTER_LIMIT), true)!;
}

/** `bytes` show whether a U+FFFD in the text was typed, or replaces invalid UTF-8. */
function parseText(
  text: string,
  isWhole: boolean,
  bytes?: Uint8Array,
): FrontMatter | undefined {
  const opening = OPENING.exec(text)?.[0];
  if (opening === undefined) {
    if (!isWhole) return undefined;
    if (isMarker(text.split(LINE_END, 1)[0])) {
      return emptyFrontMatter(conflictAt(1));
    }
    return emptyFrontMatter(/^[\ufffd\0]|^.\0/.test(text) ? NOT_UTF8 : MISSING);
  }
  const opens = opening.trimEnd().split(LINE_END).length;
  CLOSING.lastIndex = opening.length - 1;
  const closing = CLOSING.exec(text);
  if (!isWhole && (!closing || CLOSING.lastIndex === text.length)) {
    return undefined;
  }

  const end = closing ? closing.index + 1 : text.length;
  const block = text.slice(opening.length, end);
  const size = byteLength(text.slice(0, end));
  if (size > FRONT_MATTER_LIMIT) {
    return emptyFrontMatter({ ...TOO_LARGE, line: opens });
  }
  if (!closing) return emptyFrontMatter({ ...UNCLOSED, line: opens });
  if (bytes && block.includes("\ufffd") && !isUtf8(bytes.subarray(0, size))) {
    return emptyFrontMatter(NOT_UTF8);
  }
  const lines = block.split(LINE_END);
  const marker = /^(?:<{7}|={7}|>{7})/m.test(block)
    ? lines.findIndex(isMarker)
    : -1;
  const ours = marker < 0 ? lines : firstSide(lines);
  const { entries, strays } = splitEntries(ours, opens + 1);
  const closes = opens + lines.length;
  const front = { block, entries, strays, opens, closes };
  if (marker < 0) return front;
  const conflict = conflictAt(opens + 1 + marker);
  return { ...front, block: ours.join("\n"), conflict };
}

function splitEntries(
  lines: string[],
  firstLine: number,
): Pick<FrontMatter, "entries" | "strays"> {
  const entries: Entry[] = [];
  const strays: number[] = [];
  let margin: number | undefined;
  let open: Entry | undefined;
  lines.forEach((text, index) => {
    const line = firstLine + index;
    const indent = text.length - text.trimStart().length;
    if (
      indent === text.length ||
      (text[indent] === "#" && (indent === 0 || !open))
    ) return;
    margin ??= indent;
    const key = indent <= margin && KEY.exec(text.slice(indent));
    // A wrapped line that starts with a URL is not the key `https`.
    if (key && !text.startsWith("://", indent + key[2].length)) {
      const column = indent + key[0].length;
      entries.push(open = { key: key[2], line, lines: [text], column });
    } else if (open && (indent > margin || isWrapped(open, line))) {
      const next = open.line + open.lines.length - firstLine;
      for (let at = next; at <= index; at++) open.lines.push(lines[at]);
    } else {
      strays.push(line);
      open = undefined;
    }
  });
  return { entries, strays };
}

/** Text may run on with no indent, up to a blank line. A name never does. */
function isWrapped({ key, line, lines }: Entry, next: number): boolean {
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

const MISSING: ScanFinding = {
  rule: "front-matter-missing",
  message: "The file does not start with front matter",
  hint: "Make the first line ---, then the keys, then another --- line.",
};

const UNCLOSED: ScanFinding = {
  rule: "front-matter-unclosed",
  message: "The front matter has no closing fence",
  hint: "Add a line that holds only --- after the last key.",
};

const TOO_LARGE: ScanFinding = {
  rule: "front-matter-too-large",
  message: "The front matter has no closing fence within the limit of 16 KiB",
  hint: "Add the missing --- line, or move the long text into the body.",
};
