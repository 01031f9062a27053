// deno-lint-ignore-file no-control-regex
// Works with the lines of a text, whether they end in LF, CRLF or CR.

export const LINE_END = /\r\n?|\n/;

/** Returns the first line end of a text, or LF if it has none. */
export function detectLineEnd(text: string): string {
  return LINE_END.exec(text)?.[0] ?? "\n";
}

/** Returns the offset at which a line starts. Lines are counted from 1. */
export function lineStart(text: string, line: number): number {
  const ends = /\r\n?|\n/g;
  for (let at = 1; at < line; at++) if (!ends.test(text)) return text.length;
  return ends.lastIndex;
}

/** Returns a function that gives the line number of an offset. The offsets must not decrease. */
export function lineCounter(text: string): (offset: number) => number {
  const ends = /\r\n?|\n/g;
  let line = 1;
  let next = ends.exec(text);
  return (offset) => {
    for (; next && next.index < offset; next = ends.exec(text)) line++;
    return line;
  };
}

/** Converts the LFs of a text to the line ends of `model`, such as its own older version. */
export function matchLineEnds(text: string, model = ""): string {
  return text.replaceAll("\n", detectLineEnd(model));
}

/** A control character, or any white space but a plain space. */
const ODD_SPACE =
  /[\0-\x1f\x7f-\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff]/;

/** Folds every run of white space and control characters into one space. */
export function oneLine(text: string): string {
  const isClean = !ODD_SPACE.test(text) && !text.includes("  ");
  return (isClean ? text : text.replace(/[\s\0-\x1f\x7f-\x9f]+/g, " ")).trim();
}
