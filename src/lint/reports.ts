// Sums a report up, and formats it as SARIF 2.1.0, GitHub's workflow commands or Markdown.
import { isInside, relative, SEPARATOR } from "../host/paths.ts";
import { RULE_LEVELS } from "../project/settings/options.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { compare } from "../text/compare.ts";
import { escapeForTerminal, markdownTable, toJson } from "../text/escape.ts";
import { plural } from "../text/format.ts";
import { groupBy } from "../text/group_by.ts";
import { VERSION } from "../version.ts";
import type { Comparison } from "./base/summary.ts";
import type { Fingerprinted } from "./diagnostic.ts";
import type { Report } from "./lint.ts";
import { RULES } from "./rules/all.ts";

export function toSarif(diagnostics: Fingerprinted[], root: string): string {
  const ids = new Set(diagnostics.map(({ diagnostic }) => diagnostic.rule));
  const rules = [...ids].sort(compare).map(toSarifRule);
  const results = diagnostics.map(({ diagnostic, fingerprint }) => ({
    ruleId: diagnostic.rule,
    level: diagnostic.severity === "info" ? "note" : diagnostic.severity,
    message: toSarifText(joinMessageAndHint(diagnostic)),
    locations: [{
      physicalLocation: {
        artifactLocation: { uri: toUri(toReportPath(diagnostic.path, root)) },
        region: { startLine: diagnostic.line },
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

function toSarifRule(id: string) {
  const rule = RULES.find((rule) => rule.id === id);
  const reason = rule?.reason ?? "One of this project's own rules.";
  const examples = rule ? `\n\nBad: ${rule.bad}\nGood: ${rule.good}` : "";
  const [firstSentence] = reason.split(/(?<=\.) (?=[A-Z])/);
  return {
    id,
    shortDescription: toSarifText(firstSentence),
    fullDescription: toSarifText(reason),
    help: toSarifText(reason + examples),
  };
}

/** Doubles each brace, since in SARIF single ones mark a placeholder. */
function toSarifText(text: string): { text: string } {
  return { text: text.replace(/[{}]/g, "$&$&") };
}

/** Relative where the path is below `root`, and always with `/`. */
function toReportPath(path: string, root: string): string {
  if (isInside(path, root)) return relative(root, path) || ".";
  return path.replaceAll(SEPARATOR, "/");
}

/** An absolute path becomes a `file:` URI, and a relative one stays relative. */
function toUri(path: string): string {
  const uri = path.toWellFormed().split("/").map(encodeURIComponent).join("/");
  if (uri.startsWith("/")) return `file://${uri}`;
  return uri.replace(/^([A-Z])%3A\//i, "file:///$1:/");
}

function joinMessageAndHint({ message, hint }: Diagnostic): string {
  return /[.?]$/.test(message) ? `${message} ${hint}` : `${message}. ${hint}`;
}

export function toGitHub({ diagnostics }: Report, root: string): string {
  const escape = (text: string, special: RegExp) =>
    escapeForTerminal(text.replace(special, encodeURIComponent));
  return diagnostics.map(({ rule, severity, path, line, message, hint }) => {
    const file = escape(toReportPath(path, root), /[%\r\n:,]/g);
    const title = escape(rule, /[%\r\n:,]/g);
    const text = escape(`${message}\n${hint}`, /[%\r\n]/g);
    const level = severity === "info" ? "notice" : severity;
    return `::${level} file=${file},line=${line},title=${title}::${text}\n`;
  }).join("");
}

export function toMarkdown(report: Report, root: string): string {
  const { diagnostics, base } = report;
  const worstFirst = RULE_LEVELS.toReversed().flatMap((level) =>
    diagnostics.filter(({ severity }) => severity === level)
  );
  const rows = worstFirst.map((one) => {
    // With a base, the hint may give the new path.
    const text = base ? joinMessageAndHint(one) : one.message;
    const place = `${toReportPath(one.path, root)}:${one.line}`;
    return [place, one.severity, one.rule, text.slice(0, 400)];
  });
  const counts = countByRule(diagnostics)
    .map(([rule, count]) => [String(count), rule]);
  const blocks = [
    "### skillcat lint",
    formatSummaryLines(report).join(" "),
    ...formatTable(["Findings", "Rule"], counts, Infinity),
    ...formatTable(["Place", "Level", "Rule", "Finding"], rows),
  ];
  if (base) blocks.push(...formatComparison(base));
  return escapeForTerminal(`${blocks.join("\n\n")}\n`);
}

/** Returns Markdown blocks. A comment on a pull request has room for about 100 rows. */
function formatTable(titles: string[], rows: string[][], limit = 100) {
  if (rows.length === 0) return [];
  const blocks = [markdownTable(titles, rows.slice(0, limit))];
  if (rows.length > limit) blocks.push(`And ${rows.length - limit} more.`);
  return blocks;
}

/** Tells a reviewer what the change did to the skills. */
function formatComparison(base: Comparison): string[] {
  const { added, removed, renamed, changed, bytes, overlaps } = base;
  const counts =
    `${added.length} added, ${removed.length} removed, ${renamed.length} renamed and ${changed.length} changed.`;
  const changeRows = [
    ...added.map((name) => [name, "added"]),
    ...removed.map((name) => [name, "removed"]),
    ...renamed.map(({ from, to }) => [to, `renamed from ${from}`]),
    ...changed.map((name) => [name, "changed"]),
  ];
  const overlapRows = overlaps.map(({ skill, kind, text, nearest }) => [
    skill,
    kind,
    text.length > 160 ? `${text.slice(0, 160).toWellFormed()}…` : text,
    nearest.map(({ name, share }) => `${name} (${Math.round(100 * share)}%)`)
      .join(", ") || "none",
  ]);
  const titles = ["Skill", "New", "Text", "Skills with most of its words"];
  return [
    "#### Skills",
    `${counts} ${describeGrowth(bytes)}`,
    ...formatTable(["Skill", "Change"], changeRows),
    ...formatTable(titles, overlapRows),
  ];
}

function describeGrowth({ before, after }: Comparison["bytes"]): string {
  if (before === after) return `The catalogue stays at ${after} bytes.`;
  const growth = `${after > before ? "+" : ""}${after - before}`;
  return `The catalogue goes from ${before} to ${after} bytes (${growth}).`;
}

/** The most frequent rule comes first. */
export function countByRule(
  diagnostics: Diagnostic[],
): [rule: string, count: number][] {
  return groupBy(diagnostics, ({ rule }) => rule)
    .sort((a, b) => b.length - a.length)
    .map((group) => [group[0].rule, group.length]);
}

export function formatSummaryLines(report: Report): string[] {
  const { checked, instructions, diagnostics } = report;
  const lines = [
    `Checked ${plural(checked, "skill")}: ${formatTotals(report)}.`,
  ];
  if (instructions) {
    const files = plural(instructions, "instruction file");
    lines.push(`That includes the paths in ${files}.`);
  }
  const fixable = diagnostics.filter(({ fixable }) => fixable).length;
  if (fixable > 0) lines.push(`--fix can fix ${fixable} of them.`);
  return [...lines, ...describeHiddenFindings(report)];
}

function formatTotals({ diagnostics, baseline, base }: Report): string {
  if (diagnostics.length === 0) {
    return baseline || base ? "no new findings" : "no findings";
  }
  const count = (level: string) =>
    diagnostics.filter(({ severity }) => severity === level).length;
  const errors = plural(count("error"), "error");
  const warnings = plural(count("warning"), "warning");
  return `${errors}, ${warnings}, ${count("info")} info`;
}

/** Says which findings the report leaves out. */
export function describeHiddenFindings({ baseline, base }: Report): string[] {
  const lines = [];
  if (baseline) {
    const known = plural(baseline.known, "known finding");
    lines.push(`The baseline hides ${known}${describeStale(baseline.stale)}.`);
  }
  if (base?.known) {
    const known = plural(base.known, "finding");
    lines.push(`Left out: ${known} that ${base.commit.slice(0, 8)} has too.`);
  }
  if (base?.unversioned) {
    const unversioned = plural(base.unversioned, "finding");
    lines.push(`Left out: ${unversioned} in files that git does not track.`);
  }
  return lines;
}

function describeStale(count: number): string {
  if (count === 0) return "";
  const [occur, them] = count === 1 ? ["occurs", "it"] : ["occur", "them"];
  return `; ${count} of its entries no longer ${occur}, and --update-baseline removes ${them}`;
}

/** A group must be in this many files, or have this many findings. */
const MIN_GROUP_FILES = 5;
const MIN_GROUP_FINDINGS = 10;

/** Groups the findings that have one cause, such as a moved folder, so that they are shown once. */
export function groupByCause(all: Fingerprinted[]): Diagnostic[][] {
  const byFolder = findLargeGroups(all, guessMovedFolder);
  const grouped = new Set(byFolder.flat());
  const rest = all.filter(({ diagnostic }) => !grouped.has(diagnostic));
  return [...byFolder, ...findLargeGroups(rest, ({ subject }) => subject)];
}

function findLargeGroups(
  all: Fingerprinted[],
  findCause: (one: Fingerprinted) => string | undefined,
): Diagnostic[][] {
  const withCause = all.filter((one) => findCause(one) !== undefined);
  const groups = groupBy(withCause, (one) => {
    const { rule, severity, installed } = one.diagnostic;
    return [rule, severity, installed, findCause(one)].join("\0");
  });
  return groups.map((group) => group.map(({ diagnostic }) => diagnostic))
    .filter((group) =>
      group.length >= MIN_GROUP_FINDINGS ||
      new Set(group.map(({ path }) => path)).size >= MIN_GROUP_FILES
    );
}

/** Returns a key for the folder whose move would have broken the cited path. */
function guessMovedFolder({ cited = "", file }: Fingerprinted) {
  // Any leading `../`, and then up to two folders.
  const folder = /^(?:\.\.\/)*(?:[^/]+\/){1,2}/.exec(cited)?.[0];
  if (!folder) return undefined;
  if (folder.startsWith("../../")) return /^(?:\.\.\/)+[^/]*/.exec(folder)![0];
  // The sibling skills have moved.
  if (folder.startsWith("../")) return "../";
  // A single folder, such as `references/`, is a different one in each skill.
  const isNested = /\/./.test(folder);
  return isNested ? folder : `${file}\0${folder}`;
}
