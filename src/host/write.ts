import { basename, child, dirname, resolve } from "./paths.ts";
import { close, linkTarget, listFolder, peek, realPath, stat } from "./read.ts";
import { codeOf, deno, fs, reasonOf } from "./runtime.ts";

/** Makes a folder and its parents, unless it is there. */
export function makeFolder(path: string, mode = 0o777): void {
  (deno ?? fs).mkdirSync(path, { recursive: true, mode });
}

export function rename(from: string, to: string): void {
  (deno ?? fs).renameSync(from, to);
}

export function setMode(path: string, mode: number): void {
  (deno ?? fs).chmodSync(path, mode);
}

/** Removes a file, unless it is gone. */
export function remove(path: string): void {
  try {
    if (deno) deno.removeSync(path);
    else fs.unlinkSync(path);
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
  }
}

/** Removes a folder of our own with all that is in it, unless it is gone. */
export function removeFolder(path: string): void {
  if (!stat(path)) return;
  if (deno) deno.removeSync(path, { recursive: true });
  else fs.rmSync(path, { recursive: true });
}

/** Writes a file that must not exist yet. Not atomic. */
export function createFile(path: string, text: string, mode?: number): void {
  if (deno) deno.writeTextFileSync(path, text, { createNew: true, mode });
  else fs.writeFileSync(path, text, { flag: "wx", mode });
}

/**
 * Writes a file so that readers see all of the old text or all of the new.
 * A link stays a link, and an existing file keeps its mode and, where we may
 * set them, its owner and group; `mode` is for a new one.
 */
export function writeAtomic(path: string, text: string, mode?: number): void {
  const target = landing(path);
  const draft = child(dirname(target), `.skillcat-${randomId()}.tmp`);
  try {
    const old = stat(path);
    if (old) checkReplaceable(path);
    createFile(draft, text, old?.mode ?? mode);
    if (old) {
      keepOwner(draft, old.owner);
      setMode(draft, old.mode);
    }
    rename(draft, target);
  } catch (error) {
    if (peek(draft)) remove(draft);
    throw new Error(`Cannot write ${path}: ${reasonOf(error)}`, {
      cause: error,
    });
  }
}

/** Throws for a file that a rename would replace against its owner's wish. */
export function checkReplaceable(path: string): void {
  const { mode, links } = stat(path)!;
  if ((mode & 0o222) === 0) throw new Error("it is read-only");
  if (links > 1) {
    throw new Error("it has hard links, which replacing it would part");
  }
  close(deno ? deno.openSync(path, { write: true }) : fs.openSync(path, "r+"));
}

/** Only root may give a file away, but any member may give it to a group. */
function keepOwner(path: string, [uid, gid]: [number, number]): void {
  const own = stat(path)!.owner;
  if (own[0] === uid && own[1] === gid) return;
  for (const owner of [uid, own[0]]) {
    try {
      return (deno ?? fs).chownSync(path, owner, gid);
    } catch (error) {
      if (!/^E(?:PERM|ACCES|INVAL)$/.test(codeOf(error) ?? "")) throw error;
    }
  }
}

/** Removes what killed writers left in a folder. Only for a lock's holder. */
export function removeDrafts(folder: string): void {
  for (const { name } of listFolder(folder)) {
    if (/^\.skillcat-\w+\.tmp$/.test(name)) remove(child(folder, name));
  }
}

/** Letters and digits that no parallel process will pick. */
export function randomId(): string {
  return Math.random().toString(36).slice(2);
}

/** Where a write to `path` would land, through links that may lead nowhere yet. */
export function landing(path: string, links = 0): string {
  if (stat(path)) return realPath(path);
  if (dirname(path) === path) return path;
  if (links > 40) {
    throw new Error(`Cannot write ${path}: its links form a loop`);
  }
  const folder = landing(dirname(path), links);
  const target = linkTarget(path);
  return target
    ? landing(resolve(folder, target), links + 1)
    : child(folder, basename(path));
}
