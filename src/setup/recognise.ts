// Reads a command line in a harness's settings: which of our hooks it runs, and
// whether it is ours to change. It is ours if it only starts a runtime on our hook file.
import type { HarnessName } from "../harnesses/harness.ts";
import { SIGNAL_ONLY } from "../hook/read_call.ts";
import { RUNTIMES } from "./runtime.ts";

/** A hook that a command line or a loader runs. */
export interface Recognised {
  /** A `manual` one runs the command or a script of the package, and no copy. */
  kind: "personal" | "committed" | "manual";
  script: string;
  args: string[];
  /** The programs that may start it, in the order in which they are tried. */
  runtimes: string[];
  isOurs: boolean;
}

const COMMITTED_SCRIPT = /(?:^|[\\/])\.skillcat[\\/]hook\.mjs$/;
const PERSONAL_SCRIPT = /skillcat[\\/]+hooks[\\/]+([\w-]+)-\w+\.mjs$/;
const PACKAGE_SCRIPT = /hooks[\\/]([\w-]+)(?:\.[jt]s)?$/;

export function kindOfScript(
  name: HarnessName,
  path: string,
): Recognised["kind"] | undefined {
  if (COMMITTED_SCRIPT.test(path)) return "committed";
  if (PERSONAL_SCRIPT.exec(path)?.[1] === name) return "personal";
  return PACKAGE_SCRIPT.exec(path)?.[1] === name ? "manual" : undefined;
}

/** What may stand around the call, in sh and in PowerShell. None of it does work of its own. */
const PLUMBING = [
  // Ends well, whatever has happened.
  /^(?:true|exit 0)$/,
  // Notes the working directory, and leaves it.
  /^(?:export SKILLCAT_CWD="\$\(pwd\)"|Set-Item Env:SKILLCAT_CWD)$/,
  /^(?:Get-Location|\.ProviderPath)$|^(?:cd|Set-Location) /,
  // Looks for the project's root.
  /^d=\$\S+$|^\[ -\w "\$d\b/,
  // Looks for a runtime that works, and hands it the input.
  /^(?:command -v (?:bun|deno|node)|(?:bun|deno|node) -v)$/,
  /^(?:''|Out-Null|Get-Variable LASTEXITCODE|\.Value|\$input)$/,
];

/** Linux starts no program with a longer argument, so no shell is given such a line. */
const MAX_LINE = 128 * 1024;

/** The hook that a line runs for this harness. One that it only mentions does not count. */
export function recognise(
  name: HarnessName,
  line: string,
): Recognised | undefined {
  if (line.length > MAX_LINE || !line.includes("skillcat")) return undefined;
  const halves = IN_EITHER_SHELL.exec(line)?.slice(1) ?? [line];
  const commands = halves.map(withoutShell).flatMap(splitLine);
  const calls = commands.map(({ words }) => readCall(name, words));
  const first = calls.find(Boolean);
  const isOurs = commands.every(({ text }, at) =>
    !hasSideEffect(text) &&
    (calls[at]?.isOurs ?? PLUMBING.some((step) => step.test(text)))
  );
  const runtimes = new Set(calls.flatMap((call) => call?.runtimes ?? []));
  return first && { ...first, runtimes: [...runtimes], isOurs };
}

/** Whether a command redirects to a file, or has another inside it. */
function hasSideEffect(text: string): boolean {
  const parts = text.replace('"$(pwd)"', "").match(PART) ?? [];
  return parts.some((part) => /^[^'\\]/.test(part) && /[<>`]|\$\(/.test(part));
}

const RUNTIME = /(?:^|[\\/])(?:bun|deno|node|tsx)[^\\/]*$/i;
const LOADS_MORE = /^--(?:require|import|preload|[\w-]*loader|env-file)/;

function readCall(name: HarnessName, words: string[]): Recognised | undefined {
  const isSubcommand = (at: number) =>
    words[at] === name && words[at - 1] === "hook";
  const at = words.findIndex((word, at) =>
    isSubcommand(at) || kindOfScript(name, word)
  );
  if (at < 0) return undefined;
  const script = words[at];
  const kind = kindOfScript(name, script) ?? "manual";
  const args = words.slice(at + 1).filter((word) => word !== SIGNAL_ONLY);
  if (kind === "committed" && args.shift() !== name) return undefined;

  const start = words.slice(0, at).findLastIndex((word) => RUNTIME.test(word));
  const flags = words.slice(start + 1, at);
  const isFlag = (word: string) => word === "run" || word.startsWith("-");
  const followsRuntime = start >= 0 &&
    flags.every((word, at) => isFlag(word) || flags[at - 1]?.startsWith("-"));
  if (at > 0 && !followsRuntime && !isSubcommand(at)) return undefined;

  const hasOwnFlag = flags.some((word, at) =>
    isFlag(word) ? LOADS_MORE.test(word) : flags[at - 1] !== "--cwd"
  );
  // A committed hook takes its options from the settings, so any here are the user's.
  const isCopy = kind === "personal" ||
    (kind === "committed" && args.length === 0);
  const runtimes = followsRuntime ? [words[start]] : [];
  const isOurs = isCopy && start === 0 && !hasOwnFlag;
  return { kind, script, args, runtimes, isOurs };
}

/** A simple command, as it is written and as its words without their quotes. */
interface Command {
  text: string;
  words: string[];
}

/** A quoted, escaped or bare piece of a word. */
const PART = /'[^']*'|"(?:[^"\\]|\\[^])*"|\\[^]|>&|[^\s|&;()'"\\]/g;
const WORD = new RegExp(`(?:${PART.source})+`);
const TOKEN = new RegExp(`[|&;()\\n]|#.*|${WORD.source}`, "g");
const SEPARATOR = /^(?:[|&;()\n{}]|\{\}|#.*)$/;
const KEYWORD = /^(?:if|then|elif|fi|until|do|done|try|catch|!)$/;
const SILENCER = /^\d?[<>](?:\/dev\/null|&\d)$/;

const IN_EITHER_SHELL = /^echo `# <#` >\/dev\/null; (.*) #> \| (.*)$/s;
const IN_SHELL = new RegExp(
  `^(?:sh -c|powershell -NoProfile -Command) (${WORD.source})(?: #.*)?$`,
);

/** What a line that only starts a shell gives that shell to run. */
function withoutShell(line: string): string {
  const inner = IN_SHELL.exec(line)?.[1];
  if (inner === undefined) return line;
  // In double quotes, PowerShell's line has no escapes of sh.
  return /^"(.*)"$/s.exec(inner)?.[1] ?? unquote(inner);
}

function splitLine(line: string): Command[] {
  const commands: string[][] = [[]];
  for (const token of line.match(TOKEN) ?? []) {
    const tokens = commands.at(-1)!;
    const isKeyword = tokens.length === 0 && KEYWORD.test(token);
    if (SEPARATOR.test(token)) commands.push([]);
    else if (!isKeyword && !SILENCER.test(token)) tokens.push(token);
  }
  const isPowerShell = /^(?:& \{ )?try \{/.test(line);
  return expandSet(commands).filter((tokens) => tokens.length > 0)
    .map((tokens) => ({
      text: tokens.join(" "),
      words: tokens.map(isPowerShell ? unquotePowerShell : unquote),
    }));
}

/**
 * After `set -- WORDS`, "$@" stands for those words. A line of ours uses it
 * once for each runtime; in any other, `set` stays as a command of the user's.
 */
function expandSet(commands: string[][]): string[][] {
  const set = commands.find(([name, flag]) => name === "set" && flag === "--");
  const uses = commands.flat().filter((token) => token === '"$@"').length;
  if (!set || uses === 0 || uses > RUNTIMES.length) return commands;
  return commands.filter((tokens) => tokens !== set).map((tokens) =>
    tokens.flatMap((token) => token === '"$@"' ? set.slice(2) : token)
  );
}

function unquote(word: string): string {
  return word.replace(
    /'([^']*)'|"((?:[^"\\]|\\[^])*)"|\\([^])/g,
    (_, single, double, escaped) =>
      single ?? double?.replace(/\\([$`"\\])/g, "$1") ?? escaped,
  );
}

function unquotePowerShell(word: string): string {
  return /^'(.*)'$/s.exec(word)?.[1].replace(/(['‘’‚‛])\1/g, "$1") ?? word;
}
