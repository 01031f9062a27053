import { basename, child, dirname, resolve } from "./paths.ts";
import { linkTarget, listFolder, realPath, stat } from "./read.ts";
import { codeOf, deno, fs } from "./runtime.ts";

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

/** Writes a file that must not exist yet. Not atomic. */
export function createFile(path: string, text: string, mode?: number): void {
  if (deno) deno.writeTextFileSync(path, text, { createNew: true, mode });
  else fs.writeFileSync(path, text, { flag: "wx", mode });
}

/**
 * Writes a file so that readers see all of the old text or all of the new.
 * A link stays a link, and an existing file keeps its mode and owner; `mode`
 * is for a new one.
 */
export function writeAtomic(path: string, text: string, mode?: number): void {
  const old = stat(path);
  const target = landing(path);
  const draft = child(dirname(target), `.skillcat-${randomId()}.tmp`);
  try {
    createFile(draft, text, old?.mode ?? mode);
    if (old) {
      if (String(stat(draft)?.owner) !== String(old.owner)) {
        (deno ?? fs).chownSync(draft, ...old.owner);
      }
      setMode(draft, old.mode);
    }
    rename(draft, target);
  } finally {
    remove(draft);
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
