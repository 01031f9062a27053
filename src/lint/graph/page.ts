// One Markdown file, whose links and lines are parsed when they are first needed.
import { classifyLines, type Line } from "../../text/markdown.ts";
import { findMatches } from "../../text/regex.ts";
import { findLinks, type FoundPath } from "./paths.ts";
import { type Sentence, sentenceAround } from "./wording.ts";

/** The line that an offset is on, and the words around that offset. */
export interface PageLocation extends Line, Sentence {
  /** The line's index in `Page.lines`. */
  index: number;
  /** The line's number in the file. */
  line: number;
  /** Whether the offset is between backticks in prose. */
  isInSpan: boolean;
}

/** The line is neither indented, nor a list item, nor a table row. */
const HEADING_OR_PARAGRAPH = /^(?:[^\s|*+\d-]|\*\*)/;
/** How many lines above an item its list may start. */
const MAX_LIST_LINES = 50;
const SHELL_LANGUAGE =
  /^(?:(?:ba|z|fi|pw)?sh|shell|console|terminal|powershell)$/;

export class Page {
  /** The path from the skill's folder, with `/`. */
  readonly name: string;
  /** The text with LF line ends. For `SKILL.md`, it is only the body. */
  readonly text: string;
  readonly firstLine: number;
  #links?: FoundPath[];
  #lines?: Line[];
  #lineStarts?: number[];
  /** Kept for each line, or many links on one line would take quadratic time. */
  readonly #spanEdges: number[][] = [];

  constructor(name: string, text: string, firstLine = 1) {
    this.name = name;
    this.text = text.replace(/\r\n?/g, "\n");
    this.firstLine = firstLine;
  }

  get links(): FoundPath[] {
    return this.#links ??= findLinks(this.text);
  }

  get lines(): Line[] {
    return this.#lines ??= classifyLines(this.text.split("\n"), true);
  }

  getLocation(
    { offset, length = 0 }: { offset: number; length?: number },
  ): PageLocation {
    this.#lineStarts ??= findLineStarts(this.lines);
    const index = countUpTo(this.#lineStarts, offset) - 1;
    const { text, kind, language } = this.lines[index];
    const column = offset - this.#lineStarts[index];
    const edges = this.#spanEdges[index] ??= findSpanEdges(text);
    const isInSpan = kind === "prose" && countUpTo(edges, column) % 2 === 1;
    const line = this.firstLine + index;
    const { before, after } = sentenceAround(text, column, length);
    return { index, line, text, kind, language, isInSpan, before, after };
  }

  /** Returns the heading or paragraph above the list or table that a line is in, or `""`. */
  findListIntro(line: number): string {
    const index = line - this.firstLine;
    const intro = this.lines
      .slice(Math.max(0, index - MAX_LIST_LINES), index + 1)
      .findLast(({ text, kind }) =>
        kind === "prose" && HEADING_OR_PARAGRAPH.test(text)
      );
    return intro && intro !== this.lines[index] ? intro.text.slice(-300) : "";
  }
}

export function isShell({ kind, language, text }: Line): boolean {
  return kind === "code" &&
    (SHELL_LANGUAGE.test(language) || text.startsWith("$ "));
}

/** Whether a location is outside all code and comments, so that a link there is a real one. */
export function isPlainProse({ kind, isInSpan }: PageLocation): boolean {
  return kind === "prose" && !isInSpan;
}

function findLineStarts(lines: Line[]): number[] {
  const starts = [0];
  for (const { text } of lines) starts.push(starts.at(-1)! + text.length + 1);
  return starts;
}

/** Finds the columns at which each code span of a line opens and closes. */
function findSpanEdges(text: string): number[] {
  const edges: number[] = [];
  let opener = "";
  for (const { 0: backticks, index } of findMatches(text, /`+/g)) {
    if (opener && backticks !== opener) continue;
    edges.push(index);
    opener = opener ? "" : backticks;
  }
  if (opener) edges.pop();
  return edges;
}

/** Counts the sorted numbers that are at most `value`, by binary search. */
function countUpTo(sorted: number[], value: number): number {
  let low = 0;
  for (let high = sorted.length; low < high;) {
    const middle = (low + high) >> 1;
    if (sorted[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}
