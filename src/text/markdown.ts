// Tells the prose of a Markdown text from its code blocks and comments, and reads its headings.

/** A line of Markdown, and what it is part of. */
export interface Line {
  text: string;
  /** `fence` is a line that opens or closes a code block. */
  kind: "prose" | "fence" | "code" | "comment";
  /** The language of its code block in lower case, or `""`. */
  language: string;
}

/**
 * Labels each line. A code block that is a sample of Markdown may hold another
 * block with the same fence. GitHub ends the sample there. With `allowsNesting`
 * the sample goes on, as its author meant.
 */
export function classifyLines(lines: string[], allowsNesting = false): Line[] {
  let open: Fence | undefined;
  let isNested = false;
  let isInComment = false;
  return lines.map((text, index) => {
    const fence = parseFence(text);
    if (!open) {
      if (isInComment || text.trimStart().startsWith("<!--")) {
        isInComment = !text.includes("-->");
        return { text, kind: "comment", language: "" };
      }
      open = fence;
      return { text, kind: fence ? "fence" : "prose", language: "" };
    }
    const wasNested = isNested;
    const mayNest = allowsNesting && isMarkdown(open.language);
    if (mayNest && fence?.mark === open.mark) {
      isNested = fence.language !== "" ||
        (!wasNested && opensNestedBlock(lines, index));
    }
    const closes = fence?.isBare && fence.mark.startsWith(open.mark) &&
      fence.indent < open.indent + 4;
    if (!closes || wasNested || isNested) {
      return { text, kind: "code", language: open.language };
    }
    open = undefined;
    return { text, kind: "fence", language: "" };
  });
}

/** Returns the index of a line that opens a code block which is never closed, with nesting or without. */
export function findUnclosedFence(text: string): number | undefined {
  // Most texts pass this first test, which reads only the lines that may be fences.
  const fences = ["```", "~~~"].flatMap((mark) => findLinesWith(text, mark));
  if (findOpenBlock(fences, false) === undefined) return undefined;
  const lines = text.trimEnd().split("\n");
  if (findOpenBlock(lines, false) === undefined) return undefined;
  const index = findOpenBlock(lines, true);
  return index === lines.length - 1 ? undefined : index;
}

function findOpenBlock(lines: string[], allowsNesting: boolean) {
  const kinds = classifyLines([...lines, ""], allowsNesting).map(({ kind }) =>
    kind
  );
  return kinds.at(-1) === "code" ? kinds.lastIndexOf("fence") : undefined;
}

function findLinesWith(text: string, mark: string): string[] {
  const lines = [];
  for (let at = 0; (at = text.indexOf(mark, at)) >= 0;) {
    const end = text.indexOf("\n", at) + 1 || text.length + 1;
    lines.push(text.slice(text.lastIndexOf("\n", at) + 1, end - 1));
    at = end;
  }
  return lines;
}

/**
 * Guesses whether a bare fence in a sample opens a nested block. It needs text right
 * below it, and two more bare fences to close that block and the sample. It also needs
 * a gap or an introduction above it, unless the next fence has no text below it and so
 * cannot open a block.
 */
function opensNestedBlock(lines: string[], at: number): boolean {
  const hasTextBelow = (at: number) =>
    Boolean(lines[at + 1]?.trim()) && !parseFence(lines[at + 1]);
  if (!hasTextBelow(at)) return false;
  const closers: number[] = [];
  for (let next = at + 1; next < lines.length && closers.length < 2; next++) {
    const fence = parseFence(lines[next]);
    if (fence && !fence.isBare) return false;
    if (fence) closers.push(next);
  }
  if (closers.length < 2) return false;
  const isIntroduced = /^\s*$|^#|:\**$/.test(lines[at - 1].slice(-200));
  return isIntroduced || !hasTextBelow(closers[0]);
}

interface Fence {
  mark: string;
  language: string;
  indent: number;
  /** Whether nothing follows the mark, so it can close a block. */
  isBare: boolean;
}

/** After any quote marks or list marker, it captures the mark and the language. */
const FENCE_LINE =
  /^[\s>]*(?:[-*+] +|\d+[.)] +)?(`{3,}(?!.*`)|~{3,})\s*([\w-]*)/;

function parseFence(text: string): Fence | undefined {
  if (!text.includes("```") && !text.includes("~~~")) return undefined;
  // The limit keeps the pattern fast, and no real fence is this long.
  const [whole, mark, language] = FENCE_LINE.exec(text.slice(0, 200)) ?? [];
  if (!mark) return undefined;
  const isBare = whole === text && language === "";
  const indent = text.indexOf(mark);
  return { mark, language: language.toLowerCase(), indent, isBare };
}

export function isMarkdown(language: string): boolean {
  return language === "markdown" || language === "md";
}

/** It captures the `#` marks or the HTML tag, and then the title. */
const HEADING = /^([ >]{0,9}(?:[-*] )?#{1,6}[ \t]|<h\d[^>]{0,500}>)(.{0,500})/;
const UNDERLINE = /^ {0,3}(?:=+|-+) *$/;

/** Reads the heading on a line, if any. Its `mark` is the text before the title, or the underline. */
export function parseHeading(
  lines: Line[],
  at: number,
): { mark: string; title: string } | undefined {
  const [, mark, title] = HEADING.exec(lines[at].text) ?? [];
  if (mark) return { mark, title };
  const next = lines[at + 1]?.text ?? "";
  if (!UNDERLINE.test(next)) return undefined;
  return { mark: next, title: lines[at].text.slice(0, 500).trim() };
}
