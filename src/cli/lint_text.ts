// The lint report for people.
import { shortPath } from "../host/paths.ts";
import { write } from "../host/process.ts";
import { commonCauses } from "../lint/causes.ts";
import type { Fingerprinted } from "../lint/fingerprint.ts";
import { maskSecrets } from "../text/secrets.ts";
import type { Report } from "../lint/lint.ts";
import { countsByRule, summaryLines } from "../lint/reports.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { readWhole } from "../skills/read.ts";
import { escapeUnit, printableLine } from "../text/escape.ts";
import { groupBy } from "../text/group_by.ts";
import { LINE_END } from "../text/lines.ts";
import { paint, print, type Style } from "./terminal/output.ts";

/** With more findings than this, the report ends with counts by rule. */
const LONG = 10;
const PLACES_SHOWN = 3;
const SOURCE_WIDTH = 100;

export function printReport(
  report: Report,
  all: Fingerprinted[],
  { unfold, verbose }: { unfold?: boolean; verbose?: boolean },
): void {
  const listed = all.filter(({ diagnostic }) =>
    verbose || diagnostic.severity !== "info"
  );
  const diagnostics = listed.map(({ diagnostic }) => diagnostic);
  const folded = unfold ? [] : commonCauses(listed);
  const hidden = new Set(folded.flat());
  const single = diagnostics.filter((diagnostic) => !hidden.has(diagnostic));
  const blocks = [
    ...groupBy(single, ({ path }) => path).map(fileLines),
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
  if (listed.length < all.length) print("--verbose lists the info.");
  for (const line of more) print(line);
}

function fileLines(diagnostics: Diagnostic[]): string[] {
  const [{ path }] = diagnostics;
  const lines = (readWhole(path).text ?? "").split(LINE_END);
  return [
    paint(shownPath(path), "bold"),
    ...diagnostics.flatMap((diagnostic) => {
      // A credential may go on past its line, and a link may lead to one.
      const source = ["secret", "link-outside"].includes(diagnostic.rule)
        ? ""
        : lines[diagnostic.line - 1]?.slice(0, 10 * SOURCE_WIDTH).trim();
      return [
        heading(String(diagnostic.line).padStart(5), diagnostic),
        ...source && source !== "---"
          ? [detailLine(`| ${excerpt(source)}`, "dim")]
          : [],
        detailLine(diagnostic.hint),
      ];
    }),
  ];
}

function foldedLines(same: Diagnostic[]): string[] {
  return [
    heading(`${same.length}×`, same[0]),
    ...same.slice(0, PLACES_SHOWN).map(({ path, line, message }) =>
      detailLine(
        `${shownPath(path)}:${line}${
          message === same[0].message ? "" : `  ${message}`
        }`,
        "dim",
      )
    ),
    detailLine(
      `and ${same.length - PLACES_SHOWN} more; --unfold shows each`,
      "dim",
    ),
    detailLine(same[0].hint),
  ];
}

function heading(
  lead: string,
  { severity, message, rule, installed }: Diagnostic,
): string {
  const text = paint(
    printableLine(`${installed ? "(installed) " : ""}${message}`),
  );
  return `${lead}  ${paint(severity, severity)}  ${text}  ${
    paint(rule, "dim")
  }`;
}

function detailLine(text: string, style?: Style): string {
  return paint(`       ${printableLine(text)}`, style);
}

function shownPath(path: string): string {
  return printableLine(shortPath(path));
}

function excerpt(line: string): string {
  const text = maskSecrets(line);
  const start = text.length > SOURCE_WIDTH
    ? `${text.slice(0, SOURCE_WIDTH).toWellFormed()}…`
    : text;
  return start.replace(
    /[\u200b\u2060-\u2064\ufeff]|\udb40./g,
    (run) => run.split("").map(escapeUnit).join(""),
  );
}
