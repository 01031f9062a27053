// Reads files that may be very large, line by line or compressed.
import { closeFile, openForReading, readInto } from "./read.ts";
import { bun } from "./runtime.ts";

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
export function* linesOf(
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
