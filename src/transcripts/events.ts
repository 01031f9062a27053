// Reads the harnesses' transcripts as one stream of events. It only reads.
import type { HarnessName } from "../harnesses/harness.ts";
import { isInside, resolve } from "../host/paths.ts";
import { reasonOf } from "../host/runtime.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { compare } from "../text/compare.ts";
import { digest } from "../text/digest.ts";
import { textAt } from "../text/mapping.ts";
import { Calls } from "./calls.ts";
import {
  isFiledElsewhere,
  notUnderstood,
  READERS,
  type Transcript,
  transcriptsIn,
} from "./files.ts";
import type { Happening, Row } from "./reader.ts";
import { rowsOf } from "./rows.ts";

export type Occurrence = Happening & {
  harness: HarnessName;
  conversation: string;
  /** The transcript. A subagent has its own, and one file's events come together. */
  transcript: string;
  /** Milliseconds since the epoch. */
  time: number;
  /** When the transcript began. */
  began: number;
  /** The same in each copy of the event. */
  id?: string;
};

/** Tells an event's conversation from all others, of any harness. */
export function conversationOf({ harness, conversation }: Occurrence): string {
  return `${harness} ${conversation}`;
}

export interface Scope {
  /** The configuration folder of each harness to read. */
  homes: [HarnessName, string][];
  /** The folders whose conversations count; undefined for all. */
  roots?: string[];
  since: number;
  onProgress?(done: number, total: number): void;
}

/** Each event once. A file that is not understood, or not whole, goes into `diagnostics`. */
export function* eventsIn(
  scope: Scope,
  diagnostics: Diagnostic[],
): Generator<Occurrence> {
  // An original comes before its forks, so the events that they share are its own.
  const files = scope.homes.flatMap(([harness, home]) =>
    transcriptsIn(harness, home, diagnostics)
  )
    .filter(({ modified }) => modified >= scope.since)
    .sort((a, b) => a.created - b.created || compare(a.path, b.path));
  const megabytes = (size: number) => Math.floor(size / 1e6);
  const total = megabytes(files.reduce((sum, { size }) => sum + size, 0)) + 1;
  const known: Known = { rows: new Set(), families: new Map() };
  let done = 0;
  for (const file of files) {
    let problem;
    try {
      problem = yield* eventsOf(
        file,
        scope,
        known,
        (size) => scope.onProgress?.(megabytes(done + size), total),
      );
    } catch (error) {
      problem = reasonOf(error);
    }
    if (problem) diagnostics.push(notUnderstood(file.path, problem));
    done += file.size;
  }
  scope.onProgress?.(total, total);
}

interface Known {
  /** As numbers, which take a fraction of the memory. */
  rows: Set<number>;
  /** The first of the family of each conversation. */
  families: Map<string, string>;
}

/** Returns what was not understood, if anything. */
function* eventsOf(
  file: Transcript,
  { roots, since }: Scope,
  known: Known,
  onRead: (size: number) => void,
): Generator<Occurrence, string | undefined> {
  const { harness, path } = file;
  const reader = READERS[harness]!;
  const calls = new Calls(reader);
  const isOurs = (folder: string) =>
    !roots || roots.some((root) => isInside(resolve(folder), root));
  let cwd = reader.cwdOf?.(path);
  if (cwd && !isOurs(cwd)) return undefined;

  let conversation: string | undefined,
    family: string | undefined,
    began: number | undefined,
    problem: string | undefined;
  let [time, isIdle, hasPrompt] = [file.modified, true, false];
  const placed = (all: Happening[], id?: string) =>
    time < since ? [] : all.map((one): Occurrence => ({
      ...one,
      harness,
      conversation: conversation ?? path,
      transcript: path,
      time,
      began: began ?? time,
      id,
    }));

  for (const { data, fault } of rowsOf(path, reader.skips, onRead)) {
    try {
      if (fault) throw new Error(fault);
      isIdle &&= reader.isIdle(data);
      const row = reader.read(data, path);
      if (!row) continue;
      if (row.cwd && !cwd && !isOurs(row.cwd)) return undefined;
      cwd = row.cwd ?? cwd;
      conversation ??= row.session;
      if (row.family) family ??= familyOf(row.family, known);
      const stamp = Date.parse(textAt(data, "timestamp") ?? "");
      if (stamp) [time, began] = [stamp, began ?? stamp];
      if (row.steps.length === 0) continue;
      if (!cwd) throw new Error("it does not say in which folder it was held");

      hasPrompt ||= row.steps.some(({ kind }) => kind === "prompt");
      const happenings = row.steps.flatMap((step) => calls.take(step, cwd!));
      const id = row.id && `${family ?? ""} ${row.id}`;
      if (happenings.length > 0 && (!id || isFirstSight(id, known))) {
        yield* placed(happenings, id);
      }
    } catch (error) {
      problem ??= reasonOf(error);
    }
  }
  if (cwd) yield* placed(calls.unanswered(cwd));
  if (!cwd && roots && isFiledElsewhere(path, roots)) return undefined;
  return problem ??
    (hasPrompt || isIdle ? undefined : "no prompt was found in it");
}

function familyOf(
  { own, parent }: NonNullable<Row["family"]>,
  { families }: Known,
): string {
  const first = parent ? families.get(parent) ?? parent : own;
  families.set(own, first);
  return first;
}

function isFirstSight(id: string, { rows }: Known): boolean {
  const hash = digest(id);
  const key = parseInt(hash.slice(2, 7) + hash.slice(9), 36);
  if (rows.has(key)) return false;
  rows.add(key);
  return true;
}
