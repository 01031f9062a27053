import { close, readInto } from "./read.ts";
import { deno, fs } from "./runtime.ts";

const CHUNK = 256 * 1024;
const LF = 10;

declare const Bun: { gc(isFull: boolean): void };
let uncollected = 0;

/** Without these collections, a long read takes 40 MB more memory on Bun. */
function collectAfter(bytes: number): void {
  if ((uncollected += bytes) < 32e6 || !("Bun" in globalThis)) return;
  uncollected = 0;
  Bun.gc(true);
}

/**
 * A file's lines as bytes, each valid until the next, in constant memory. A line
 * of more than `limit` bytes comes as undefined.
 */
export function* linesOf(
  path: string,
  limit: number,
): Generator<Uint8Array | undefined> {
  const file = deno ? deno.openSync(path) : fs.openSync(path, "r");
  try {
    let buffer = new Uint8Array(CHUNK);
    let [held, isOverlong] = [0, false];
    for (let size; (size = readInto(file, buffer.subarray(held))) > 0;) {
      collectAfter(size);
      const data = buffer.subarray(0, held + size);
      let start = 0;
      for (
        let end = data.indexOf(LF, held);
        end >= 0;
        end = data.indexOf(LF, start)
      ) {
        yield isOverlong ? undefined : data.subarray(start, end);
        [start, isOverlong] = [end + 1, false];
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
    close(file);
  }
}
