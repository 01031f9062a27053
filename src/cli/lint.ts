import { absolute, shortPath } from "../host/paths.ts";
import { write } from "../host/process.ts";
import { fileUrl } from "../host/programs.ts";
import { errorReason } from "../host/runtime.ts";
import {
  addFingerprints,
  type Fingerprinted,
  toDiagnostic,
} from "../lint/diagnostic.ts";
import { applyFixes } from "../lint/fix.ts";
import { lintWithFingerprints, type Report } from "../lint/lint.ts";
import {
  countByRule,
  describeHiddenFindings,
  formatSummaryLines,
  groupByCause,
  toGitHub,
  toMarkdown,
  toSarif,
} from "../lint/reports.ts";
import type { Rule } from "../lint/rule.ts";
import { explainRule, RULES } from "../lint/rules/all.ts";
import type { Project } from "../project/project.ts";
import { pickSettingFlags, SCAN_FLAGS } from "../project/settings/options.ts";
import { UsageError } from "../project/settings/validate.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { tryReadTextFile } from "../skills/read.ts";
import type { Change } from "../skills/write_guard.ts";
import { didYouMean } from "../text/did_you_mean.ts";
import { escapeLineForTerminal, escapeUnit, quote } from "../text/escape.ts";
import { plural } from "../text/format.ts";
import { groupBy } from "../text/group_by.ts";
import { LINE_END } from "../text/lines.ts";
import { maskSecrets } from "../text/secrets.ts";
import { defineCommand, DRY_RUN_FLAG } from "./command.ts";
import { printDiff } from "./diff.ts";
import {
  print,
  printJson,
  printLine,
  printNote,
  showProgress,
  type Style,
  styleText,
} from "./output.ts";

/** A report with more findings than this ends with a count for each rule. */
const LONG_REPORT = 10;
const PLACES_SHOWN = 3;
const SOURCE_WIDTH = 100;
/** Zero-width characters, and the block of Unicode tags. */
const HIDDEN_IN_SOURCE = /[\u200b\u2060-\u2064\ufeff]|\udb40./g;

export default defineCommand({
  operands: "[PATH…]",
  summary: "Check skills directories, skill folders or SKILL.md files",
  example: "lint --max-warnings 0",
  flags: {
    format: {
      value: ["text", "json", "sarif", "github", "markdown"],
      help: "text (the default), json, sarif, github or markdown",
    },
    unfold: { help: "Show each place of a repeated finding" },
    verbose: { help: "List the info findings too" },
    fix: { help: "Apply the safe fixes; with --base, also follow moved files" },
    ...DRY_RUN_FLAG,
    base: {
      value: "REV",
      help: "Report only what has broken since this git revision",
    },
    updateBaseline: { help: "Write the current findings into the baseline" },
    plugin: {
      value: "FILE",
      repeat: true,
      help: "Also run the rules that this module exports",
    },
    explain: { value: "ID", help: "Say what a rule is for" },
    ...pickSettingFlags(
      "baseline",
      "strict",
      "harness",
      "severities",
      "maxWarnings",
    ),
    ...SCAN_FLAGS,
  },
  async run(given, values) {
    const { format = "text", dryRun, plugin = [] } = values;
    if (values.explain !== undefined) return printRule(values.explain);
    if (dryRun && (!values.fix || values.updateBaseline)) {
      throw new UsageError(
        "--dry-run goes with --fix, and not with --update-baseline",
      );
    }
    const rules = (await Promise.all(plugin.map(importRules))).flat();
    const onProgress = showProgress("Checking skill");
    const options = { ...values, rules, onProgress };

    const fixed = values.fix ? applyFixes(given, options) : undefined;
    const { changes = [], failures = [], paths = given } = fixed ?? {};
    const verb = dryRun ? "Would fix" : "Fixed";
    for (const change of changes) {
      if (dryRun && format === "text") printDiff(change, maskSecrets);
      else printNote(`${verb} ${shortPath(change.path)}`);
    }

    const onUpdate = values.updateBaseline ? printBaselineUpdate : undefined;
    const { project, report, fingerprinted } = lintWithFingerprints(
      paths,
      options,
      onUpdate,
    );
    report.diagnostics.push(...failures.map(toDiagnostic));
    fingerprinted.push(...addFingerprints(failures, project));
    const { top } = project;
    if (format === "text") printLintReport(report, fingerprinted, values);
    else if (format === "json") printJson(report);
    else if (format === "markdown") write("stdout", toMarkdown(report, top));
    else {
      if (format === "sarif") write("stdout", toSarif(fingerprinted, top));
      else write("stdout", toGitHub(report, top));
      for (const line of describeHiddenFindings(report)) printNote(line);
    }
    const hasErrors = report.diagnostics.some((one) =>
      one.severity === "error"
    );
    return checkWarningLimit(report, project) && !hasErrors ? 0 : 1;
  },
});

function printRule(id: string): number {
  const rule = RULES.find((rule) => rule.id === id);
  if (!rule) {
    const hint = didYouMean(id, RULES.map((rule) => rule.id));
    throw new UsageError(`Unknown rule ${quote(id)}${hint}`);
  }
  print(explainRule(rule));
  return 0;
}

/** Only a flag may name code to run, because a cloned project's settings are untrusted. */
async function importRules(file: string): Promise<Rule[]> {
  const path = absolute(file);
  const { default: rules } = await import(fileUrl(path)).catch((cause) => {
    const reason = errorReason(cause);
    throw new Error(`Cannot load the plugin ${path}: ${reason}`, { cause });
  });
  if (Array.isArray(rules)) return rules;
  throw new UsageError(`The default export of ${path} must be a list of rules`);
}

function printBaselineUpdate({ path, before, after }: Change): void {
  const verb = before === after ? "Nothing changed in" : "Wrote";
  printNote(`${verb} ${shortPath(path)}`);
}

/** Returns whether the warnings are within the limit, and says so on stderr if they are not. */
function checkWarningLimit(
  { diagnostics, baseline, base }: Report,
  { settings: { maxWarnings, strict }, sources }: Project,
): boolean {
  const count = diagnostics.filter((one) => one.severity === "warning").length;
  if (count === 0) return true;
  // The setting makes room for old warnings, and a base or a baseline hides those
  // already. So only the flag can allow new ones.
  if ((baseline || base) && sources.maxWarnings?.kind !== "option") {
    const known = base ? "base" : "baseline";
    let text = `${plural(count, "warning")} that the ${known} does not have.`;
    if (maxWarnings) {
      text +=
        " The setting lint.maxWarnings does not cover new ones; the flag --max-warnings does.";
    }
    printNote(text);
    return false;
  }
  const allowed = maxWarnings ?? (strict ? 0 : Infinity);
  if (count <= allowed) return true;
  printNote(`Too many warnings: ${count}, and ${allowed} are allowed.`);
  return false;
}

function printLintReport(
  report: Report,
  all: Fingerprinted[],
  { unfold, verbose }: { unfold?: boolean; verbose?: boolean },
): void {
  const listed = all.filter(({ diagnostic }) =>
    verbose || diagnostic.severity !== "info"
  );
  const diagnostics = listed.map(({ diagnostic }) => diagnostic);
  const groups = unfold ? [] : groupByCause(listed);
  const grouped = new Set(groups.flat());
  const single = diagnostics.filter((diagnostic) => !grouped.has(diagnostic));
  groupBy(single, ({ path }) => path).forEach(printFileFindings);
  groups.forEach(printFoldedFindings);

  if (diagnostics.length > LONG_REPORT) {
    for (const [rule, count] of countByRule(diagnostics)) {
      print(`${String(count).padStart(5)}  ${rule}`);
    }
    print("");
  }
  const [totals, ...more] = formatSummaryLines(report);
  print(totals, "bold");
  if (listed.length < all.length) print("--verbose lists the info findings.");
  for (const line of more) print(line);
}

function printFileFindings(diagnostics: Diagnostic[]): void {
  const [{ path }] = diagnostics;
  const lines = (tryReadTextFile(path).text ?? "").split(LINE_END);
  printLine(shortPath(path), "bold");
  for (const diagnostic of diagnostics) {
    const { line, rule, hint } = diagnostic;
    printFinding(String(line).padStart(5), diagnostic);
    const source = lines[line - 1]?.slice(0, 10 * SOURCE_WIDTH).trim();
    // Masking is not enough here: a credential may go on past its line, and a link may lead to one.
    const mayShowSecret = rule === "secret" || rule === "link-outside";
    if (source && source !== "---" && !mayShowSecret) {
      printDetail(`| ${formatSourceLine(source)}`, "dim");
    }
    printDetail(hint);
  }
  print("");
}

/** Prints findings that have one cause once, with their first few places. */
function printFoldedFindings(group: Diagnostic[]): void {
  const [first] = group;
  printFinding(`${group.length}×`, first);
  for (const { path, line, message } of group.slice(0, PLACES_SHOWN)) {
    const ownMessage = message === first.message ? "" : `  ${message}`;
    printDetail(`${shortPath(path)}:${line}${ownMessage}`, "dim");
  }
  const more = group.length - PLACES_SHOWN;
  printDetail(`and ${more} more; --unfold shows each`, "dim");
  printDetail(first.hint);
  print("");
}

function printFinding(prefix: string, diagnostic: Diagnostic): void {
  const { severity, message, rule, installed } = diagnostic;
  const text = escapeLineForTerminal(
    installed ? `(installed) ${message}` : message,
  );
  const parts = [styleText(severity, severity), text, styleText(rule, "dim")];
  write("stdout", `${prefix}  ${parts.join("  ")}\n`);
}

function printDetail(text: string, style?: Style): void {
  printLine(`       ${text}`, style);
}

/** Masks the secrets in a line, cuts it, and spells out its invisible characters. */
function formatSourceLine(line: string): string {
  let text = maskSecrets(line);
  if (text.length > SOURCE_WIDTH) {
    text = `${text.slice(0, SOURCE_WIDTH).toWellFormed()}…`;
  }
  return text.replace(
    HIDDEN_IN_SOURCE,
    (units) => units.split("").map(escapeUnit).join(""),
  );
}
