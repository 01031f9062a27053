// One Markdown file. Its paths and lines are found on first use.
import { classify, type Line } from "../../text/markdown.ts";
import { matchesIn } from "../../text/matches.ts";
import { linksIn, type Written } from "./paths.ts";
import { type Sentence, wordsAround } from "./wording.ts";

/** A heading or a paragraph does; an indent or a list's marker does not. */
const ENDS_LIST = /^(?:[^\s|*+\d-]|\*\*)/;
/** How many lines above an item its list may start. */
const MAX_LIST = 50;
const SHELL = /^(?:(?:ba|z|fi|pw)?sh|shell|console|terminal|powershell)$/;

export class Page {
  /** From the skill's folder, with `/`. */
  readonly name: string;
  /** With LF line ends. For `SKILL.md`, the body. */
  readonly text: string;
  readonly firstLine: number;
  #links?: Written[];
  #lines?: Line[];
  #starts?: number[];
  /** By line index. Without it, many links on one line would take quadratic time. */
  readonly #spanEdges: number[][] = [];

  constructor(name: string, text: string, firstLine = 1) {
    this.name = name;
    this.text = text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
    this.firstLine = firstLine;
  }

  get links(): Written[] {
    return this.#links ??= linksIn(this.text);
  }

  get lines(): Line[] {
    return this.#lines ??= classify(this.text.split("\n"), true);
  }

  spotOf({ offset, length = 0 }: { offset: number; length?: number }): Spot {
    this.#starts ??= lineStarts(this.lines);
    const index = countUpTo(this.#starts, offset) - 1;
    const { text, kind, language } = this.lines[index];
    const column = offset - this.#starts[index];
    const edges = this.#spanEdges[index] ??= spanEdges(text);
    const isInSpan = kind === "prose" && countUpTo(edges, column) % 2 === 1;
    const line = this.firstLine + index;
    const { before, after } = wordsAround(text, column, length);
    return { index, line, text, kind, language, isInSpan, before, after };
  }

  /** The heading or paragraph that introduces the list at a line. Empty if that is in none. */
  leadOf(line: number): string {
    const index = line - this.firstLine;
    const lead = this.lines.slice(Math.max(0, index - MAX_LIST), index + 1)
      .findLast(({ text, kind }) => kind === "prose" && ENDS_LIST.test(text));
    return lead && lead !== this.lines[index] ? lead.text.slice(-300) : "";
  }
}

/** Where an offset lies in a page. */
export interface Spot extends Line, Sentence {
  /** Of the line in the page, from 0. */
  index: number;
  line: number;
  /** In prose, between backticks. */
  isInSpan: boolean;
}

export function isShell({ kind, language, text }: Line): boolean {
  return kind === "code" && (SHELL.test(language) || text.startsWith("$ "));
}

/** Whether link syntax makes a real link here. In code it is only an example. */
export function isLive({ kind, isInSpan }: Spot): boolean {
  return kind === "prose" && !isInSpan;
}

function lineStarts(lines: Line[]): number[] {
  const starts = [0];
  for (const { text } of lines) starts.push(starts.at(-1)! + text.length + 1);
  return starts;
}

/** Where each span between backticks opens, and where it closes. */
function spanEdges(text: string): number[] {
  const edges: number[] = [];
  let open = 0;
  for (const { 0: { length }, index } of matchesIn(text, /`+/g)) {
    if (open > 0 && open !== length) continue;
    edges.push(index);
    open = open > 0 ? 0 : length;
  }
  if (open > 0) edges.pop();
  return edges;
}

/** How many of the sorted numbers are at most `value`. */
function countUpTo(sorted: number[], value: number): number {
  let low = 0;
  for (let high = sorted.length; low < high;) {
    const middle = (low + high) >> 1;
    if (sorted[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}
