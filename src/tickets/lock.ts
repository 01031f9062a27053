// One writer at a time in a tickets folder, on any runtime.
//
// Each contender creates a file of its own and then looks for others; whoever
// sees none holds the lock. A dead holder's file is removed by its unique name,
// so two contenders cannot remove each other's by mistake.
import { child } from "../host/paths.ts";
import { sleep } from "../host/process.ts";
import { isGone, processId } from "../host/process_ids.ts";
import { listFolder, stat } from "../host/read.ts";
import { randomId } from "../host/write.ts";
import type { TicketsFolder } from "../project/writing.ts";
import type { WriteGuard } from "../skills/write_guard.ts";

const PREFIX = ".lock-";
/** A live process in another sandbox looks dead, so a lock this young is never removed. */
const GRACE = 1000;
/** A holder needs milliseconds; after this long it counts as dead. */
const EXPIRY = 10_000;
const PATIENCE = 120_000;

/** Writes a file atomically, provided that the lock is still held. */
export type Save = (path: string, text: string, through?: WriteGuard) => void;

/** Makes the folder, if it is not there. */
export function withLock<T>(
  { folder, guard }: TicketsFolder,
  action: (save: Save) => T,
): T {
  const own = child(folder, `${PREFIX}${processId()}-${randomId()}`);
  guard.makeFolder(folder);
  try {
    acquire(guard, folder, own);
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

function acquire(guard: WriteGuard, folder: string, own: string): void {
  const start = Date.now();
  for (let tries = 1; Date.now() - start < PATIENCE; tries++) {
    if (!hasRival(guard, folder, own)) {
      guard.create(own);
      if (!hasRival(guard, folder, own)) return;
      guard.remove(own);
    }
    sleep(Math.random() * Math.min(10 * tries, 150));
  }
  throw new Error(`Cannot lock ${folder}: it has been busy for two minutes`);
}

function hasRival(guard: WriteGuard, folder: string, own: string): boolean {
  return listFolder(folder).some(({ name, kind }) => {
    const path = child(folder, name);
    const info = kind === "file" && name.startsWith(PREFIX) && path !== own &&
      stat(path);
    if (!info) return false;
    const age = Math.abs(Date.now() - info.modified);
    const isDead = age > EXPIRY ||
      (age > GRACE && isGone(Number(name.split("-")[1])));
    if (isDead) guard.remove(path);
    return !isDead;
  });
}
