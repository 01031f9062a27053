// Runs other programs, and finds the runtime's own.
import { shellWord } from "../text/shell.ts";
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
  /** It gets its own process group, all of which the timeout ends. */
  detached?: boolean;
  /** The whole environment. Default: ours. */
  env?: Record<string, string>;
  /** The most bytes of output. */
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
  if (options.detached && error && pid) endGroup(pid);
  if (status === 0 && !error) return stdout;
  // Deno gives neither a status nor an error for a program that it may not run.
  if (!error && status === undefined) throw new Error("Deno needs --allow-run");
  throw error ?? new ExitError(status, signal, stderr.trim().slice(-500));
}

/** A program ran, and failed. */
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

function endGroup(leader: number): void {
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
 * The command has a process group of its own, so Ctrl+C does not reach it. This
 * watches beside it, and ends the group if we are gone before the command is.
 */
const WATCH =
  "(while kill -0 $$; do kill -0 $PPID || kill -s KILL -- -$$; sleep 1; done &) >/dev/null 2>&1;";

/**
 * Returns a shell command's answer to `input`. That goes through a file, because
 * Deno's `spawnSync` fails, or outlasts its timeout, when a command leaves it unread.
 */
export function askCommand(
  command: string,
  input: string,
  seconds: number,
): string {
  try {
    return withTemporaryFile(input, (file) => {
      const line = isWindows
        ? `(${command}) < "${file}"`
        : `${WATCH} exec < ${shellWord(file)}; ${command}`;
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

/** A relative folder, or the one that `npx` adds, would hold a project's programs. */
const PROJECTS_PROGRAMS = /^(?![\\/]|[a-z]:[\\/])|[\\/]node_modules[\\/]\.bin/i;

/** Where there is no Node, Deno adds this folder to its own `PATH`, with itself as `node`. */
const DENOS_STAND_IN = /[\\/]node_compat_bin$/;

/** The programs of that name in the user's `PATH`, except those of a project. */
export function onPath(name: string): string[] {
  return (env("PATH") ?? "").split(DELIMITER)
    .filter((dir) => !PROJECTS_PROGRAMS.test(dir) && !DENOS_STAND_IN.test(dir))
    .map((dir) => child(absolute(dir), isWindows ? `${name}.exe` : name))
    .filter(isFile);
}
