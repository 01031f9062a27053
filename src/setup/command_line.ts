// The command lines that run a hook. Each succeeds whatever happens, because a
// failing hook can block the user's prompt.
import type { Harness } from "../harnesses/harness.ts";
import { CWD_VARIABLE } from "../host/process.ts";
import { powerShellWord, shellWord } from "../text/shell.ts";
import {
  type CommittedRuntime,
  isolatingFlags,
  type RuntimeName,
  runtimeName,
  RUNTIMES,
} from "./runtime.ts";

/** From the project's root. */
export const COMMITTED_HOOK = ".skillcat/hook.mjs";

/** What `install` has a harness run. */
export interface PersonalHook {
  kind: "personal";
  /** The runtime's path and its flags. An in-process plugin has none. */
  runner: string[];
  script: string;
  args: string[];
}

/** What `init` has a harness run. Its options are in the project's settings. */
export interface CommittedHook {
  kind: "committed";
  runtime: CommittedRuntime;
}

export type Hook = PersonalHook | CommittedHook;

/** The fields of an entry that runs an installed hook. */
export function personalFields(
  { settings: { commandKeys, windowsShell, onWindows } }: Harness,
  hook: PersonalHook,
  windows: boolean,
): Record<string, string> {
  const key = commandKeys?.[Number(windows)] ?? "command";
  if (!windows) return { [key]: personalLine(hook) };
  const line = windowsShell === "pipeline"
    ? `& { ${personalPowerShell(hook, "$input | &")} }`
    : personalPowerShell(hook);
  return { [key]: line, ...onWindows };
}

/** For a harness that splits the line into words, and starts no shell. */
export function shellLessLine(
  { title }: Harness,
  hook: PersonalHook,
  windows: boolean,
): string {
  if (!windows) return `sh -c ${shellWord(personalLine(hook))}`;
  // Splitting on Windows knows no escapes, and no path there has a double quote.
  if (hook.args.some((arg) => arg.includes('"'))) {
    throw new Error(
      `on Windows, ${title} cannot pass a double quote to a hook; put that option in your settings`,
    );
  }
  return `powershell -NoProfile -Command "${personalPowerShell(hook)}"`;
}

/** The script's folder, the call, and the call on the runtime in `PATH`, for when its own is gone. */
function personalParts(
  { runner: [program, ...flags], script, args }: PersonalHook,
  quote: (word: string) => string,
): string[] {
  const calls = [program, runtimeName(program)].map((name) =>
    [name, ...flags, script, ...args].map(quote).join(" ")
  );
  return [quote(script.replace(/[\\/][^\\/]*$/, "")), ...calls];
}

function personalLine(hook: PersonalHook): string {
  const [folder, own, spare] = personalParts(hook, shellWord);
  return inFolder(folder, `${own} || ${spare} || true`);
}

function personalPowerShell(hook: PersonalHook, call = "&"): string {
  const [folder, own, spare] = personalParts(hook, powerShellWord);
  const steps = [
    `Set-Item Env:${CWD_VARIABLE} (Get-Location).ProviderPath`,
    `Set-Location -LiteralPath ${folder} -ErrorAction Stop`,
    `try { ${call} ${own} } catch { ${call} ${spare} }`,
  ];
  return `try { ${steps.join("; ")} } catch {}; exit 0`;
}

/**
 * Runs a line in a folder of ours, which is a word of the shell. A runtime, and
 * a version manager before it, takes configuration from the working directory
 * that can name code to run, so it must never start in a project. Gemini CLI
 * would replace `$PWD` with text that it has not quoted.
 */
export function inFolder(folder: string, line: string): string {
  return `export ${CWD_VARIABLE}="$(pwd)"; cd ${folder} || exit 0; ${line}`;
}

/**
 * Runs a script on the fastest runtime that works. A version manager's shim may
 * be in `PATH` and fail, so each is first asked for its version, which leaves
 * the input unread. `script` is a word of the shell. Gemini CLI and Qwen Code
 * replace `$NAME` in settings, but not `$@`.
 */
export function portableLine(script: string, args: string[]): string {
  const tries = RUNTIMES.map((name) => {
    const test = name === "node"
      ? "command -v node >/dev/null"
      : `${name} -v </dev/null >/dev/null 2>&1`;
    return `${test}; then ${runnerOf(name, false)} "$@"; `;
  });
  return `set -- ${[script, ...args].join(" ")}; if ${
    tries.join("elif ")
  }fi; exit 0`;
}

/** The same for PowerShell. It adds no `$` or `"`, so that another shell can quote it. */
function portablePowerShell(script: string, args: string[]): string {
  const tries = RUNTIMES.map((name) => {
    const call = [runnerOf(name, true), script, ...args].join(" ");
    return name === "node"
      ? call
      : `'' | ${name} -v 2>&1 | Out-Null; if (!(Get-Variable LASTEXITCODE).Value) { ${call}; exit 0 }`;
  });
  return `${tries.map((step) => `try { ${step} } catch {}; `).join("")}exit 0`;
}

/** Deno may write anywhere, because the state folder differs between machines. */
function runnerOf(name: RuntimeName, windows: boolean): string {
  const flags = [
    ...isolatingFlags(name, windows),
    ...name === "deno" ? ["--allow-env", "--allow-write"] : [],
  ];
  // PowerShell can take a bare comma for a list.
  const quoted = flags.map((flag) =>
    windows && flag.includes(",") ? powerShellWord(flag) : flag
  );
  return [name, ...quoted].join(" ");
}

/** Each shell takes the other's half for a comment. */
function inEitherShell(posix: string, powerShell: string): string {
  return `echo \`# <#\` >/dev/null; ${posix} #> | Out-Null; ${powerShell}`;
}

/**
 * One runtime's command, in words that sh, PowerShell and cmd read alike. No
 * empty file has the same name on all systems, so Bun is kept from the
 * project's `bunfig.toml` and `.env` by starting it in the hook's folder.
 */
function shortCall(name: RuntimeName, root: string, args: string[]): string {
  const start = {
    node: `node ${below(root, COMMITTED_HOOK)}`,
    bun: `bun --cwd ${below(root, ".skillcat")} ../${COMMITTED_HOOK}`,
    deno: `deno run --no-config --no-npm --no-remote -REW ${
      below(root, COMMITTED_HOOK)
    }`,
  }[name];
  return [start, ...args].join(" ");
}

/** A path as a word of the shell. `root` is a variable, or empty for the working directory. */
function below(root: string, path: string): string {
  return root ? `"${root}/${path}"` : path;
}

// The search for the root stops at the checkout's top, where a worktree has `.git` as a file.
const FIND_ROOT =
  `d=$PWD; until [ -f "$d/${COMMITTED_HOOK}" ] || [ -e "$d/.git" ] || [ -z "$d" ]; do d=\${d%/*}; done`;
const GO_TO_ROOT =
  `while (!(Test-Path ${COMMITTED_HOOK}) -and !(Test-Path .git) -and (Split-Path (Get-Location))) { Set-Location .. }`;

/** The fields of an entry that runs the project's committed hook file. */
export function committedFields(
  harness: Harness,
  more: string[],
  runtime: CommittedRuntime,
): Record<string, string> {
  const { name, startVariable, settings } = harness;
  const { commandKeys, windowsKey, windowsShell, followsCd } = settings;
  const args = [name, ...more];
  const lineFor = (chain: typeof portableLine, root = "") =>
    runtime === "any"
      ? chain(below(root, COMMITTED_HOOK), args)
      : `${shortCall(runtime, root, args)}${
        windowsShell === "cmd" ? " ||" : ";"
      } exit 0`;
  if (windowsKey) {
    return {
      command: `${FIND_ROOT}; ${lineFor(portableLine, "$d")}`,
      [windowsKey]: `powershell -NoProfile -Command "${GO_TO_ROOT}; ${
        lineFor(portablePowerShell)
      }"`,
    };
  }
  if (commandKeys) {
    return {
      [commandKeys[0]]: lineFor(portableLine),
      [commandKeys[1]]: lineFor(portablePowerShell),
    };
  }
  if (windowsShell || (runtime !== "any" && !followsCd)) {
    return { command: lineFor(portableLine) };
  }
  // A line that starts from a variable needs each shell's own way of naming it.
  const rootAs = (variable: string) => followsCd ? variable : "";
  return {
    command: inEitherShell(
      lineFor(portableLine, rootAs(`\${${startVariable}:-.}`)),
      lineFor(portablePowerShell, rootAs(`$env:${startVariable}`)),
    ),
  };
}

/** Whether the committed entry works in the shell that the harness uses on Windows. */
export function worksOnWindows(
  { settings }: Harness,
  runtime: CommittedRuntime,
): boolean {
  return runtime !== "any" || !settings.windowsShell;
}
