// Reads a transcript's file as JSON rows, in little memory.
import {
  COMPRESSED,
  readByteLines,
  readUnpacked,
} from "../host/large_files.ts";

const MAX_ROW_BYTES = 16 * 1024 * 1024;

/** A parsed row, or the reason why one could not be parsed. */
interface RowOrProblem {
  data?: unknown;
  problem?: string;
}

/** A last line that is only half written is left out, and is no problem. */
export function* readRows(
  path: string,
  skips: RegExp | undefined,
  onRead: (size: number) => void,
): Generator<RowOrProblem> {
  const decoder = new TextDecoder();
  if (path.replace(COMPRESSED, "").endsWith(".json")) {
    return yield* parseWholeJson(decoder.decode(readUnpacked(path)));
  }
  const isCompressed = COMPRESSED.test(path);
  const lines = isCompressed
    ? splitByteLines(readUnpacked(path))
    : readByteLines(path, MAX_ROW_BYTES);
  let [line, size, hasRows] = [0, 0, false];
  // A broken line is reported only once another follows it.
  let pending: string | undefined;
  for (const bytes of lines) {
    line++;
    size += bytes?.length ?? MAX_ROW_BYTES;
    if (!isCompressed) onRead(size);
    const start = decoder.decode(bytes?.subarray(0, 200));
    if (bytes && start.trim() === "") continue;
    if (pending) yield { problem: pending };
    pending = undefined;
    if (!bytes) yield { problem: `line ${line} is over the limit of 16 MiB` };
    if (!bytes || skips?.test(start)) continue;
    const rows = parseRowLine(decoder.decode(clipLongStrings(bytes)));
    for (const data of rows) yield { data };
    hasRows ||= rows.length > 0;
    if (rows.length > 0) continue;
    pending = `line ${line} is not JSON`;
    // A file that does not even start like a row is not merely half written.
    if (!hasRows && !start.startsWith("{")) yield { problem: pending };
  }
}

/** Returns one row, two if the line end between them was lost, or none if it is not JSON. */
function parseRowLine(text: string): unknown[] {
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

/** Older versions of Gemini CLI write one JSON value, a header with the messages inside it. */
function parseWholeJson(text: string): RowOrProblem[] {
  try {
    const { messages, ...header } = JSON.parse(text);
    if (!Array.isArray(messages)) return [{ problem: "it has no messages" }];
    return [header, ...messages].map((data) => ({ data }));
  } catch {
    // The parser's own message would quote the conversation.
    return [{ problem: "it is not JSON" }];
  }
}

function* splitByteLines(bytes: Uint8Array): Generator<Uint8Array> {
  for (let start = 0; start < bytes.length;) {
    const end = bytes.indexOf(10, start) + 1 || bytes.length;
    yield bytes.subarray(start, end);
    start = end;
  }
}

/** This many bytes are kept from each end of a long string. */
const KEPT_BYTES = 4096;
const [QUOTE_BYTE, BACKSLASH_BYTE] = [34, 92];

/**
 * Drops the middle of each long string in a long line, in place. Tools' outputs are most of a
 * transcript, and parsing them whole fills memory faster than it is freed.
 */
function clipLongStrings(line: Uint8Array): Uint8Array {
  if (line.length < 16 * KEPT_BYTES) return line;
  // The first `size` bytes are the result so far, and the input resumes at `next`.
  let [size, next, opening] = [0, 0, -1];
  const keepUpTo = (end: number) => {
    line.copyWithin(size, next, end);
    size += end - next;
  };
  for (let at = 0; at < line.length; at++) {
    if (line[at] === BACKSLASH_BYTE) at++;
    else if (line[at] !== QUOTE_BYTE) continue;
    else if (opening < 0) opening = at;
    else if (at - opening <= 3 * KEPT_BYTES) opening = -1;
    else {
      const from = skipEscape(line, opening + KEPT_BYTES);
      const to = skipEscape(line, at - KEPT_BYTES);
      if (from < to && to < at) {
        keepUpTo(from);
        next = to;
      }
      opening = -1;
    }
  }
  keepUpTo(line.length);
  return line.subarray(0, size);
}

/** Returns the first offset from `at` on that is not inside an escape such as `\u0416`. */
function skipEscape(line: Uint8Array, at: number): number {
  while (
    at < line.length && line.subarray(at - 6, at).includes(BACKSLASH_BYTE)
  ) {
    at++;
  }
  return at;
}
