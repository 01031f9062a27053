// One Markdown file of a skill. Its links and lines are found on first use.
import { classify, type Line } from "../../text/markdown.ts";
import { matchesIn } from "../../text/matches.ts";
import { type Link, linksIn } from "./links.ts";

/** History names files that are gone. */
export const CHANGELOG = /(?:^|\/)CHANGELOG\.md$/i;

export class Page {
  /** From the skill's folder, with `/`. */
  readonly name: string;
  /** With LF line ends. For `SKILL.md`, the body. */
  readonly text: string;
  readonly firstLine: number;
  #links?: Link[];
  #lines?: Line[];
  #starts?: number[];
  /** By line index. Without it, many links on one line would take quadratic time. */
  readonly #spanEdges: number[][] = [];

  constructor(name: string, text: string, firstLine = 1) {
    this.name = name;
    this.text = text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
    this.firstLine = firstLine;
  }

  get links(): Link[] {
    return this.#links ??= linksIn(this.text);
  }

  get lines(): Line[] {
    return this.#lines ??= classify(this.text.split("\n"), true);
  }

  spotAt(offset: number): Spot {
    this.#starts ??= lineStarts(this.lines);
    const index = countUpTo(this.#starts, offset) - 1;
    const { text, kind, language } = this.lines[index];
    const column = offset - this.#starts[index];
    const edges = this.#spanEdges[index] ??= spanEdges(text);
    const isInSpan = kind === "prose" && countUpTo(edges, column) % 2 === 1;
    const line = this.firstLine + index;
    return { index, line, column, text, kind, language, isInSpan };
  }
}

/** Where an offset lies in a page. */
export interface Spot extends Line {
  /** Of the line in the page, from 0. */
  index: number;
  line: number;
  column: number;
  /** In prose, between backticks. */
  isInSpan: boolean;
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
