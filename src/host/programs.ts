// Other programs, and the one that runs us.
import { child } from "./paths.ts";
import { codeOf, deno, fs, isAllowed, isWindows } from "./runtime.ts";
import { createFile, removeFolder } from "./write.ts";

export function execPath(): string {
  return deno ? deno.execPath() : globalThis.process.execPath;
}

interface RunOptions {
  cwd?: string;
  /** Milliseconds after which the program is killed. */
  timeout?: number;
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
  throw error ??
    new Error(`it ${end}${stderr && `: ${stderr.trim().slice(-500)}`}`);
}

/**
 * Runs a shell command on `input`. That goes through a file, because Deno's
 * `spawnSync` fails, or outlasts its timeout, when a command leaves it unread.
 */
export function runShell(
  command: string,
  input: string,
  timeout: number,
): string {
  const folder = deno ? deno.makeTempDirSync() : fs.mkdtempSync(
    child(
      globalThis.process.getBuiltinModule("node:os").tmpdir(),
      "skillcat-",
    ),
  );
  const file = child(folder, "input");
  try {
    createFile(file, input);
    const line = isWindows
      ? `(${command}) < "${file}"`
      : `exec < '${file.replaceAll("'", `'\\''`)}'; ${command}`;
    return runProgram(line, [], { shell: true, timeout });
  } finally {
    removeFolder(folder);
  }
}

export function processId(): number {
  return deno ? deno.pid : globalThis.process.pid;
}

/** True only when it is certain that no process has this id. */
export function isGone(pid: number): boolean {
  if (!isAllowed({ name: "run" })) return false;
  try {
    globalThis.process.kill(pid, 0);
    return false;
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}

export function fileUrl(path: string): string {
  return globalThis.process.getBuiltinModule("node:url").pathToFileURL(path)
    .href;
}
