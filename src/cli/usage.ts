import { HARNESSES } from "../harnesses/all.ts";
import {
  countNotUnderstood,
  groupNotUnderstood,
  UNSUPPORTED_HISTORY_NOTE,
} from "../history/files.ts";
import { HISTORY_FLAGS } from "../history/scope.ts";
import type { UnusedGroup } from "../history/usage/unused.ts";
import { type SkillUsage, type Usage, usage } from "../history/usage/usage.ts";
import { dirname, shortPath } from "../host/paths.ts";
import type { Owner } from "../project/owner.ts";
import { openProject } from "../project/project.ts";
import { SCAN_FLAGS } from "../project/settings/options.ts";
import { quote } from "../text/escape.ts";
import { formatNameList, localDate, plural } from "../text/format.ts";
import { indexBy } from "../text/group_by.ts";
import { estimateTokens } from "../text/size.ts";
import { defineCommand, FORMAT_FLAG } from "./command.ts";
import {
  print,
  printJson,
  printLine,
  printNote,
  reportDiagnostics,
  showProgress,
} from "./output.ts";
import { printTable } from "./table.ts";

/** A pattern in this many conversations is more than chance. */
const OFTEN = 3;
/** More rows of zeros than this would push the other rows off the screen. */
const MAX_IDLE_ROWS = 10;
const MAX_UNUSED_GROUPS = 12;
const BARS = "·▁▂▃▄▅▆▇█";

const UNUSED_ADVICE: Record<Owner, string> = {
  project:
    "Describe them better, or remove them if your team does not use them either.",
  published:
    "This project ships them, and their users' conversations are not here.",
  installed:
    "Uninstall them with the tool that installed them, or switch them off.",
  personal: "Describe them better, remove them, or switch them off.",
};

export default defineCommand({
  operands: "[DIR…]",
  summary: "Show which skills agents open, from their transcripts",
  example: "usage --since 30d",
  flags: {
    unused: { help: "List only the skills that were never opened" },
    ...HISTORY_FLAGS,
    ...FORMAT_FLAG,
    ...SCAN_FLAGS,
  },
  run(dirs, values) {
    const project = openProject(dirs, values);
    const onProgress = showProgress("Reading megabyte");
    const result = usage(dirs, { ...values, onProgress });
    const { conversations, diagnostics } = result;
    const code = reportDiagnostics(
      groupNotUnderstood(diagnostics),
      project.dirs,
    );
    const unread = countNotUnderstood(diagnostics);
    const coverage = describeCoverage(result, unread, values.allProjects);
    // `usesElsewhere` is set only for a skill that was not opened here.
    const skills = result.skills.filter(({ usesElsewhere }) =>
      !values.unused || usesElsewhere === 0
    );
    if (values.format === "json") {
      printJson({ ...result, skills });
      coverage.forEach(printNote);
    } else if (values.unused) {
      for (const { name } of skills) print(name);
      coverage.forEach(printNote);
    } else {
      if (conversations > 0) printUsageTable(skills);
      for (const line of coverage) printLine(line);
      printUnused(result);
      printInstalledTwice(result);
      printUsageAdvice(result);
    }
    return unread > 0 && conversations === 0 ? 1 : code;
  },
});

/** Says which conversations were counted, and what may be missing from the counts. */
function describeCoverage(
  { conversations, period, harnesses, goneFolders }: Usage,
  unread: number,
  allProjects?: boolean,
): string[] {
  const where = allProjects ? "in all projects" : "in this project";
  const count = plural(conversations, "conversation");
  const lines = period
    ? [`${count} ${where}, ${formatPeriod(period)}.`]
    : [`No conversation was found ${where}, so there is no usage to report.`];
  for (const { name, retention } of harnesses) {
    const { title } = HARNESSES[name];
    if (retention) {
      lines.push(`${title} deletes transcripts after ${retention}.`);
    }
  }
  if (unread > 0) {
    const transcripts = plural(unread, "transcript");
    lines.push(
      `${transcripts} could not be understood, so the counts may be too low.`,
    );
  }
  if (goneFolders.length > 0) {
    const folders = plural(goneFolders.length, "folder");
    const exist = goneFolders.length > 1 ? "exist" : "exists";
    const [example] = goneFolders;
    lines.push(
      `Not counted: the conversations in ${folders} that no longer ${exist}, such as ${example}. --all-projects counts them.`,
    );
  }
  return [...lines, UNSUPPORTED_HISTORY_NOTE];
}

function formatPeriod({ from, to }: { from: string; to: string }): string {
  return `from ${localDate(from)} to ${localDate(to)}`;
}

function printUsageTable(all: SkillUsage[]): void {
  const active = all.filter((one) => one.uses + one.suggested + one.due > 0);
  const skills = all.length - active.length > MAX_IDLE_ROWS ? active : all;
  if (skills.length === 0) return;
  const peak = skills.reduce((peak, { weeks }) => Math.max(peak, ...weeks), 1);
  const toBar = (uses: number) =>
    BARS[Math.ceil(uses / peak * (BARS.length - 1))];
  const isHidden = skills.every(({ due }) => due === 0);
  printTable(skills, [
    { title: "NAME", cell: (one) => one.name },
    { title: "USES", kind: "number", cell: (one) => one.uses },
    {
      title: "LAST USED",
      kind: "whole",
      cell: ({ lastUsed }) => lastUsed ? localDate(lastUsed) : "-",
    },
    {
      title: "8 WEEKS",
      kind: "whole",
      cell: ({ weeks }) => weeks.map(toBar).join(""),
    },
    { title: "SUGGESTED", kind: "number", cell: (one) => one.suggested },
    { title: "FOLLOWED", kind: "number", cell: (one) => one.followed },
    { title: "DUE", kind: "number", isHidden, cell: (one) => one.due },
    { title: "MISSED", kind: "number", isHidden, cell: (one) => one.missed },
  ], ({ uses }) => uses === 0 ? "dim" : undefined);
  print("");
}

function printUnused({ unused, period, isComplete, harnesses }: Usage): void {
  if (unused.length === 0) return;
  const title = isComplete ? "Never used" : "Not opened in what could be read";
  const titles = harnesses.map(({ name }) => HARNESSES[name].title).join(", ");
  const heading = `${title} (${titles}), ${formatPeriod(period!)}`;
  print(`\n${heading}: ${summariseGroups(unused)} if listed in full`, "bold");
  unused.slice(0, MAX_UNUSED_GROUPS).forEach(printUnusedGroup);
  const rest = unused.slice(MAX_UNUSED_GROUPS);
  if (rest.length > 0) {
    const groups = plural(rest.length, "smaller group");
    print(`  ${groups}: ${summariseGroups(rest)}. --format json lists them.`);
  }
  const switches = unused.flatMap(({ switches }) => switches);
  if (switches.some(({ isWholePlugin }) => isWholePlugin)) {
    print("  A plugin that is off also loses its commands, hooks and servers.");
  }
  print(
    `  Skillcat's "exclude" shortens only its own catalogue, not a harness's list.`,
  );
}

function summariseGroups(groups: UnusedGroup[]): string {
  const count = groups.flatMap(({ skills }) => skills).length;
  const bytes = groups.reduce((sum, { bytes }) => sum + bytes, 0);
  return `${plural(count, "skill")}, about ${estimateTokens(bytes)} tokens`;
}

/** Prints the unused skills of one plugin or directory, and how to switch them off in each harness. */
function printUnusedGroup(group: UnusedGroup): void {
  const { plugin, dir, owner, skills, total } = group;
  const place = plugin ? `Plugin ${plugin}` : `${shortPath(dir)} (${owner})`;
  const tokens = estimateTokens(group.bytes);
  printLine(`  ${place}: ${skills.length} of ${total}, about ${tokens} tokens`);
  printLine(`    ${formatNameList(skills.map((name) => ({ name })))}`);
  if (!plugin) print(`    ${UNUSED_ADVICE[owner]}`);
  for (const { harness, setting, file, isWholePlugin } of group.switches) {
    const { title } = HARNESSES[harness];
    if (setting) {
      const coversAll = isWholePlugin || skills.length === 1;
      const others = coversAll ? "" : ", and likewise for the others";
      printLine(`    ${title}: ${setting} in ${shortPath(file!)}${others}`);
    } else if (plugin) {
      print(
        `    ${title} switches off only a whole plugin, and the rest of this one is in use.`,
      );
    } else print(`    ${title}: move them out of the directory.`);
  }
}

function printInstalledTwice({ installedTwice }: Usage): void {
  if (installedTwice.length === 0) return;
  print(`\nInstalled twice (${installedTwice.length})`, "bold");
  const byDirs = indexBy(
    installedTwice,
    ({ folders }) =>
      folders.map((one) => shortPath(dirname(one))).join(" and "),
  );
  for (const [dirs, skills] of byDirs) {
    printLine(`  In ${dirs}: ${formatNameList(skills)}`);
  }
  print(
    "  Keep one copy. Where two harnesses each need it, make the second a link.",
  );
}

function printUsageAdvice({ skills, broadPhrases = [] }: Usage): void {
  printSkillAdvice(
    "Used only elsewhere",
    skills.filter(({ usesElsewhere }) => usesElsewhere),
    "Conversations in other folders opened them; --all-projects shows how often.",
  );
  printSkillAdvice(
    "Often suggested and ignored",
    skills.filter(({ ignored, uses }) =>
      ignored >= OFTEN && ignored > 2 * uses
    ),
    "Narrow their descriptions to what they are for.",
  );
  printSkillAdvice(
    "Often due and not opened",
    skills.filter(({ due, missed }) => missed >= OFTEN && 2 * missed > due),
    "A hook with --suggest will point at them. If they were not needed, narrow their triggers.",
  );
  if (skills.some(({ suggested }) => suggested > 0)) {
    printSkillAdvice(
      "Often opened without a suggestion",
      skills.filter(({ unprompted, uses }) =>
        unprompted >= OFTEN && 2 * unprompted > uses
      ),
      'Their descriptions lack the words of your prompts; "skillcat suggest PROMPT --skill NAME" shows which.',
    );
  }
  if (broadPhrases.length === 0) return;
  print("\nPhrases that fire on more than a tenth of prompts", "bold");
  for (const { skill, phrase, prompts } of broadPhrases) {
    printLine(`  ${skill}: ${quote(phrase)}, on ${plural(prompts, "prompt")}`);
  }
  print("  Add a word to each, or remove it.");
}

function printSkillAdvice(title: string, skills: SkillUsage[], advice: string) {
  if (skills.length === 0) return;
  print(`\n${title} (${skills.length}): ${formatNameList(skills)}`, "bold");
  print(`  ${advice}`);
}
