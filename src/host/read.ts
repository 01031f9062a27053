// Reads files and folders, in the same way on every runtime.
import { compare } from "../text/compare.ts";
import {
  absolute,
  basename,
  child,
  dirname,
  isInside,
  resolve,
} from "./paths.ts";
import { envIfAllowed, HOME } from "./process.ts";
import { deno, errorCode, fs, isAllowed } from "./runtime.ts";

export type FileKind = "file" | "folder" | "link" | "other";

export interface FolderEntry {
  name: string;
  kind: FileKind;
}

interface Stat {
  kind: FileKind;
  size: number;
  /** Permission bits. */
  mode: number;
  /** Milliseconds since the epoch. */
  modified: number;
  created: number;
  owner: [uid: number, gid: number];
  /** The number of hard links. */
  links: number;
}

function toKind(file: boolean, folder: boolean, link: boolean): FileKind {
  if (file) return "file";
  if (folder) return "folder";
  return link ? "link" : "other";
}

/** A folder's entries, in code point order. Links are not followed. */
export function listFolder(path: string): FolderEntry[] {
  const entries = deno
    ? Array.from(deno.readDirSync(path), (entry) => ({
      name: entry.name,
      kind: toKind(entry.isFile, entry.isDirectory, entry.isSymlink),
    }))
    : fs.readdirSync(path, { withFileTypes: true }).map((entry) => ({
      name: entry.name,
      kind: toKind(entry.isFile(), entry.isDirectory(), entry.isSymbolicLink()),
    }));
  return entries.sort((a, b) => compare(a.name, b.name));
}

const NOT_FOUND_CODES = ["ENOENT", "ENOTDIR", "ELOOP", "ENAMETOOLONG"];

/** Describes the file or folder at a path, following links. Undefined when there is none. */
export function stat(path: string): Stat | undefined {
  try {
    const info = deno
      ? deno.statSync(path)
      : fs.statSync(path, { throwIfNoEntry: false });
    if (!info) return undefined;
    return {
      kind: "isSymlink" in info
        ? toKind(info.isFile, info.isDirectory, false)
        : toKind(info.isFile(), info.isDirectory(), false),
      size: info.size,
      mode: (info.mode ?? 0o666) & 0o7777,
      modified: info.mtime?.getTime() ?? 0,
      created: info.birthtime?.getTime() || (info.mtime?.getTime() ?? 0),
      owner: [info.uid ?? 0, info.gid ?? 0],
      links: info.nlink ?? 1,
    };
  } catch (error) {
    if (NOT_FOUND_CODES.includes(errorCode(error) ?? "")) return undefined;
    throw error;
  }
}

/** Like {@linkcode stat}, but a path that may not be read counts as missing. */
export function tryStat(path: string): Stat | undefined {
  try {
    return isAllowed({ name: "read", path }) ? stat(path) : undefined;
  } catch {
    return undefined;
  }
}

/** Like {@linkcode listFolder}, but empty for a folder that is missing or may not be read. */
export function tryListFolder(path: string): FolderEntry[] {
  try {
    return tryStat(path)?.kind === "folder" ? listFolder(path) : [];
  } catch {
    return [];
  }
}

/** Whether it is certain that nothing is there. False for a path that may not be read. */
export function isAbsent(path: string): boolean {
  try {
    return isAllowed({ name: "read", path }) && !stat(path);
  } catch {
    return false;
  }
}

/** Whether a path leads to a regular file. False for a path that may not be read. */
export function isFile(path: string): boolean {
  try {
    return deno
      ? deno.statSync(path).isFile
      : fs.statSync(path, { throwIfNoEntry: false })?.isFile() === true;
  } catch {
    return false;
  }
}

export function realPath(path: string): string {
  return deno ? deno.realPathSync(path) : fs.realpathSync.native(path);
}

/** A link's target as written; undefined when the path is not a link. */
export function linkTarget(path: string): string | undefined {
  try {
    return deno ? deno.readLinkSync(path) : fs.readlinkSync(path);
  } catch {
    return undefined;
  }
}

/** Like {@linkcode realPath}, for a path or a link's target that may not exist yet. */
export function followLinks(path: string): string {
  let links = 0;
  const follow = (step: string): string => {
    if (stat(step)) return realPath(step);
    if (dirname(step) === step) return step;
    const folder = follow(dirname(step));
    const entry = resolve(folder, basename(step));
    const target = linkTarget(entry);
    if (!target) return entry;
    if (++links > 40) {
      throw new Error(`Cannot follow ${path}: its links form a loop`);
    }
    // Not normalised: a `..` after a link goes up from where that link leads.
    const isAbsolute = /^(?:[a-z]:)?[\\/]/i.test(target);
    return follow(isAbsolute ? target : child(folder, target));
  };
  return follow(path);
}

/**
 * Fills `buffer` from the start of a regular file, and returns the filled part. On a
 * network drive one read may return too little, so with `readsAll` it keeps reading.
 */
export function readHead(
  path: string,
  buffer: Uint8Array,
  readsAll = false,
): Uint8Array {
  const file = openForReading(path);
  try {
    let size = 0;
    let more;
    do {
      more = readInto(file, size > 0 ? buffer.subarray(size) : buffer);
      size += more;
    } while (readsAll && more > 0 && size < buffer.length);
    return buffer.subarray(0, size);
  } finally {
    closeFile(file);
  }
}

/**
 * Like {@linkcode readHead}, but returns undefined unless the path is a regular file
 * that can be read. On Bun and Node, it also returns undefined for a link.
 */
export function tryReadHead(
  path: string,
  buffer: Uint8Array,
): Uint8Array | undefined {
  let file: number | undefined;
  try {
    if (deno) return isFile(path) ? readHead(path, buffer) : undefined;
    // On Bun, a scan is about 30% shorter without a stat first. A pipe cannot
    // block this open, and the read at position 0 then fails.
    file = fs.openSync(path, fs.constants.O_NONBLOCK | fs.constants.O_NOFOLLOW);
    return buffer.subarray(0, fs.readSync(file, buffer, 0, buffer.length, 0));
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) closeFile(file);
  }
}

/** The bytes of a regular file from `start` up to `end`. */
export function readPart(path: string, start: number, end: number): Uint8Array {
  const buffer = new Uint8Array(end - start);
  const file = openForReading(path);
  try {
    if (typeof file !== "number") file.seekSync(start, deno!.SeekMode.Start);
    const size = typeof file === "number"
      ? fs.readSync(file, buffer, 0, buffer.length, start)
      : readInto(file, buffer);
    if (size === buffer.length) return buffer;
    throw new Error(`Cannot read ${path}: it ends early`);
  } finally {
    closeFile(file);
  }
}

type OpenFile = Deno.FsFile | number;

export function openForReading(path: string): OpenFile {
  return deno ? deno.openSync(path) : fs.openSync(path, "r");
}

export function readInto(file: OpenFile, buffer: Uint8Array): number {
  return typeof file === "number"
    ? fs.readSync(file, buffer, 0, buffer.length, null)
    : file.readSync(buffer) ?? 0;
}

export function closeFile(file: OpenFile): void {
  if (typeof file === "number") fs.closeSync(file);
  else file.close();
}

export function readBytes(path: string): Uint8Array {
  return deno ? deno.readFileSync(path) : fs.readFileSync(path);
}

/** Whether a folder is the user's home folder, or one above it. */
export function containsHome(folder: string): boolean {
  const home = envIfAllowed(HOME) && absolute("~");
  if (!home) return false;
  if (isInside(home, folder)) return true;
  if (!tryStat(home) || !tryStat(folder)) return false;
  return isInside(realPath(home), realPath(folder));
}
