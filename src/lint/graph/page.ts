// One Markdown file of a skill. Each view of it is made once, and only if asked for.
import { BLOCK_SIGN, classifier, type Line } from "../../text/markdown.ts";
import { matchesIn } from "../../text/matches.ts";
import { type Link, linksIn } from "./links.ts";

export class Page {
  /** From the skill's folder, with `/`. */
  readonly name: string;
  /** With LF line ends. For `SKILL.md`, the body. */
  readonly text: string;
  readonly firstLine: number;
  #links?: Link[];
  #kinds?: Kind[];
  #starts?: number[];
  /** Of the last line that was asked for. A long line may be asked for many times. */
  #spans?: { index: number; edges: number[] };

  constructor(name: string, text: string, firstLine = 1) {
    this.name = name;
    this.text = text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
    this.firstLine = firstLine;
  }

  get links(): Link[] {
    return this.#links ??= linksIn(this.text);
  }

  /** The text of a line; empty for one that is not there. */
  line(index: number): string {
    const { starts } = this;
    return index < 0 || index + 1 >= starts.length
      ? ""
      : this.text.slice(starts[index], starts[index + 1] - 1);
  }

  /** What a line is part of. */
  kindOf(index: number): Kind {
    return this.#lineKinds()[index];
  }

  /** Where an offset lies. */
  at(offset: number): Spot {
    const index = this.#indexAt(offset);
    const { kind, language } = this.kindOf(index);
    const text = this.line(index);
    const column = offset - this.starts[index];
    if (kind === "prose" && this.#spans?.index !== index) {
      this.#spans = { index, edges: spanEdges(text) };
    }
    const isInSpan = kind === "prose" &&
      countUpTo(this.#spans!.edges, column) % 2 === 1;
    return {
      index,
      line: this.firstLine + index,
      column,
      text,
      kind,
      language,
      isInSpan,
    };
  }

  /** The offset of each line, and one more for where a line after the last would start. */
  get starts(): number[] {
    if (this.#starts) return this.#starts;
    const { text } = this;
    const starts = [0];
    for (let at = 0; (at = text.indexOf("\n", at) + 1) > 0;) starts.push(at);
    starts.push(text.length + 1);
    return this.#starts = starts;
  }

  #indexAt(offset: number): number {
    return countUpTo(this.starts, offset) - 1;
  }

  /** Few lines have a sign of a block, and those between are like an empty one. */
  #lineKinds(): Kind[] {
    if (this.#kinds) return this.#kinds;
    const kinds: Kind[] = Array(this.starts.length - 1);
    const classify = classifier(true);
    let done = 0;
    for (const sign of matchesIn(this.text, BLOCK_SIGN)) {
      const index = this.#indexAt(sign.index);
      if (index < done) continue;
      if (index > done) kinds.fill(classify(""), done, index);
      kinds[index] = classify(this.line(index));
      done = index + 1;
    }
    return this.#kinds = kinds.fill(classify(""), done);
  }
}

type Kind = Omit<Line, "text">;

export interface Spot extends Line {
  /** Of the line in the page, from 0. */
  index: number;
  line: number;
  column: number;
  /** In prose, between backticks. */
  isInSpan: boolean;
}

/** Whether link syntax is a link here, and no example of one. */
export function isLive({ kind, isInSpan }: Spot): boolean {
  return kind === "prose" && !isInSpan;
}

/** Where each span between backticks opens, and where it closes. */
function spanEdges(text: string): number[] {
  const edges: number[] = [];
  let open = 0;
  for (let start = text.indexOf("`"); start >= 0;) {
    let end = start + 1;
    while (text[end] === "`") end++;
    if (open === 0 || open === end - start) {
      edges.push(start);
      open = open === 0 ? end - start : 0;
    }
    start = text.indexOf("`", end);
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
