// What a hook remembers of a conversation: one small private file each.
import { absolute, child, dirname } from "../host/paths.ts";
import { env } from "../host/process.ts";
import { listFolder, readBytes, stat } from "../host/read.ts";
import { makeFolder, remove, writeAtomic } from "../host/write.ts";
import { digest } from "../text/digest.ts";

export interface Memory {
  /** A digest of the skills that the conversation was told about. */
  skills?: string;
  /** The names of those that it has had described; absent when all were. */
  described?: string[];
  /** The names of those that have been suggested to it. */
  suggested?: string[];
  /** Where only a transcript tells of compaction: how much of which has been read. */
  read?: { path: string; size: number };
  /** The id there of the message that has the catalogue, once it has been seen. */
  message?: string;
}

const MAX_AGE = 7 * 24 * 3600 * 1000;

export function stateFolder(): string {
  return absolute("skillcat", env("XDG_STATE_HOME") ?? "~/.local/state");
}

/** The file for a conversation. No part of the id reaches the path. */
export function memoryPath(key: string[]): string {
  return child(stateFolder(), `${digest(JSON.stringify(key))}.json`);
}

/** Empty when it is lost or damaged, which only costs a second copy. */
export function recall(path: string): Memory {
  try {
    const memory = JSON.parse(new TextDecoder().decode(readBytes(path)));
    return [memory.described ?? [], memory.suggested ?? []].every(Array.isArray)
      ? memory
      : {};
  } catch {
    return {};
  }
}

export function remember(path: string, memory: Memory): void {
  makeFolder(dirname(path), 0o700);
  writeAtomic(path, JSON.stringify(memory), 0o600);
}

/** Removes what is left of conversations that have been idle for a week. */
export function prune(): void {
  const folder = stateFolder();
  for (const { name, kind } of listFolder(folder)) {
    const path = child(folder, name);
    const age = Date.now() - (stat(path)?.modified ?? Date.now());
    if (kind === "file" && age > MAX_AGE) remove(path);
  }
}
