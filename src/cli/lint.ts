import { absolute, shortPath } from "../host/paths.ts";
import { write } from "../host/process.ts";
import { fileUrl } from "../host/programs.ts";
import { errorReason } from "../host/runtime.ts";
import { maskSecrets } from "../text/secrets.ts";
import { toDiagnostic } from "../lint/diagnostic.ts";
import { explainRule } from "../lint/explain.ts";
import { addFingerprints } from "../lint/fingerprint.ts";
import { mend } from "../lint/fix.ts";
import { audit, type Report } from "../lint/lint.ts";
import { hiddenLines, toGitHub, toMarkdown, toSarif } from "../lint/reports.ts";
import type { Rule } from "../lint/rule.ts";
import { RULES } from "../lint/rules/all.ts";
import type { Project } from "../project/project.ts";
import { UsageError } from "../project/settings/flags.ts";
import { flagsFor, SCAN_FLAGS } from "../project/settings/options.ts";
import type { Change } from "../skills/change.ts";
import { didYouMean } from "../text/did_you_mean.ts";
import { quote, toJson } from "../text/escape.ts";
import { plural } from "../text/plural.ts";
import { command, DRY_RUN } from "./command.ts";
import { printReport } from "./lint_text.ts";
import { printDiff } from "./terminal/diff.ts";
import { note, print } from "./terminal/output.ts";
import { progress } from "./terminal/progress.ts";

export default command({
  operands: "[PATH…]",
  summary: "Audit skills directories, skill folders or SKILL.md files",
  example: "lint --max-warnings 0",
  flags: {
    format: {
      value: ["text", "json", "sarif", "github", "markdown"],
      help: "Default: text",
    },
    unfold: { help: "Show each place of a repeated finding" },
    verbose: { help: "List the info findings too" },
    fix: {
      help:
        "Make the edits whose meaning is certain; with --base, follow moves",
    },
    ...DRY_RUN,
    base: {
      value: "REV",
      help: "Report only what has broken since this git revision",
    },
    updateBaseline: { help: "Write the present findings into the baseline" },
    plugin: {
      value: "FILE",
      repeat: true,
      help: "Also run the rules that this module exports",
    },
    explain: { value: "ID", help: "Say what a rule is for" },
    ...flagsFor("baseline", "strict", "harness", "severities", "maxWarnings"),
    ...SCAN_FLAGS,
  },
  async run(given, values) {
    const { format = "text", dryRun } = values;
    if (values.explain !== undefined) return printRule(values.explain);
    if (dryRun && (!values.fix || values.updateBaseline)) {
      throw new UsageError("--dry-run goes with --fix");
    }
    const rules = (await Promise.all((values.plugin ?? []).map(loadRules)))
      .flat();
    const options = {
      ...values,
      rules,
      onProgress: progress("Checking skill"),
    };

    const { changes = [], failures = [], paths = given } = values.fix
      ? mend(given, options)
      : {};
    for (const change of changes) {
      if (dryRun && format === "text") printDiff(change, maskSecrets);
      else note(`${dryRun ? "Would fix" : "Fixed"} ${shortPath(change.path)}`);
    }

    const { project, report, fingerprinted } = audit(
      paths,
      options,
      values.updateBaseline ? noteUpdate : undefined,
    );
    report.diagnostics.push(...failures.map(toDiagnostic));
    fingerprinted.push(...addFingerprints(failures, project));
    if (format === "text") printReport(report, fingerprinted, values);
    else if (format === "json") write("stdout", toJson(report));
    else if (format === "markdown") {
      write("stdout", toMarkdown(report, project.top));
    } else {
      write(
        "stdout",
        format === "sarif"
          ? toSarif(fingerprinted, project.top)
          : toGitHub(report, project.top),
      );
      for (const line of hiddenLines(report)) note(line);
    }
    return passes(report, project) ? 0 : 1;
  },
});

function noteUpdate({ path, before, after }: Change): void {
  note(
    `${before === after ? "Nothing changed in" : "Wrote"} ${shortPath(path)}`,
  );
}

function passes(
  { diagnostics, baseline, base }: Report,
  { settings: { maxWarnings, strict }, sources }: Project,
): boolean {
  const warnings =
    diagnostics.filter(({ severity }) => severity === "warning").length;
  // The setting makes room for old warnings, which are hidden already.
  const countsNew = (baseline || base) &&
    sources.maxWarnings?.kind !== "option";
  const allowed = countsNew ? 0 : maxWarnings ?? (strict ? 0 : Infinity);
  if (warnings > allowed) {
    note(
      countsNew
        ? `${plural(warnings, "warning")} that the ${
          base ? "base" : "baseline"
        } does not have.${
          maxWarnings
            ? " The setting lint.maxWarnings does not cover new ones; the flag --max-warnings does."
            : ""
        }`
        : `Too many warnings: ${warnings}, and ${allowed} are allowed.`,
    );
  }
  return warnings <= allowed &&
    !diagnostics.some(({ severity }) => severity === "error");
}

function printRule(id: string): number {
  const rule = RULES.find((rule) => rule.id === id);
  if (!rule) {
    throw new UsageError(
      `Unknown rule ${quote(id)}${didYouMean(id, RULES.map(({ id }) => id))}`,
    );
  }
  print(explainRule(rule).replace(/^### |```text\n|\n```$/g, ""));
  return 0;
}

/** Only a flag may name code to run: a cloned project's settings are untrusted. */
async function loadRules(file: string): Promise<Rule[]> {
  const path = absolute(file);
  const { default: rules } = await import(fileUrl(path)).catch((error) => {
    throw new Error(`Cannot load the plugin ${path}: ${errorReason(error)}`, {
      cause: error,
    });
  });
  if (Array.isArray(rules)) return rules;
  throw new UsageError(`The default export of ${path} must be a list of rules`);
}
