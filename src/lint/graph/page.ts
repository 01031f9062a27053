// One Markdown file of a skill. Each view of it is made once, and only if asked for.
import { classify, type Line } from "../../text/markdown.ts";

export class Page {
  /** From the skill's folder, with `/`. */
  readonly name: string;
  /** With LF line ends. For `SKILL.md`, the body. */
  readonly text: string;
  readonly firstLine: number;
  #lines?: Line[];
  #starts?: number[];
  #anchors?: Set<string>;
  readonly #spans = new Map<number, (offset: number) => boolean>();

  constructor(name: string, text: string, firstLine = 1) {
    this.name = name;
    this.text = text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
    this.firstLine = firstLine;
  }

  get lines(): Line[] {
    return this.#lines ??= classify(this.text.split("\n"));
  }

  /** Where an offset lies. `index` is its line's in {@linkcode lines}. */
  at(offset: number): Spot {
    let next = 0;
    const starts = this.#starts ??= this.lines.map(({ text }) =>
      (next += text.length + 1) - text.length - 1
    );
    let [index, end] = [0, starts.length];
    while (end - index > 1) {
      const middle = (index + end) >> 1;
      if (starts[middle] <= offset) index = middle;
      else end = middle;
    }
    const { text, kind, language } = this.lines[index];
    const column = offset - starts[index];
    if (!this.#spans.has(index)) this.#spans.set(index, codeSpans(text));
    const isInSpan = this.#spans.get(index)!(column);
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

  /** Whether `#anchor` leads somewhere, as GitHub shows the page. */
  hasAnchor(anchor: string): boolean {
    return anchor === "top" ||
      this.anchors.has(
        anchor.toLowerCase().replace(/^user-content-|\ufe0f/g, "").normalize(),
      );
  }

  get anchors(): Set<string> {
    if (this.#anchors) return this.#anchors;
    const anchors = this.#anchors = new Set<string>();
    const counts = new Map<string, number>();
    this.lines.forEach(({ text, kind }, at) => {
      if (kind !== "prose") return;
      for (
        const [, id] of text.matchAll(
          /(?:\b(?:id|name)=["']?|\{#)([^\s"'<>{}]{1,200})/g,
        )
      ) anchors.add(id.toLowerCase());
      const isUnderlined = text.trim() &&
        /^ {0,3}(?:=+|-+) *$/.test(this.lines[at + 1]?.text ?? "");
      const title = /^[ >]{0,9}(?:[-*] )?#{1,6}[ \t](.*)|^<h\d[^>]*>(.*)/.exec(
        text.slice(0, 500),
      )?.slice(1).join("") ?? (isUnderlined && text.slice(0, 500));
      if (!title) return;
      const slug = slugOf(title);
      const count = counts.get(slug) ?? 0;
      counts.set(slug, count + 1);
      anchors.add(count > 0 ? `${slug}-${count}` : slug);
    });
    return anchors;
  }
}

export interface Spot extends Line {
  index: number;
  line: number;
  column: number;
  /** Between backticks. */
  isInSpan: boolean;
}

function slugOf(title: string): string {
  const shown = title.trim().replace(/ #+$/, "").split("`").map((part, at) =>
    at % 2 ? part : part.replace(
      /!\[[^\]]*\]\([^)]*\)|\]\([^)]*\)|<\/?[a-z][^>]*>|&\w+;/gi,
      "",
    ).replace(/(?<!\w)(__?)(\S.*?)\1(?!\w)/g, "$2")
  );
  return shown.join("").trim().normalize().toLowerCase().replace(
    /[^\p{L}\p{M}\p{N}_ -]|\ufe0f/gu,
    "",
  ).replaceAll(" ", "-");
}

/** Returns a test of whether an offset is between backticks. */
function codeSpans(text: string): (offset: number) => boolean {
  if (!text.includes("`")) return () => false;
  const isCode = new Uint8Array(text.length);
  let open: RegExpExecArray | undefined;
  for (const run of text.matchAll(/`+/g)) {
    if (!open) open = run;
    else if (run[0] === open[0]) {
      isCode.fill(1, open.index, run.index);
      open = undefined;
    }
  }
  return (offset) => isCode[offset] === 1;
}
