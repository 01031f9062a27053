import { shortPath } from "../host/paths.ts";
import { write } from "../host/process.ts";
import { explainRule } from "../lint/explain.ts";
import { fix } from "../lint/fix.ts";
import { lint, type LintOptions } from "../lint/lint.ts";
import { toGitHub, toSarif } from "../lint/reports.ts";
import { RULES } from "../lint/rules/all.ts";
import { UsageError } from "../project/flags.ts";
import { flagsFor, SCAN_FLAGS } from "../project/options.ts";
import { openProject } from "../project/project.ts";
import { didYouMean } from "../text/did_you_mean.ts";
import { quote, toJson } from "../text/escape.ts";
import { masked } from "../text/secrets.ts";
import { command, DRY_RUN } from "./command.ts";
import { printReport } from "./lint_text.ts";
import { printDiff } from "./terminal/diff.ts";
import { note, print } from "./terminal/output.ts";
import { progress } from "./terminal/progress.ts";

export default command({
  operands: "[PATH…]",
  summary: "Audit skills directories, skill folders or SKILL.md files",
  example: "lint --recursive . --max-warnings 0",
  flags: {
    ...SCAN_FLAGS,
    format: {
      value: ["text", "json", "sarif", "github"],
      help: "Default: text",
    },
    ...flagsFor("strict", "harness", "severities", "maxWarnings"),
    unfold: { help: "Show each place of a repeated finding" },
    fix: { help: "Make the edits whose meaning is certain" },
    ...DRY_RUN,
    explain: { value: "ID", help: "Say what a rule is for" },
  },
  run(paths, values) {
    const { format = "text", dryRun } = values;
    if (values.explain !== undefined) {
      const id = values.explain;
      const ids = RULES.map(({ id }) => id);
      if (!ids.includes(id)) {
        throw new UsageError(`Unknown rule ${quote(id)}${didYouMean(id, ids)}`);
      }
      print(
        explainRule(RULES.find((rule) => rule.id === id)!).replace(
          /^### |```text\n|\n```$/g,
          "",
        ),
      );
      return 0;
    }
    if (dryRun && !values.fix) {
      throw new UsageError("--dry-run goes with --fix");
    }
    const options: LintOptions = {
      ...values,
      onProgress: progress("Checking skill"),
    };

    const fixed = values.fix ? fix(paths, { ...options, dryRun }) : undefined;
    for (const change of fixed?.changes ?? []) {
      if (dryRun && format === "text") printDiff(change, masked);
      else note(`${dryRun ? "Would fix" : "Fixed"} ${shortPath(change.path)}`);
    }
    const { checked, diagnostics } = fixed ?? lint(paths, options);
    if (format === "text") printReport({ checked, diagnostics }, values.unfold);
    else if (format === "json") {
      write("stdout", toJson({ checked, diagnostics }));
    } else {write(
        "stdout",
        (format === "sarif" ? toSarif : toGitHub)(diagnostics),
      );}

    const warnings = diagnostics.filter(({ severity }) =>
      severity === "warning"
    ).length;
    const { maxWarnings, strict } = openProject(paths, values).settings;
    const allowed = maxWarnings ?? (strict ? 0 : Infinity);
    if (warnings > allowed) {
      note(
        `Too many warnings: ${warnings}, and ${allowed} are allowed.`,
      );
    }
    return warnings > allowed ||
        diagnostics.some(({ severity }) => severity === "error")
      ? 1
      : 0;
  },
});
