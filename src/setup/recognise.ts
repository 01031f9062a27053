// Reads a command line from a harness's settings, to tell which of our hooks it runs
// and whether we may change it.
import type { HarnessName } from "../harnesses/harness.ts";
import { SIGNAL_ONLY } from "../hook/read_call.ts";
import { anyOf } from "../text/regex.ts";
import { RUNTIMES } from "./runtime.ts";

/** A hook that a command line or a loader runs. */
export interface RecognisedHook {
  /** A `manual` hook runs `skillcat hook` or a script of the package, and not a copy. */
  kind: "personal" | "committed" | "manual";
  script: string;
  args: string[];
  /** The programs that may start it, in the order in which they are tried. */
  runtimes: string[];
  /** The line only starts a runtime on our hook file, so we may change or remove it. */
  isOurs: boolean;
}

const COMMITTED_SCRIPT = /(?:^|[\\/])\.skillcat[\\/]hook\.mjs$/;
const PERSONAL_SCRIPT = /skillcat[\\/]+hooks[\\/]+([\w-]+)-\w+\.mjs$/;
const PACKAGE_SCRIPT = /hooks[\\/]([\w-]+)(?:\.[jt]s)?$/;

/** Returns undefined for a path that is not one of our hooks for this harness. */
export function classifyScript(
  name: HarnessName,
  path: string,
): RecognisedHook["kind"] | undefined {
  if (COMMITTED_SCRIPT.test(path)) return "committed";
  if (PERSONAL_SCRIPT.exec(path)?.[1] === name) return "personal";
  return PACKAGE_SCRIPT.exec(path)?.[1] === name ? "manual" : undefined;
}

/** The commands that our lines have around the hook, in sh and in PowerShell. */
const SUPPORTING_COMMANDS = [
  // These make the line succeed.
  /^(?:true|exit 0)$/,
  // These save the working directory, and leave it.
  /^(?:export SKILLCAT_CWD="\$\(pwd\)"|Set-Item Env:SKILLCAT_CWD)$/,
  /^(?:Get-Location|\.ProviderPath)$/,
  /^(?:cd|Set-Location) /,
  // These look for the project's root.
  /^d=\$\S+$/,
  /^\[ -\w "\$d\b/,
  // These look for a runtime that works, and pass it the input.
  /^(?:command -v (?:bun|deno|node)|(?:bun|deno|node) -v)$/,
  /^(?:''|Out-Null|Get-Variable LASTEXITCODE|\.Value|\$input)$/,
];

/** Linux refuses a longer argument, so a longer line could never reach a shell. */
const MAX_HOOK_LINE_LENGTH = 128 * 1024;

/** A line with one half for sh and one for PowerShell. */
const LINE_FOR_BOTH_SHELLS = /^echo `# <#` >\/dev\/null; (.*) #> \| (.*)$/s;

/** Returns the hook that a line runs for this harness. A hook that it only mentions does not count. */
export function recogniseCommand(
  name: HarnessName,
  line: string,
): RecognisedHook | undefined {
  if (line.length > MAX_HOOK_LINE_LENGTH || !line.includes("skillcat")) return;
  const halves = LINE_FOR_BOTH_SHELLS.exec(line)?.slice(1) ?? [line];
  const hooks: RecognisedHook[] = [];
  let isOurs = true;
  for (
    const { text, words } of halves.map(unwrapShell).flatMap(splitCommands)
  ) {
    const hook = recogniseWords(name, words);
    if (hook) hooks.push(hook);
    const isKnown = hook?.isOurs ??
      SUPPORTING_COMMANDS.some((pattern) => pattern.test(text));
    if (!isKnown || hasSideEffect(text)) isOurs = false;
  }
  const runtimes = [...new Set(hooks.flatMap(({ runtimes }) => runtimes))];
  return hooks[0] && { ...hooks[0], runtimes, isOurs };
}

/** Whether a command redirects to a file, or has another command inside it. */
function hasSideEffect(text: string): boolean {
  const pieces = text.replace('"$(pwd)"', "").match(WORD_PIECE) ?? [];
  const isLiteral = (piece: string) => /^['\\]/.test(piece);
  return pieces.some((piece) => !isLiteral(piece) && /[<>`]|\$\(/.test(piece));
}

const RUNTIME_PROGRAM = /(?:^|[\\/])(?:bun|deno|node|tsx)[^\\/]*$/i;
const FLAG_THAT_LOADS_CODE =
  /^--(?:require|import|preload|[\w-]*loader|env-file)/;

/** Returns the hook that one simple command runs. */
function recogniseWords(
  name: HarnessName,
  words: string[],
): RecognisedHook | undefined {
  const isSubcommand = (at: number) =>
    words[at] === name && words[at - 1] === "hook";
  const scriptAt = words.findIndex((word, at) =>
    isSubcommand(at) || classifyScript(name, word)
  );
  if (scriptAt < 0) return undefined;
  const script = words[scriptAt];
  const kind = classifyScript(name, script) ?? "manual";
  const args = words.slice(scriptAt + 1).filter((word) => word !== SIGNAL_ONLY);
  // All harnesses share the committed file, whose first argument names the harness.
  if (kind === "committed" && args.shift() !== name) return undefined;

  const runtimeAt = words.slice(0, scriptAt).findLastIndex((word) =>
    RUNTIME_PROGRAM.test(word)
  );
  const flags = words.slice(runtimeAt + 1, scriptAt);
  const isFlag = (word: string) => word === "run" || word.startsWith("-");
  const followsRuntime = runtimeAt >= 0 &&
    flags.every((word, at) => isFlag(word) || flags[at - 1]?.startsWith("-"));
  const isRun = scriptAt === 0 || followsRuntime || isSubcommand(scriptAt);
  if (!isRun) return undefined;

  const hasUsersFlag = flags.some((word, at) =>
    isFlag(word) ? FLAG_THAT_LOADS_CODE.test(word) : flags[at - 1] !== "--cwd"
  );
  // A committed hook takes its options from the settings, so any here are the user's.
  const hasUsersArgs = kind === "committed" && args.length > 0;
  const isOurs = kind !== "manual" && runtimeAt === 0 && !hasUsersFlag &&
    !hasUsersArgs;
  const runtimes = followsRuntime ? [words[runtimeAt]] : [];
  return { kind, script, args, runtimes, isOurs };
}

const IN_SINGLE_QUOTES = /'[^']*'/;
const IN_DOUBLE_QUOTES = /"(?:[^"\\]|\\[^])*"/;
const BACKSLASH_PAIR = /\\[^]/;
const QUOTED_PIECE = matchAny(
  IN_SINGLE_QUOTES,
  IN_DOUBLE_QUOTES,
  BACKSLASH_PAIR,
);
/** The `&` of `2>&1` belongs to its word, although any other ends a command. */
const WORD_PIECE = matchAny(QUOTED_PIECE, />&/, /[^\s|&;()'"\\]/);
const WHOLE_WORD = new RegExp(`(?:${WORD_PIECE.source})+`);
/** An operator, a comment or a word. */
const LINE_TOKEN = matchAny(/[|&;()\n]/, /#.*/, WHOLE_WORD);

const ENDS_COMMAND = /^(?:[|&;()\n{}]|\{\}|#.*)$/;
const CONTROL_KEYWORD = /^(?:if|then|elif|fi|until|do|done|try|catch|!)$/;
/** Such as `2>/dev/null` or `2>&1`. */
const HARMLESS_REDIRECT = /^\d?[<>](?:\/dev\/null|&\d)$/;
const STARTS_SHELL = new RegExp(
  `^(?:sh -c|powershell -NoProfile -Command) (${WHOLE_WORD.source})(?: #.*)?$`,
);

function matchAny(...patterns: RegExp[]): RegExp {
  return new RegExp(anyOf(...patterns), "g");
}

/** If a line only starts a shell, returns the line that this shell runs. */
function unwrapShell(line: string): string {
  const inner = STARTS_SHELL.exec(line)?.[1];
  if (inner === undefined) return line;
  // A line in double quotes is PowerShell's, where a backslash escapes nothing.
  return /^"(.*)"$/s.exec(inner)?.[1] ?? unquoteSh(inner);
}

/** Splits a line into simple commands. `text` keeps its quotes, and `words` are unquoted. */
function splitCommands(line: string): { text: string; words: string[] }[] {
  const commands: string[][] = [[]];
  for (const token of line.match(LINE_TOKEN) ?? []) {
    const tokens = commands.at(-1)!;
    const isKeyword = tokens.length === 0 && CONTROL_KEYWORD.test(token);
    if (ENDS_COMMAND.test(token)) commands.push([]);
    else if (!isKeyword && !HARMLESS_REDIRECT.test(token)) tokens.push(token);
  }
  const isPowerShell = /^(?:& \{ )?try \{/.test(line);
  return expandSet(commands).filter((tokens) => tokens.length > 0)
    .map((tokens) => ({
      text: tokens.join(" "),
      words: tokens.map(isPowerShell ? unquotePowerShell : unquoteSh),
    }));
}

/**
 * Replaces "$@" with the words of `set -- WORDS`. Our lines use "$@" at most once for
 * each runtime. In any other line `set` stays, and counts as a command of the user's.
 */
function expandSet(commands: string[][]): string[][] {
  const set = commands.find(([name, flag]) => name === "set" && flag === "--");
  const uses = commands.flat().filter((token) => token === '"$@"').length;
  if (!set || uses === 0 || uses > RUNTIMES.length) return commands;
  return commands.filter((tokens) => tokens !== set).map((tokens) =>
    tokens.flatMap((token) => token === '"$@"' ? set.slice(2) : token)
  );
}

function unquoteSh(word: string): string {
  return word.replace(QUOTED_PIECE, (piece) => {
    if (piece.startsWith("\\")) return piece.slice(1);
    const inner = piece.slice(1, -1);
    return piece.startsWith("'") ? inner : inner.replace(/\\([$`"\\])/g, "$1");
  });
}

function unquotePowerShell(word: string): string {
  return /^'(.*)'$/s.exec(word)?.[1].replace(/(['‘’‚‛])\1/g, "$1") ?? word;
}
