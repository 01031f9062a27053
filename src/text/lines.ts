export const LINE_END = /\r\n?|\n/;

/** The line end that a text uses. */
export function lineEnd(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? "\n";
}

/** Where a line, counted from 1, starts in a text. A BOM is before line 1. */
export function lineStart(text: string, line: number): number {
  const ends = /\r\n?|\n/g;
  for (let at = 1; at < line; at++) if (!ends.test(text)) return text.length;
  return ends.lastIndex;
}

/** Returns the line, from 1, of each offset. The offsets must not decrease. */
export function lineCounter(text: string): (offset: number) => number {
  const ends = /\r\n?|\n/g;
  let line = 1;
  let next = ends.exec(text);
  return (offset) => {
    for (; next && next.index < offset; next = ends.exec(text)) line++;
    return line;
  };
}

/** Gives text with LF the line ends of another text, such as its own older version. */
export function sameLineEnds(text: string, model = ""): string {
  return text.replaceAll("\n", lineEnd(model));
}
