import { codeOf, deno, fs, isAllowed } from "./runtime.ts";

export type Kind = "file" | "folder" | "link" | "other";

export interface FolderEntry {
  name: string;
  kind: Kind;
}

interface Stat {
  kind: Kind;
  size: number;
  /** Permission bits. */
  mode: number;
  /** Milliseconds since the epoch. */
  modified: number;
  created: number;
  owner: [uid: number, gid: number];
  /** How many names the file has. */
  links: number;
}

function kind(file: boolean, folder: boolean, link: boolean): Kind {
  return file ? "file" : folder ? "folder" : link ? "link" : "other";
}

/** A folder's entries, in no set order. Links are not followed. */
export function listFolder(path: string): FolderEntry[] {
  return deno
    ? Array.from(deno.readDirSync(path), (entry) => ({
      name: entry.name,
      kind: kind(entry.isFile, entry.isDirectory, entry.isSymlink),
    }))
    : fs.readdirSync(path, { withFileTypes: true }).map((entry) => ({
      name: entry.name,
      kind: kind(entry.isFile(), entry.isDirectory(), entry.isSymbolicLink()),
    }));
}

const LEADS_NOWHERE = ["ENOENT", "ENOTDIR", "ELOOP", "ENAMETOOLONG"];

/** What a path leads to, through links; undefined when it leads nowhere. */
export function stat(path: string): Stat | undefined {
  try {
    const info = deno
      ? deno.statSync(path)
      : fs.statSync(path, { throwIfNoEntry: false });
    if (!info) return undefined;
    return {
      kind: "isSymlink" in info
        ? kind(info.isFile, info.isDirectory, false)
        : kind(info.isFile(), info.isDirectory(), false),
      size: info.size,
      mode: (info.mode ?? 0o666) & 0o7777,
      modified: info.mtime?.getTime() ?? 0,
      created: info.birthtime?.getTime() || (info.mtime?.getTime() ?? 0),
      owner: [info.uid ?? 0, info.gid ?? 0],
      links: info.nlink ?? 1,
    };
  } catch (error) {
    if (LEADS_NOWHERE.includes(codeOf(error) ?? "")) return undefined;
    throw error;
  }
}

/** Whether a path leads to a regular file that we may look at. */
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

/**
 * Fills `buffer` from the start of a regular file; returns the part filled. One
 * read may come up short on a network drive, so `isExact` reads on to the end.
 */
export function readHead(
  path: string,
  buffer: Uint8Array,
  isExact = false,
): Uint8Array {
  const file = deno ? deno.openSync(path) : fs.openSync(path, "r");
  try {
    let size = 0;
    let more;
    do {
      more = readInto(file, size > 0 ? buffer.subarray(size) : buffer);
      size += more;
    } while (isExact && more > 0 && size < buffer.length);
    return buffer.subarray(0, size);
  } finally {
    close(file);
  }
}

/**
 * Like {@linkcode readHead}, for a path that may be anything. Undefined for all
 * but a regular file that can be read, and perhaps for a link to one.
 */
export function peekHead(
  path: string,
  buffer: Uint8Array,
): Uint8Array | undefined {
  let file: number | undefined;
  try {
    if (deno) return isFile(path) ? readHead(path, buffer) : undefined;
    // Faster than asking first. A pipe opens at once, and has no position 0.
    file = fs.openSync(path, fs.constants.O_NONBLOCK | fs.constants.O_NOFOLLOW);
    return buffer.subarray(0, fs.readSync(file, buffer, 0, buffer.length, 0));
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) close(file);
  }
}

/** The bytes of a regular file from `start` up to `end`. */
export function readPart(path: string, start: number, end: number): Uint8Array {
  const buffer = new Uint8Array(end - start);
  const file = deno ? deno.openSync(path) : fs.openSync(path, "r");
  try {
    if (typeof file !== "number") file.seekSync(start, deno!.SeekMode.Start);
    const size = typeof file === "number"
      ? fs.readSync(file, buffer, 0, buffer.length, start)
      : readInto(file, buffer);
    if (size === buffer.length) return buffer;
    throw new Error(`Cannot read ${path}: it ends early`);
  } finally {
    close(file);
  }
}

export type OpenFile = Deno.FsFile | number;

export function readInto(file: OpenFile, buffer: Uint8Array): number {
  return typeof file === "number"
    ? fs.readSync(file, buffer, 0, buffer.length, null)
    : file.readSync(buffer) ?? 0;
}

export function close(file: OpenFile): void {
  if (typeof file === "number") fs.closeSync(file);
  else file.close();
}

export function readBytes(path: string): Uint8Array {
  return deno ? deno.readFileSync(path) : fs.readFileSync(path);
}

/** Like {@linkcode stat}, for a place that nobody named: a refusal is absence. */
export function peek(path: string): Stat | undefined {
  try {
    return isAllowed({ name: "read", path }) ? stat(path) : undefined;
  } catch {
    return undefined;
  }
}

/** Whether nothing is there. Behind a refusal, something may be. */
export function isAbsent(path: string): boolean {
  try {
    return isAllowed({ name: "read", path }) && !stat(path);
  } catch {
    return false;
  }
}

/** Like {@linkcode listFolder}; empty for what is missing or refused. */
export function peekFolder(path: string): FolderEntry[] {
  try {
    return peek(path)?.kind === "folder" ? listFolder(path) : [];
  } catch {
    return [];
  }
}
