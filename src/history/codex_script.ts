// Codex 0.144 calls tools from JavaScript, and records only the script and what
// it printed. Nothing is run here, so only a command that is spelled out is read.
import { textAt, valueAt } from "../text/mapping.ts";
import { filesInPatch } from "../text/shell_line.ts";
import type { RawEvent } from "./reader.ts";

/** A string that is never closed ends with its line, which keeps the time linear. */
const STRING =
  /"(?:[^"\\\n]|\\[^])*"?|'(?:[^'\\\n]|\\[^])*'?|`(?:[^`\\]|\\[^])*`?/;
/** More than any real script has. */
const MAX_KEYS = 100;
/** A string or a comment is taken whole, so that nothing is found inside one. */
const TOKEN = new RegExp(`${STRING.source}|//.*|\\w+|\\S`, "g");

export interface ScriptCommand {
  cmd: string;
  workdir?: string;
}

export interface Script {
  commands: ScriptCommand[];
  patches: string[];
}

/** Throws when the script works its commands out as it runs. */
export function readScript(source: string): Script {
  const tokens: string[] = source.match(TOKEN) ?? [];
  const patches = tokens.includes("apply_patch")
    ? tokens.filter((token) => token.includes("*** Begin Patch")).map(unquote)
    : [];
  if (!tokens.includes("exec_command")) return { commands: [], patches };
  const workdirs = keysNamed("workdir", tokens);
  const spelled = keysNamed("cmd", tokens).flatMap((at) => {
    const cmd = valueOfKey(at, tokens);
    const start = tokens.lastIndexOf("{", at);
    const [folder] = workdirs.filter((other) =>
      tokens.lastIndexOf("{", other) === start
    );
    const workdir = folder ? valueOfKey(folder, tokens) : undefined;
    return cmd === undefined ? [] : { cmd, workdir };
  });
  const commands = spelled.length > 0
    ? spelled
    : firstListOfStrings(tokens).map((cmd) => ({ cmd }));
  if (commands.length === 0) throw new Error("a script works out its commands");
  return { commands, patches };
}

/** The places at which an object has this key. */
function keysNamed(name: string, tokens: string[]): number[] {
  const spellings = [name, `"${name}"`, `'${name}'`];
  const places = tokens.flatMap((token, at) =>
    spellings.includes(token) && /^[{,]$/.test(tokens[at - 1]) ? at : []
  );
  if (places.length <= MAX_KEYS) return places;
  throw new Error(`a script has over ${MAX_KEYS} commands`);
}

/** Its text, if it is a string or a constant that the script sets to one. */
function valueOfKey(at: number, tokens: string[]): string | undefined {
  const value = tokens[tokens[at + 1] === ":" ? at + 2 : at];
  const literal = isString(value)
    ? value
    : tokens.find((_, at) =>
      tokens[at - 2] === value && tokens[at - 1] === "="
    );
  return isString(literal) ? unquote(literal!) : undefined;
}

/** A script may loop over such a list. Empty when there is none. */
function firstListOfStrings(tokens: string[]): string[] {
  const start = tokens.indexOf("[");
  const items = tokens.slice(start + 1, tokens.indexOf("]", start))
    .filter((token) => token !== ",");
  return start >= 0 && items.every(isString) ? items.map(unquote) : [];
}

function isString(token = ""): boolean {
  return /^["'`]./s.test(token);
}

const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", "\n": "" };

function unquote(literal: string): string {
  return literal.slice(1, -1).replace(
    /\\(?:u([\da-f]{4})|([^]))/gi,
    (_, code, character) =>
      code
        ? String.fromCharCode(parseInt(code, 16))
        : ESCAPES[character] ?? character,
  );
}

/** What a script has done, by the texts that it printed. */
export function scriptEvents(
  { commands, patches }: Script,
  printed: string[],
  hasFailed: boolean,
): RawEvent[] {
  const results = printed.flatMap(resultsIn);
  const edits = (hasFailed ? [] : patches).flatMap(filesInPatch)
    .map((path): RawEvent => ({ kind: "edit", path }));
  if (commands.length === 0) return edits;
  if (results.length === commands.length) {
    return [...edits, ...commands.map((one, at) => runOf(one, results[at]))];
  }
  // Nothing tells whose output is which, so the commands count as one shell line.
  const cmd = commands.map(({ cmd }) => cmd).join("\n");
  const output = results.map(({ output }) => output).join("\n");
  const exitCode = results.find(({ exitCode }) => exitCode)?.exitCode;
  return [...edits, runOf({ ...commands[0], cmd }, { output, exitCode })];
}

interface Result {
  output: string;
  /** Absent when the script printed the output alone. */
  exitCode?: number;
}

function runOf({ cmd, workdir }: ScriptCommand, result: Result): RawEvent {
  const failed = Boolean(result.exitCode);
  return { kind: "command", command: cmd, cwd: workdir, failed, ...result };
}

/** A script may print a command's output, its whole result, or a list of results. */
function resultsIn(text: string): Result[] {
  const values = [parsedOrNothing(text)].flat()
    .map((value) => valueAt(value, "value") ?? value);
  const isResults = values.length > 0 &&
    values.every((value) => textAt(value, "output") !== undefined);
  if (!isResults) return [{ output: text }];
  return values.map((value) => {
    const code = valueAt(value, "exit_code");
    const exitCode = typeof code === "number" ? code : undefined;
    return { output: textAt(value, "output")!, exitCode };
  });
}

/** A model's arguments, and most results, may be something other than JSON. */
export function parsedOrNothing(text: string): unknown {
  try {
    return /^[{[]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}
