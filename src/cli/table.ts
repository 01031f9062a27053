// Prints a table that fits the width of the terminal.
import { getTerminal } from "../host/process.ts";
import { escapeForTerminal } from "../text/escape.ts";
import { print, type Style } from "./output.ts";

interface ColumnLayout {
  title: string;
  /** A `number` or `whole` cell is never cut. A `path` loses its start, and other text its end. */
  kind?: "number" | "path" | "whole";
  isHidden?: boolean;
}

const COLUMN_GAP = "  ";

/** Prints one row for each item. On a terminal, cells are cut so that each row fits. */
export function printTable<T>(
  items: T[],
  allColumns: (ColumnLayout & { cell(item: T): string | number })[],
  chooseStyle: (item: T) => Style | undefined,
): void {
  const columns = allColumns.filter(({ isHidden }) => !isHidden);
  const titles = columns.map(({ title }) => title);
  const rows = items.map((item) =>
    columns.map(({ cell }) =>
      escapeForTerminal(String(cell(item))).replace(/[\t\n]/g, " ")
    )
  );
  const widths = titles.map(({ length }, at) =>
    rows.reduce((most, row) => Math.max(most, displayWidth(row[at])), length)
  );
  shrinkToTerminal(widths, columns);

  const formatRow = (cells: string[]) =>
    cells.map((cell, at) => padCell(cell, widths[at], columns[at]))
      .join(COLUMN_GAP).trimEnd();
  print(formatRow(titles), "bold");
  rows.forEach((row, at) => print(formatRow(row), chooseStyle(items[at])));
}

/** Narrows the widest column until the table fits. The last may stay twice as wide as the others. */
function shrinkToTerminal(widths: number[], columns: ColumnLayout[]): void {
  const gaps = COLUMN_GAP.length * (columns.length - 1);
  const room = (getTerminal("stdout")?.columns ?? Infinity) - gaps;
  while (widths.reduce((sum, width) => sum + width) > room) {
    const weights = widths.map((width, at) => {
      const { kind } = columns[at];
      if (kind === "number" || kind === "whole" || width === 1) return 0;
      return at === columns.length - 1 ? width / 2 : width;
    });
    const widest = Math.max(...weights);
    if (widest === 0) return;
    widths[weights.indexOf(widest)]--;
  }
}

function padCell(cell: string, width: number, { kind }: ColumnLayout): string {
  const text = cutCell(cell, width, kind === "path");
  const padding = " ".repeat(Math.max(0, width - displayWidth(text)));
  return kind === "number" ? padding + text : text + padding;
}

function cutCell(cell: string, width: number, keepsEnd: boolean): string {
  if (displayWidth(cell) <= width) return cell;
  let kept = "";
  for (const character of keepsEnd ? [...cell].reverse() : cell) {
    if (displayWidth(kept + character) >= width) break;
    kept = keepsEnd ? character + kept : kept + character;
  }
  return keepsEnd ? `…${kept}` : `${kept}…`;
}

const TAKES_NO_COLUMN = /[\p{Mn}\p{Me}\p{Cf}]/gu;
const WIDE_RANGES = [
  "\\p{Emoji_Presentation}",
  "\u1100-\u115f\uac00-\ud7a3", // Hangul
  "\u2e80-\ua4cf\uf900-\ufaff\u{20000}-\u{3fffd}", // Chinese and Japanese
  "\ufe30-\ufe6f\uff00-\uff60\uffe0-\uffe6", // Full-width forms
];
const DOUBLE_WIDTH = new RegExp(`[${WIDE_RANGES.join("")}]`, "gu");

/** Counts terminal cells. `@std/cli/unicode-width` would do it, but its npm build lacks its data. */
function displayWidth(text: string): number {
  return [...text.replace(TAKES_NO_COLUMN, "").replace(DOUBLE_WIDTH, "  ")]
    .length;
}
