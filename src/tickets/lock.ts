// Lets one process at a time write to a tickets folder, on any runtime.
//
// Each process creates a lock file of its own and then looks for others. The one
// that sees none holds the lock. Names are unique, so removing a dead process's
// file can never remove a live one's by mistake.
import { child } from "../host/paths.ts";
import { isProcessGone, processId, sleep } from "../host/process.ts";
import { listFolder, stat } from "../host/read.ts";
import { randomId } from "../host/write.ts";
import type { TicketsFolder } from "../project/writing.ts";
import type { WriteGuard } from "../skills/write_guard.ts";

const LOCK_PREFIX = ".lock-";
/** A live process in another sandbox looks dead, so a younger lock is never removed. */
const MIN_LOCK_AGE_MS = 1000;
/** A write takes milliseconds, so the holder of an older lock counts as dead. */
const MAX_LOCK_AGE_MS = 10_000;
const LOCK_TIMEOUT_MS = 120_000;

/** Writes a file atomically, provided that the lock is still held. */
export type SaveFile = (
  path: string,
  text: string,
  through?: WriteGuard,
) => void;

/** Runs `action` under the lock. It makes the folder if that is missing. */
export function withTicketsLock<T>(
  { folder, guard }: TicketsFolder,
  action: (save: SaveFile) => T,
): T {
  const own = child(folder, `${LOCK_PREFIX}${processId()}-${randomId()}`);
  guard.makeFolder(folder);
  try {
    acquireLock(guard, folder, own);
    guard.removeAllDrafts(folder);
    return action((path, text, through = guard) => {
      if (!stat(own)) {
        throw new Error(
          `Lost the lock on ${folder} after a long pause; try again`,
        );
      }
      through.write(path, text);
    });
  } finally {
    guard.remove(own);
  }
}

function acquireLock(guard: WriteGuard, folder: string, own: string): void {
  const start = Date.now();
  for (let tries = 1; Date.now() - start < LOCK_TIMEOUT_MS; tries++) {
    if (!hasOtherLock(guard, folder, own)) {
      guard.create(own);
      if (!hasOtherLock(guard, folder, own)) return;
      guard.remove(own);
    }
    sleep(Math.random() * Math.min(10 * tries, 150));
  }
  throw new Error(`Cannot lock ${folder}: it has been busy for two minutes`);
}

function hasOtherLock(guard: WriteGuard, folder: string, own: string): boolean {
  return listFolder(folder).some(({ name, kind }) => {
    const path = child(folder, name);
    const isLock = kind === "file" && name.startsWith(LOCK_PREFIX);
    const info = isLock && path !== own && stat(path);
    if (!info) return false;
    const age = Math.abs(Date.now() - info.modified);
    const holder = Number(name.split("-")[1]);
    const isDead = age > MAX_LOCK_AGE_MS ||
      (age > MIN_LOCK_AGE_MS && isProcessGone(holder));
    if (isDead) guard.remove(path);
    return !isDead;
  });
}
