// Finds the commands in the JavaScript from which Codex 0.144 calls tools. Nothing
// is run, so a command is found only if the script has it as a string.
import { getString, getValue } from "../../text/data.ts";
import { filesInPatch } from "../../text/shell_line.ts";
import type { CommandRun, RawEvent } from "./reader.ts";

/** A string that is never closed ends with its line, which keeps the time linear. */
const JS_STRING = [
  /"(?:[^"\\\n]|\\[^])*"?/.source,
  /'(?:[^'\\\n]|\\[^])*'?/.source,
  /`(?:[^`\\]|\\[^])*`?/.source,
].join("|");
/** A string or a comment is one token, so that nothing is found inside it. */
const JS_TOKEN = new RegExp(`${JS_STRING}|//.*|\\w+|\\S`, "g");
/** No real script has this many. */
const MAX_SCRIPT_COMMANDS = 100;

interface ScriptCommand {
  command: string;
  cwd?: string;
}

export interface CodexScript {
  commands: ScriptCommand[];
  patches: string[];
  /** What it has printed so far. Codex records nothing else of its run. */
  printed: string[];
}

/** Throws when the script computes its commands as it runs. */
export function parseCodexScript(source: string): CodexScript {
  const tokens: string[] = source.match(JS_TOKEN) ?? [];
  const patches = tokens.includes("apply_patch")
    ? tokens.filter((token) => token.includes("*** Begin Patch"))
    : [];
  return {
    commands: tokens.includes("exec_command") ? findScriptCommands(tokens) : [],
    patches: patches.map(parseJsString),
    printed: [],
  };
}

function findScriptCommands(tokens: string[]): ScriptCommand[] {
  const workdirs = findObjectKeys("workdir", tokens);
  const commands = findObjectKeys("cmd", tokens).flatMap((index) => {
    const command = readKeyValue(index, tokens);
    const object = tokens.lastIndexOf("{", index);
    const workdir = workdirs.find((key) =>
      tokens.lastIndexOf("{", key) === object
    );
    const cwd = workdir ? readKeyValue(workdir, tokens) : undefined;
    return command === undefined ? [] : { command, cwd };
  });
  if (commands.length > 0) return commands;
  // A script may loop over a list of commands.
  const start = tokens.indexOf("[");
  const items = tokens.slice(start + 1, tokens.indexOf("]", start))
    .filter((token) => token !== ",");
  if (start >= 0 && items.length > 0 && items.every(isJsString)) {
    return items.map((item) => ({ command: parseJsString(item) }));
  }
  throw new Error("a script computes its commands as it runs");
}

/** Returns the index of each token that is this key of an object. */
function findObjectKeys(name: string, tokens: string[]): number[] {
  const spellings = [name, `"${name}"`, `'${name}'`];
  const indexes = tokens.flatMap((token, index) =>
    spellings.includes(token) && /^[{,]$/.test(tokens[index - 1]) ? index : []
  );
  if (indexes.length <= MAX_SCRIPT_COMMANDS) return indexes;
  throw new Error(`a script has over ${MAX_SCRIPT_COMMANDS} commands`);
}

/** Returns a key's value if it is a string, or a variable that the script sets to one. */
function readKeyValue(key: number, tokens: string[]): string | undefined {
  const value = tokens[tokens[key + 1] === ":" ? key + 2 : key];
  if (isJsString(value)) return parseJsString(value);
  const assigned = tokens.find((_, index) =>
    tokens[index - 2] === value && tokens[index - 1] === "="
  );
  return isJsString(assigned) ? parseJsString(assigned!) : undefined;
}

function isJsString(token = ""): boolean {
  return /^["'`]./s.test(token);
}

const JS_ESCAPES: Record<string, string> = {
  n: "\n",
  r: "\r",
  t: "\t",
  "\n": "",
};

function parseJsString(token: string): string {
  return token.slice(1, -1).replace(
    /\\(?:u([\da-f]{4})|([^]))/gi,
    (_, hex, char) => {
      if (hex) return String.fromCharCode(parseInt(hex, 16));
      return JS_ESCAPES[char] ?? char;
    },
  );
}

/** Returns what a finished script did, judging by what it printed. */
export function readScriptEvents(
  { commands, patches, printed }: CodexScript,
  hasFailed: boolean,
): RawEvent[] {
  const edits = (hasFailed ? [] : patches).flatMap(filesInPatch)
    .map((path): RawEvent => ({ kind: "edit", path }));
  if (commands.length === 0) return edits;
  let results = printed.flatMap(parsePrintedResults);
  if (results.length !== commands.length) {
    // Nothing tells which output is whose, so the commands count as one shell line.
    const command = commands.map(({ command }) => command).join("\n");
    const output = results.map(({ output }) => output).join("\n");
    const exitCode = results.find(({ exitCode }) => exitCode)?.exitCode;
    commands = [{ ...commands[0], command }];
    results = [{ output, exitCode }];
  }
  const runs = results.map((result, index): CommandRun => {
    const failed = Boolean(result.exitCode);
    return { kind: "command", ...commands[index], ...result, failed };
  });
  return [...edits, ...runs];
}

/** A script may print a command's output alone, its whole result, or a list of results. */
function parsePrintedResults(
  text: string,
): { output: string; exitCode?: number }[] {
  const values = [tryParseCollection(text)].flat()
    .map((value) => getValue(value, "value") ?? value);
  const areResults = values.length > 0 &&
    values.every((value) => getString(value, "output") !== undefined);
  if (!areResults) return [{ output: text }];
  return values.map((value) => {
    const code = getValue(value, "exit_code");
    const exitCode = typeof code === "number" ? code : undefined;
    return { output: getString(value, "output")!, exitCode };
  });
}

/** Parses a JSON object or array. A model's arguments, and most results, may be other text. */
export function tryParseCollection(text: string): unknown {
  try {
    return /^[{[]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}
