import { HARNESSES } from "../harnesses/all.ts";
import { write } from "../host/process.ts";
import { HISTORY_FLAGS } from "../history/history.ts";
import { SCAN_FLAGS } from "../project/settings/options.ts";
import { openProject } from "../project/project.ts";
import { localDate } from "../text/date.ts";
import { quote, toJson } from "../text/escape.ts";
import { nameList, plural } from "../text/plural.ts";
import {
  countNotUnderstood,
  groupNotUnderstood,
  NOT_READ,
} from "../history/files.ts";
import { type SkillUsage, type Usage, usage } from "../history/usage/usage.ts";
import { command, TEXT_OR_JSON } from "./command.ts";
import { note, noteDiagnostics, print, printLine } from "./terminal/output.ts";
import { progress } from "./terminal/progress.ts";
import { printTable } from "./terminal/table.ts";
import { printCleanUp } from "./terminal/clean_up.ts";

/** From this many conversations on, a pattern is more than chance. */
const OFTEN = 3;
/** More rows of zeros than this would push the others off the screen. */
const MOST_IDLE_ROWS = 10;
const BARS = "·▁▂▃▄▅▆▇█";
const TRIGGER_COLUMNS = [{ title: "DUE", kind: "number" }, {
  title: "MISSED",
  kind: "number",
}] as const;

export default command({
  operands: "[DIR…]",
  summary: "Show which skills agents open, from their transcripts",
  example: "usage --since 30d",
  flags: {
    unused: { help: "List only the skills that were never opened" },
    ...HISTORY_FLAGS,
    ...TEXT_OR_JSON,
    ...SCAN_FLAGS,
  },
  run(dirs, values) {
    const project = openProject(dirs, values);
    const result = usage(dirs, {
      ...values,
      onProgress: progress("Reading megabyte"),
    });
    const { conversations, diagnostics } = result;
    const unused = result.skills.filter(({ usesElsewhere }) =>
      usesElsewhere === 0
    );
    const unread = countNotUnderstood(diagnostics);
    const code = noteDiagnostics(groupNotUnderstood(diagnostics), project.dirs);
    const isReport = !values.unused && values.format !== "json";
    const tell = isReport ? printLine : note;
    if (values.format === "json") {
      const skills = values.unused ? unused : result.skills;
      write("stdout", toJson({ ...result, skills }));
    } else if (values.unused) unused.forEach(({ name }) => print(name));
    else if (conversations > 0) printSkills(result.skills);

    tell(coverage(result, values.allProjects));
    limitsOf(result, unread).forEach((line) => tell(line));
    if (isReport) {
      printCleanUp(result);
      printAdvice(result);
    }
    return unread > 0 && conversations === 0 ? 1 : code;
  },
});

function coverage({ conversations, period }: Usage, isAll = false): string {
  const where = isAll ? "in all projects" : "in this project";
  if (!period) {
    return `No conversation was found ${where}, so nothing is known of use.`;
  }
  const dates = `from ${localDate(period.from)} to ${localDate(period.to)}`;
  return `${plural(conversations, "conversation")} ${where}, ${dates}.`;
}

/** What may be missing from the counts. */
function limitsOf({ harnesses, goneFolders }: Usage, unread: number): string[] {
  return [
    ...harnesses.map(({ name, retention }) =>
      retention &&
      `${HARNESSES[name].title} deletes transcripts after ${retention}.`
    ),
    unread > 0 &&
    `${
      plural(unread, "transcript")
    } could not be understood, so there may be more use than this.`,
    goneFolders.length > 0 &&
    `Not counted: the conversations in ${
      plural(goneFolders.length, "folder")
    } that no longer exist${goneFolders.length > 1 ? "" : "s"}, such as ${
      goneFolders[0]
    }. --all-projects counts them.`,
    NOT_READ,
  ].filter((line) => typeof line === "string");
}

function printSkills(all: SkillUsage[]): void {
  const active = all.filter(({ uses, suggested, due }) =>
    uses + suggested + due > 0
  );
  const skills = all.length - active.length > MOST_IDLE_ROWS ? active : all;
  if (skills.length === 0) return;
  const most = skills.reduce((most, { weeks }) => Math.max(most, ...weeks), 1);
  const isAnyDue = skills.some(({ due }) => due > 0);
  printTable(
    [
      { title: "NAME" },
      { title: "USES", kind: "number" },
      { title: "LAST USED", kind: "whole" },
      { title: "8 WEEKS", kind: "whole" },
      { title: "SUGGESTED", kind: "number" },
      { title: "FOLLOWED", kind: "number" },
      ...isAnyDue ? TRIGGER_COLUMNS : [],
    ],
    skills.map((
      { name, uses, lastUsed, weeks, suggested, followed, due, missed },
    ) => ({
      cells: [
        name,
        String(uses),
        lastUsed ? localDate(lastUsed) : "-",
        weeks.map((count) => BARS[Math.ceil(count / most * (BARS.length - 1))])
          .join(""),
        String(suggested),
        String(followed),
        ...isAnyDue ? [String(due), String(missed)] : [],
      ],
      style: uses === 0 ? "dim" : undefined,
    })),
  );
  print("");
}

function printAdvice({ skills, broadPhrases = [] }: Usage): void {
  const isSuggesting = skills.some(({ suggested }) => suggested > 0);
  const advice: [string, SkillUsage[], string][] = [
    [
      "Used only elsewhere",
      skills.filter(({ usesElsewhere }) => usesElsewhere),
      "Conversations in other folders opened them; --all-projects shows how often.",
    ],
    [
      "Often suggested and ignored",
      skills.filter(({ ignored, uses }) =>
        ignored >= OFTEN && ignored > 2 * uses
      ),
      "Narrow their descriptions to what they are for.",
    ],
    [
      "Often due and not opened",
      skills.filter(({ due, missed }) => missed >= OFTEN && 2 * missed > due),
      "A hook with --suggest points at them from now on. If they were not needed, narrow their triggers.",
    ],
    [
      "Often opened without a suggestion",
      skills.filter(({ unprompted, uses }) =>
        isSuggesting && unprompted >= OFTEN && 2 * unprompted > uses
      ),
      'Their descriptions lack the words of your prompts; "skillcat suggest PROMPT --skill NAME" shows which.',
    ],
  ];
  for (const [title, some, remedy] of advice) {
    if (some.length === 0) continue;
    print(`\n${title} (${some.length}): ${nameList(some)}`, "bold");
    print(`  ${remedy}`);
  }
  if (broadPhrases.length === 0) return;
  print("\nPhrases that fire on more than a tenth of prompts", "bold");
  for (const { skill, phrase, prompts } of broadPhrases) {
    printLine(`  ${skill}: ${quote(phrase)}, on ${prompts}`);
  }
  print("  Add a word to each, or remove it.");
}
