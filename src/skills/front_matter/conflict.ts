// Handles the markers that git leaves in a file when a merge has a conflict.
import type { ScanFinding } from "../diagnostic.ts";

export function isMarker(line: string): boolean {
  return /^(?:[<>|]{7}(?: |$)|={7}$)/.test(line);
}

/** Keeps the first side of each conflict. The rest is blanked, so that each line keeps its number. */
export function firstSide(lines: string[]): string[] {
  let isOther = false;
  return lines.map((line) => {
    if (isMarker(line)) isOther = line[0] === "=" || line[0] === "|";
    return isOther || isMarker(line) ? "" : line;
  });
}

export function conflictAt(line: number): ScanFinding {
  return {
    rule: "merge-conflict",
    line,
    message: "The file has the markers of a merge conflict",
    hint: "Keep one side, or join the two, and remove the markers.",
  };
}
