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
import { paint, print, type Style } from "./terminal/output.ts";

/** A finding in this many files is shown once, with the first few places. */
const FOLD_AT = 5;
/** With more findings than this, the report ends with counts by rule. */
const LONG = 10;
const PLACES_SHOWN = 3;
const SOURCE_WIDTH = 100;

export function printReport(
  report: Report,
  texts: Map<string, string | undefined>,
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
  const blocks = [
    ...groupBy(single, ({ path }) => path).map((same) =>
      fileLines(same, texts.get(same[0].path))
    ),
    ...folded.map(foldedLines),
  ];
  write("stdout", blocks.map((lines) => `${lines.join("\n")}\n\n`).join(""));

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

function fileLines(diagnostics: Diagnostic[], checked?: string): string[] {
  const [{ path }] = diagnostics;
  const last = diagnostics.reduce((most, { line }) => Math.max(most, line), 1);
  const text = checked ?? readWhole(path).text ?? "";
  const lines = text.split(text.includes("\r") ? LINE_END : "\n", last);
  return [
    paint(place(path), "bold"),
    ...diagnostics.flatMap((diagnostic) => {
      // A credential may go on past its line, where no pattern would mask it.
      const source = diagnostic.rule === "secret"
        ? ""
        : lines[diagnostic.line - 1]?.slice(0, 10 * SOURCE_WIDTH).trim();
      return [
        heading(String(diagnostic.line).padStart(5), diagnostic),
        ...source && source !== "---"
          ? [below(`| ${excerpt(source)}`, "dim")]
          : [],
        below(diagnostic.hint),
      ];
    }),
  ];
}

function foldedLines(same: Diagnostic[]): string[] {
  return [
    heading(`${same.length}×`, same[0]),
    ...same.slice(0, PLACES_SHOWN).map(({ path, line }) =>
      below(`${place(path)}:${line}`, "dim")
    ),
    below(`and ${same.length - PLACES_SHOWN} more; --unfold shows each`, "dim"),
    below(same[0].hint),
  ];
}

function heading(
  lead: string,
  { severity, message, rule }: Diagnostic,
): string {
  const text = paint(message.replaceAll("\n", "\\n"));
  return `${lead}  ${paint(severity, severity)}  ${text}  ${
    paint(rule, "dim")
  }`;
}

function below(text: string, style?: Style): string {
  return paint(`       ${text}`, style);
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
