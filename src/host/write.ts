// The calls that change the disk. Commands reach them only through skills/write_guard.ts.
import { child, dirname } from "./paths.ts";
import { isProcessGone, processId, sleep, temporaryFolder } from "./process.ts";
import {
  closeFile,
  followLinks,
  stat,
  tryListFolder,
  tryStat,
} from "./read.ts";
import { deno, errorCode, errorReason, fs } from "./runtime.ts";

/** Makes a folder and its parents, unless it exists. */
export function makeFolder(path: string, mode = 0o777): void {
  (deno ?? fs).mkdirSync(path, { recursive: true, mode });
}

export function rename(from: string, to: string): void {
  (deno ?? fs).renameSync(from, to);
}

export function setMode(path: string, mode: number): void {
  (deno ?? fs).chmodSync(path, mode);
}

/** Removes a file, if it exists. */
export function remove(path: string): void {
  try {
    if (deno) deno.removeSync(path);
    else fs.unlinkSync(path);
  } catch (error) {
    if (errorCode(error) !== "ENOENT") throw error;
  }
}

/** Removes a folder that we made, with its contents, if it exists. */
export function removeFolder(path: string): void {
  if (!stat(path)) return;
  if (deno) deno.removeSync(path, { recursive: true });
  else fs.rmSync(path, { recursive: true });
}

/** Returns false for a folder that is not empty or cannot be removed. */
export function removeIfEmpty(folder: string): boolean {
  try {
    if (deno) deno.removeSync(folder);
    else fs.rmdirSync(folder);
    return true;
  } catch {
    return false;
  }
}

/** Writes a file that must not exist yet. Not atomic. */
export function createFile(path: string, text: string, mode?: number): void {
  if (deno) deno.writeTextFileSync(path, text, { createNew: true, mode });
  else fs.writeFileSync(path, text, { flag: "wx", mode });
}

/**
 * Writes a file so that readers see all of the old text or all of the new.
 * A link stays a link. An existing file keeps its mode and, where we may set
 * them, its owner and group. `mode` applies only to a new file.
 */
export function writeAtomic(path: string, text: string, mode?: number): void {
  const target = followLinks(path);
  const draft = child(dirname(target), draftName());
  try {
    const old = stat(path);
    if (old) checkReplaceable(path);
    // Nobody else may read the draft until it has the old file's group.
    createFile(draft, text, old ? old.mode & 0o700 : mode);
    if (old) {
      keepOwner(draft, old.owner);
      setMode(draft, old.mode);
    }
    rename(draft, target);
  } catch (error) {
    if (tryStat(draft)) remove(draft);
    throw new Error(`Cannot write ${path}: ${errorReason(error)}`, {
      cause: error,
    });
  }
}

/** Throws for a file that must not be replaced, although a rename could do it. */
export function checkReplaceable(path: string): void {
  const { kind, mode, links } = stat(path)!;
  if (kind !== "file") throw new Error("it is not a regular file");
  if ((mode & 0o222) === 0) throw new Error("it is read-only");
  if (links > 1) {
    throw new Error(
      "it has other hard links, and replacing it would disconnect them",
    );
  }
  closeFile(
    deno ? deno.openSync(path, { write: true }) : fs.openSync(path, "r+"),
  );
}

/** Only root may change a file's owner. For other users, this keeps at least the group. */
function keepOwner(path: string, [uid, gid]: [number, number]): void {
  const own = stat(path)!.owner;
  if (own[0] === uid && own[1] === gid) return;
  for (const owner of [uid, own[0]]) {
    try {
      return (deno ?? fs).chownSync(path, owner, gid);
    } catch (error) {
      if (!/^E(?:PERM|ACCES|INVAL)$/.test(errorCode(error) ?? "")) throw error;
    }
  }
}

/** A name for a draft, which is a temporary file or folder. It holds the id of our process. */
export function draftName(): string {
  return `.skillcat-${processId()}-${randomId()}.tmp`;
}

/** A draft that an older release left behind has no process id in its name. */
const DRAFT_NAME = /^\.skillcat-(?:(\d+)-)?\w+\.tmp$/;
/** No writer needs a draft file for longer than this. */
const DRAFT_FILE_EXPIRY_MS = 60_000;
/** A draft folder is in use for much longer. */
const DRAFT_FOLDER_EXPIRY_MS = 86_400_000;
/** A process in another sandbox looks as if it had ended, so it gets this long to finish. */
const DRAFT_GRACE_MS = 250;

/** Removes the drafts that killed processes left in a folder. With `all`, it removes every draft. */
export function removeDrafts(folder: string, all = false): void {
  for (const { name, kind } of tryListFolder(folder)) {
    const draft = DRAFT_NAME.exec(name);
    if (!draft) continue;
    const path = child(folder, name);
    const age = Math.abs(Date.now() - (tryStat(path)?.modified ?? 0));
    const expiry = kind === "folder"
      ? DRAFT_FOLDER_EXPIRY_MS
      : DRAFT_FILE_EXPIRY_MS;
    const isInUse = draft[1] && age < expiry &&
      !isProcessGone(Number(draft[1]));
    if (isInUse && !all) continue;
    if (!all && age < DRAFT_GRACE_MS) sleep(DRAFT_GRACE_MS - age);
    try {
      if (kind === "folder") removeFolder(path);
      else remove(path);
    } catch {
      // Another user's draft is no reason to fail this write.
    }
  }
}

/** Letters and digits that no parallel process will pick. */
export function randomId(): string {
  return Math.random().toString(36).slice(2);
}

/** Gives `action` a private temporary file that holds `text`. */
export function withTemporaryFile<T>(
  text: string,
  action: (path: string) => T,
): T {
  const temporary = temporaryFolder();
  const path = child(temporary, draftName());
  removeDrafts(temporary);
  createFile(path, text, 0o600);
  try {
    return action(path);
  } finally {
    remove(path);
  }
}
