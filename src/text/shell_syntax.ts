// Splits a shell line into commands and words. It expands nothing and runs nothing.

interface SimpleCommand {
  /** The words without their quotes. A substitution appears in its word as `$()`. */
  words: string[];
  redirects: { operator: string; target: string }[];
}

/** A nested list is a subshell or a substitution. A `cd` in it has no effect outside. */
export type Step = SimpleCommand | Step[];

/** Real lines nest far less than this, and the limit protects the stack. */
const MAX_SUBSHELL_DEPTH = 32;

/** White space, an escaped line break, or a comment. */
const BLANK = /[^\S\n]+|\\\r?\n|#.*/y;
const REST_OF_LINE = /[^\n]*\n?/y;
const COMMAND_SEPARATOR = /[|&;\n()]/y;
/** Such as `>`, `2>>`, `&>`, `<<-` or `<<<`, but not the `<(` of a substitution. */
const REDIRECT = /[\d&]?(?:<<[<-]?|[<>](?!\()[>&|]?)/y;
const SUBSTITUTION = /[$<>]\(/y;
const QUOTED_SUBSTITUTION = /\$\(/y;
const BACKTICKS = /`[^`]*`/y;
/** In such a path, a backslash escapes nothing. */
const WINDOWS_PATH = /[\w.:~$-]+(?:\\[\w.][\w.-]*)+/y;
const SINGLE_QUOTED = /'[^']*'?/y;
const DOLLAR_QUOTED = /\$'(?:[^'\\]|\\[^])*'/y;
const ESCAPED = /\\[^]?/y;
/** A variable in braces, a run of ordinary characters, or a lone `$` or backtick. */
const UNQUOTED_TEXT = /\$\{[^{}]*\}|[^\s|&;()<>'"\\$`]+|[$`]/y;
const QUOTED_ESCAPE = /\\[$`"\\]/y;
const QUOTED_TEXT = /[^"\\$`]+|[\\$`]/y;

/** Lists the commands of a line, in the order in which they run. */
export function splitShell(line: string): Step[] {
  return new ShellScanner(line).readSteps(0);
}

/** Lists the words of every command in a line, at any depth. */
export function listCommandWords(line: string): string[][] {
  const flatten = (step: Step): string[][] =>
    Array.isArray(step) ? step.flatMap(flatten) : [step.words];
  return flatten(splitShell(line)).filter((words) => words.length > 0);
}

class ShellScanner {
  readonly #text: string;
  #at = 0;
  /** The closing words of the here-documents that start on the next line. */
  readonly #documents: string[] = [];

  constructor(text: string) {
    this.#text = text;
  }

  /** Reads to the end of the text or, in a subshell, to its closing parenthesis. */
  readSteps(depth: number): Step[] {
    const steps: Step[] = [];
    let command: SimpleCommand = { words: [], redirects: [] };
    while (this.#at < this.#text.length) {
      if (this.#take(BLANK)) continue;
      const operator = this.#take(REDIRECT)?.replace(/^[\d&]/, "");
      const separator = !operator && this.#take(COMMAND_SEPARATOR);
      if (operator) {
        this.#take(BLANK);
        const target = this.#readWord(steps, depth);
        command.redirects.push({ operator, target });
        // Before a number, `<<` is a shift in arithmetic.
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

  /** Skips here-documents, whose text is no command. One that is never closed takes the rest of the text. */
  #skipDocuments(): void {
    for (const end of this.#documents.splice(0)) {
      let line: string | undefined;
      do line = this.#take(REST_OF_LINE); while (line && line.trim() !== end);
    }
  }

  #readInner(depth: number): Step[] {
    return depth < MAX_SUBSHELL_DEPTH ? this.readSteps(depth + 1) : [];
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
    return inner === undefined
      ? undefined
      : new ShellScanner(inner).readSteps(0);
  }

  /** Reads the next part of a word, or returns undefined at its end. */
  #readPiece(isQuoted: boolean): string | undefined {
    if (isQuoted) {
      return this.#take(QUOTED_ESCAPE)?.slice(1) ?? this.#take(QUOTED_TEXT);
    }
    return this.#take(DOLLAR_QUOTED)?.slice(2, -1) ??
      this.#take(UNQUOTED_TEXT) ??
      this.#take(SINGLE_QUOTED)?.replaceAll("'", "") ??
      this.#take(ESCAPED)?.slice(1).replace(/[\r\n]/, "");
  }

  /** Returns the text that a sticky pattern matches here, and moves past it. */
  #take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#at;
    const text = pattern.exec(this.#text)?.[0];
    this.#at += text?.length ?? 0;
    return text;
  }
}
