// The lines that a shell refuses to run, whatever program they call.
import { wordsOfCommands } from "../text/shell_syntax.ts";
import { invocationsIn } from "./invocation.ts";

/** How zsh, bash and dash start a message of their own. */
export const FROM_SHELL =
  /^(?:\(eval\)|zsh|(?:\S*\/)?(?:ba|da)?sh):(?:\w+:)*(?: line \d+:| \d+:)? /;

export type RefusalName =
  | "glob"
  | "equals"
  | "status"
  | "substitution"
  | "cd"
  | "timeout";

export interface Refusal {
  name: RefusalName;
  /** The text that was refused. It may be a value, so no ticket keeps it. */
  word: string;
}

interface Rule {
  /** What a ticket says of the error. */
  sign: string;
  /** The shell's message. A group captures the text that was refused. */
  pattern: RegExp;
  /** Whether the line holds what the message speaks of. */
  isIn(line: string, word: string): boolean;
  /** Whether a later line, which worked, shows the lesson. */
  isMend(later: string, word: string, line: string): boolean;
}

export const REFUSALS: Record<RefusalName, Rule> = {
  glob: {
    sign: "no matches found",
    pattern: /: no matches found: (.+)/,
    isIn: hasBare,
    isMend: hasQuoted,
  },
  equals: {
    sign: "= not found",
    pattern: /: (=\S*) not found$/,
    isIn: (line, word) => hasBare(line, `=${word}`),
    isMend: (later, word) => hasQuoted(later, `=${word}`),
  },
  status: {
    sign: "read-only variable",
    pattern: /: read-only variable: status$/,
    isIn: (line) => /\bstatus=|\b(?:for|read) (?:[\w-]+ )*status\b/.test(line),
    isMend: (later, _, line) =>
      !REFUSALS.status.isIn(later, "") &&
      /\b\w+=|\b(?:for|read) /.test(later) &&
      runsAllOf(later, line),
  },
  substitution: {
    sign: "bad substitution",
    pattern: /: bad substitution$/i,
    isIn: (line) => line.includes("${"),
    // It has many causes, and no one lesson.
    isMend: () => false,
  },
  // Calls are read without this wrapper, so no other rule can blame it. macOS lacks it.
  timeout: {
    sign: "command not found: timeout",
    pattern: /: (?:command not found: timeout|timeout: command not found)$/,
    isIn: (line) => hasBare(line, "timeout"),
    isMend: (later, _, line) =>
      !/timeout /.test(later) && runsAllOf(later, line),
  },
  cd: {
    sign: "cd: no such file or directory",
    pattern:
      /cd:\d+: no such file or directory: ([\w.].*)|cd: ([\w.].*): No such file/,
    isIn: (line, word) => !word.includes(":") && foldersIn(line).includes(word),
    // A `cd` to a folder of another name shows a wrong name, not a wrong start.
    isMend: (later, word, line) =>
      foldersIn(later).every((folder) => folder.endsWith(`/${word}`)) &&
      runsAllOf(later, line),
  },
};

export function refusalIn(line: string, error: string): Refusal | undefined {
  if (!FROM_SHELL.test(error)) return undefined;
  for (const name of Object.keys(REFUSALS) as RefusalName[]) {
    const match = REFUSALS[name].pattern.exec(error);
    const word = match?.slice(1).find(Boolean) ?? "";
    if (match && REFUSALS[name].isIn(line, word)) return { name, word };
  }
}

/** A pattern for files that matches none is only a search that found nothing. */
export function isSearch({ name, word }: Refusal): boolean {
  return name === "glob" && !/^-|\?\w+=/.test(word);
}

function hasBare(line: string, word: string): boolean {
  return line.split(/[\s;|&()]+/).includes(word);
}

function hasQuoted(line: string, word: string): boolean {
  return !hasBare(line, word) && wordsOfCommands(line).flat().includes(word);
}

function foldersIn(line: string): string[] {
  return wordsOfCommands(line).filter(([program]) => program === "cd")
    .map(([, folder = ""]) => folder);
}

function runsAllOf(later: string, line: string): boolean {
  const [now, before] = [later, line].map((text) =>
    invocationsIn(text, "/").map(({ head }) => head.join(" "))
      .filter((head) => !/^\w+=/.test(head))
  );
  return before.every((head) => now.includes(head));
}
