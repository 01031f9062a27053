import { write } from "./process.ts";
import { deno, fs } from "./runtime.ts";

declare const Bun: { stdin: { stream(): AsyncIterable<Uint8Array> } };

/** Standard input as it arrives; nothing when it is a terminal. */
export async function* stdinChunks(): AsyncGenerator<Uint8Array> {
  if (deno) {
    if (deno.stdin.isTerminal()) return;
    const buffer = new Uint8Array(64 * 1024);
    for (let size; (size = await deno.stdin.read(buffer)) !== null;) {
      yield buffer.subarray(0, size);
    }
  } else if (!fs.fstatSync(0).isCharacterDevice()) {
    // On Bun, `process.stdin` takes longer to set up than a whole hook runs.
    yield* "Bun" in globalThis ? Bun.stdin.stream() : globalThis.process.stdin;
  }
}

/** Asks for one line on a terminal; undefined when stdin is none. */
export function askLine(question: string): string | undefined {
  if (
    !(deno
      ? deno.stdin.isTerminal()
      : globalThis.process.getBuiltinModule("node:tty").isatty(0))
  ) return undefined;
  write("stderr", question);
  const buffer = new Uint8Array(1024);
  const size = deno ? deno.stdin.readSync(buffer) : fs.readSync(0, buffer);
  return new TextDecoder().decode(buffer.subarray(0, size ?? 0));
}
