// Finds what went wrong in one shell line: the error line, and whose it is.
import { commandsIn, type NamedCommand } from "../text/command_name.ts";
import { LINE_END } from "../text/lines.ts";
import { oneLine } from "../text/one_line.ts";
import { maskSecrets } from "../text/secrets.ts";
import type { Event } from "./reader.ts";

export interface Fault {
  /** The program and its subcommand, or {@linkcode SHELL}. */
  command: string;
  /** The error line, without what differs from one time to the next. */
  error: string;
  /** The error line as it was printed. */
  printed: string;
  /** The command that the error is about. The shell's may be about none. */
  subject?: string;
}

type Run = Extract<Event, { kind: "command" }>;

export const SHELL = "shell";

const MAX_LINE = 300;
const MAX_COMMAND = 10_000;
/** Behind a pipe, an error is among so many lines at either end. Others are shown, and not said. */
const EDGE = 10;

// deno-lint-ignore no-control-regex
const COLOUR = /\x1b\[[\d;]*[A-Za-z]/g;
const EXIT_LINE = /(?:Exit [Cc]ode:?|Command exited with code) \d+/;
const EMPTY_FIELD = /(?:[\w ]+: )?\((?:none|empty|no output)\)/;
/** What harnesses put around an output. */
const FRAME = new RegExp(
  `^(?:${EXIT_LINE.source}|${EMPTY_FIELD.source}|Process Group PGID: .*|<.*>)$`,
);

const SHELL_NAME = /\(eval\)|(?:\S*\/)?(?:ba|da|z)?sh/;
const SHELL_PLACE = /(?: (?:-c|eval):)?(?: line)? ?\d+:/;
/** How zsh, bash and dash start their own messages. zsh names a built-in here. */
const FROM_SHELL = new RegExp(
  `^(?:${SHELL_NAME.source}):([a-z]+:)?(?:${SHELL_PLACE.source})? `,
);
const FROM_POWERSHELL = /^\S+ ?: The term '.*' is not recognized/;

/** Words that an error line has, and that other lines may have too. */
const TROUBLE_WORDS =
  `error, fatal, failed, cannot, can't, could not, unable, unknown, unexpected,
  unrecognized, unsupported, invalid, illegal, denied, refused, missing, no such,
  no rule, not a, not found, not permitted, not defined`.split(/,\s+/);
const TROUBLE = new RegExp(`\\b(?:${TROUBLE_WORDS.join("|")})\\b`, "i");
/** Such as `error:`, `TypeError:` and `error[E0425]:`. */
const LABEL = /(?:[\w.]*(?:error|exception)(?:\[\w+\])?|fatal|panic):/;
const UNLABELLED =
  /npm err| ?err_\w+|unknown (?:option|flag|command)|flag provided/;
/** A line that starts so is an error, whoever prints it. */
const ERROR_START = new RegExp(
  `^(?:${LABEL.source}|${UNLABELLED.source})`,
  "i",
);

/** Undefined for a line that worked, was not run, or said nothing. */
export function faultIn(run: Run): Fault | undefined {
  const lines = linesOf(run);
  const hasExited = Boolean(run.exitCode);
  const fromShell = lines.filter(isFromShell);
  const edges = lines.filter((_, at) => at < EDGE || at >= lines.length - EDGE);
  const suspects = (hasExited ? lines : edges).filter(isSuspect);
  // Most lines work, and parsing them all would take most of the time.
  if (!hasExited && fromShell.length + suspects.length === 0) return undefined;
  const commands = commandsIn(run.command.slice(0, MAX_COMMAND));
  // The exit code of a line is that of its last command alone.
  if (run.exitCode === 0 && commands.length < 2) return undefined;

  const refusal = fromShell.find((line) => isAbout(line, run.command)) ??
    (hasExited ? [lines[0], lines.at(-1)].find(isFromShell) : undefined);
  if (refusal) return shellFault(refusal, commands);
  const stated = suspects.find((line) =>
    speakerOf(line, commands) || ERROR_START.test(line)
  );
  const printed = stated ??
    (hasExited ? suspects[0] ?? lines.at(-1) : undefined);
  if (!printed) return undefined;
  const speaker = speakerOf(printed, commands);
  const blamed = speaker ?? likeliest(printed, commands);
  // `cat` and `grep` print errors that others have made.
  if (!blamed || (!hasExited && !speaker && blamed.isUtility)) return undefined;
  const command = maskSecrets(blamed.name.join(" "));
  const error = withoutValues(printed, blamed);
  return { command, error, printed, subject: command };
}

function linesOf({ output, failed, exitCode }: Run): string[] {
  const lines = maskSecrets(output.replace(COLOUR, "")).split(LINE_END)
    .map((line) => line.slice(0, MAX_LINE).trimEnd())
    .filter((line) => line !== "" && !FRAME.test(line));
  // When a person refuses a call, their own words follow the harness's.
  return failed && exitCode === undefined ? lines.slice(0, 1) : lines;
}

/** What is indented is a detail, or a quotation from a file. */
function isSuspect(line: string): boolean {
  return /^ ?\S/.test(line) && (TROUBLE.test(line) || ERROR_START.test(line));
}

function isFromShell(line = ""): boolean {
  return FROM_SHELL.test(line) || FROM_POWERSHELL.test(line);
}

/** Whether the shell's message names a part of this line, and so comes from no log. */
function isAbout(message: string, line: string): boolean {
  return message.replace(FROM_SHELL, "").split(/ ?: | not found$/)
    .some((part) => part !== "" && line.includes(part));
}

function shellFault(printed: string, commands: NamedCommand[]): Fault {
  const message = printed.replace(FROM_SHELL, "$1 ").trim();
  const parts = message.split(/ ?: /);
  const named = commands.find(({ words }) => parts.includes(words[0]));
  const error = withoutValues(message, named);
  const culprit = named ??
    commands.find(({ words }) => words.some((word) => parts.includes(word)));
  const subject = culprit && maskSecrets(culprit.name.join(" "));
  return { command: SHELL, error, printed, subject };
}

/** The command whose program signs the line, as in `sed: can't read` or `mise ERROR`. */
function speakerOf(
  line: string,
  commands: NamedCommand[],
): NamedCommand | undefined {
  const [first] = line.split(" ", 1);
  const signed = commands.filter(({ name, words, isUtility }) =>
    [name[0], words[0]].some((program) =>
      first === `${program}:` || (first === program && !isUtility)
    )
  );
  return likeliest(line, signed);
}

/** The one with the most words in the error line, or else the last. Utilities come after all others. */
function likeliest(
  line: string,
  commands: NamedCommand[],
): NamedCommand | undefined {
  const said = new Set(line.split(/[\s'"`,=()[\]]+/).map(bare));
  const score = ({ words }: NamedCommand) =>
    words.filter((word) => said.has(bare(word))).length;
  const working = commands.filter(({ isUtility }) => !isUtility);
  return (working.length > 0 ? working : commands)
    .toSorted((a, b) => score(a) - score(b)).at(-1);
}

/** An error may name an option without its dashes, and end with it. */
function bare(word: string): string {
  return word.replace(/^-+|[:.]$/g, "");
}

const VALUE = "…";
const QUOTED = /(?<!\w)(?:"[^"]*"|[`'][^`']*[`']|‘[^’]*’|“[^”]*”)(?!\w)/g;
/** A path, a glob, an assignment, a variable, a number or a file's name. */
const VALUE_SIGN = /[\\/*?=$@\d]|\w\.\w/;
/** Splits the punctuation around a word from it. */
const WORD = /(?<=^|\s)([([]*)(\S+?)([)\]:,.;]*)(?=\s|$)/g;

/** A word is also a value if the command was given it as an operand. */
function withoutValues(line: string, command?: NamedCommand): string {
  const { name = [], words: [program = "", ...args] = [] } = command ?? {};
  const isName = (word: string) =>
    name.includes(word) || (word === program && !word.includes("/"));
  const isOperand = (word: string) =>
    !word.startsWith("-") && args.includes(word);
  const isValue = (word: string) =>
    !isName(word) && (isOperand(word) || VALUE_SIGN.test(word));
  return oneLine(line).replace(QUOTED, VALUE)
    .replace(
      WORD,
      (whole, before, word, after) =>
        isValue(word) ? before + VALUE + after : whole,
    )
    .replace(/…(?: …)+/g, VALUE);
}
