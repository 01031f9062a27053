// Finds the error line in a shell line's output, and the command that printed it.
import { nameCommands, type NamedCommand } from "../text/command_name.ts";
import { LINE_END, oneLine } from "../text/lines.ts";
import { maskSecrets } from "../text/secrets.ts";
import type { CommandRun } from "./readers/reader.ts";

interface CommandError {
  /** The program and its subcommand, or {@linkcode SHELL_COMMAND}. */
  command: string;
  /** The error line, with `…` for the values that differ from one run to the next. */
  error: string;
  /** The error line as it was printed. */
  printed: string;
  /** The command that the error is about. A shell's own error may have none. */
  subject?: string;
}

/** It stands for the command when the shell itself printed the error. */
export const SHELL_COMMAND = "shell";

const MAX_OUTPUT_LINE = 300;
const MAX_COMMAND_LENGTH = 10_000;
/** Unless the exit code shows a failure, errors are looked for only in this many lines at each end. */
const EDGE_LINES = 10;

// deno-lint-ignore no-control-regex
const COLOUR_CODE = /\x1b\[[\d;]*[A-Za-z]/g;
const EXIT_LINE = /(?:Exit [Cc]ode:?|Command exited with code) \d+/;
const EMPTY_FIELD = /(?:[\w ]+: )?\((?:none|empty|no output)\)/;
/** The lines that harnesses put around an output. */
const HARNESS_LINE = new RegExp(
  `^(?:${EXIT_LINE.source}|${EMPTY_FIELD.source}|Process Group PGID: .*|<.*>)$`,
);

const SHELL_NAME = /\(eval\)|(?:\S*\/)?(?:ba|da|z)?sh/;
const SHELL_LINE_NUMBER = /(?: (?:-c|eval):)?(?: line)? ?\d+:/;
/** How zsh, bash and dash start their own messages. It captures the built-in that zsh names. */
const SHELL_PREFIX = new RegExp(
  `^(?:${SHELL_NAME.source}):([a-z]+:)?(?:${SHELL_LINE_NUMBER.source})? `,
);
const POWERSHELL_NOT_FOUND = /^\S+ ?: The term '.*' is not recognized/;

/** Words that an error line has, and that other lines may have too. */
const ERROR_WORDS =
  `error, fatal, failed, cannot, can't, could not, unable, unknown, unexpected,
  unrecognized, unsupported, invalid, illegal, denied, refused, missing, no such,
  no rule, not a, not found, not permitted, not defined`.split(/,\s+/);
const ERROR_WORD = new RegExp(`\\b(?:${ERROR_WORDS.join("|")})\\b`, "i");
/** Such as `error:`, `TypeError:` and `error[E0425]:`. */
const ERROR_LABEL = /(?:[\w.]*(?:error|exception)(?:\[\w+\])?|fatal|panic):/;
const ERROR_PHRASE =
  /npm err| ?err_\w+|unknown (?:option|flag|command)|flag provided/;
/** A line that starts like this is an error, whichever program prints it. */
const ERROR_START = new RegExp(
  `^(?:${ERROR_LABEL.source}|${ERROR_PHRASE.source})`,
  "i",
);

/** Returns undefined for a line that worked, was not run, or printed nothing. */
export function findCommandError(run: CommandRun): CommandError | undefined {
  const lines = cleanOutput(run);
  // A pipe or a later command hides an exit code, so a line without one may have failed too.
  const hasErrorCode = Boolean(run.exitCode);
  const fromShell = lines.filter(isShellMessage);
  const suspects = lines.filter((line, index) => {
    const isAtEdge = index < EDGE_LINES || index >= lines.length - EDGE_LINES;
    return (hasErrorCode || isAtEdge) && looksLikeError(line);
  });
  // Most lines work, and parsing them all would take most of the time.
  if (!hasErrorCode && fromShell.length + suspects.length === 0) return;
  const commands = nameCommands(run.command.slice(0, MAX_COMMAND_LENGTH));
  if (run.exitCode === 0 && commands.length < 2) return;

  let shellError = fromShell.find((line) =>
    quotesCommandLine(line, run.command)
  );
  if (hasErrorCode) {
    shellError ??= [lines[0], lines.at(-1)].find(isShellMessage);
  }
  if (shellError) return describeShellError(shellError, commands);

  let printed = suspects.find((line) =>
    findNamedProgram(line, commands) || ERROR_START.test(line)
  );
  if (hasErrorCode) printed ??= suspects[0] ?? lines.at(-1);
  if (!printed) return;
  const named = findNamedProgram(printed, commands);
  const culprit = named ?? findLikeliestCommand(printed, commands);
  // Utilities such as `cat` and `grep` print errors that other programs made.
  if (!culprit || (!hasErrorCode && !named && culprit.isUtility)) return;
  const command = maskSecrets(culprit.name.join(" "));
  const error = maskValues(printed, culprit);
  return { command, error, printed, subject: command };
}

function cleanOutput({ output, failed, exitCode }: CommandRun): string[] {
  const lines = maskSecrets(output.replace(COLOUR_CODE, "")).split(LINE_END)
    .map((line) => line.slice(0, MAX_OUTPUT_LINE).trimEnd())
    .filter((line) => line !== "" && !HARNESS_LINE.test(line));
  // When a person refuses a call, their own words follow the harness's first line, and are private.
  return failed && exitCode === undefined ? lines.slice(0, 1) : lines;
}

/** An indented line is only a detail, or a quotation from a file. */
function looksLikeError(line: string): boolean {
  return /^ ?\S/.test(line) &&
    (ERROR_WORD.test(line) || ERROR_START.test(line));
}

function isShellMessage(line = ""): boolean {
  return SHELL_PREFIX.test(line) || POWERSHELL_NOT_FOUND.test(line);
}

/** A shell's message that names a part of the command line cannot come from a printed log. */
function quotesCommandLine(message: string, line: string): boolean {
  return message.replace(SHELL_PREFIX, "").split(/ ?: | not found$/)
    .some((part) => part !== "" && line.includes(part));
}

function describeShellError(
  printed: string,
  commands: NamedCommand[],
): CommandError {
  const message = printed.replace(SHELL_PREFIX, "$1 ").trim();
  const parts = message.split(/ ?: /);
  const named = commands.find(({ words }) => parts.includes(words[0]));
  const error = maskValues(message, named);
  const culprit = named ??
    commands.find(({ words }) => words.some((word) => parts.includes(word)));
  const subject = culprit && maskSecrets(culprit.name.join(" "));
  return { command: SHELL_COMMAND, error, printed, subject };
}

/** Finds the command whose program starts the error line, as in `sed: can't read` or `mise ERROR`. */
function findNamedProgram(
  line: string,
  commands: NamedCommand[],
): NamedCommand | undefined {
  const [first] = line.split(" ", 1);
  const named = commands.filter(({ name, words, isUtility }) =>
    [name[0], words[0]].some((program) =>
      first === `${program}:` || (first === program && !isUtility)
    )
  );
  return findLikeliestCommand(line, named);
}

/** Finds the command with the most words in the error line, or else the last. Utilities lose to others. */
function findLikeliestCommand(
  line: string,
  commands: NamedCommand[],
): NamedCommand | undefined {
  const printed = new Set(line.split(/[\s'"`,=()[\]]+/).map(stripDashes));
  const score = ({ words }: NamedCommand) =>
    words.filter((word) => printed.has(stripDashes(word))).length;
  const programs = commands.filter(({ isUtility }) => !isUtility);
  return (programs.length > 0 ? programs : commands)
    .toSorted((a, b) => score(a) - score(b)).at(-1);
}

/** An error may name an option without its dashes, or with punctuation after it. */
function stripDashes(word: string): string {
  return word.replace(/^-+|[:.]$/g, "");
}

const VALUE_MASK = "…";
const QUOTED_IN_ERROR =
  /(?<!\w)(?:"[^"]*"|[`'][^`']*[`']|‘[^’]*’|“[^”]*”)(?!\w)/g;
/** A path, a glob, an assignment, a variable, a number or a file's name. */
const VALUE_SIGN = /[\\/*?=$@\d]|\w\.\w/;
/** Captures the brackets before a word, the word, and the punctuation after it. */
const PUNCTUATED_WORD = /(?<=^|\s)([([]*)(\S+?)([)\]:,.;]*)(?=\s|$)/g;

/** Replaces quoted text, paths, numbers and the command's own operands with `…`. */
function maskValues(line: string, command?: NamedCommand): string {
  const { name = [], words: [program = "", ...args] = [] } = command ?? {};
  const isName = (word: string) =>
    name.includes(word) || (word === program && !word.includes("/"));
  const isOperand = (word: string) =>
    !word.startsWith("-") && args.includes(word);
  const isValue = (word: string) =>
    !isName(word) && (isOperand(word) || VALUE_SIGN.test(word));
  return oneLine(line).replace(QUOTED_IN_ERROR, VALUE_MASK)
    .replace(
      PUNCTUATED_WORD,
      (whole, before, word, after) =>
        isValue(word) ? before + VALUE_MASK + after : whole,
    )
    .replace(/…(?: …)+/g, VALUE_MASK);
}
