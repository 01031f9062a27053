import { shorten } from "../catalogue/shorten.ts";
import { openProject } from "../project/project.ts";
import { pickSettingFlags, SCAN_FLAGS } from "../project/settings/options.ts";
import { UsageError } from "../project/settings/validate.ts";
import { quote } from "../text/escape.ts";
import { plural } from "../text/format.ts";
import { oneLine } from "../text/lines.ts";
import {
  evaluate,
  type Evaluation,
  EXAMPLE_TRIGGER_TEST,
  type TriggerCase,
} from "../triggers/evaluate.ts";
import { getGuessSetting } from "../triggers/suggest.ts";
import { defineCommand, FORMAT_FLAG } from "./command.ts";
import {
  print,
  printJson,
  printNote,
  reportDiagnostics,
  showProgress,
} from "./output.ts";

/** Without `--skill`, each list in the report stops after this many lines. */
const LINES_SHOWN = 20;

export default defineCommand({
  operands: "[DIR…]",
  summary: "Test which prompts get each skill suggested",
  example: "eval --min-recall 0.85",
  flags: {
    skill: { value: "NAME", help: "Run only this skill's tests" },
    minRecall: {
      value: "SHARE",
      help: "Fail if recall is below this, such as 0.85 or 85%",
    },
    minQuiet: {
      value: "SHARE",
      help: "The same for the prompts that should not trigger",
    },
    ...pickSettingFlags("guess"),
    ...FORMAT_FLAG,
    ...SCAN_FLAGS,
  },
  run(dirs, values) {
    const minRecall = parseShare("--min-recall", values.minRecall);
    const minQuiet = parseShare("--min-quiet", values.minQuiet);
    const onProgress = showProgress("Running case");
    const result = evaluate(dirs, { ...values, onProgress });
    const project = openProject(dirs, values, { isShared: true });
    const { cases, diagnostics } = result;
    if (values.format === "json") printJson(result);
    else if (cases.length > 0) {
      const maxLines = values.skill ? Infinity : LINES_SHOWN;
      printEvaluation(result, maxLines, getGuessSetting(project));
    }

    const code = reportDiagnostics(diagnostics, project.dirs);
    if (cases.length === 0) {
      printNote(
        `No trigger test was found. Write NAME/evals/triggers.json beside a SKILL.md:\n  ${EXAMPLE_TRIGGER_TEST}\nAlso add prompts that should not trigger the skill, with "should_trigger": false.`,
      );
    }
    const unreadable = diagnostics.filter(({ rule }) =>
      rule === "triggers-unreadable"
    ).length;
    if (unreadable > 0) {
      printNote(`${plural(unreadable, "file")} of tests could not be run.`);
    }
    if (cases.length === 0) return 1;
    const isRecallEnough = checkMinimum("recall", result.recall, minRecall);
    const isQuietEnough = checkMinimum("quiet", result.quiet, minQuiet);
    return isRecallEnough && isQuietEnough && unreadable === 0 ? code : 1;
  },
});

function parseShare(flag: string, text?: string): number | undefined {
  if (text === undefined) return undefined;
  // Unlike a division by 100, "85e-2" gives exactly the same number as "0.85".
  const share = Number(text.replace("%", "e-2"));
  if (/^[\d.]+%?$/.test(text) && share <= 1) return share;
  throw new UsageError(
    `${flag} takes a share such as 0.85 or 85%, not ${quote(text)}`,
  );
}

/** Returns whether a score meets its `--min-` flag, and says so on stderr if it does not. */
function checkMinimum(name: string, score: number | null, min?: number) {
  if (min === undefined || (score !== null && score >= min)) return true;
  if (score === null) printNote(`--min-${name} has no test case to measure.`);
  else {
    const [actual, needed] = [score, min].map(formatPercent);
    printNote(`Too low: ${name} is ${actual}, and ${needed} is needed.`);
  }
  return false;
}

function formatPercent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

function printEvaluation(
  { recall, quiet, byPhrase, byGuess, cases, thefts }: Evaluation,
  maxLines: number,
  guess: string,
): void {
  const wanted = cases.filter(({ shouldTrigger }) => shouldTrigger);
  const unwanted = cases.filter(({ shouldTrigger }) => !shouldTrigger);
  const lists = {
    "Should trigger, and did not": describeFailedCases(wanted),
    "Should not trigger, and did": describeFailedCases(unwanted),
    "Skills that take each other's prompts": thefts.map((theft) => {
      const prompts = plural(theft.count, "prompt");
      return `${theft.thief} came first for ${prompts} of ${theft.skill}`;
    }),
  };
  for (const [title, lines] of Object.entries(lists)) {
    if (lines.length === 0) continue;
    print(title, "bold");
    for (const line of lines.slice(0, maxLines)) print(`  ${line}`);
    if (lines.length > maxLines) {
      const more = `and ${lines.length - maxLines} more`;
      print(`  ${more}; --skill NAME or --format json shows all`, "dim");
    }
    print("");
  }
  print(`Recall: ${formatScore(recall, wanted)}`, "bold");
  print(`Correctly quiet: ${formatScore(quiet, unwanted)}`, "bold");
  if (recall !== null) {
    print(`Triggered by a phrase: ${byPhrase}; on a guess alone: ${byGuess}`);
  }
  if (guess !== "all" && wanted.some(({ passed }) => !passed)) {
    print(
      `"guess" is "${guess}", so a prompt may need a phrase. --guess all tests the descriptions.`,
    );
  }
  print("This tests skillcat's suggestions, not a model.");
}

function describeFailedCases(cases: TriggerCase[]): string[] {
  return cases.filter(({ passed }) => !passed).map((failed) => {
    const prompt = quote(shorten(oneLine(failed.prompt), 120));
    const suggested = failed.suggested.join(", ") || "nothing";
    return `${failed.skill}: ${prompt} got ${suggested}`;
  });
}

function formatScore(share: number | null, cases: TriggerCase[]): string {
  if (share === null) return "no cases";
  const passes = cases.filter(({ passed }) => passed).length;
  return `${formatPercent(share)} (${passes} of ${cases.length})`;
}
