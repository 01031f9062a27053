// Follows the live branch of a harness's transcript, and notes what is on it.
// Only the rows that are new since the last call are read.
import { pointedAt } from "../catalogue/pointers.ts";
import { dirname } from "../host/paths.ts";
import { readPart, tryStat } from "../host/read.ts";
import { digest } from "../text/digest.ts";
import { skillsOpenedBy } from "../history/calls.ts";
import type { Change, RawEvent, Reader } from "../history/reader.ts";
import {
  findLists,
  type Item,
  type SentList,
  withoutRepeats,
} from "./items.ts";

/** An item, and where the transcript has it. */
interface Entry {
  item: Item;
  /** The number of its row, and that row's id. */
  at: number;
  row?: string;
  /** The tool call that opens the skill, if it succeeds. */
  call?: string;
  /** No answer has come after it yet, so it goes if its prompt is cancelled. */
  isUnanswered?: boolean;
}

export interface Branch {
  entries: Entry[];
  /** How far the file has been read, and a digest of the bytes before that. */
  path: string;
  size: number;
  end: string;
  /** How many rows that was, and the numbers of the last ones, by their ids. */
  count: number;
  lastRows: [id: string, at: number][];
  /** The id of the last compaction, which may have several rows. */
  compaction?: string;
}

/** What lies further back than this counts as lost. */
const MAX_BYTES = 32 * 1024 * 1024;
/** Enough of a file's end to tell that it was cut back and has grown again. */
const END_BYTES = 256;
/** A prompt nearly always continues from one of these. */
const LAST_ROWS = 16;
/** How many files a conversation may inherit its start through. */
const MAX_BASES = 16;

export interface Source {
  reader: Reader;
  path: string;
  /** Where relative paths start, until a row says otherwise. */
  cwd: string;
  /** The lists that may be in it. */
  known: SentList[];
}

/** The branch as it is now, and whether anything has left it. Undefined with no file. */
export function followRecord(
  source: Source,
  earlier?: Branch,
): { branch: Branch; hasLost: boolean } | undefined {
  const info = tryStat(source.path);
  if (info?.kind !== "file") return undefined;
  if (earlier && hasOnlyGrown(earlier, source.path, info.size)) {
    const follower = new Follower(source, earlier);
    const branch = follower.readTo(info.size);
    if (!follower.hasLeftKnownRows) {
      return { branch, hasLost: follower.hasLost };
    }
  }
  const branch = new Follower(source).readTo(info.size);
  return { branch, hasLost: earlier !== undefined };
}

function hasOnlyGrown(earlier: Branch, path: string, size: number): boolean {
  return earlier.path === path && earlier.size <= size &&
    earlier.end === digestOfEnd(path, earlier.size);
}

function digestOfEnd(path: string, size: number): string {
  const bytes = readPart(path, Math.max(0, size - END_BYTES), size);
  return digest(new TextDecoder().decode(bytes));
}

/** The branch once the next prompt has come, which drops a cancelled one. */
export function withoutUnanswered(branch: Branch): Branch {
  const entries = branch.entries.filter(({ isUnanswered }) => !isUnanswered);
  return { ...branch, entries };
}

class Follower {
  hasLost = false;
  /** The history went back to a row that this reading has not seen. */
  hasLeftKnownRows = false;
  readonly #source: Source;
  readonly #from: number;
  readonly #rows: Map<string, number>;
  #entries: Entry[];
  #count: number;
  #compaction?: string;
  #cwd: string;
  #room = MAX_BYTES;
  #bases = 0;

  constructor(source: Source, earlier?: Branch) {
    this.#source = source;
    this.#from = earlier?.size ?? 0;
    this.#rows = new Map(earlier?.lastRows);
    this.#entries = earlier?.entries ?? [];
    this.#count = earlier?.count ?? 0;
    this.#compaction = earlier?.compaction;
    this.#cwd = source.cwd;
  }

  readTo(end: number): Branch {
    const { path } = this.#source;
    const size = this.#readFile(path, this.#from, end);
    return {
      entries: withoutRepeats(this.#entries, ({ item }) => item),
      path,
      size,
      end: digestOfEnd(path, size),
      count: this.#count,
      lastRows: [...this.#rows].slice(-LAST_ROWS),
      compaction: this.#compaction,
    };
  }

  /** Returns where the last whole row ends. */
  #readFile(path: string, from: number, to: number): number {
    const { reader } = this.#source;
    const start = Math.max(from, to - this.#room);
    this.#room -= to - start;
    if (start > from) this.#loseAll();
    const bytes = readPart(path, start, to);
    const whole = bytes.subarray(0, bytes.lastIndexOf(10) + 1);
    const readRow = reader.start(path);
    for (const line of new TextDecoder().decode(whole).split("\n")) {
      if (line.trim() === "" || reader.skips?.test(line.slice(0, 200))) {
        continue;
      }
      try {
        this.#takeRow(JSON.parse(line), path, readRow);
      } catch {
        // A row that we cannot read may have done anything.
        this.#loseAll();
      }
    }
    return start + whole.length;
  }

  #takeRow(
    data: unknown,
    path: string,
    readRow: ReturnType<Reader["start"]>,
  ): void {
    const effect = this.#source.reader.effectOf(data, path);
    if (!effect) return;
    const { id, changes } = effect;
    const { events = [], cwd } = readRow(data) ?? {};
    this.#cwd = cwd ?? this.#cwd;
    if (events.some(({ kind }) => kind === "prompt")) {
      this.#keep(({ isUnanswered }) => !isUnanswered);
    }
    this.#count++;
    for (const change of changes) this.#apply(change, id);
    for (const event of events) this.#noteOpened(event, id);
    if (id && !this.#rows.has(id)) this.#rows.set(id, this.#count);
  }

  #apply(change: Change, row?: string): void {
    switch (change.kind) {
      case "text": {
        const lists = findLists(change.text, this.#source.known);
        const pointers = pointedAt(change.text)
          .map((name): Item => ({ kind: "pointer", name }));
        const reminders = pointedAt(change.text, ["reminder"])
          .map((name): Item => ({ kind: "reminder", name }));
        for (const item of [...lists, ...pointers, ...reminders]) {
          this.#add({ item, row }, change.needsNoAnswer);
        }
        return;
      }
      case "answer":
        for (const entry of this.#entries) delete entry.isUnanswered;
        return;
      case "root":
        // The first row takes nothing away, though it may be written after we have answered.
        if (this.#rows.size > 0) this.#loseAll();
        return;
      case "loss":
        if (!change.id || change.id !== this.#compaction) {
          this.#loseAll();
        }
        this.#compaction = change.id;
        return;
      case "removal":
        this.hasLost ||= change.rows.length > 0;
        return this.#keep(({ row = "" }) => !change.rows.includes(row));
      case "branch":
      case "rewind": {
        const target = this.#rows.get(change.row);
        this.hasLeftKnownRows ||= target === undefined;
        const last = (target ?? 0) - (change.kind === "rewind" ? 1 : 0);
        return this.#keep(({ at }) => at <= last);
      }
      case "base":
        if (++this.#bases <= MAX_BASES) {
          this.#readFile(change.path, 0, change.size);
        }
    }
  }

  #noteOpened(event: RawEvent, row?: string): void {
    if (event.kind === "result" && event.failed) {
      this.#entries = this.#entries.filter(({ call }) => call !== event.id);
    }
    const call = event.kind === "call" ? event.id : undefined;
    const opened = skillsOpenedBy(event, this.#source.reader, this.#cwd);
    for (const { name = "", path } of opened) {
      const item: Item = { kind: "opened", name: path ? dirname(path) : name };
      this.#add({ item, row, call });
    }
  }

  #add(entry: Omit<Entry, "at">, needsNoAnswer?: boolean): void {
    const isUnanswered = !needsNoAnswer && this.#source.reader.dropsUnanswered;
    this.#entries.push({ ...entry, at: this.#count, isUnanswered });
  }

  #loseAll(): void {
    this.#entries = [];
    this.hasLost = true;
  }

  #keep(test: (entry: Entry) => boolean): void {
    const kept = this.#entries.filter(test);
    this.hasLost ||= kept.length < this.#entries.length;
    this.#entries = kept;
  }
}
