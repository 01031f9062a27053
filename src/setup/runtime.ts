// Chooses the runtime that runs a hook, and its flags.
import { CLAUDE_HOME, type Harness } from "../harnesses/harness.ts";
import { stateFolder } from "../hook/memory.ts";
import { CWD_VARIABLE, HOME, home } from "../host/process.ts";
import { execPath, findOnPath, runProgram } from "../host/programs.ts";
import { isFile, realPath } from "../host/read.ts";
import { isAllowed, isWindows } from "../host/runtime.ts";

/** Fastest first. */
export const RUNTIMES = ["bun", "deno", "node"] as const;

export type RuntimeName = typeof RUNTIMES[number];

/** A committed entry names one runtime, or with `any` takes the first that works. */
export const COMMITTED_RUNTIMES = ["node", "bun", "deno", "any"] as const;

export type CommittedRuntime = typeof COMMITTED_RUNTIMES[number];

/** Package caches and per-shell links, which may be gone tomorrow. */
const TEMPORARY_FOLDER =
  /[\\/](?:_npx|_cacache|dlx|bunx-[^\\/]*|fnm_multishells)[\\/]/;

/** Tells which runtime a program is, by its file name. */
export function runtimeName(path: string): RuntimeName {
  const file = path.split(/[\\/]/).at(-1)!;
  return RUNTIMES.find((name) => file.startsWith(name)) ?? "node";
}

/**
 * Returns the path of a permanently installed runtime, of the kind `asked` if that is
 * given. The one that is running is preferred, by its name in `PATH` if it has one,
 * because that name still works after an upgrade.
 */
export function findRuntime(asked?: RuntimeName): string {
  const running = realPath(execPath());
  const isRunning = (path: string) => realPath(path) === running;
  const inPath = RUNTIMES.flatMap(findOnPath);
  const path = [...inPath.filter(isRunning), running, ...inPath]
    .filter((path) =>
      !TEMPORARY_FOLDER.test(path) && !TEMPORARY_FOLDER.test(realPath(path))
    )
    .filter((path) => !asked || runtimeName(path) === asked)
    .find((path) => isRunning(path) || worksOutsideProject(path));
  if (path) return path;
  const wanted = asked ?? "Bun, Deno or Node";
  throw new Error(
    `Cannot install the hook: ${wanted} is not in PATH (a package cache does not count), or it fails outside this project`,
  );
}

/** Whether a runtime exists, given its path or a name to look for in `PATH`. */
export function isRuntimeAvailable(program: string): boolean {
  return /[\\/]/.test(program)
    ? isFile(program)
    : findOnPath(program).length > 0;
}

/** The hook starts outside the project, where a version manager's shim may have no version set. */
function worksOutsideProject(path: string): boolean {
  if (!isAllowed({ name: "run" })) return true;
  try {
    runProgram(path, ["-v"], { cwd: home(), timeout: 30_000 });
    return true;
  } catch {
    return false;
  }
}

/** Flags that keep a runtime from using the project's configuration and the network. */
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
    // With a larger young heap, a short run needs no garbage collection.
    deno:
      "run --quiet --no-config --no-lock --no-npm --no-remote --no-prompt --v8-flags=--no-lazy,--min-semi-space-size=16 --allow-read"
        .split(" "),
    node: [],
  }[name];
}

/** The runtime's flags for a personal hook. Deno gets only the permissions that this hook needs. */
export function personalFlags(name: RuntimeName, harness: Harness): string[] {
  if (name !== "deno") return isolatingFlags(name);
  // The list does not depend on the options, because those may change later.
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
