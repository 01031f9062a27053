// Reads the harnesses' transcripts as one stream of events, in little memory.
import type { HarnessName } from "../harnesses/harness.ts";
import {
  COMPRESSED,
  readByteLines,
  readUnpacked,
} from "../host/large_files.ts";
import { absolute, isInside } from "../host/paths.ts";
import { errorReason } from "../host/runtime.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { compare } from "../text/compare.ts";
import { getString } from "../text/data.ts";
import { digest } from "../text/digest.ts";
import { CallPairer } from "./calls.ts";
import {
  findTranscripts,
  isInOtherProject,
  type TranscriptFile,
  warnNotUnderstood,
  warnUnsupportedHistory,
} from "./files.ts";
import { READERS } from "./readers/all.ts";
import type { TranscriptEvent } from "./readers/reader.ts";
import type { HistoryScope } from "./scope.ts";

/** An event with its conversation and its time. */
export type ConversationEvent = TranscriptEvent & {
  harness: HarnessName;
  conversation: string;
  /** The transcript's path. A subagent has its own, and one file's events come together. */
  transcript: string;
  /** The working directory. */
  folder: string;
  /** In milliseconds since the epoch. */
  time: number;
  /** When the transcript began. */
  began: number;
};

/** Returns an id for the event's conversation that is unique across harnesses. */
export function uniqueConversationId(event: ConversationEvent): string {
  return `${event.harness} ${event.conversation}`;
}

/** What earlier transcripts held. A fork or a resumed conversation repeats their rows. */
interface SeenRows {
  /** Hashes of the rows' ids. Numbers take a fraction of the memory of strings. */
  hashes: Set<number>;
  /** For each conversation, the original from which it descends. */
  originals: Map<string, string>;
}

/** Yields each event once. A file that is not wholly understood goes into `diagnostics`. */
export function* readEvents(
  scope: HistoryScope,
  diagnostics: Diagnostic[],
): Generator<ConversationEvent> {
  const all = [...scope.harnesses, ...scope.unsupported];
  diagnostics.push(...all.flatMap(warnUnsupportedHistory));
  const roots = scope.isInverted ? undefined : scope.roots;
  // An original comes before its forks, so the events that they share count for it.
  const files = scope.harnesses
    .flatMap((harness) => findTranscripts(harness, roots, diagnostics))
    .filter(({ modified }) => modified >= scope.since)
    .sort((a, b) => a.created - b.created || compare(a.path, b.path));
  const megabytes = (size: number) => Math.floor(size / 1e6);
  const total = megabytes(files.reduce((sum, { size }) => sum + size, 0)) + 1;
  const seen: SeenRows = { hashes: new Set(), originals: new Map() };
  let done = 0;
  const onRead = (size: number) =>
    scope.onProgress?.(megabytes(done + size), total);
  for (const file of files) {
    let problem;
    try {
      problem = yield* readTranscript(file, scope, seen, onRead);
    } catch (error) {
      problem = errorReason(error);
    }
    if (problem) diagnostics.push(warnNotUnderstood(file.path, problem));
    done += file.size;
  }
  scope.onProgress?.(total, total);
}

/** Yields a file's events, and returns the first thing in it that was not understood. */
function* readTranscript(
  { harness, path, modified }: TranscriptFile,
  scope: HistoryScope,
  seen: SeenRows,
  onRead: (size: number) => void,
): Generator<ConversationEvent, string | undefined> {
  const { roots, since, isInverted = false } = scope;
  const reader = READERS[harness]!;
  const [parseRow, calls] = [
    reader.createRowParser(path),
    new CallPairer(reader),
  ];
  let cwd = reader.findCwd?.(path, roots);
  if (cwd && !admitFolder(scope, cwd)) return undefined;

  let conversation: string | undefined;
  let original: string | undefined;
  let began: number | undefined;
  let problem: string | undefined;
  let [time, expectsPrompt, hasPrompt] = [modified, false, false];
  function addContext(events: TranscriptEvent[]): ConversationEvent[] {
    if (time < since) return [];
    return events.map((event) => ({
      ...event,
      harness,
      conversation: conversation ?? path,
      transcript: path,
      folder: cwd!,
      time,
      began: began ?? time,
    }));
  }

  for (
    const { data, problem: broken } of readRows(path, reader.skips, onRead)
  ) {
    try {
      if (broken) throw new Error(broken);
      expectsPrompt ||= !reader.needsNoPrompt(data);
      const row = parseRow(data);
      if (!row) continue;
      if (!cwd && row.cwd && !admitFolder(scope, row.cwd, row.repository)) {
        return undefined;
      }
      cwd = row.cwd ?? cwd;
      conversation ??= row.session;
      if (row.lineage && original === undefined) {
        const { own, parent } = row.lineage;
        original = parent ? seen.originals.get(parent) ?? parent : own;
        seen.originals.set(own, original);
      }
      const stamp = Date.parse(getString(data, "timestamp") ?? "");
      if (stamp) [time, began] = [stamp, began ?? stamp];
      if (row.events.length === 0) continue;
      if (!cwd) throw new Error("it does not say in which folder it was held");

      hasPrompt ||= row.events.some(({ kind }) => kind === "prompt");
      const events = row.events.flatMap((raw) => calls.take(raw, cwd!));
      if (events.length === 0) continue;
      if (!row.id || markIfNew(`${original ?? ""} ${row.id}`, seen)) {
        yield* addContext(events);
      }
    } catch (error) {
      problem ??= errorReason(error);
    }
  }
  if (cwd) yield* addContext(calls.closeUnanswered());
  else if (roots && isInOtherProject(path, roots) !== isInverted) return;
  if (calls.hasStrayResult) problem ??= "a tool's result has no call";
  if (expectsPrompt && !hasPrompt) problem ??= "no prompt was found in it";
  return problem;
}

/** Whether a conversation in this folder counts. If not, the scope is told of the folder. */
function admitFolder(
  { roots, wasCheckout, isInverted, onSkipped }: HistoryScope,
  folder: string,
  repository?: string,
): boolean {
  // A path from another system, such as D:\app, must not resolve below the working directory.
  const isInRoots = !roots ||
    roots.some((root) => isInside(absolute(folder, "/"), root)) ||
    Boolean(repository && wasCheckout(folder, repository));
  const counts = isInverted ? !isInRoots : isInRoots;
  if (!counts) onSkipped?.(folder);
  return counts;
}

function markIfNew(id: string, { hashes }: SeenRows): boolean {
  // Ten digits in base 36 are as many as a number holds exactly.
  const digits = digest(id);
  const hash = parseInt(digits.slice(2, 7) + digits.slice(9), 36);
  if (hashes.has(hash)) return false;
  hashes.add(hash);
  return true;
}

const MAX_ROW_BYTES = 16 * 1024 * 1024;

/** A parsed row, or the reason why one could not be parsed. */
interface RowOrProblem {
  data?: unknown;
  problem?: string;
}

/** A last line that is only half written is left out, and is no problem. */
function* readRows(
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
