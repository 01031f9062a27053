import { shortPath } from "../../host/paths.ts";
import { versionOf } from "../../setup/script.ts";
import type { Change } from "../../skills/change.ts";
import { print } from "./output.ts";

const CONTEXT = 2;
const STYLES = { "+": "good", "-": "error", " ": undefined } as const;

type Line = [sign: keyof typeof STYLES, text: string];

/** Prints a change as a unified diff. */
export function printDiff(change: Change, mask = (line: string) => line): void {
  const { path, before, after, renamedTo, executable } = change;
  if (renamedTo) {
    print(`rename ${shortPath(path)} to ${shortPath(renamedTo)}`, "bold");
  }
  if (executable) print(`chmod +x ${shortPath(path)}`, "bold");
  if (before === after) return;
  if (path.endsWith(".mjs")) {
    const versions = [before, after].map((code) =>
      code === undefined ? "none" : versionOf(code)
    );
    return print(
      `generated ${shortPath(path)}: ${versions.join(" to ")}`,
      "bold",
    );
  }
  print(`--- ${before === undefined ? "/dev/null" : shortPath(path)}`, "bold");
  print(`+++ ${after === undefined ? "/dev/null" : shortPath(path)}`, "bold");
  const lines = align(split(before), split(after));
  const isShown = (at: number) =>
    at < lines.length &&
    lines.slice(Math.max(0, at - CONTEXT), at + CONTEXT + 1)
      .some(([sign]) => sign !== " ");
  for (let start = 0; start < lines.length; start++) {
    if (!isShown(start)) continue;
    let end = start;
    while (isShown(end)) end++;
    const range = (other: string) => {
      const count = (from: number, to: number) =>
        lines.slice(from, to).filter(([sign]) => sign !== other).length;
      const length = count(start, end);
      return `${count(0, start) + Math.min(1, length)},${length}`;
    };
    print(`@@ -${range("+")} +${range("-")} @@`, "info");
    for (const [sign, text] of lines.slice(start, end)) {
      print(sign + mask(text).replace("\ufeff", "<BOM>"), STYLES[sign]);
    }
    start = end;
  }
}

function split(text = ""): string[] {
  return text ? text.replace(/\r?\n$/, "").split(/\r?\n/) : [];
}

/** Our edits are few and local, so the nearest line in common is good enough. */
function align(a: string[], b: string[]): Line[] {
  const lines: Line[] = [];
  for (let i = 0, j = 0; i < a.length || j < b.length;) {
    const [gone, added] = nearestMatch(a, b, i, j);
    for (const text of a.slice(i, i += gone)) lines.push(["-", text]);
    for (const text of b.slice(j, j += added)) lines.push(["+", text]);
    if (i < a.length) lines.push([" ", a[i]]);
    i++, j++;
  }
  return lines;
}

function nearestMatch(
  a: string[],
  b: string[],
  i: number,
  j: number,
): number[] {
  const [restA, restB] = [a.length - i, b.length - j];
  for (let distance = 0; distance < restA + restB; distance++) {
    for (let gone = 0; gone <= distance && gone < restA; gone++) {
      if (a[i + gone] === b[j + distance - gone]) {
        return [gone, distance - gone];
      }
    }
  }
  return [restA, restB];
}
