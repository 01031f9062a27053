// Reads standard input.
import { write } from "./process.ts";
import { bun, deno, fs } from "./runtime.ts";

/** Yields standard input as it arrives, or nothing when it is a terminal. */
export async function* stdinChunks(): AsyncGenerator<Uint8Array> {
  if (deno) {
    if (deno.stdin.isTerminal()) return;
    const buffer = new Uint8Array(64 * 1024);
    for (let size; (size = await deno.stdin.read(buffer)) !== null;) {
      yield buffer.subarray(0, size);
    }
  } else if (!fs.fstatSync(0).isCharacterDevice()) {
    // On Bun, `process.stdin` takes longer to set up than a whole hook runs.
    yield* bun ? bun.stdin.stream() : globalThis.process.stdin;
  }
}

/** Asks the user for one line. Returns undefined when standard input is not a terminal. */
export function askLine(question: string): string | undefined {
  const isTerminal = deno
    ? deno.stdin.isTerminal()
    : globalThis.process.getBuiltinModule("node:tty").isatty(0);
  if (!isTerminal) return undefined;
  write("stderr", question);
  const buffer = new Uint8Array(1024);
  const size = deno ? deno.stdin.readSync(buffer) : fs.readSync(0, buffer);
  return new TextDecoder().decode(buffer.subarray(0, size ?? 0));
}
