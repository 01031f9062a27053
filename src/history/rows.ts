import { linesOf } from "../host/lines.ts";
import { COMPRESSED, readUnpacked } from "../host/unpack.ts";

const MAX_LINE = 16 * 1024 * 1024;

/** The parsed rows. A last line that is half-written is left out. */
export function* rowsOf(
  path: string,
  skips: RegExp | undefined,
  onRead: (size: number) => void,
): Generator<{ data?: unknown; fault?: string }> {
  const decoder = new TextDecoder();
  if (path.replace(COMPRESSED, "").endsWith(".json")) {
    return yield* rowsInJson(decoder.decode(readUnpacked(path)));
  }
  const isCompressed = COMPRESSED.test(path);
  let [line, size, parsed] = [0, 0, 0];
  let broken: string | undefined;
  for (
    const bytes of isCompressed
      ? linesIn(readUnpacked(path))
      : linesOf(path, MAX_LINE)
  ) {
    line++;
    if (!isCompressed) onRead(size += bytes?.length ?? MAX_LINE);
    const start = bytes ? decoder.decode(bytes.subarray(0, 200)) : "…";
    if (start.trim() === "") continue;
    if (broken) yield { fault: broken };
    broken = undefined;
    if (!bytes) yield { fault: `line ${line} is over the limit of 16 MiB` };
    if (!bytes || skips?.test(start)) continue;
    const rows = parseLine(decoder.decode(clipLongStrings(bytes)));
    parsed += rows.length;
    for (const data of rows) yield { data };
    if (rows.length > 0) continue;
    broken = `line ${line} is not JSON`;
    // Only the start of a row can be a row that is still being written.
    if (parsed === 0 && !start.startsWith("{")) yield { fault: broken };
  }
}

/** A line holds two rows where the line end between them was lost. Empty for one that is not JSON. */
function parseLine(text: string): unknown[] {
  let end = text.length;
  for (let tries = 0; tries < 8 && end > 0; tries++) {
    try {
      const first = JSON.parse(text.slice(0, end));
      return tries === 0 ? [first] : [first, JSON.parse(text.slice(end))];
    } catch {
      end = text.lastIndexOf('}{"', end - 2) + 1;
    }
  }
  return [];
}

/** Older versions of Gemini CLI keep a header, with the messages inside it. */
function rowsInJson(text: string): { data?: unknown; fault?: string }[] {
  try {
    const { messages, ...header } = JSON.parse(text);
    if (!Array.isArray(messages)) return [{ fault: "it has no messages" }];
    return [header, ...messages].map((data) => ({ data }));
  } catch {
    // The parser's own message would quote the conversation.
    return [{ fault: "it is not JSON" }];
  }
}

function* linesIn(bytes: Uint8Array): Generator<Uint8Array> {
  for (let start = 0; start < bytes.length;) {
    const end = bytes.indexOf(10, start) + 1 || bytes.length;
    yield bytes.subarray(start, end);
    start = end;
  }
}

/** Of a longer string, this many bytes are kept from each end. */
const KEPT = 4096;
const [QUOTE, BACKSLASH] = [34, 92];

/**
 * Drops the middle of each long string in a long line, in place. Tools' outputs are most of a
 * transcript, and parsing them whole fills memory faster than it is freed.
 */
function clipLongStrings(line: Uint8Array): Uint8Array {
  if (line.length < 16 * KEPT) return line;
  let [size, copied, start] = [0, 0, -1];
  const keep = (end: number) => {
    line.copyWithin(size, copied, end);
    size += end - copied;
  };
  for (let at = 0; at < line.length; at++) {
    if (line[at] === BACKSLASH) at++;
    else if (line[at] !== QUOTE) continue;
    else if (start < 0) start = at;
    else {
      const [from, to] = [start + KEPT, at - KEPT].map((mark) =>
        at - start > 3 * KEPT ? outsideEscape(line, mark) : -1
      );
      if (from >= 0 && to > from && to < at) {
        keep(from);
        copied = to;
      }
      start = -1;
    }
  }
  keep(line.length);
  return line.subarray(0, size);
}

/** The first offset from `at` on that is not inside an escape such as `\u0416`. */
function outsideEscape(line: Uint8Array, at: number): number {
  while (at < line.length && line.subarray(at - 6, at).includes(BACKSLASH)) {
    at++;
  }
  return at;
}
