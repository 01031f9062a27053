import { groupNotUnderstood } from "../history/files.ts";
import { openProject } from "../project/project.ts";
import { pickSettingFlags, SCAN_FLAGS } from "../project/settings/options.ts";
import { UsageError } from "../project/settings/validate.ts";
import { chooseTicketsPath } from "../project/writing.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { maskSecrets } from "../text/secrets.ts";
import { quoteForShell } from "../text/shell_quote.ts";
import { buildImproveBrief } from "../tickets/brief.ts";
import {
  improve,
  type Improvement,
  type ImproveOptions,
} from "../tickets/improve.ts";
import { formatMentions } from "../tickets/mentions.ts";
import { defineCommand, DRY_RUN_FLAG, formatScanArguments } from "./command.ts";
import { printDiff } from "./diff.ts";
import {
  print,
  printLine,
  printNote,
  reportDiagnostics,
  showProgress,
} from "./output.ts";
import { formatTicketCommand, printDuplicates } from "./ticket.ts";

const MENTIONS_SHOWN = 5;

const OUTCOME_STYLES = {
  done: "good",
  waiting: "warning",
  failed: "error",
} as const;

export default defineCommand({
  operands: "[DIR…]",
  summary: "Turn tickets with 2 or more hits into lines in skills",
  example: "improve --dry-run",
  flags: {
    ...SCAN_FLAGS,
    ...pickSettingFlags("tickets"),
    ...DRY_RUN_FLAG,
    brief: { help: "Print instructions for your agent, and change nothing" },
    into: {
      value: "FILE",
      help: "Add the lessons that fit no skill to this file",
    },
    with: { value: "COMMAND", help: "Have this command write missing lessons" },
    timeout: { value: "N", help: "Seconds to wait for --with. Default: 120" },
  },
  run(dirs, values) {
    const project = openProject(dirs, values);
    const folder = chooseTicketsPath(project);
    // The printed `ticket` commands take no DIR, so they may need `--tickets`.
    const ticketsFlag = dirs.length > 0 ? folder : values.tickets;
    if (values.brief) {
      const diagnostics = printBrief(dirs, values, ticketsFlag);
      return reportDiagnostics(diagnostics, project.dirs);
    }
    const report = improve(dirs, values);
    const { improvements, duplicates = [] } = report;
    for (const improvement of improvements) {
      printImprovement(improvement, values.dryRun, ticketsFlag);
    }
    const heading =
      "If these are one problem, merge them to add up their hits:";
    for (const group of duplicates) {
      printDuplicates(heading, group, ticketsFlag);
    }
    if (improvements.length === 0 && duplicates.length === 0) {
      print(`Nothing to do: no open ticket in ${folder} has 2 or more hits.`);
    }
    const code = reportDiagnostics(report.diagnostics, project.dirs);
    return improvements.some(({ outcome }) => outcome === "failed") ? 1 : code;
  },
});

function printImprovement(
  { ticket, outcome, message, notes, mentions, changes }: Improvement,
  dryRun?: boolean,
  ticketsFlag?: string,
): void {
  const state = outcome === "done" && dryRun ? "would be done" : outcome;
  print(`${ticket.id}: ${state}`, OUTCOME_STYLES[outcome]);
  print(`  ${message}`);
  if (outcome === "waiting") {
    const args = ["hit", ticket.id, "--no-count"];
    print(`  Give it with: ${formatTicketCommand(args, ticketsFlag)} …`);
  }
  for (const text of notes) printLine(`  ${text}`);
  if (mentions.length > 0) {
    print(
      "  These lines name the same command. If one causes the mistake, correct it:",
    );
    for (const line of formatMentions(mentions, MENTIONS_SHOWN)) {
      printLine(`    ${line}`);
    }
  }
  if (dryRun) changes.forEach((change) => printDiff(change, maskSecrets));
}

function printBrief(
  dirs: string[],
  values: ImproveOptions,
  ticketsFlag?: string,
): Diagnostic[] {
  if (values.with !== undefined) {
    throw new UsageError("--brief runs no command, so it takes no --with");
  }
  const onProgress = showProgress("Reading megabyte");
  const { text, diagnostics } = buildImproveBrief(dirs, {
    ...values,
    onProgress,
  }, {
    ticket: ticketsFlag ? ` --tickets ${quoteForShell(ticketsFlag)}` : "",
    skills: formatScanArguments(dirs, values),
  });
  if (text) print(text);
  else printNote("Nothing to do: no ticket is ripe, and no failure recurs.");
  return groupNotUnderstood(diagnostics);
}
