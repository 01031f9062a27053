import { flagsFor, SCAN_FLAGS } from "../settings/options.ts";
import { openProject } from "../project/project.ts";
import { ticketsIn } from "../project/writing.ts";
import { improve } from "../tickets/improve.ts";
import { command, DRY_RUN } from "./command.ts";
import { printDiff } from "./terminal/diff.ts";
import {
  noteDiagnostics,
  print,
  printDuplicates,
  ticketCommand,
} from "./terminal/output.ts";

const STYLES = { done: "good", waiting: "warning", failed: "error" } as const;

export default command({
  operands: "[DIR…]",
  summary: "Turn tickets with 2 or more hits into lines in skills",
  example: "improve --dry-run",
  flags: {
    ...SCAN_FLAGS,
    ...flagsFor("tickets"),
    ...DRY_RUN,
    into: {
      value: "FILE",
      help: "Add the lessons that fit no skill to this file",
    },
    with: { value: "COMMAND", help: "Have this command word a missing lesson" },
    timeout: { value: "N", help: "Seconds for that command. Default: 120" },
  },
  run(dirs, values) {
    const report = improve(dirs, values);
    const { improvements, duplicates = [], diagnostics } = report;
    const project = openProject(dirs, values);
    const folder = ticketsIn(project);
    const where = dirs.length > 0 ? folder : values.tickets;
    for (const { ticket, outcome, message, changes } of improvements) {
      const state = outcome === "done" && values.dryRun
        ? "would be done"
        : outcome;
      print(`${ticket.id}: ${state}`, STYLES[outcome]);
      print(`  ${message}`);
      if (outcome === "waiting") {
        const hit = ticketCommand(["hit", ticket.id, "--no-count"], where);
        print(`  Give it with: ${hit} …`);
      }
      if (values.dryRun) changes.forEach((change) => printDiff(change));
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
