import { terminal } from "../../host/process.ts";
import { printable } from "../../text/escape.ts";
import { print, type Style } from "./output.ts";

interface Column {
  title: string;
  /** `whole` is never cut, nor is a number; a path keeps its end. */
  kind?: "number" | "path" | "whole";
}

export interface Row {
  cells: string[];
  style?: Style;
}

const GAP = "  ";

/** Prints aligned rows. On a terminal, cells are cut so that each row fits. */
export function printTable(columns: Column[], body: Row[]): void {
  const head: Row = { cells: columns.map(({ title }) => title), style: "bold" };
  const rows = [head, ...body].map(({ cells, style }) => ({
    cells: cells.map((cell) => printable(cell).replace(/[\t\n]/g, " ")),
    style,
  }));
  const widths = fitWidths(
    columns,
    columns.map((_, at) =>
      rows.reduce((most, row) => Math.max(most, widthOf(row.cells[at])), 0)
    ),
  );
  for (const { cells, style } of rows) {
    const padded = cells.map((cell, at) => pad(cell, widths[at], columns[at]));
    print(padded.join(GAP).trimEnd(), style);
  }
}

/**
 * Narrows the widest column until the table fits. The last may stay twice as
 * wide as the others.
 */
function fitWidths(columns: Column[], natural: number[]): number[] {
  const room = (terminal("stdout")?.columns ?? Infinity) -
    GAP.length * (columns.length - 1);
  const widths = [...natural];
  while (widths.reduce((sum, width) => sum + width) > room) {
    const claims = widths.map((width, at) =>
      (columns[at].kind ?? "path") !== "path" || width === 1
        ? 0
        : width / (at === columns.length - 1 ? 2 : 1)
    );
    const widest = Math.max(...claims);
    if (widest === 0) break;
    widths[claims.indexOf(widest)]--;
  }
  return widths;
}

function pad(cell: string, width: number, { kind }: Column): string {
  const text = widthOf(cell) > width ? cut(cell, width, kind === "path") : cell;
  const space = " ".repeat(Math.max(0, width - widthOf(text)));
  return kind === "number" ? space + text : text + space;
}

function cut(cell: string, width: number, keepEnd: boolean): string {
  let kept = "";
  for (const character of keepEnd ? [...cell].reverse() : cell) {
    if (widthOf(kept + character) >= width) break;
    kept = keepEnd ? character + kept : kept + character;
  }
  return keepEnd ? `…${kept}` : `${kept}…`;
}

const ZERO_WIDTH = /[\p{Mn}\p{Me}\p{Cf}]/gu;
const DOUBLE_WIDTH =
  /[\p{Emoji_Presentation}\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\uffe0-\uffe6\u{20000}-\u{3fffd}]/gu;

/** Terminal cells. The npm build of `@std/cli/unicode-width` lacks its data. */
function widthOf(text: string): number {
  return [...text.replace(ZERO_WIDTH, "").replace(DOUBLE_WIDTH, "  ")].length;
}
