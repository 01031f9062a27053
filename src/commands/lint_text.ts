// The lint report for people.
import { shortPath } from "../host/paths.ts";
import { write } from "../host/process.ts";
import type { Report } from "../lint/lint.ts";
import { countsByRule, summaryLines } from "../lint/reports.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { readWhole } from "../skills/read.ts";
import { escapeUnit } from "../text/escape.ts";
import { groupBy } from "../text/group_by.ts";
import { LINE_END } from "../text/lines.ts";
import { masked } from "../text/secrets.ts";
import { paint, print } from "./terminal/output.ts";

/** A finding in this many files is shown once, with the first few places. */
const FOLD_AT = 5;
/** With more findings than this, the report ends with counts by rule. */
const LONG = 10;
const PLACES_SHOWN = 3;
const SOURCE_WIDTH = 100;

export function printReport(
  report: Report,
  unfold = false,
): void {
  const { diagnostics } = report;
  const kinds = groupBy(
    diagnostics,
    ({ rule, severity, message }) =>
      `${rule} ${severity} ${message.replace(/\b\d+ /g, "")}`,
  );
  const folded = unfold
    ? []
    : kinds.filter((same) =>
      new Set(same.map(({ path }) => path)).size >= FOLD_AT
    );
  const hidden = new Set(folded.flat());
  const single = diagnostics.filter((diagnostic) => !hidden.has(diagnostic));
  for (const same of groupBy(single, ({ path }) => path)) printFile(same);
  for (const same of folded) printFolded(same);

  const [totals, ...more] = summaryLines(report);
  if (diagnostics.length > LONG) {
    for (const [rule, count] of countsByRule(diagnostics)) {
      print(`${String(count).padStart(5)}  ${rule}`);
    }
    print("");
  }
  print(totals, "bold");
  for (const line of more) print(line);
}

function printFile(diagnostics: Diagnostic[]): void {
  const [{ path }] = diagnostics;
  const lines = readWhole(path).text?.split(LINE_END) ?? [];
  print(place(path), "bold");
  for (const diagnostic of diagnostics) {
    printHeading(String(diagnostic.line).padStart(5), diagnostic);
    // A credential may go on past its line, where no pattern would mask it.
    const source = diagnostic.rule === "secret"
      ? ""
      : lines[diagnostic.line - 1]?.slice(0, 10 * SOURCE_WIDTH).trim();
    if (source && source !== "---") print(`       | ${excerpt(source)}`, "dim");
    print(`       ${diagnostic.hint}`);
  }
  print("");
}

function printFolded(same: Diagnostic[]): void {
  printHeading(`${same.length}×`, same[0]);
  for (const { path, line } of same.slice(0, PLACES_SHOWN)) {
    print(`       ${place(path)}:${line}`, "dim");
  }
  print(
    `       and ${same.length - PLACES_SHOWN} more; --unfold shows each`,
    "dim",
  );
  print(`       ${same[0].hint}\n`);
}

function printHeading(
  lead: string,
  { severity, message, rule }: Diagnostic,
): void {
  const text = paint(message.replaceAll("\n", "\\n"));
  write(
    "stdout",
    `${lead}  ${paint(severity, severity)}  ${text}  ${paint(rule, "dim")}\n`,
  );
}

function place(path: string): string {
  return shortPath(path).replaceAll("\n", "\\n");
}

function excerpt(line: string): string {
  const text = masked(line);
  const start = text.length > SOURCE_WIDTH
    ? `${text.slice(0, SOURCE_WIDTH).toWellFormed()}…`
    : text;
  return start.replace(
    /[\u200b\u2060-\u2064\ufeff]|\udb40./g,
    (run) => run.split("").map(escapeUnit).join(""),
  );
}
