import { HARNESS_NAMES } from "../harnesses/all.ts";
import { shortPath } from "../host/paths.ts";
import { terminal, write } from "../host/process.ts";
import { explainRule } from "../lint/explain.ts";
import { fix } from "../lint/fix.ts";
import { lint, type LintOptions } from "../lint/lint.ts";
import { toGitHub, toSarif } from "../lint/reports.ts";
import { RULES } from "../lint/rules/all.ts";
import { oneOf, SCAN_FLAGS, UsageError } from "../project/flags.ts";
import { known } from "../text/did_you_mean.ts";
import { toJson } from "../text/escape.ts";
import { masked } from "../text/secrets.ts";
import { command, DRY_RUN } from "./command.ts";
import { printReport } from "./lint_text.ts";
import { printDiff } from "./terminal/diff.ts";
import { note, print } from "./terminal/output.ts";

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
    strict: { help: "Hold skills to the specification; fail on warnings" },
    harness: {
      value: "NAME",
      repeat: true,
      help: "Report what it would drop or cut",
    },
    rule: {
      value: "ID=LEVEL",
      repeat: true,
      help: "Set a rule to off, info, warning or error",
    },
    "max-warnings": { value: "N", help: "Fail on more warnings than this" },
    unfold: { help: "Show each place of a repeated finding" },
    fix: { help: "Make the edits whose meaning is certain" },
    ...DRY_RUN,
    explain: { value: "ID", help: "Say what a rule is for" },
  },
  run(paths, values) {
    const { format = "text", dryRun } = values;
    if (values.explain !== undefined) {
      const id = known("rule", values.explain, RULES.map(({ id }) => id));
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
      recursive: values.recursive,
      strict: values.strict,
      harness: values.harness?.map((name) =>
        oneOf("--harness", name, HARNESS_NAMES)
      ),
      severities: Object.fromEntries(values.rule?.map(parseRule) ?? []),
      onProgress: terminal("stderr") && progress(),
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
    const allowed = values.maxWarnings ?? (values.strict ? 0 : Infinity);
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

function parseRule(
  setting: string,
): [string, "off" | "info" | "warning" | "error"] {
  const [id, level = ""] = setting.split("=");
  return [
    id,
    oneOf(`The level in --rule ${setting}`, level, [
      "off",
      "info",
      "warning",
      "error",
    ]),
  ];
}

/** Counts on one line of stderr, once the run has taken long enough to wonder. */
function progress(): LintOptions["onProgress"] {
  let next = Date.now() + 300;
  let isShown = false;
  return (done, total) => {
    if (done === total && isShown) write("stderr", "\r\x1b[K");
    else if (done < total && Date.now() >= next) {
      write("stderr", `\rChecking skill ${done} of ${total}`);
      [next, isShown] = [Date.now() + 100, true];
    }
  };
}
