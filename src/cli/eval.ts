import { shorten } from "../catalogue/shorten.ts";
import { write } from "../host/process.ts";
import { guessIn } from "../triggers/suggest.ts";
import { UsageError } from "../project/settings/flags.ts";
import { flagsFor, SCAN_FLAGS } from "../project/settings/options.ts";
import { openProject } from "../project/project.ts";
import { quote, toJson } from "../text/escape.ts";
import { oneLine } from "../text/one_line.ts";
import { plural } from "../text/plural.ts";
import { EXAMPLE } from "../triggers/cases.ts";
import {
  evaluate,
  type Evaluation,
  type TriggerCase,
} from "../triggers/evaluate.ts";
import { command, TEXT_OR_JSON } from "./command.ts";
import { note, noteDiagnostics, print } from "./terminal/output.ts";
import { progress } from "./terminal/progress.ts";

/** Without --skill, a long report shows this many of each list. */
const SHOWN = 20;

export default command({
  operands: "[DIR…]",
  summary: "Run the skills' trigger tests against the suggestions",
  example: "eval --min-recall 0.85",
  flags: {
    skill: { value: "NAME", help: "Only this skill's tests" },
    minRecall: { value: "SHARE", help: "Fail below this, such as 0.85 or 85%" },
    minQuiet: {
      value: "SHARE",
      help: "Likewise for the prompts that should not trigger",
    },
    ...flagsFor("guess"),
    ...TEXT_OR_JSON,
    ...SCAN_FLAGS,
  },
  run(dirs, values) {
    const minRecall = shareIn("--min-recall", values.minRecall);
    const minQuiet = shareIn("--min-quiet", values.minQuiet);
    const result = evaluate(dirs, {
      ...values,
      onProgress: progress("Running case"),
    });
    const project = openProject(dirs, values, { isShared: true });
    const { cases, diagnostics } = result;
    if (values.format === "json") write("stdout", toJson(result));
    else if (cases.length > 0) {
      printResult(result, values.skill ? Infinity : SHOWN, guessIn(project));
    }

    const code = noteDiagnostics(diagnostics, project.dirs);
    const broken = diagnostics.filter(({ rule }) =>
      rule === "triggers-unreadable"
    ).length;
    const failures = [
      cases.length === 0 &&
      `No trigger test was found. Write NAME/evals/triggers.json beside a SKILL.md:\n  ${EXAMPLE}\nAdd prompts that should not bring the skill up, with false.`,
      broken > 0 && `${plural(broken, "file")} of tests could not be run.`,
      cases.length > 0 && shortfall("recall", result.recall, minRecall),
      cases.length > 0 && shortfall("quiet", result.quiet, minQuiet),
    ].filter((failure) => failure !== false);
    failures.forEach(note);
    return failures.length > 0 ? 1 : code;
  },
});

/** Why a share fails its `--min-` flag; false when it passes. */
function shortfall(
  name: string,
  share: number | null,
  least?: number,
): string | false {
  if (least === undefined) return false;
  if (share === null) return `--min-${name} has no case to judge by.`;
  return share < least &&
    `Too low: ${name} is ${percent(share)}, and ${percent(least)} is needed.`;
}

function shareIn(flag: string, typed?: string): number | undefined {
  if (typed === undefined) return undefined;
  const share = /^[\d.]+%?$/.test(typed)
    ? Number(typed.replace("%", "e-2"))
    : NaN;
  if (share <= 1) return share;
  throw new UsageError(
    `${flag} takes a share such as 0.85 or 85%, not ${quote(typed)}`,
  );
}

function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

function printResult(
  { recall, quiet, byPhrase, byGuess, cases, thefts }: Evaluation,
  most: number,
  guess: string,
): void {
  const [wanted, unwanted] = [true, false].map((side) =>
    cases.filter(({ shouldTrigger }) => shouldTrigger === side)
  );
  const failing = (all: TriggerCase[]) =>
    all.filter(({ passed }) => !passed).map(({ skill, prompt, suggested }) =>
      `${skill}: ${quote(shorten(oneLine(prompt), 120))} got ${
        suggested.join(", ") || "nothing"
      }`
    );
  const lists = {
    "Should trigger, and did not": failing(wanted),
    "Should not trigger, and did": failing(unwanted),
    "Skills that take each other's prompts": thefts.map((
      { skill, thief, count },
    ) => `${thief} came first for ${plural(count, "prompt")} of ${skill}`),
  };
  for (const [title, lines] of Object.entries(lists)) {
    if (lines.length === 0) continue;
    print(title, "bold");
    for (const line of lines.slice(0, most)) print(`  ${line}`);
    const more = lines.length - most;
    if (more > 0) {
      print(
        `  and ${more} more; --skill NAME or --format json shows all`,
        "dim",
      );
    }
    print("");
  }
  const outOf = (share: number | null, all: TriggerCase[]) => {
    if (share === null) return "no cases";
    const passes = all.filter(({ passed }) => passed).length;
    return `${percent(share)} (${passes} of ${all.length})`;
  };
  print(`Recall: ${outOf(recall, wanted)}`, "bold");
  print(`Rightly quiet: ${outOf(quiet, unwanted)}`, "bold");
  if (recall !== null) {
    print(`Passes by a phrase: ${byPhrase}; on a guess alone: ${byGuess}`);
  }
  if (guess !== "all" && failing(wanted).length > 0) {
    print(
      `"guess" is "${guess}", so a prompt may need a phrase. --guess all tests the descriptions.`,
    );
  }
  print("This tests skillcat's suggestions, not a model.");
}
