// The shell tokeniser: splits a line into commands and words. It expands and runs nothing.

export interface SimpleCommand {
  /** Without their quotes. A substitution stands in its word as `$()`. */
  words: string[];
  redirects: { operator: string; target: string }[];
}

/** A list is a subshell or a substitution, whose `cd` does not outlast it. */
export type Step = SimpleCommand | Step[];

/** Real lines stay far below this, and the stack has an end. */
const MAX_DEPTH = 32;

const BLANK = /[^\S\n]+|\\\r?\n|#.*/y;
const LINE = /[^\n]*\n?/y;
const SEPARATOR = /[|&;\n()]/y;
const REDIRECT = /[\d&]?(?:<<[<-]?|[<>](?!\()[>&|]?)/y;
const SUBSTITUTION = /[$<>]\(/y;
const QUOTED_SUBSTITUTION = /\$\(/y;
const BACKTICKS = /`[^`]*`/y;
/** Here a backslash escapes nothing. */
const WINDOWS_PATH = /[\w.:~$-]+(?:\\[\w.][\w.-]*)+/y;
const SINGLE_QUOTED = /'[^']*'?/y;
const DOLLAR_QUOTED = /\$'(?:[^'\\]|\\[^])*'/y;
const ESCAPED = /\\[^]?/y;
const PLAIN = /\$\{[^{}]*\}|[^\s|&;()<>'"\\$`]+|[$`]/y;
const QUOTED_ESCAPE = /\\[$`"\\]/y;
const QUOTED_TEXT = /[^"\\$`]+|[\\$`]/y;

/** The commands of a line, in the order in which they run. */
export function splitShell(line: string): Step[] {
  return new Scanner(line).readSteps(0);
}

/** The words of every command in a line, at any depth. */
export function wordsOfCommands(line: string): string[][] {
  const flatten = (step: Step): string[][] =>
    Array.isArray(step) ? step.flatMap(flatten) : [step.words];
  return flatten(splitShell(line)).filter((words) => words.length > 0);
}

class Scanner {
  readonly #text: string;
  #at = 0;
  /** The closing words of the here-documents that start on the next line. */
  readonly #documents: string[] = [];

  constructor(text: string) {
    this.#text = text;
  }

  /** Reads to the end or, below depth 0, to the closing parenthesis. */
  readSteps(depth: number): Step[] {
    const steps: Step[] = [];
    let command: SimpleCommand = { words: [], redirects: [] };
    while (this.#at < this.#text.length) {
      if (this.#take(BLANK)) continue;
      const operator = this.#take(REDIRECT)?.replace(/^[\d&]/, "");
      const separator = !operator && this.#take(SEPARATOR);
      if (operator) {
        this.#take(BLANK);
        const target = this.#readWord(steps, depth);
        command.redirects.push({ operator, target });
        // With a number, it is a shift in arithmetic.
        const isDocument = /^<<-?$/.test(operator) && /\D/.test(target);
        if (isDocument) this.#documents.push(target);
      } else if (!separator) {
        command.words.push(this.#readWord(steps, depth));
      } else if (separator === ")" && depth > 0) {
        break;
      } else {
        steps.push(command);
        command = { words: [], redirects: [] };
        if (separator === "\n") this.#skipDocuments();
        if (separator === "(") steps.push(this.#readInner(depth));
      }
    }
    return [...steps, command];
  }

  /** Their text is no command, and may hold any quotes. One that is never closed has the rest. */
  #skipDocuments(): void {
    for (const end of this.#documents.splice(0)) {
      let line: string | undefined;
      do line = this.#take(LINE); while (line && line.trim() !== end);
    }
  }

  #readInner(depth: number): Step[] {
    return depth < MAX_DEPTH ? this.readSteps(depth + 1) : [];
  }

  /** The commands of the word's substitutions are added to `steps`. */
  #readWord(steps: Step[], depth: number): string {
    let word = this.#take(WINDOWS_PATH)?.replaceAll("\\", "/") ?? "";
    let isQuoted = false;
    for (;;) {
      if (this.#text[this.#at] === '"') {
        this.#at++;
        isQuoted = !isQuoted;
        continue;
      }
      const inner = this.#readSubstitution(isQuoted, depth);
      if (inner) steps.push(inner);
      const piece = inner ? "$()" : this.#readPiece(isQuoted);
      if (piece === undefined) return word;
      word += piece;
    }
  }

  #readSubstitution(isQuoted: boolean, depth: number): Step[] | undefined {
    if (this.#take(isQuoted ? QUOTED_SUBSTITUTION : SUBSTITUTION)) {
      return this.#readInner(depth);
    }
    const inner = this.#take(BACKTICKS)?.slice(1, -1);
    return inner === undefined ? undefined : new Scanner(inner).readSteps(0);
  }

  /** Undefined at the word's end. */
  #readPiece(isQuoted: boolean): string | undefined {
    if (isQuoted) {
      return this.#take(QUOTED_ESCAPE)?.slice(1) ?? this.#take(QUOTED_TEXT);
    }
    return this.#take(DOLLAR_QUOTED)?.slice(2, -1) ?? this.#take(PLAIN) ??
      this.#take(SINGLE_QUOTED)?.replaceAll("'", "") ??
      this.#take(ESCAPED)?.slice(1).replace(/[\r\n]/, "");
  }

  /** The text that a sticky pattern matches here, which is then passed. */
  #take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#at;
    const text = pattern.exec(this.#text)?.[0];
    this.#at += text?.length ?? 0;
    return text;
  }
}
