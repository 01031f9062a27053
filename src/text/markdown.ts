/** A line of Markdown, and what it is part of. */
export interface Line {
  text: string;
  /** `fence` is a line that opens or closes a code block. */
  kind: "prose" | "fence" | "code" | "comment";
  /** Of the code block, in lower case. */
  language: string;
}

const FENCE = /^[\s>]*(?:[-*+] +|\d+[.)] +)?(`{3,}(?!.*`)|~{3,})\s*([\w-]*)/;

/**
 * Tells prose from code blocks and HTML comments. A Markdown sample may hold a
 * code block with the same fence as its own. GitHub ends the sample there; with
 * `isAsMeant` it goes on, as its author meant.
 */
export function classify(lines: string[], isAsMeant = false): Line[] {
  let open: Fence | undefined;
  let isInInner = false;
  let isInComment = false;
  return lines.map((text, at) => {
    const fence = fenceIn(text);
    if (open) {
      const isInSample = isAsMeant && fence?.mark === open.mark &&
        isMarkdown(open.language);
      const opens: boolean = isInSample &&
        (fence!.language !== "" || (!isInInner && opensInner(lines, at)));
      const closes = !isInInner && !opens && fence?.isBare &&
        fence.mark.startsWith(open.mark) && fence.indent < open.indent + 4;
      if (isInSample) isInInner = opens;
      if (!closes) return { text, kind: "code", language: open.language };
      open = undefined;
    } else if (isInComment || text.trimStart().startsWith("<!--")) {
      isInComment = !text.includes("-->");
      return { text, kind: "comment", language: "" };
    } else open = fence;
    return { text, kind: fence ? "fence" : "prose", language: "" };
  });
}

/** The index of the line whose code block is open at the end, however samples are read. */
export function unclosedFence(text: string): number | undefined {
  // The other lines cannot open or close a block, and most texts need no closer look.
  const fences = ["```", "~~~"].flatMap((mark) => linesWith(text, mark));
  if (openerIn(fences, false) === undefined) return undefined;
  const lines = text.trimEnd().split("\n");
  const at = openerIn(lines, false) === undefined
    ? undefined
    : openerIn(lines, true);
  return at === lines.length - 1 ? undefined : at;
}

function openerIn(lines: string[], isAsMeant: boolean): number | undefined {
  const kinds = classify([...lines, ""], isAsMeant).map(({ kind }) => kind);
  return kinds.at(-1) === "code" ? kinds.lastIndexOf("fence") : undefined;
}

function linesWith(text: string, mark: string): string[] {
  const lines = [];
  for (let at = 0; (at = text.indexOf(mark, at)) >= 0;) {
    const end = text.indexOf("\n", at) + 1 || text.length + 1;
    lines.push(text.slice(text.lastIndexOf("\n", at) + 1, end - 1));
    at = end;
  }
  return lines;
}

/**
 * A bare fence opens a block when it has text right below, and two more bare
 * fences to close that block and the sample. It also needs a gap or a lead-in
 * above, unless the next fence has no text below and so cannot open a block.
 */
function opensInner(lines: string[], at: number): boolean {
  const hasTextBelow = (at: number) =>
    Boolean(lines[at + 1]?.trim()) && !fenceIn(lines[at + 1]);
  if (!hasTextBelow(at)) return false;
  const closers: number[] = [];
  for (let next = at + 1; next < lines.length && closers.length < 2; next++) {
    const fence = fenceIn(lines[next]);
    if (fence && !fence.isBare) return false;
    if (fence) closers.push(next);
  }
  return closers.length === 2 &&
    (/^\s*$|^#|:\**$/.test(lines[at - 1].slice(-200)) ||
      !hasTextBelow(closers[0]));
}

interface Fence {
  mark: string;
  language: string;
  indent: number;
  /** Nothing follows the mark, so it can close a block. */
  isBare: boolean;
}

function fenceIn(text: string): Fence | undefined {
  if (!text.includes("```") && !text.includes("~~~")) return undefined;
  // The pattern needs a bound, and no fence is this long.
  const [whole, mark, language] = FENCE.exec(text.slice(0, 200)) ?? [];
  if (!mark) return undefined;
  const isBare = whole === text && language === "";
  const indent = text.indexOf(mark);
  return { mark, language: language.toLowerCase(), indent, isBare };
}

export function isMarkdown(language: string): boolean {
  return language === "markdown" || language === "md";
}

const HEADING = /^([ >]{0,9}(?:[-*] )?#{1,6}[ \t]|<h\d[^>]{0,500}>)(.{0,500})/;
const UNDERLINE = /^ {0,3}(?:=+|-+) *$/;

/** The heading on a line. Its `mark` is what precedes the title, or the underline. */
export function headingAt(
  lines: Line[],
  at: number,
): { mark: string; title: string } | undefined {
  const [, mark, title] = HEADING.exec(lines[at].text) ?? [];
  if (mark) return { mark, title };
  const next = lines[at + 1]?.text ?? "";
  if (!UNDERLINE.test(next)) return undefined;
  return { mark: next, title: lines[at].text.slice(0, 500).trim() };
}
