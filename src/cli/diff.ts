// Prints a change to a file as a unified diff, for `--dry-run`.
import { structuredPatch } from "diff";
import { shortPath } from "../host/paths.ts";
import { readHookVersion } from "../setup/hook_file.ts";
import type { Change } from "../skills/write_guard.ts";
import { printLine, type Style } from "./output.ts";

const SIGN_STYLES: Record<string, Style> = { "+": "good", "-": "error" };

export function printDiff(change: Change, mask = (line: string) => line): void {
  const { before, after, renamedTo, executable } = change;
  const path = shortPath(change.path);
  if (renamedTo) printLine(`rename ${path} to ${shortPath(renamedTo)}`, "bold");
  if (executable) printLine(`chmod +x ${path}`, "bold");
  if (before === after) return;
  if (change.path.endsWith(".mjs")) {
    // The hook file is minified, so its versions say more than its lines would.
    const [from, to] = [before, after].map((code) =>
      code === undefined ? "none" : readHookVersion(code) ?? "unknown"
    );
    return printLine(`generated ${path}: ${from} to ${to}`, "bold");
  }
  printLine(`--- ${before === undefined ? "/dev/null" : path}`, "bold");
  printLine(`+++ ${after === undefined ? "/dev/null" : path}`, "bold");
  const [oldText, newText] = [before, after].map(endLinesWithLf);
  const patch = structuredPatch("", "", oldText, newText, "", "", {
    context: 2,
  });
  for (const hunk of patch.hunks) {
    const removed = formatHunkRange(hunk.oldStart, hunk.oldLines);
    const added = formatHunkRange(hunk.newStart, hunk.newLines);
    printLine(`@@ -${removed} +${added} @@`, "info");
    for (const line of hunk.lines) {
      const text = mask(line.slice(1)).replace("\ufeff", "<BOM>");
      printLine(line[0] + text, SIGN_STYLES[line[0]]);
    }
  }
}

/** Keeps a difference in line ends from showing as a change. */
function endLinesWithLf(text = ""): string {
  return text && text.replaceAll("\r\n", "\n").replace(/\n?$/, "\n");
}

/** In a unified diff, an empty range has the number of the line before it. */
function formatHunkRange(start: number, length: number): string {
  return `${length > 0 ? start : start - 1},${length}`;
}
