// Other programs, and the one that runs us.
import { deno } from "./runtime.ts";

export function execPath(): string {
  return deno ? deno.execPath() : globalThis.process.execPath;
}

export interface RunOptions {
  cwd?: string;
  input?: string;
  /** Milliseconds after which the program is killed. */
  timeout?: number;
  /** Run the program's name as a shell command line. */
  shell?: boolean;
}

/** Runs a program and returns its stdout. Throws with the reason if it fails. */
export function runProgram(
  program: string,
  args: string[],
  options: RunOptions = {},
): string {
  const { error, status, signal, stdout, stderr } = globalThis.process
    .getBuiltinModule("node:child_process")
    .spawnSync(program, args, {
      ...options,
      encoding: "utf8",
      killSignal: "SIGKILL",
    });
  if (status === 0) return stdout;
  const end = status === null ? `was ended by ${signal}` : `exited ${status}`;
  throw error ?? new Error(`it ${end}: ${stderr.trim().slice(-500)}`);
}
