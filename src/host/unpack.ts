// Reads a file that may be compressed.
import { readBytes, stat } from "./read.ts";
import { errorCode } from "./runtime.ts";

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
