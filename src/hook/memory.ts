// What a hook remembers of a conversation: one small private file each, and an
// empty one for each skill that needs no more pointing at.
import { absolute, child, dirname } from "../host/paths.ts";
import { env } from "../host/process.ts";
import {
  isFile,
  listFolder,
  peekFolder,
  readBytes,
  stat,
} from "../host/read.ts";
import { codeOf } from "../host/runtime.ts";
import { Gate } from "../skills/gate.ts";
import { digest } from "../text/digest.ts";

export interface Memory {
  /** A digest of the skills that the conversation was told about. */
  skills?: string;
  /** The names of those that it has had described; absent when all were. */
  described?: string[];
  /** The names of those that it has been pointed at, or has opened. */
  suggested?: string[];
  /** Where only a transcript tells of compaction: its size at the last one. */
  compactedAt?: number;
  /** Where only a transcript tells of compaction: how much of which has been read. */
  read?: { path: string; size: number };
  /** The id there of the message that has the catalogue, once it has been seen. */
  message?: string;
}

/** A text for a conversation, and what it has had once it has that text. */
export interface Additions {
  text: string;
  memory: Memory;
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
  // Opening a pipe would hang.
  if (!isFile(path)) return {};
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
  const gate = new Gate({ own: [stateFolder()] });
  gate.makeFolder(dirname(path), 0o700);
  gate.write(path, JSON.stringify(memory), 0o600);
}

/** Of all the hooks that run for a conversation, at once or in turn, only the first gets true. */
export function claim(conversation: string[], subject: string): boolean {
  const folder = stateFolder();
  const gate = new Gate({ own: [folder] });
  gate.makeFolder(folder, 0o700);
  try {
    gate.create(child(folder, claimPrefix(conversation) + digest(subject)));
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  }
}

export function dropClaims(conversation: string[]): void {
  const folder = stateFolder();
  const gate = new Gate({ own: [folder] });
  const prefix = claimPrefix(conversation);
  for (const { name } of peekFolder(folder)) {
    if (name.startsWith(prefix)) gate.remove(child(folder, name));
  }
}

function claimPrefix(conversation: string[]): string {
  return `${digest(JSON.stringify(conversation))}-`;
}

/** Removes what is left of conversations that have been idle for a week. */
export function prune(): void {
  const folder = stateFolder();
  const gate = new Gate({ own: [folder] });
  for (const { name, kind } of listFolder(folder)) {
    const path = child(folder, name);
    const age = Date.now() - (stat(path)?.modified ?? Date.now());
    if (kind === "file" && age > MAX_AGE) gate.remove(path);
  }
}
