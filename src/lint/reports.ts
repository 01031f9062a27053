// A report as SARIF 2.1.0, as GitHub's workflow commands, and as Markdown.
import { isInside, relative, SEPARATOR } from "../host/paths.ts";
import { LEVELS } from "../project/settings/options.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { compare } from "../text/compare.ts";
import { markdownTable, printable, toJson } from "../text/escape.ts";
import { groupBy } from "../text/group_by.ts";
import { plural } from "../text/plural.ts";
import { VERSION } from "../version.ts";
import type { Comparison } from "./base/summary.ts";
import type { Fingerprinted } from "./fingerprint.ts";
import type { Report } from "./lint.ts";
import { RULES } from "./rules/all.ts";

export function toSarif(diagnostics: Fingerprinted[], root: string): string {
  const rules = [
    ...new Set(diagnostics.map(({ diagnostic }) => diagnostic.rule)),
  ]
    .sort(compare).map((id) => {
      const rule = RULES.find((rule) => rule.id === id);
      const reason = rule?.reason ?? "A rule of this project's own.";
      const help = rule
        ? `${reason}\n\nBad: ${rule.bad}\nGood: ${rule.good}`
        : reason;
      return {
        id,
        shortDescription: textOf(reason.split(/(?<=\.) (?=[A-Z])/)[0]),
        fullDescription: textOf(reason),
        help: textOf(help),
      };
    });
  const results = diagnostics.map((
    { diagnostic: { rule, severity, path, line, message, hint }, fingerprint },
  ) => ({
    ruleId: rule,
    level: severity === "info" ? "note" : severity,
    message: textOf(`${sentence(message)} ${hint}`),
    locations: [{
      physicalLocation: {
        artifactLocation: { uri: uriOf(placeIn(root, path)) },
        region: { startLine: line },
      },
    }],
    partialFingerprints: { "skillcat/v1": fingerprint },
  }));
  return toJson({
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{
      tool: { driver: { name: "skillcat", version: VERSION, rules } },
      results,
    }],
  });
}

/** In SARIF, single braces mark a placeholder. */
function textOf(text: string): { text: string } {
  return { text: text.replace(/[{}]/g, "$&$&") };
}

function placeIn(root: string, path: string): string {
  return isInside(path, root)
    ? relative(root, path) || "."
    : path.split(SEPARATOR).join("/");
}

function uriOf(path: string): string {
  const uri = path.toWellFormed().split("/").map(encodeURIComponent).join("/");
  return uri.replace(
    /^\/|^([A-Z])%3A\//i,
    (_, drive) => `file:///${drive ? `${drive}:/` : ""}`,
  );
}

export function toGitHub({ diagnostics }: Report, root: string): string {
  const escape = (text: string, signs: RegExp) =>
    printable(text.replace(signs, encodeURIComponent));
  return diagnostics.map(
    ({ rule, severity, path, line, message, hint }) => {
      const [file, title] = [placeIn(root, path), rule].map((text) =>
        escape(text, /[%\r\n:,]/g)
      );
      const text = escape(`${message}\n${hint}`, /[%\r\n]/g);
      const level = severity === "info" ? "notice" : severity;
      return `::${level} file=${file},line=${line},title=${title}::${text}\n`;
    },
  ).join("");
}

/** A comment on a pull request has room for about this many. */
const MAX_ROWS = 100;

export function toMarkdown(report: Report, root: string): string {
  const { diagnostics } = report;
  const worst = LEVELS.toReversed().flatMap((level) =>
    diagnostics.filter(({ severity }) => severity === level)
  );
  const rows = worst.slice(0, MAX_ROWS).map((
    { path, line, severity, rule, message, hint },
  ) => [
    `${placeIn(root, path)}:${line}`,
    severity,
    rule,
    // With a base, a hint may have the new path.
    (report.base ? `${sentence(message)} ${hint}` : message).slice(0, 400),
  ]);
  const parts = [
    "### skillcat lint",
    summaryLines(report).join(" "),
    ...diagnostics.length > 0
      ? [
        markdownTable(
          ["Findings", "Rule"],
          countsByRule(diagnostics).map((
            [rule, count],
          ) => [String(count), rule]),
        ),
        markdownTable(["Place", "Level", "Rule", "Finding"], rows),
      ]
      : [],
    ...worst.length > MAX_ROWS ? [`And ${worst.length - MAX_ROWS} more.`] : [],
    ...report.base ? comparisonParts(report.base) : [],
  ];
  return printable(`${parts.join("\n\n")}\n`);
}

/** The summary for a reviewer. */
function comparisonParts(base: Comparison): string[] {
  const { added, removed, renamed, changed, bytes, overlaps } = base;
  const growth = bytes.after - bytes.before;
  const table = (titles: string[], rows: string[][]) => [
    ...rows.length > 0 ? [markdownTable(titles, rows.slice(0, MAX_ROWS))] : [],
    ...rows.length > MAX_ROWS ? [`And ${rows.length - MAX_ROWS} more.`] : [],
  ];
  return [
    "#### Skills",
    `${added.length} added, ${removed.length} removed, ${renamed.length} renamed and ${changed.length} changed. The catalogue ${
      growth === 0
        ? `stays at ${bytes.after} bytes`
        : `goes from ${bytes.before} to ${bytes.after} bytes (${
          growth > 0 ? "+" : ""
        }${growth})`
    }.`,
    ...table(["Skill", "Change"], [
      ...added.map((name) => [name, "added"]),
      ...removed.map((name) => [name, "removed"]),
      ...renamed.map(({ from, to }) => [to, `renamed from ${from}`]),
      ...changed.map((name) => [name, "changed"]),
    ]),
    ...table(
      ["Skill", "New", "Text", "Skills with most of its words"],
      overlaps.map(({ skill, kind, text, nearest }) => [
        skill,
        kind,
        text.length > 160 ? `${text.slice(0, 160).toWellFormed()}…` : text,
        nearest.map(({ name, share }) =>
          `${name} (${Math.round(100 * share)}%)`
        ).join(", ") || "none",
      ]),
    ),
  ];
}

/** The most frequent first. */
export function countsByRule(
  diagnostics: Diagnostic[],
): [rule: string, count: number][] {
  return groupBy(diagnostics, ({ rule }) => rule).sort((a, b) =>
    b.length - a.length
  ).map((same) => [same[0].rule, same.length]);
}

export function summaryLines(report: Report): string[] {
  const { checked, instructions, diagnostics, baseline, base } = report;
  const count = (level: string) =>
    diagnostics.filter(({ severity }) => severity === level).length;
  const totals = diagnostics.length === 0
    ? `no ${baseline || base ? "new " : ""}findings`
    : `${plural(count("error"), "error")}, ${
      plural(count("warning"), "warning")
    }, ${count("info")} info`;
  const fixable = diagnostics.filter(({ fixable }) => fixable).length;
  return [
    `Checked ${plural(checked, "skill")}: ${totals}.`,
    ...instructions
      ? [
        `That includes the paths in ${
          plural(instructions, "instruction file")
        }.`,
      ]
      : [],
    ...fixable > 0 ? [`--fix mends ${fixable} of them.`] : [],
    ...hiddenLines(report),
  ];
}

/** Says which findings a report leaves out. */
export function hiddenLines({ baseline, base }: Report): string[] {
  const { commit = "", known = 0, unversioned = 0 } = base ?? {};
  const findings = (count: number) => plural(count, "finding");
  return [
    ...baseline ? [baselineLine(baseline)] : [],
    ...known > 0
      ? [`Left out: ${findings(known)} that ${commit.slice(0, 8)} has too.`]
      : [],
    ...unversioned > 0
      ? [`Left out: ${findings(unversioned)} in files that git does not hold.`]
      : [],
  ];
}

function baselineLine(
  { known, stale }: NonNullable<Report["baseline"]>,
): string {
  const gone = `; ${stale} of its entries no longer ${
    stale === 1 ? "occurs" : "occur"
  }, and --update-baseline removes ${stale === 1 ? "it" : "them"}`;
  return `The baseline hides ${plural(known, "known finding")}${
    stale > 0 ? gone : ""
  }.`;
}

function sentence(text: string): string {
  return /[.?]$/.test(text) ? text : `${text}.`;
}
