// The arguments, environment and standard streams of this process.
import { bun, deno, errorCode, fs, isAllowed, isWindows } from "./runtime.ts";

export function args(): string[] {
  return deno ? deno.args : globalThis.process.argv.slice(2);
}

/** Holds the real working directory, when a hook's runtime is started in another. */
export const CWD_VARIABLE = "SKILLCAT_CWD";

export function cwd(): string {
  return envIfAllowed(CWD_VARIABLE) ??
    (deno ? deno.cwd() : globalThis.process.cwd());
}

/** An environment variable. An empty one counts as unset. */
export function env(name: string): string | undefined {
  return (deno ? deno.env.get(name) : globalThis.process.env[name]) ||
    undefined;
}

/** Like {@linkcode env}, but undefined where Deno would refuse or ask for permission. */
export function envIfAllowed(name: string): string | undefined {
  return isAllowed({ name: "env", variable: name }) ? env(name) : undefined;
}

/** The variable that names the home directory. */
export const HOME: string = isWindows ? "USERPROFILE" : "HOME";

export function home(): string {
  const path = env(HOME);
  if (path) return path;
  throw new Error(`Cannot find the home directory: ${HOME} is not set`);
}

export function exit(code: number): never {
  return deno ? deno.exit(code) : globalThis.process.exit(code);
}

/** Blocks the thread. */
export function sleep(milliseconds: number): void {
  Atomics.wait(cellToWaitOn(), 0, 0, milliseconds);
}

/** Resolves after a time. It avoids `setTimeout`, which takes Deno 4 ms to load. */
export async function delay(milliseconds: number): Promise<void> {
  await Atomics.waitAsync(cellToWaitOn(), 0, 0, milliseconds).value;
}

function cellToWaitOn(): Int32Array<SharedArrayBuffer> {
  return new Int32Array(new SharedArrayBuffer(4));
}

/** Writes all of `text`, or stops quietly when the reader has gone. */
export function write(stream: "stdout" | "stderr", text: string): void {
  let rest = new TextEncoder().encode(text);
  while (rest.length > 0) {
    try {
      const written = deno
        ? deno[stream].writeSync(rest)
        : fs.writeSync(stream === "stdout" ? 1 : 2, rest);
      rest = rest.subarray(written);
    } catch (error) {
      if (errorCode(error) === "EPIPE") return;
      if (errorCode(error) !== "EAGAIN") throw error;
      sleep(1);
    }
  }
}

/** The terminal behind a stream, or undefined for a file or a pipe. */
export function getTerminal(
  stream: "stdout" | "stderr",
): { columns: number; colour: boolean } | undefined {
  // Setting up a stream takes Bun and Node several milliseconds.
  const isTerminal = deno
    ? deno[stream].isTerminal()
    : fs.fstatSync(stream === "stdout" ? 1 : 2).isCharacterDevice() &&
      globalThis.process[stream].isTTY;
  if (!isTerminal) return undefined;
  const { columns } = deno ? deno.consoleSize() : globalThis.process[stream];
  const colour = !(deno ? deno.noColor : env("NO_COLOR"));
  return { columns: columns || 80, colour };
}

/** The file that the runtime was asked to run. */
export function mainScript(): string {
  return deno ? deno.mainModule : globalThis.process.argv[1] ?? "";
}

export function temporaryFolder(): string {
  return globalThis.process.getBuiltinModule("node:os").tmpdir();
}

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

export function processId(): number {
  return deno ? deno.pid : globalThis.process.pid;
}

/** True only when it is certain that no process has this id. */
export function isProcessGone(pid: number): boolean {
  if (!isAllowed({ name: "run" })) return false;
  try {
    globalThis.process.kill(pid, 0);
    return false;
  } catch (error) {
    return errorCode(error) === "ESRCH";
  }
}
