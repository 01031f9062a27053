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
