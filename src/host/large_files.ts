// Reads files that may be very large, line by line or compressed.
import {
  closeFile,
  openForReading,
  readBytes,
  readInto,
  stat,
} from "./read.ts";
import { bun, errorCode } from "./runtime.ts";

const CHUNK_BYTES = 256 * 1024;
const LF = 10;

let bytesSinceCollection = 0;

/** Without these collections, a long read takes 40 MB more memory on Bun. */
function collectGarbageAfter(bytes: number): void {
  bytesSinceCollection += bytes;
  if (bytesSinceCollection < 32e6) return;
  bytesSinceCollection = 0;
  bun?.gc(true);
}

/**
 * Yields a file's lines as bytes, in constant memory. Each line is overwritten by
 * the next. A line of more than `limit` bytes is yielded as undefined.
 */
export function* readByteLines(
  path: string,
  limit: number,
): Generator<Uint8Array | undefined> {
  const file = openForReading(path);
  try {
    let buffer = new Uint8Array(CHUNK_BYTES);
    // The buffer starts with this many bytes of a line that has not ended yet.
    let held = 0;
    let isOverlong = false;
    for (let size; (size = readInto(file, buffer.subarray(held))) > 0;) {
      collectGarbageAfter(size);
      const data = buffer.subarray(0, held + size);
      let start = 0;
      let end = data.indexOf(LF, held);
      while (end >= 0) {
        yield isOverlong ? undefined : data.subarray(start, end);
        isOverlong = false;
        start = end + 1;
        end = data.indexOf(LF, start);
      }
      held = data.length - start;
      if (held >= limit) [held, isOverlong] = [0, true];
      else if (held < buffer.length) buffer.copyWithin(0, start, data.length);
      else {
        buffer = new Uint8Array(2 * held);
        buffer.set(data);
      }
    }
    if (held > 0 || isOverlong) {
      yield isOverlong ? undefined : buffer.subarray(0, held);
    }
  } finally {
    closeFile(file);
  }
}

/** An unpacked file is held in memory whole. */
const MAX_UNPACKED_BYTES = 256 * 1024 * 1024;

export const COMPRESSED = /\.(?:gz|zst)$/;

/** A file's bytes, unpacked if its name says that it is compressed. */
export function readUnpacked(path: string): Uint8Array {
  const tooLarge = new Error("it is over the limit of 256 MiB");
  if (stat(path)!.size > MAX_UNPACKED_BYTES) throw tooLarge;
  if (!COMPRESSED.test(path)) return readBytes(path);
  const zlib = globalThis.process.getBuiltinModule("node:zlib");
  const unpack = path.endsWith(".gz")
    ? zlib.gunzipSync
    : zlib.zstdDecompressSync;
  if (!unpack) throw new Error("this runtime is too old to unpack .zst files");
  try {
    const bytes = unpack(readBytes(path), {
      maxOutputLength: MAX_UNPACKED_BYTES,
    });
    if (bytes.length > 0) return bytes;
  } catch (error) {
    if (errorCode(error) === "ERR_BUFFER_TOO_LARGE") throw tooLarge;
    if (errorCode(error) === "EACCES") throw error;
  }
  throw new Error("it cannot be unpacked");
}
