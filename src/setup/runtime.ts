// Which program runs an installed hook, and with which flags.
import { CLAUDE_HOME, type Harness } from "../harnesses/harness.ts";
import { stateFolder } from "../hook/memory.ts";
import { CWD_VARIABLE, HOME, home } from "../host/process.ts";
import { execPath, onPath, runProgram } from "../host/programs.ts";
import { isFile, realPath } from "../host/read.ts";
import { isAllowed, isWindows } from "../host/runtime.ts";

/** Fastest first. */
export const RUNTIMES = ["bun", "deno", "node"] as const;

export type RuntimeName = typeof RUNTIMES[number];

/** What a committed entry runs: one runtime, or the first of them that works. */
export const COMMITTED_RUNTIMES = ["node", "bun", "deno", "any"] as const;

export type CommittedRuntime = typeof COMMITTED_RUNTIMES[number];

/** Package caches and per-shell links, which may be gone tomorrow. */
const TRANSIENT =
  /[\\/](?:_npx|_cacache|dlx|bunx-[^\\/]*|fnm_multishells)[\\/]/;

export function runtimeName(path: string): RuntimeName {
  return RUNTIMES.find((name) =>
    path.split(/[\\/]/).at(-1)!.startsWith(name)
  ) ?? "node";
}

/**
 * The runtime that is asked for, or else the one that runs us, or else any that
 * is installed for good. A name on `PATH` outlives an upgrade, so it goes first.
 */
export function installedRuntime(asked?: RuntimeName): string {
  const own = realPath(execPath());
  const installed = RUNTIMES.flatMap(onPath);
  const path = [
    ...installed.filter((p) => realPath(p) === own),
    own,
    ...installed,
  ]
    .filter((path) => !TRANSIENT.test(path) && !TRANSIENT.test(realPath(path)))
    .filter((path) => !asked || runtimeName(path) === asked)
    .find((path) => realPath(path) === own || startsAnywhere(path));
  if (path) return path;
  throw new Error(
    `Cannot install the hook: ${
      asked ?? "Bun, Deno or Node"
    } is not on PATH, outside a package cache, or fails outside this project`,
  );
}

/** Whether a command that names a runtime, or its path, would find it. */
export function isAvailable(program: string): boolean {
  return /[\\/]/.test(program) ? isFile(program) : onPath(program).length > 0;
}

/** A version manager's shim fails where no version is set, and the hook starts outside the project. */
function startsAnywhere(path: string): boolean {
  if (!isAllowed({ name: "run" })) return true;
  try {
    runProgram(path, ["-v"], { cwd: home(), timeout: 30_000 });
    return true;
  } catch {
    return false;
  }
}

/** Flags that shut out the project's own configuration and the network. */
export function isolatingFlags(
  name: RuntimeName,
  windows: boolean = isWindows,
): string[] {
  return {
    bun: [
      `--config=${windows ? "NUL" : "/dev/null"}`,
      "--no-env-file",
      "--no-install",
    ],
    // With --no-lazy, Deno's own code cache holds every function, compiled.
    // The larger young heap spares a short run its first collection.
    deno:
      "run --quiet --no-config --no-lock --no-npm --no-remote --no-prompt --v8-flags=--no-lazy,--min-semi-space-size=16 --allow-read"
        .split(" "),
    node: [],
  }[name];
}

/** With no more permissions on Deno than this harness's hook needs on this machine. */
export function runtimeFlags(name: RuntimeName, harness: Harness): string[] {
  if (name !== "deno") return isolatingFlags(name);
  // The settings can change at any time, so these do not depend on the options.
  const variables = new Set([
    HOME,
    CWD_VARIABLE,
    "SKILLS_DIR",
    "TICKETS_DIR",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "XDG_STATE_HOME",
    CLAUDE_HOME.variable,
    harness.home.variable,
    isWindows && harness.home.localAppData && "LOCALAPPDATA",
    harness.startVariable,
    harness.native.list?.variable,
  ].filter(Boolean));
  return [
    ...isolatingFlags(name),
    `--allow-env=${[...variables].join(",")}`,
    `--allow-write=${stateFolder().replaceAll(",", ",,")}`,
  ];
}
