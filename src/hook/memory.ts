// Keeps what all the set-ups remember of a conversation, in one small private file.
// It holds no prompt: only names, digests, paths and how each catalogue starts.
import type { Moment } from "../harnesses/harness.ts";
import { absolute, child, dirname } from "../host/paths.ts";
import { env, envIfAllowed, HOME, sleep } from "../host/process.ts";
import { isFile, listFolder, readBytes, stat } from "../host/read.ts";
import { errorCode, isAllowed } from "../host/runtime.ts";
import { WriteGuard } from "../skills/write_guard.ts";
import { digest } from "../text/digest.ts";
import type { HeldItem, SentList } from "./items.ts";
import type { Branch } from "./transcript.ts";

export interface Memory {
  /** What the harness's transcript shows, and how far that has been read. */
  branch?: Branch;
  /** What was sent and will not show in a transcript. */
  sent: HeldItem[];
  /** What was sent in this turn. The transcript may not show it yet. */
  recent: HeldItem[];
  /** The tool calls of this turn that a set-up has added to, each by its digest. */
  answered?: { key: string; sender: string }[];
  /** The last prompt, start or compaction, and the set-ups that were called for it. */
  event?: { key: string; moment: Moment; source?: string; senders: string[] };
}

/** A file in another format counts as lost, which only costs one more catalogue. */
const MEMORY_FORMAT = 2;
const MAX_STATE_AGE = 7 * 24 * 3600 * 1000;
/** A hook holds the lock for milliseconds. After this many, it counts as killed. */
const LOCK_EXPIRY = 2000;
/** This many of a project's latest catalogues can be recognised in a fork. */
const MAX_PROJECT_LISTS = 16;

export class MemoryFile {
  readonly #guard = new WriteGuard({ own: [stateFolder()] });
  readonly #path: string;
  readonly #listsPath: string;

  constructor(conversationKey: string[], projectKey: string[]) {
    this.#path = statePath(conversationKey);
    this.#listsPath = statePath([projectKey]);
  }

  /** Waits for its turn, since hooks of parallel calls and of other set-ups overlap. */
  lock(): void {
    const lock = `${this.#path}.lock`;
    while (!createIfAbsent(this.#guard, lock)) {
      const since = stat(lock)?.modified ?? Date.now();
      if (Math.abs(Date.now() - since) > LOCK_EXPIRY) this.#guard.remove(lock);
      else sleep(2);
    }
  }

  unlock(): void {
    this.#guard.remove(`${this.#path}.lock`);
  }

  read(): Memory {
    return this.#load<Memory>(this.#path) ?? { sent: [], recent: [] };
  }

  write(memory: Memory): void {
    const isNew = !isFile(this.#path);
    this.#save(this.#path, memory);
    if (isNew) removeOldState(this.#guard);
  }

  /** Unlike a write, this works on a full disk. */
  remove(): void {
    this.#guard.remove(this.#path);
  }

  /** Drops the memory after a failure, so that no later call trusts an outdated one. */
  abandon(): void {
    try {
      this.remove();
      this.unlock();
    } catch {
      // The first failure has been reported already.
    }
  }

  /** Returns the project's latest catalogues. A fork holds them under a new conversation id. */
  readProjectLists(): SentList[] {
    return this.#load<SentList[]>(this.#listsPath) ?? [];
  }

  addProjectList(list: SentList): void {
    const others = this.readProjectLists().filter(({ mark, sender }) =>
      mark.digest !== list.mark.digest || sender !== list.sender
    );
    this.#save(this.#listsPath, [...others, list].slice(-MAX_PROJECT_LISTS));
  }

  /** Returns undefined when the file is missing or damaged. */
  #load<T>(path: string): T | undefined {
    // Opening a pipe would hang.
    if (!isFile(path)) return undefined;
    try {
      const saved = JSON.parse(new TextDecoder().decode(readBytes(path)));
      return saved.format === MEMORY_FORMAT ? saved.state : undefined;
    } catch {
      return undefined;
    }
  }

  #save(path: string, state: unknown): void {
    const json = JSON.stringify({ format: MEMORY_FORMAT, state });
    this.#guard.write(path, json, 0o600);
  }
}

export function hasMemory(conversationKey: string[]): boolean {
  try {
    return isFile(statePath(conversationKey));
  } catch {
    // A hook that needs no memory may have no permission to read it.
    return false;
  }
}

/** A bare script may be run with no home directory, or with permission only to read. */
export function canWriteState(): boolean {
  const hasFolder = isAllowed({ name: "env", variable: "XDG_STATE_HOME" }) &&
    Boolean(env("XDG_STATE_HOME") ?? envIfAllowed(HOME));
  return hasFolder && isAllowed({ name: "write", path: stateFolder() });
}

export function hasStamp(key: unknown[]): boolean {
  return isFile(statePath(key));
}

/** Records a fact as an empty file. Of calls that overlap, only the first gets true. */
export function createStamp(key: unknown[]): boolean {
  const guard = new WriteGuard({ own: [stateFolder()] });
  const isFirst = createIfAbsent(guard, statePath(key));
  if (isFirst) removeOldState(guard);
  return isFirst;
}

export function stateFolder(): string {
  return absolute("skillcat", env("XDG_STATE_HOME") ?? "~/.local/state");
}

/** The name is a digest, so a key such as `../x` cannot lead out of the folder. */
function statePath(key: unknown[]): string {
  return child(stateFolder(), `${digest(JSON.stringify(key))}.json`);
}

/** Creates an empty file, and returns false if it is there already. */
function createIfAbsent(guard: WriteGuard, path: string): boolean {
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

function removeOldState(guard: WriteGuard): void {
  const folder = stateFolder();
  for (const { name, kind } of listFolder(folder)) {
    const path = child(folder, name);
    const age = Date.now() - (stat(path)?.modified ?? Date.now());
    if (kind === "file" && age > MAX_STATE_AGE) guard.remove(path);
  }
}
