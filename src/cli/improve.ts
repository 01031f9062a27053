import { flagsFor, SCAN_FLAGS } from "../project/settings/options.ts";
import { openProject } from "../project/project.ts";
import { ticketsIn } from "../project/writing.ts";
import { UsageError } from "../project/settings/flags.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { maskSecrets } from "../text/secrets.ts";
import { writeBrief } from "../tickets/brief.ts";
import { improve, type ImproveOptions } from "../tickets/improve.ts";
import { type Mention, mentionLines } from "../tickets/mentions.ts";
import { groupNotUnderstood } from "../history/files.ts";
import { asArguments, skillsScope } from "./brief_scope.ts";
import { command, DRY_RUN } from "./command.ts";
import { printDiff } from "./terminal/diff.ts";
import {
  note,
  noteDiagnostics,
  print,
  printDuplicates,
  printLine,
  ticketCommand,
} from "./terminal/output.ts";
import { progress } from "./terminal/progress.ts";

const MAX_MENTIONS = 5;

const STYLES = { done: "good", waiting: "warning", failed: "error" } as const;

export default command({
  operands: "[DIR…]",
  summary: "Turn tickets with 2 or more hits into lines in skills",
  example: "improve --dry-run",
  flags: {
    ...SCAN_FLAGS,
    ...flagsFor("tickets"),
    ...DRY_RUN,
    brief: { help: "Print all that an agent needs for the job; write nothing" },
    into: {
      value: "FILE",
      help: "Add the lessons that fit no skill to this file",
    },
    with: { value: "COMMAND", help: "Have this command word a missing lesson" },
    timeout: { value: "N", help: "Seconds for that command. Default: 120" },
  },
  run(dirs, values) {
    const project = openProject(dirs, values);
    const folder = ticketsIn(project);
    const where = dirs.length > 0 ? folder : values.tickets;
    if (values.brief) {
      return noteDiagnostics(printBrief(dirs, values, where), project.dirs);
    }
    const report = improve(dirs, values);
    const { improvements, duplicates = [], diagnostics } = report;
    for (const improvement of improvements) {
      const { ticket, outcome, message, notes, changes } = improvement;
      const state = outcome === "done" && values.dryRun
        ? "would be done"
        : outcome;
      print(`${ticket.id}: ${state}`, STYLES[outcome]);
      print(`  ${message}`);
      if (outcome === "waiting") {
        const hit = ticketCommand(["hit", ticket.id, "--no-count"], where);
        print(`  Give it with: ${hit} …`);
      }
      for (const text of notes) printLine(`  ${text}`);
      printMentions(improvement.mentions);
      if (values.dryRun) {
        changes.forEach((change) => printDiff(change, maskSecrets));
      }
    }
    const heading = "If these are one problem, merging them would ripen it:";
    for (const group of duplicates) printDuplicates(heading, group, where);
    if (improvements.length === 0 && duplicates.length === 0) {
      print(`Nothing to do: no open ticket in ${folder} has 2 or more hits.`);
    }
    const code = noteDiagnostics(diagnostics, project.dirs);
    return improvements.some(({ outcome }) => outcome === "failed") ? 1 : code;
  },
});

function printMentions(mentions: Mention[]): void {
  if (mentions.length === 0) return;
  print(
    "  These lines name the same command. If one causes the mistake, correct it:",
  );
  for (const line of mentionLines(mentions, MAX_MENTIONS)) {
    printLine(`    ${line}`);
  }
}

/** `folder` is the tickets folder, where the ticket commands would not find it by themselves. */
function printBrief(
  dirs: string[],
  values: ImproveOptions,
  folder?: string,
): Diagnostic[] {
  if (values.with !== undefined) {
    throw new UsageError("--brief runs no command, so it takes no --with");
  }
  const { text, diagnostics } = writeBrief(
    dirs,
    { ...values, onProgress: progress("Reading megabyte") },
    {
      ticket: asArguments(folder ? ["--tickets", folder] : []),
      skills: skillsScope(dirs, values),
    },
  );
  if (text) print(text);
  else note("Nothing to do: no ticket is ripe, and no failure recurs.");
  return groupNotUnderstood(diagnostics);
}
