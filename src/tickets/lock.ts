// One writer at a time in a tickets folder, on any runtime.
//
// Each contender creates a file of its own and then looks for others; whoever
// sees none holds the lock. A dead holder's file is removed by its unique name,
// so two contenders cannot remove each other's by mistake.
import { child } from "../host/paths.ts";
import { sleep } from "../host/process.ts";
import { isGone, processId } from "../host/programs.ts";
import { listFolder, stat } from "../host/read.ts";
import {
  createFile,
  randomId,
  remove,
  removeDrafts,
  writeAtomic,
} from "../host/write.ts";

const PREFIX = ".lock-";
/** A process in another sandbox also looks gone, so it gets this long. */
const GRACE = 1000;
/** A holder needs milliseconds; after this long it counts as dead. */
const EXPIRY = 10_000;
const PATIENCE = 120_000;

/** Writes a file atomically, provided that the lock is still held. */
export type Save = (path: string, text: string) => void;

export function withLock<T>(folder: string, action: (save: Save) => T): T {
  const own = child(folder, `${PREFIX}${processId()}-${randomId()}`);
  try {
    acquire(folder, own);
    removeDrafts(folder);
    return action((path, text) => {
      if (!stat(own)) {
        throw new Error(
          `Lost the lock on ${folder} after a long pause; try again`,
        );
      }
      writeAtomic(path, text);
    });
  } finally {
    remove(own);
  }
}

function acquire(folder: string, own: string): void {
  const start = Date.now();
  for (let tries = 1; Date.now() - start < PATIENCE; tries++) {
    if (!hasRival(folder, own)) {
      createFile(own, "");
      if (!hasRival(folder, own)) return;
      remove(own);
    }
    sleep(Math.random() * Math.min(10 * tries, 150));
  }
  throw new Error(`Cannot lock ${folder}: it has been busy for two minutes`);
}

function hasRival(folder: string, own: string): boolean {
  return listFolder(folder).some(({ name }) => {
    const path = child(folder, name);
    const info = name.startsWith(PREFIX) && path !== own && stat(path);
    if (!info) return false;
    const age = Math.abs(Date.now() - info.modified);
    const isDead = age > EXPIRY ||
      (age > GRACE && isGone(Number(name.split("-")[1])));
    if (isDead) remove(path);
    return !isDead;
  });
}
