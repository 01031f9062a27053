// Follows the live branch of a harness's transcript, and notes which of our items
// are on it. Only the rows that are new since the last call are read.
import { findPointedNames } from "../catalogue/pointers.ts";
import { findSkillOpenings } from "../history/calls.ts";
import type {
  HistoryChange,
  RawEvent,
  TranscriptReader,
} from "../history/readers/reader.ts";
import { dirname } from "../host/paths.ts";
import { readPart, tryStat } from "../host/read.ts";
import { digest } from "../text/digest.ts";
import {
  dropRepeats,
  findLists,
  type HeldItem,
  type SentList,
} from "./items.ts";

export interface Branch {
  entries: BranchEntry[];
  path: string;
  /** How many bytes have been read, and a digest of the last of them. */
  size: number;
  end: string;
  /** How many rows have been read, and the ids and numbers of the last of them. */
  count: number;
  lastRows: [id: string, at: number][];
  /** The id of the last compaction, which may have several rows. */
  compaction?: string;
}

/** An item, and where the transcript has it. */
interface BranchEntry {
  item: HeldItem;
  /** The number of its row, and that row's id. */
  at: number;
  row?: string;
  /** The id of the tool call that opens the skill. If that fails, the entry is dropped. */
  call?: string;
  /** No answer has followed it yet, so it is lost if its prompt is cancelled. */
  isUnanswered?: boolean;
}

interface LiveTranscript {
  reader: TranscriptReader;
  path: string;
  /** Where relative paths start, until a row says otherwise. */
  cwd: string;
  /** The lists to look for. */
  known: SentList[];
}

/** Anything further back than this counts as lost. */
const MAX_TRANSCRIPT_BYTES = 32 * 1024 * 1024;
/** This much of a file's end is enough to tell that it was truncated and has grown again. */
const END_BYTES = 256;
/** A prompt nearly always continues from one of the last few rows. */
const LAST_ROWS = 16;
/** A conversation may inherit its start through this many other files. */
const MAX_INHERITED_FILES = 16;
const NEWLINE_BYTE = 10;

/** Returns the branch as it is now, if the file exists, and whether anything has left it. */
export function followTranscript(
  transcript: LiveTranscript,
  earlier?: Branch,
): { branch?: Branch; hasLost: boolean } {
  const info = tryStat(transcript.path);
  if (info?.kind !== "file") return { hasLost: false };
  if (earlier && hasOnlyGrown(earlier, transcript.path, info.size)) {
    const follower = new BranchFollower(transcript, earlier);
    const branch = follower.readTo(info.size);
    if (!follower.needsWholeFile) return { branch, hasLost: follower.hasLost };
  }
  const branch = new BranchFollower(transcript).readTo(info.size);
  return { branch, hasLost: earlier !== undefined };
}

/** When the next prompt comes, one that is still unanswered must have been cancelled. */
export function dropUnanswered(entries: BranchEntry[]): BranchEntry[] {
  return entries.filter(({ isUnanswered }) => !isUnanswered);
}

function hasOnlyGrown(earlier: Branch, path: string, size: number): boolean {
  return earlier.path === path && earlier.size <= size &&
    earlier.end === digestFileEnd(path, earlier.size);
}

function digestFileEnd(path: string, size: number): string {
  const bytes = readPart(path, Math.max(0, size - END_BYTES), size);
  return digest(new TextDecoder().decode(bytes));
}

/** Applies a transcript's rows to a branch, starting where `earlier` stopped. */
class BranchFollower {
  hasLost = false;
  /** The history went back to a row whose id was not kept. */
  needsWholeFile = false;
  readonly #transcript: LiveTranscript;
  readonly #from: number;
  readonly #rowNumbers: Map<string, number>;
  #entries: BranchEntry[];
  #count: number;
  #compaction?: string;
  #cwd: string;
  #bytesLeft = MAX_TRANSCRIPT_BYTES;
  #inheritedFiles = 0;

  constructor(transcript: LiveTranscript, earlier?: Branch) {
    this.#transcript = transcript;
    this.#from = earlier?.size ?? 0;
    this.#rowNumbers = new Map(earlier?.lastRows);
    this.#entries = earlier?.entries ?? [];
    this.#count = earlier?.count ?? 0;
    this.#compaction = earlier?.compaction;
    this.#cwd = transcript.cwd;
  }

  readTo(end: number): Branch {
    const { path } = this.#transcript;
    const size = this.#readFile(path, this.#from, end);
    return {
      entries: dropRepeats(this.#entries, ({ item }) => item),
      path,
      size,
      end: digestFileEnd(path, size),
      count: this.#count,
      lastRows: [...this.#rowNumbers].slice(-LAST_ROWS),
      compaction: this.#compaction,
    };
  }

  /** Returns the offset at which the last whole row ends. */
  #readFile(path: string, from: number, to: number): number {
    const { reader } = this.#transcript;
    const start = Math.max(from, to - this.#bytesLeft);
    this.#bytesLeft -= to - start;
    if (start > from) this.#loseAll();
    const bytes = readPart(path, start, to);
    const wholeRows = bytes.subarray(0, bytes.lastIndexOf(NEWLINE_BYTE) + 1);
    const readRow = reader.createRowParser(path);
    for (const line of new TextDecoder().decode(wholeRows).split("\n")) {
      if (!line.trim() || reader.skips?.test(line.slice(0, 200))) continue;
      try {
        this.#applyRow(JSON.parse(line), path, readRow);
      } catch {
        // A row that we cannot read may have done anything.
        this.#loseAll();
      }
    }
    return start + wholeRows.length;
  }

  #applyRow(
    data: unknown,
    path: string,
    readRow: ReturnType<TranscriptReader["createRowParser"]>,
  ): void {
    const effect = this.#transcript.reader.readEffect(data, path);
    if (!effect) return;
    const { id, changes } = effect;
    const { events = [], cwd } = readRow(data) ?? {};
    this.#cwd = cwd ?? this.#cwd;
    if (events.some(({ kind }) => kind === "prompt")) {
      this.#keepOnly(dropUnanswered(this.#entries));
    }
    this.#count++;
    for (const change of changes) this.#applyChange(change, id);
    for (const event of events) this.#noteOpenedSkills(event, id);
    if (id && !this.#rowNumbers.has(id)) this.#rowNumbers.set(id, this.#count);
  }

  #applyChange(change: HistoryChange, row?: string): void {
    switch (change.kind) {
      case "text":
        for (const item of findHeldItems(change.text, this.#transcript.known)) {
          this.#add({ item, row }, change.needsNoAnswer);
        }
        return;
      case "answer":
        for (const entry of this.#entries) delete entry.isUnanswered;
        return;
      case "root":
        // The very first row loses nothing, even if it is written after we have answered.
        if (this.#rowNumbers.size > 0) this.#loseAll();
        return;
      case "loss":
        if (!change.id || change.id !== this.#compaction) this.#loseAll();
        this.#compaction = change.id;
        return;
      case "removal":
        this.hasLost ||= change.rows.length > 0;
        return this.#keepOnly(
          this.#entries.filter(({ row = "" }) => !change.rows.includes(row)),
        );
      case "branch":
      case "rewind": {
        const target = this.#rowNumbers.get(change.row);
        this.needsWholeFile ||= target === undefined;
        const last = (target ?? 0) - (change.kind === "rewind" ? 1 : 0);
        return this.#keepOnly(this.#entries.filter(({ at }) => at <= last));
      }
      case "base":
        if (++this.#inheritedFiles > MAX_INHERITED_FILES) return;
        this.#readFile(change.path, 0, change.size);
    }
  }

  #noteOpenedSkills(event: RawEvent, row?: string): void {
    if (event.kind === "result" && event.failed) {
      this.#entries = this.#entries.filter(({ call }) => call !== event.id);
    }
    const call = event.kind === "call" ? event.id : undefined;
    const opened = findSkillOpenings(event, this.#transcript.reader, this.#cwd);
    for (const { name = "", path } of opened) {
      const nameOrFolder = path ? dirname(path) : name;
      this.#add({ item: { kind: "opened", name: nameOrFolder }, row, call });
    }
  }

  #add(entry: Omit<BranchEntry, "at">, needsNoAnswer?: boolean): void {
    const { dropsUnanswered } = this.#transcript.reader;
    const isUnanswered = !needsNoAnswer && dropsUnanswered;
    this.#entries.push({ ...entry, at: this.#count, isUnanswered });
  }

  #loseAll(): void {
    this.#entries = [];
    this.hasLost = true;
  }

  #keepOnly(kept: BranchEntry[]): void {
    this.hasLost ||= kept.length < this.#entries.length;
    this.#entries = kept;
  }
}

/** Returns the lists, pointers and reminders in a text that the model got. */
function findHeldItems(text: string, known: SentList[]): HeldItem[] {
  const items: HeldItem[] = findLists(text, known);
  for (const name of findPointedNames(text)) {
    items.push({ kind: "pointer", name });
  }
  for (const name of findPointedNames(text, ["reminder"])) {
    items.push({ kind: "reminder", name });
  }
  return items;
}
