// What all the set-ups remember of a conversation, in one small private file.
// It holds no prompt: only names, digests, places and how each catalogue starts.
import type { Moment } from "../harnesses/harness.ts";
import { absolute, child, dirname } from "../host/paths.ts";
import { env, envIfAllowed, HOME, sleep } from "../host/process.ts";
import { isFile, listFolder, readBytes, stat } from "../host/read.ts";
import { errorCode, isAllowed } from "../host/runtime.ts";
import { WriteGuard } from "../skills/write_guard.ts";
import { digest } from "../text/digest.ts";
import type { Branch } from "./record.ts";
import type { Item, SentList } from "./items.ts";

export interface Memory {
  /** What the harness's transcript shows, and how far that has been read. */
  branch?: Branch;
  /** What was sent, where no transcript will show it to us. */
  sent: Item[];
  /** What was sent in this turn. The transcript may not show it yet. */
  recent: Item[];
  /** The tool calls of this turn that a set-up has added to, by a digest of what each did. */
  answered?: { key: string; sender: string }[];
  /** The last prompt, start or compaction, and the set-ups that have heard it. */
  event?: { key: string; moment: Moment; source?: string; senders: string[] };
}

/** A file of another format counts as lost, which only costs one more catalogue. */
const FORMAT = 2;
const MAX_AGE = 7 * 24 * 3600 * 1000;
/** A holder needs milliseconds. After this long it counts as killed. */
const LOCK_EXPIRY = 2000;
/** How many of a project's catalogues can be recognised in a fork. */
const MAX_LISTS = 16;

export function stateFolder(): string {
  return absolute("skillcat", env("XDG_STATE_HOME") ?? "~/.local/state");
}

/** No part of a key reaches the path. */
function pathFor(key: unknown[]): string {
  return child(stateFolder(), `${digest(JSON.stringify(key))}.json`);
}

export function hasMemory(conversation: string[]): boolean {
  try {
    return isFile(pathFor(conversation));
  } catch {
    // A hook that needs no memory may have no access to it.
    return false;
  }
}

/** A bare script may be run with no home, or with leave to read alone. */
export function canSetMarks(): boolean {
  const isNamed = isAllowed({ name: "env", variable: "XDG_STATE_HOME" }) &&
    (env("XDG_STATE_HOME") ?? envIfAllowed(HOME));
  return Boolean(isNamed) && isAllowed({ name: "write", path: stateFolder() });
}

export function hasMark(key: unknown[]): boolean {
  return isFile(pathFor(key));
}

/** Notes a fact as an empty file. Of calls that overlap, only the first gets true. */
export function setMark(key: unknown[]): boolean {
  const guard = new WriteGuard({ own: [stateFolder()] });
  const isFirst = claim(guard, pathFor(key));
  if (isFirst) prune(guard);
  return isFirst;
}

/** Makes an empty file in the state folder. False when it is there already. */
function claim(guard: WriteGuard, path: string): boolean {
  const folder = dirname(path);
  if (!stat(folder)) guard.makeFolder(folder, 0o700);
  try {
    guard.create(path);
    return true;
  } catch (error) {
    if (errorCode(error) === "EEXIST") return false;
    throw error;
  }
}

/** Removes what has not been used for a week. */
function prune(guard: WriteGuard): void {
  const folder = stateFolder();
  for (const { name, kind } of listFolder(folder)) {
    const path = child(folder, name);
    const age = Date.now() - (stat(path)?.modified ?? Date.now());
    if (kind === "file" && age > MAX_AGE) guard.remove(path);
  }
}

export class MemoryFile {
  readonly #guard = new WriteGuard({ own: [stateFolder()] });
  readonly #path: string;
  readonly #listsPath: string;

  constructor(conversation: string[], project: string[]) {
    this.#path = pathFor(conversation);
    this.#listsPath = pathFor([project]);
  }

  /** Hooks of parallel calls and of other set-ups overlap, so they take turns. */
  lock(): void {
    const lock = `${this.#path}.lock`;
    while (!claim(this.#guard, lock)) {
      const since = stat(lock)?.modified ?? Date.now();
      if (Math.abs(Date.now() - since) > LOCK_EXPIRY) this.#guard.remove(lock);
      else sleep(2);
    }
  }

  unlock(): void {
    this.#guard.remove(`${this.#path}.lock`);
  }

  read(): Memory {
    return readState<Memory>(this.#path) ?? { sent: [], recent: [] };
  }

  write(memory: Memory): void {
    const isNew = !isFile(this.#path);
    this.#writeState(this.#path, memory);
    if (isNew) prune(this.#guard);
  }

  /** This works on a full disk too. */
  remove(): void {
    this.#guard.remove(this.#path);
  }

  /** After a failure: a memory that cannot be kept up must not be believed later. */
  abandon(): void {
    try {
      this.remove();
      this.unlock();
    } catch {
      // The failure has been told of.
    }
  }

  /** The catalogues lately sent in the project. A fork has them under a new conversation's id. */
  readLists(): SentList[] {
    return readState<SentList[]>(this.#listsPath) ?? [];
  }

  addList(list: SentList): void {
    const others = this.readLists().filter(({ mark, sender }) =>
      mark.digest !== list.mark.digest || sender !== list.sender
    );
    this.#writeState(this.#listsPath, [...others, list].slice(-MAX_LISTS));
  }

  #writeState(path: string, state: unknown): void {
    this.#guard.write(path, JSON.stringify({ format: FORMAT, state }), 0o600);
  }
}

/** Undefined when it is lost or damaged. */
function readState<T>(path: string): T | undefined {
  // Opening a pipe would hang.
  if (!isFile(path)) return undefined;
  try {
    const { format, state } = JSON.parse(
      new TextDecoder().decode(readBytes(path)),
    );
    return format === FORMAT ? state : undefined;
  } catch {
    return undefined;
  }
}
