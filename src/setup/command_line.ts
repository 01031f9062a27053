// The command lines that run a hook. Each succeeds whatever happens, because a
// failing hook can block the user's prompt.
import type { Harness } from "../harnesses/harness.ts";
import { COMMITTED_HOOK } from "../hook/setups.ts";
import { powerShellWord, shellWord } from "../text/shell.ts";
import {
  isolatingFlags,
  type RuntimeName,
  runtimeName,
  RUNTIMES,
} from "./runtime.ts";

export type Shell = "posix" | "powershell" | "none";

/** Runs `words`; if their program is gone, the one of its name in `PATH`. */
export function personalLine(
  [program, ...args]: string[],
  shell: Shell,
): string {
  const both = [program, runtimeName(program)].map((name) => [name, ...args]);
  if (shell === "powershell") {
    const [own, spare] = both.map((words) =>
      `& ${words.map(powerShellWord).join(" ")}`
    );
    return `try { ${own} } catch { try { ${spare} } catch {} }; exit 0`;
  }
  const line = `${
    both.map((words) => words.map(shellWord).join(" ")).join(" || ")
  } || true`;
  return shell === "posix" ? line : `sh -c ${shellWord(line)}`;
}

/**
 * Runs a script on the fastest runtime that is there. `script` is a word of the
 * shell. Gemini CLI and Qwen Code replace `$NAME` in settings, but not `$@`.
 */
export function portableLine(script: string, args: string[]): string {
  const tries = RUNTIMES.map((name) =>
    `command -v ${name} >/dev/null; then ${
      runnerOf(name, false).join(" ")
    } "$@"; `
  );
  return `set -- ${[script, ...args].join(" ")}; if ${
    tries.join("elif ")
  }fi; true`;
}

/** The same for PowerShell, from the project's root, with no `$` or `"` in it. */
function portablePowerShell(script: string, args: string[]): string {
  const tries = RUNTIMES.map((name) => {
    const words = [...runnerOf(name, true), script, ...args].map(
      powerShellWord,
    );
    return `if (Get-Command ${name} -ErrorAction Ignore) { & ${
      words.join(" ")
    } }`;
  });
  return `${tries.join(" else")}; exit 0`;
}

/** The state folder differs between machines, so Deno's leave cannot name it. */
function runnerOf(name: RuntimeName, windows: boolean): string[] {
  return [
    name,
    ...isolatingFlags(name, windows),
    ...name === "deno" ? ["--allow-env", "--allow-write"] : [],
  ];
}

/** The fields of an entry that runs the project's committed hook file. */
export function committedFields(
  { name, startVariable, settings }: Harness,
  more: string[],
): Record<string, string> {
  const {
    commandKeys: [key, powerShellKey] = ["command"],
    windowsKey,
    runsInSubfolders,
  } = settings;
  const args = [name, ...more];
  const climb =
    `d=$PWD; until [ -f "$d/${COMMITTED_HOOK}" ] || [ -d "$d/.git" ] || [ -z "$d" ]; do d=\${d%/*}; done; `;
  const posix = runsInSubfolders
    ? climb + portableLine(`"$d/${COMMITTED_HOOK}"`, args)
    : portableLine(
      startVariable
        ? `"\${${startVariable}:-.}/${COMMITTED_HOOK}"`
        : COMMITTED_HOOK,
      args,
    );
  const windows = portablePowerShell(COMMITTED_HOOK, args);
  const toRoot =
    `while (!(Test-Path ${COMMITTED_HOOK}) -and (Split-Path (Get-Location))) { Set-Location .. }; `;
  return {
    [key]: posix,
    ...powerShellKey && { [powerShellKey]: windows },
    ...windowsKey &&
      { [windowsKey]: `powershell -NoProfile -Command "${toRoot}${windows}"` },
  };
}
