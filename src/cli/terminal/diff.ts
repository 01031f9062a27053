import { structuredPatch } from "diff";
import { shortPath } from "../../host/paths.ts";
import { versionOf } from "../../setup/script.ts";
import type { Change } from "../../skills/change.ts";
import { printLine, type Style } from "./output.ts";

const STYLES: Record<string, Style> = { "+": "good", "-": "error" };

/** Prints a change as a unified diff. */
export function printDiff(change: Change, mask = (line: string) => line): void {
  const { path, before, after, renamedTo, executable } = change;
  if (renamedTo) {
    printLine(`rename ${shortPath(path)} to ${shortPath(renamedTo)}`, "bold");
  }
  if (executable) printLine(`chmod +x ${shortPath(path)}`, "bold");
  if (before === after) return;
  if (path.endsWith(".mjs")) {
    const versions = [before, after].map((code) =>
      code === undefined ? "none" : versionOf(code) ?? "unknown"
    );
    return printLine(
      `generated ${shortPath(path)}: ${versions.join(" to ")}`,
      "bold",
    );
  }
  printLine(
    `--- ${before === undefined ? "/dev/null" : shortPath(path)}`,
    "bold",
  );
  printLine(
    `+++ ${after === undefined ? "/dev/null" : shortPath(path)}`,
    "bold",
  );
  const { hunks } = structuredPatch(
    "",
    "",
    withLf(before),
    withLf(after),
    "",
    "",
    { context: 2 },
  );
  for (const { oldStart, oldLines, newStart, newLines, lines } of hunks) {
    printLine(
      `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
      "info",
    );
    for (const line of lines) {
      const text = mask(line.slice(1)).replace("\ufeff", "<BOM>");
      printLine(line[0] + text, STYLES[line[0]]);
    }
  }
}

/** Ends every line with LF, so that line ends do not show as changes. */
function withLf(text = ""): string {
  return text && text.replaceAll("\r\n", "\n").replace(/\n?$/, "\n");
}

/** An empty range is named by the line before it. */
function range(start: number, length: number): string {
  return `${length > 0 ? start : start - 1},${length}`;
}
