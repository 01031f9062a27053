// Reads the harnesses' transcripts as one stream of events. It only reads.
import type { HarnessName } from "../harnesses/harness.ts";
import { absolute, isInside } from "../host/paths.ts";
import { errorReason } from "../host/runtime.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { compare } from "../text/compare.ts";
import { digest } from "../text/digest.ts";
import { textAt } from "../text/mapping.ts";
import { Calls } from "./calls.ts";
import {
  isFiledElsewhere,
  type Transcript,
  transcriptsIn,
  unreadableWarning,
  unreadHistoryOf,
} from "./files.ts";
import type { Event, Row } from "./reader.ts";
import { READERS } from "./readers.ts";
import { rowsOf } from "./rows.ts";

/** An event with its conversation and its time. */
export type ConversationEvent = Event & {
  harness: HarnessName;
  conversation: string;
  /** The transcript. A subagent has its own, and one file's events come together. */
  transcript: string;
  /** The working directory. */
  folder: string;
  /** Milliseconds since the epoch. */
  time: number;
  /** When the transcript began. */
  began: number;
  /** The same in each copy of the event. */
  id?: string;
};

/** Tells an event's conversation from all others, of any harness. */
export function conversationOf(
  { harness, conversation }: ConversationEvent,
): string {
  return `${harness} ${conversation}`;
}

export interface Scope {
  /** The configuration folder of each harness to read. */
  homes: [HarnessName, string][];
  /** The folders whose conversations count; undefined for all. */
  roots?: string[];
  /** Whether a folder was one of `roots` until it was removed, by its repository's address. */
  wasCheckout?(folder: string, repository: string): boolean;
  /** The conversations of all the other folders count instead. */
  isInverted?: boolean;
  /** Called with the folder of each conversation that does not count. */
  onSkipped?(folder: string): void;
  /** The harnesses with no reader, whose history is named if it is there. */
  unreadable?: HarnessName[];
  since: number;
  onProgress?(done: number, total: number): void;
}

/** Each event once. A file that is not understood, or not whole, goes into `diagnostics`. */
export function* eventsIn(
  scope: Scope,
  diagnostics: Diagnostic[],
): Generator<ConversationEvent> {
  const names = [
    ...scope.homes.map(([name]) => name),
    ...scope.unreadable ?? [],
  ];
  diagnostics.push(...names.flatMap(unreadHistoryOf));
  // An original comes before its forks, so the events that they share are its own.
  const files = scope.homes.flatMap(([harness, home]) =>
    transcriptsIn(
      harness,
      home,
      diagnostics,
      scope.isInverted ? undefined : scope.roots,
    )
  )
    .filter(({ modified }) => modified >= scope.since)
    .sort((a, b) => a.created - b.created || compare(a.path, b.path));
  const megabytes = (size: number) => Math.floor(size / 1e6);
  const total = megabytes(files.reduce((sum, { size }) => sum + size, 0)) + 1;
  const seen: Seen = { rows: new Set(), families: new Map() };
  let done = 0;
  for (const file of files) {
    let problem;
    const onRead = (size: number) =>
      scope.onProgress?.(megabytes(done + size), total);
    try {
      problem = yield* eventsOf(file, scope, seen, onRead);
    } catch (error) {
      problem = errorReason(error);
    }
    if (problem) diagnostics.push(unreadableWarning(file.path, problem));
    done += file.size;
  }
  scope.onProgress?.(total, total);
}

/** What earlier transcripts held. A fork or a resumed conversation repeats their rows. */
interface Seen {
  /** Hashes of the rows' ids. Numbers take a fraction of the memory of strings. */
  rows: Set<number>;
  /** For each conversation, the original from which it descends. */
  families: Map<string, string>;
}

/** Returns what was not understood, if anything. */
function* eventsOf(
  file: Transcript,
  { roots, since, isInverted = false, onSkipped, wasCheckout }: Scope,
  seen: Seen,
  onRead: (size: number) => void,
): Generator<ConversationEvent, string | undefined> {
  const { harness, path } = file;
  const reader = READERS[harness]!;
  const [read, calls] = [reader.start(path), new Calls(reader)];
  const isOurs = (folder: string, repository?: string) => {
    // A path of another system, such as D:\app, is not below the working directory.
    const isInRoots = !roots ||
      roots.some((root) => isInside(absolute(folder, "/"), root)) ||
      Boolean(repository && wasCheckout?.(folder, repository));
    if (isInRoots === isInverted) onSkipped?.(folder);
    return isInRoots !== isInverted;
  };
  let cwd = reader.cwdOf?.(path, roots);
  if (cwd && !isOurs(cwd)) return undefined;

  let conversation: string | undefined,
    family: string | undefined,
    began: number | undefined,
    problem: string | undefined;
  let [time, isIdle, hasPrompt] = [file.modified, true, false];
  const locate = (all: Event[], id?: string) =>
    time < since ? [] : all.map((one): ConversationEvent => ({
      ...one,
      harness,
      conversation: conversation ?? path,
      transcript: path,
      folder: cwd!,
      time,
      began: began ?? time,
      id,
    }));

  for (const { data, fault } of rowsOf(path, reader.skips, onRead)) {
    try {
      if (fault) throw new Error(fault);
      isIdle &&= reader.isIdle(data);
      const row = read(data);
      if (!row) continue;
      if (row.cwd && !cwd && !isOurs(row.cwd, row.repository)) return undefined;
      cwd = row.cwd ?? cwd;
      conversation ??= row.session;
      if (row.family) family ??= familyOf(row.family, seen);
      const stamp = Date.parse(textAt(data, "timestamp") ?? "");
      if (stamp) [time, began] = [stamp, began ?? stamp];
      if (row.events.length === 0) continue;
      if (!cwd) throw new Error("it does not say in which folder it was held");

      hasPrompt ||= row.events.some(({ kind }) => kind === "prompt");
      const events = row.events.flatMap((raw) => calls.take(raw, cwd!));
      const id = row.id && `${family ?? ""} ${row.id}`;
      if (events.length > 0 && (!id || markIfNew(id, seen))) {
        yield* locate(events, id);
      }
    } catch (error) {
      problem ??= errorReason(error);
    }
  }
  if (cwd) yield* locate(calls.closeUnanswered());
  if (calls.hasStrayResult) problem ??= "a tool's result has no call";
  if (!cwd && roots && isFiledElsewhere(path, roots) !== isInverted) {
    return undefined;
  }
  return problem ??
    (hasPrompt || isIdle ? undefined : "no prompt was found in it");
}

function familyOf(
  { own, parent }: NonNullable<Row["family"]>,
  { families }: Seen,
): string {
  const first = parent ? families.get(parent) ?? parent : own;
  families.set(own, first);
  return first;
}

function markIfNew(id: string, { rows }: Seen): boolean {
  const hash = digest(id);
  const key = parseInt(hash.slice(2, 7) + hash.slice(9), 36);
  if (rows.has(key)) return false;
  rows.add(key);
  return true;
}
