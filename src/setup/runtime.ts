// Which program runs an installed hook, and with which flags.
import { CLAUDE_HOME, type Harness } from "../harnesses/harness.ts";
import { stateFolder } from "../hook/memory.ts";
import { absolute, child, DELIMITER } from "../host/paths.ts";
import { env, HOME } from "../host/process.ts";
import { execPath } from "../host/programs.ts";
import { isFile, realPath } from "../host/read.ts";
import { isWindows } from "../host/runtime.ts";

/** Fastest first. */
export const RUNTIMES = ["bun", "deno", "node"] as const;

export type RuntimeName = typeof RUNTIMES[number];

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
export function chooseRuntime(asked?: RuntimeName): string {
  const own = realPath(execPath());
  const installed = RUNTIMES.flatMap(onPath);
  const path = [
    ...installed.filter((p) => realPath(p) === own),
    own,
    ...installed,
  ]
    .filter((path) => !TRANSIENT.test(path) && !TRANSIENT.test(realPath(path)))
    .find((path) => !asked || runtimeName(path) === asked);
  if (path) return path;
  throw new Error(
    `Cannot install the hook: ${
      asked ?? "Bun, Deno or Node"
    } is not on PATH, outside a package cache`,
  );
}

export function onPath(name: string): string[] {
  return (env("PATH") ?? "").split(DELIMITER).filter(Boolean)
    .map((dir) => child(absolute(dir), isWindows ? `${name}.exe` : name))
    .filter(isFile);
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
    "SKILLS_DIR",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "XDG_STATE_HOME",
    CLAUDE_HOME.variable,
    harness.home.variable,
    harness.startVariable,
  ].filter(Boolean));
  return [
    ...isolatingFlags(name),
    `--allow-env=${[...variables].join(",")}`,
    `--allow-write=${stateFolder().replaceAll(",", ",,")}`,
  ];
}
