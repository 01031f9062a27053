import { write } from "../host/process.ts";
import { HISTORY_FLAGS } from "../project/history.ts";
import { SCAN_FLAGS } from "../project/options.ts";
import { openProject } from "../project/project.ts";
import { localDate } from "../text/date.ts";
import { toJson } from "../text/escape.ts";
import { nameList, plural } from "../text/plural.ts";
import { estimateTokens } from "../text/size.ts";
import { countNotUnderstood, NOT_READ } from "../transcripts/files.ts";
import { type SkillUsage, type Usage, usage } from "../usage/usage.ts";
import { command, TEXT_OR_JSON } from "./command.ts";
import { note, noteDiagnostics, print } from "./terminal/output.ts";
import { progress } from "./terminal/progress.ts";
import { printTable } from "./terminal/table.ts";

/** From this many conversations on, a pattern is more than chance. */
const OFTEN = 3;
const BARS = "·▁▂▃▄▅▆▇█";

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
    // With nothing read, no skill is known to be unused.
    const unused = conversations > 0
      ? result.skills.filter(({ uses }) => uses === 0)
      : [];
    const unread = countNotUnderstood(diagnostics);
    const code = noteDiagnostics(diagnostics, project.dirs);
    const tell = values.unused || values.format === "json" ? note : print;
    if (values.format === "json") {
      write(
        "stdout",
        toJson(values.unused ? { ...result, skills: unused } : result),
      );
    } else if (values.unused) unused.forEach(({ name }) => print(name));
    else if (conversations > 0) printSkills(result.skills);

    tell(coverage(result, values.allProjects));
    if (unread > 0) {
      tell(
        `${
          plural(unread, "transcript")
        } could not be understood, so there may be more use than this.`,
      );
    }
    tell(NOT_READ);
    if (tell === print) {
      printAdvice(
        result,
        unused,
        project.settings.onChange,
        unread > 0,
      );
    }
    return unread > 0 && conversations === 0 ? 1 : code;
  },
});

function coverage({ conversations, period }: Usage, isAll = false): string {
  const where = isAll ? "in all projects" : "in this project";
  if (!period) {
    return `No conversation was found ${where}, so nothing is known of use.`;
  }
  return `${plural(conversations, "conversation")} ${where}, from ${
    localDate(period.from)
  } to ${localDate(period.to)}.`;
}

function printSkills(skills: SkillUsage[]): void {
  const most = skills.reduce((most, { weeks }) => Math.max(most, ...weeks), 1);
  printTable(
    [
      { title: "NAME" },
      { title: "USES", kind: "number" },
      { title: "LAST USED", kind: "whole" },
      { title: "8 WEEKS", kind: "whole" },
      { title: "SUGGESTED", kind: "number" },
      { title: "FOLLOWED", kind: "number" },
    ],
    skills.map(({ name, uses, lastUsed, weeks, suggested, followed }) => ({
      cells: [
        name,
        String(uses),
        lastUsed ? localDate(lastUsed) : "-",
        weeks.map((count) => BARS[Math.ceil(count / most * (BARS.length - 1))])
          .join(""),
        String(suggested),
        String(followed),
      ],
      style: uses === 0 ? "dim" : undefined,
    })),
  );
  print("");
}

function printAdvice(
  { skills, prompts, conversations }: Usage,
  unused: SkillUsage[],
  isOnce = false,
  isPartial = false,
): void {
  const bytes = unused.reduce((sum, { bytes }) => sum + bytes, 0);
  const copies = isOnce ? 1 : Math.max(1, prompts / conversations);
  const cost = `Uncut, their lines cost about ${
    estimateTokens(bytes * copies)
  } tokens per conversation`;
  const isSuggesting = skills.some(({ suggested }) => suggested > 0);
  const advice: [string, SkillUsage[], string][] = [
    [
      isPartial ? "Not opened in what could be read" : "Never used",
      unused,
      `${cost}. Remove or exclude them, or describe them better.`,
    ],
    [
      "Often suggested and ignored",
      skills.filter(({ ignored, uses }) =>
        ignored >= OFTEN && ignored > 2 * uses
      ),
      "Narrow their descriptions to what they are for.",
    ],
    [
      "Often opened without a suggestion",
      skills.filter(({ unprompted, uses }) =>
        isSuggesting && unprompted >= OFTEN && 2 * unprompted > uses
      ),
      'Their descriptions lack the words of your prompts; "skillcat suggest PROMPT --skill NAME" shows which.',
    ],
  ];
  for (
    const [title, some, remedy] of advice.filter(([, some]) => some.length > 0)
  ) {
    print(`\n${title} (${some.length}): ${nameList(some)}`, "bold");
    print(`  ${remedy}`);
  }
}
