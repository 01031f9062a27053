// One place where Markdown names a path. Most name a file that is there, so the
// sentence around it is looked at only when a rule asks.
import { matchAt } from "../../text/matches.ts";
import { isLive, type Page, type Spot } from "./page.ts";

export interface Placed {
  /** From the skill's folder, with no prefix, anchor or leading `./`. */
  path: string;
  /** A variable or the skill's own name says that the path is in the skill. */
  isAnchored: boolean;
  /** It is written with `./` in front. */
  isDotted: boolean;
}

/** Where a path stands in its page. */
export interface Span {
  /** As it stands in the text or, for a link, as it is meant. */
  written: string;
  offset: number;
  length: number;
  isLink: boolean;
}

/** A sentence seldom has more characters on one side of a path. */
const REACH = 120;

export class Mention implements Placed {
  readonly path: string;
  readonly isAnchored: boolean;
  readonly isDotted: boolean;
  readonly span: Span;
  readonly #page: Page;
  #known?: Spot;

  constructor(page: Page, span: Span, { path, isAnchored, isDotted }: Placed) {
    this.path = path;
    this.isAnchored = isAnchored;
    this.isDotted = isDotted;
    this.span = span;
    this.#page = page;
  }

  get #spot(): Spot {
    return this.#known ??= this.#page.at(this.span.offset);
  }

  /** Undefined where it names nothing: in a comment, or as link syntax in code. */
  get form(): "link" | "prose" | "code" | "fence" | undefined {
    const { kind, isInSpan } = this.#spot;
    if (this.span.isLink) return isLive(this.#spot) ? "link" : undefined;
    if (kind === "prose") return isInSpan ? "code" : "prose";
    // In code, a bare `a.b` is far more often a property than a file.
    return kind === "code" && /[/\\]|\.sh$/.test(this.span.written)
      ? "fence"
      : undefined;
  }

  get line(): number {
    return this.#spot.line;
  }

  /** The language of the fence that it is in. */
  get language(): string {
    return this.#spot.language;
  }

  /** The line's text before it. */
  get before(): string {
    const { offset } = this.span;
    const text = this.#page.text.slice(Math.max(0, offset - REACH), offset);
    return text.slice(text.lastIndexOf("\n") + 1);
  }

  /** The start of its line, up to it at most. */
  get lead(): string {
    const { text, column } = this.#spot;
    return text.slice(0, Math.min(column, REACH));
  }

  /** The line's text after it. */
  get after(): string {
    const end = this.span.offset + this.span.length;
    const text = this.#page.text.slice(end, end + REACH);
    const lineEnd = text.indexOf("\n");
    return lineEnd < 0 ? text : text.slice(0, lineEnd);
  }

  /** Whether a sticky pattern matches where it starts. Far quicker than a test of `before`. */
  startsAt(pattern: RegExp): boolean {
    return matchAt(this.#page.text, this.span.offset, pattern) !== null;
  }

  /** Whether a sticky pattern matches where it ends. */
  endsAt(pattern: RegExp): boolean {
    const { offset, length } = this.span;
    return matchAt(this.#page.text, offset + length, pattern) !== null;
  }

  /** The lines above and below, into which the sentence may run. */
  get neighbours(): [string, string] {
    const { index } = this.#spot;
    return [
      this.#page.line(index - 1).slice(-REACH),
      this.#page.line(index + 1).slice(0, REACH),
    ];
  }
}
