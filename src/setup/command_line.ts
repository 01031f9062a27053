// Builds the command lines that run a hook. Each line succeeds whatever happens,
// because a failing hook can block the user's prompt.
import type { Harness } from "../harnesses/harness.ts";
import { CWD_VARIABLE } from "../host/process.ts";
import { quoteForPowerShell, quoteForShell } from "../text/shell_quote.ts";
import {
  type CommittedRuntime,
  isolatingFlags,
  type RuntimeName,
  runtimeName,
  RUNTIMES,
} from "./runtime.ts";

/** The hook file that `init` writes, relative to the project's root. */
export const COMMITTED_HOOK = ".skillcat/hook.mjs";

/** The hook that `install` sets up. */
interface PersonalHook {
  kind: "personal";
  /** The runtime's path and its flags. An in-process plugin does not use them. */
  runner: string[];
  script: string;
  args: string[];
}

/** The hook that `init` sets up. Its options are in the project's settings. */
export interface CommittedHook {
  kind: "committed";
  runtime: CommittedRuntime;
}

export type Hook = PersonalHook | CommittedHook;

/** The fields of a settings entry that runs a personal hook. */
export function buildPersonalFields(
  { settings: { commandKeys, windowsShell, onWindows } }: Harness,
  hook: PersonalHook,
  windows: boolean,
): Record<string, string> {
  const [posixKey, windowsKey] = commandKeys ?? ["command", "command"];
  if (!windows) return { [posixKey]: runPersonalInSh(hook) };
  const line = windowsShell === "pipeline"
    ? `& { ${runPersonalInPowerShell(hook, "$input | &")} }`
    : runPersonalInPowerShell(hook);
  return { [windowsKey]: line, ...onWindows };
}

/** A line that starts its own shell, for a harness that only splits it into words. */
export function buildLineWithShell(
  { title }: Harness,
  hook: PersonalHook,
  windows: boolean,
): string {
  if (!windows) return `sh -c ${quoteForShell(runPersonalInSh(hook))}`;
  // On Windows a double quote cannot be escaped. Paths there never hold one.
  if (hook.args.some((arg) => arg.includes('"'))) {
    throw new Error(
      `on Windows, ${title} cannot pass a double quote to a hook; put that option in your settings`,
    );
  }
  return `powershell -NoProfile -Command "${runPersonalInPowerShell(hook)}"`;
}

/** `fallback` finds the runtime in `PATH`, in case the installed one has moved. */
function quotePersonalHook(
  { runner: [program, ...flags], script, args }: PersonalHook,
  quote: (word: string) => string,
): { folder: string; call: string; fallback: string } {
  const rest = [...flags, script, ...args].map(quote).join(" ");
  return {
    folder: quote(script.replace(/[\\/][^\\/]*$/, "")),
    call: `${quote(program)} ${rest}`,
    fallback: `${quote(runtimeName(program))} ${rest}`,
  };
}

function runPersonalInSh(hook: PersonalHook): string {
  const { folder, call, fallback } = quotePersonalHook(hook, quoteForShell);
  return runInFolder(folder, `${call} || ${fallback} || true`);
}

function runPersonalInPowerShell(hook: PersonalHook, invoke = "&"): string {
  const { folder, call, fallback } = quotePersonalHook(
    hook,
    quoteForPowerShell,
  );
  const steps = [
    `Set-Item Env:${CWD_VARIABLE} (Get-Location).ProviderPath`,
    `Set-Location -LiteralPath ${folder} -ErrorAction Stop`,
    `try { ${invoke} ${call} } catch { ${invoke} ${fallback} }`,
  ];
  return `try { ${steps.join("; ")} } catch {}; exit 0`;
}

/**
 * Makes a line run in a folder of ours, which must already be quoted. Runtimes and
 * version managers read configuration from the working directory, and that can
 * name code to run, so they must never start in a project. The line avoids `$PWD`,
 * which Gemini CLI would replace with unquoted text.
 */
export function runInFolder(folder: string, line: string): string {
  return `export ${CWD_VARIABLE}="$(pwd)"; cd ${folder} || exit 0; ${line}`;
}

/**
 * A line for sh that runs a script, already quoted, on the fastest runtime that works.
 * A version manager's shim may be in `PATH` and still fail, so Bun and Deno are first
 * asked for their version, which leaves the input unread. The line uses `$@` because
 * Gemini CLI and Qwen Code replace any `$NAME` in their settings.
 */
export function tryRuntimesInSh(script: string, args: string[]): string {
  const branches = RUNTIMES.map((name) => {
    const works = name === "node"
      ? "command -v node >/dev/null"
      : `${name} -v </dev/null >/dev/null 2>&1`;
    return `${works}; then ${startRuntime(name, false)} "$@"; `;
  });
  const words = [script, ...args].join(" ");
  return `set -- ${words}; if ${branches.join("elif ")}fi; exit 0`;
}

/** The same for PowerShell. It adds no `$` or `"`, so that another shell can quote it. */
function tryRuntimesInPowerShell(script: string, args: string[]): string {
  const steps = RUNTIMES.map((name) => {
    const call = [startRuntime(name, true), script, ...args].join(" ");
    if (name === "node") return call;
    const askVersion = `'' | ${name} -v 2>&1 | Out-Null`;
    return `${askVersion}; if (!(Get-Variable LASTEXITCODE).Value) { ${call}; exit 0 }`;
  });
  return `${steps.map((step) => `try { ${step} } catch {}; `).join("")}exit 0`;
}

function startRuntime(name: RuntimeName, windows: boolean): string {
  const words = [name, ...isolatingFlags(name, windows)];
  // Deno may write anywhere, because the state folder differs between machines.
  if (name === "deno") words.push("--allow-env", "--allow-write");
  // PowerShell can mistake an unquoted comma for a list.
  return words.map((word) =>
    windows && word.includes(",") ? quoteForPowerShell(word) : word
  ).join(" ");
}

/**
 * Starts the committed hook on one runtime, in words that sh, PowerShell and cmd all
 * read alike. Bun starts in the hook's folder so that it does not read the project's
 * `bunfig.toml` and `.env`. `--config` cannot do that here, because the null device
 * has no name that works on every system.
 */
function startCommittedHook(name: RuntimeName, root: string): string {
  const script = pathFromRoot(root, COMMITTED_HOOK);
  return {
    node: `node ${script}`,
    bun: `bun --cwd ${pathFromRoot(root, ".skillcat")} ../${COMMITTED_HOOK}`,
    deno: `deno run --no-config --no-npm --no-remote -REW ${script}`,
  }[name];
}

/** A path as a shell word. `root` is a shell variable, or empty for the working directory. */
function pathFromRoot(root: string, path: string): string {
  return root ? `"${root}/${path}"` : path;
}

// Both searches stop at the top of the checkout. In a worktree, `.git` is a file.
const FIND_ROOT_IN_SH =
  `d=$PWD; until [ -f "$d/${COMMITTED_HOOK}" ] || [ -e "$d/.git" ] || [ -z "$d" ]; do d=\${d%/*}; done`;
const GO_TO_ROOT_IN_POWERSHELL =
  `while (!(Test-Path ${COMMITTED_HOOK}) -and !(Test-Path .git) -and (Split-Path (Get-Location))) { Set-Location .. }`;

/** The fields of a settings entry that runs the project's committed hook file. */
export function buildCommittedFields(
  { name, startVariable, settings }: Harness,
  runtime: CommittedRuntime,
  extraArgs: string[],
): Record<string, string> {
  const { commandKeys, windowsKey, windowsShell, followsCd } = settings;
  const args = [name, ...extraArgs];
  function buildLine(shell: "sh" | "powershell", root = ""): string {
    if (runtime === "any") {
      const build = shell === "sh" ? tryRuntimesInSh : tryRuntimesInPowerShell;
      return build(pathFromRoot(root, COMMITTED_HOOK), args);
    }
    const call = [startCommittedHook(runtime, root), ...args].join(" ");
    return windowsShell === "cmd" ? `${call} || exit 0` : `${call}; exit 0`;
  }

  if (windowsKey) {
    const line = `${GO_TO_ROOT_IN_POWERSHELL}; ${buildLine("powershell")}`;
    return {
      command: `${FIND_ROOT_IN_SH}; ${buildLine("sh", "$d")}`,
      [windowsKey]: `powershell -NoProfile -Command "${line}"`,
    };
  }
  if (commandKeys) {
    return {
      [commandKeys[0]]: buildLine("sh"),
      [commandKeys[1]]: buildLine("powershell"),
    };
  }
  // Choosing a runtime, or reading a variable, is written differently in each shell.
  const needsBothShells = !windowsShell && (runtime === "any" || followsCd);
  if (!needsBothShells) return { command: buildLine("sh") };
  const sh = buildLine("sh", followsCd && `\${${startVariable}:-.}`);
  const powerShell = buildLine(
    "powershell",
    followsCd && `$env:${startVariable}`,
  );
  // Each shell reads the other's half as a comment.
  return {
    command: `echo \`# <#\` >/dev/null; ${sh} #> | Out-Null; ${powerShell}`,
  };
}

/** Whether the committed entry works in the shell that the harness uses on Windows. */
export function worksOnWindows(
  { settings }: Harness,
  runtime: CommittedRuntime,
): boolean {
  return runtime !== "any" || !settings.windowsShell;
}
