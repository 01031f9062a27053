// Finds and runs other programs.
import { quoteForShell } from "../text/shell_quote.ts";
import { absolute, child, DELIMITER } from "./paths.ts";
import { env } from "./process.ts";
import { isFile } from "./read.ts";
import { deno, errorCode, errorReason, isWindows } from "./runtime.ts";
import { withTemporaryFile } from "./write.ts";

export function execPath(): string {
  return deno ? deno.execPath() : globalThis.process.execPath;
}

interface RunOptions {
  cwd?: string;
  /** Milliseconds after which the program is killed. */
  timeout?: number;
  shell?: boolean;
  /** Gives the program its own process group, so that the timeout also ends its children. */
  detached?: boolean;
  /** The whole environment. Default: ours. */
  env?: Record<string, string>;
  /** The limit on its output, in bytes. */
  maxBuffer?: number;
}

/** Runs a program and returns its stdout. Throws with the reason if it fails. */
export function runProgram(
  program: string,
  args: string[],
  options: RunOptions = {},
): string {
  const { error, status, signal, stdout, stderr, pid } = deno && options.env
    ? runOnDeno(program, args, options)
    : globalThis.process.getBuiltinModule("node:child_process")
      .spawnSync(program, args, {
        ...options,
        encoding: "utf8",
        killSignal: "SIGKILL",
      });
  if (options.detached && error && pid) killGroup(pid);
  if (status === 0 && !error) return stdout;
  // Deno gives neither a status nor an error for a program that it may not run.
  if (!error && status === undefined) throw new Error("Deno needs --allow-run");
  throw error ?? new ExitError(status, signal, stderr.trim().slice(-500));
}

/** Thrown for a program that started, and then failed. */
export class ExitError extends Error {
  /** Null when a signal ended it. */
  readonly status: number | null;
  readonly stderr: string;

  constructor(status: number | null, signal: string | null, stderr: string) {
    const end = status === null ? `was ended by ${signal}` : `exited ${status}`;
    super(`it ${end}${stderr && `: ${stderr}`}`);
    this.status = status;
    this.stderr = stderr;
  }
}

function killGroup(leader: number): void {
  try {
    globalThis.process.kill(-leader, "SIGKILL");
  } catch (error) {
    if (errorCode(error) !== "ESRCH") throw error;
  }
}

/** Deno's `spawnSync` adds `env` to our environment, where it should replace it. */
function runOnDeno(program: string, args: string[], { cwd, env }: RunOptions) {
  const { code, signal, stdout, stderr } = new deno!.Command(program, {
    args,
    cwd,
    env,
    clearEnv: true,
  }).outputSync();
  const decoder = new TextDecoder();
  return {
    error: undefined,
    pid: undefined,
    status: signal ? null : code,
    signal,
    stdout: decoder.decode(stdout),
    stderr: decoder.decode(stderr),
  };
}

/**
 * The command has its own process group, so Ctrl+C does not reach it. This loop
 * runs in the background, and kills the group if our process ends first.
 */
const WATCHDOG =
  "(while kill -0 $$; do kill -0 $PPID || kill -s KILL -- -$$; sleep 1; done &) >/dev/null 2>&1;";

/**
 * Runs a shell command on `input`, and returns its output. The input comes from a
 * file, because Deno's `spawnSync` fails or hangs when a command leaves a pipe unread.
 */
export function askShellCommand(
  command: string,
  input: string,
  seconds: number,
): string {
  try {
    return withTemporaryFile(input, (file) => {
      const line = isWindows
        ? `(${command}) < "${file}"`
        : `${WATCHDOG} exec < ${quoteForShell(file)}; ${command}`;
      const timeout = seconds * 1000;
      return runProgram(line, [], {
        shell: true,
        timeout,
        detached: !isWindows,
      });
    });
  } catch (error) {
    const reason = errorCode(error) === "ETIMEDOUT"
      ? `it took over ${seconds} s`
      : errorReason(error);
    throw new Error(`The command failed: ${reason}`);
  }
}

export function fileUrl(path: string): string {
  return globalThis.process.getBuiltinModule("node:url").pathToFileURL(path)
    .href;
}

const ABSOLUTE_FOLDER = /^(?:[a-z]:)?[\\/]/i;

/** `npx` adds this folder to `PATH`. */
const NPM_BIN_FOLDER = /[\\/]node_modules[\\/]\.bin/i;

/** Where there is no Node, Deno adds this folder to `PATH`, with itself as `node`. */
const DENO_SHIM_FOLDER = /[\\/]node_compat_bin$/;

/** The programs of that name in the user's `PATH`, except any that a project could supply. */
export function findOnPath(name: string): string[] {
  return (env("PATH") ?? "").split(DELIMITER)
    .filter((dir) => ABSOLUTE_FOLDER.test(dir))
    .filter((dir) => !NPM_BIN_FOLDER.test(dir) && !DENO_SHIM_FOLDER.test(dir))
    .map((dir) => child(absolute(dir), isWindows ? `${name}.exe` : name))
    .filter(isFile);
}
