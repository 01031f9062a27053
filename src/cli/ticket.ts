// The `skillcat ticket` commands record, list and collect problems that agents run into.
import {
  countNotUnderstood,
  groupNotUnderstood,
  UNSUPPORTED_HISTORY_NOTE,
} from "../history/files.ts";
import { HISTORY_FLAGS } from "../history/scope.ts";
import { dirname } from "../host/paths.ts";
import { pickSettingFlags, SCAN_FLAGS } from "../project/settings/options.ts";
import { localDate, plural } from "../text/format.ts";
import { oneLine } from "../text/lines.ts";
import { quoteForShell } from "../text/shell_quote.ts";
import {
  type Failure,
  type FailureReport,
  findFailures,
} from "../tickets/collect.ts";
import { initTickets } from "../tickets/init.ts";
import { mergeTickets } from "../tickets/merge.ts";
import {
  addTicket,
  closeTicket,
  hitTicket,
  type Recorded,
} from "../tickets/record.ts";
import {
  findTicket,
  findTicketsFolder,
  listTickets,
} from "../tickets/store.ts";
import type { Ticket } from "../tickets/ticket.ts";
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

const TICKETS_FLAG = pickSettingFlags("tickets");

const HIT_FLAGS = {
  skill: { value: "NAME", help: "The skill that should have prevented it" },
  pitfall: { value: "TEXT", help: "The lesson, as something to avoid" },
  procedure: { value: "TEXT", help: "The lesson, as a step to take" },
  conversation: { value: "ID", help: "Count this conversation only once" },
  ...TICKETS_FLAG,
} as const;

const OUTCOME_LABELS = {
  "opened": "Opened",
  "raised": "Raised",
  "reopened": "Reopened, as its lesson did not help:",
  "already-counted": "This conversation was already counted for",
};

export const ticketInit = defineCommand({
  operands: "[DIR]",
  summary: "Add the skill that teaches an agent to file tickets",
  example: "ticket init",
  flags: pickSettingFlags("tickets", "lang"),
  run([dir], values) {
    const { tickets, path, created } = initTickets(dir, values);
    print(`${created ? "Added" : "Kept"} ${path}`);
    print(`Tickets go into ${tickets}`);
    return 0;
  },
});

export const ticketAdd = defineCommand({
  operands: "TITLE",
  summary: "Record a problem; the same title again counts as another hit",
  example:
    'ticket add "Tag was not pushed" --pitfall "Push with --follow-tags"',
  flags: {
    failure: {
      value: "KEY",
      help: 'A key from "ticket collect"; each conversation with it is a hit',
    },
    ...HIT_FLAGS,
  },
  run([title], values) {
    const recorded = addTicket(title, values);
    let label = OUTCOME_LABELS[recorded.outcome];
    if (values.failure && recorded.outcome === "already-counted") {
      label = "The failure's conversations were already counted for";
    }
    return printRecorded(label, recorded, values.tickets);
  },
});

export const ticketHit = defineCommand({
  operands: "ID [TITLE]",
  summary: "Count another occurrence of a ticket, perhaps under another title",
  example: "ticket hit tag-was-not-pushed --skill deploy",
  flags: {
    title: { value: "TEXT", help: "How you would word the problem this time" },
    count: {
      isOn: true,
      help: "Record the skill or the lesson without counting a hit",
    },
    ...HIT_FLAGS,
  },
  run([id, title], values) {
    const recorded = hitTicket(id, { title, ...values });
    const isCounted = values.count !== false;
    const label = isCounted ? OUTCOME_LABELS[recorded.outcome] : "Noted for";
    return printRecorded(label, recorded, values.tickets);
  },
});

export const ticketMerge = defineCommand({
  operands: "FROM INTO",
  summary: "Merge two tickets about the same problem",
  example: "ticket merge tags-are-missing tag-was-not-pushed",
  flags: TICKETS_FLAG,
  run([from, into], values) {
    const ticket = mergeTickets(from, into, values);
    print(`Merged into ${summariseTicket(ticket)}`);
    const { id, lesson } = findTicket(dirname(ticket.path), from).ticket;
    const isLessonLost = lesson && lesson.text !== ticket.lesson?.text;
    if (isLessonLost && ["open", "done"].includes(ticket.status)) {
      const { kind, text } = lesson;
      const args = ["hit", ticket.id, "--no-count", `--${kind}`, text];
      print(`The lesson of ${id} will not be applied. To use it instead:`);
      print(`  ${formatTicketCommand(args, values.tickets)}`);
    } else if (ticket.status !== "open") {
      print(`No lesson will be applied, as the ticket is ${ticket.status}.`);
    }
    return 0;
  },
});

export const ticketCollect = defineCommand({
  operands: "[DIR…]",
  summary: "List the failures that recur in agents' transcripts",
  example: "ticket collect --since 30d",
  flags: { ...HISTORY_FLAGS, ...FORMAT_FLAG, ...TICKETS_FLAG, ...SCAN_FLAGS },
  run(dirs, values) {
    const onProgress = showProgress("Reading megabyte");
    const report = findFailures(dirs, { ...values, onProgress });
    if (values.format === "json") printJson(report);
    else printFailureReport(report, values.tickets);
    reportDiagnostics(groupNotUnderstood(report.diagnostics));
    const unread = countNotUnderstood(report.diagnostics);
    if (unread > 0) {
      printNote(`${plural(unread, "transcript")} could not be understood.`);
    }
    printNote(UNSUPPORTED_HISTORY_NOTE);
    return unread > 0 && report.conversations === 0 ? 1 : 0;
  },
});

export const ticketList = defineCommand({
  operands: "",
  summary: 'List the tickets by hits, and mark those ripe for "improve"',
  example: "ticket list",
  flags: { ...TICKETS_FLAG, ...FORMAT_FLAG },
  run(_, values) {
    const { tickets, duplicates, diagnostics } = listTickets(values);
    if (values.format === "json") {
      const ids = duplicates?.map((group) => group.map(({ id }) => id));
      printJson({ tickets, duplicates: ids });
    } else if (tickets.length === 0) {
      printNote(`No tickets in ${findTicketsFolder(values).folder}`);
    } else {
      printTickets(tickets);
      for (const group of duplicates ?? []) {
        printDuplicates("\nLikely one problem:", group, values.tickets);
      }
    }
    return reportDiagnostics(diagnostics);
  },
});

export const ticketClose = defineCommand({
  operands: "ID [REASON]",
  summary: "Close a ticket that needs no lesson",
  example: 'ticket close tag-was-not-pushed --reason "The script does it now"',
  flags: {
    reason: { value: "TEXT", help: "The reason, for the ticket's history" },
    ...TICKETS_FLAG,
  },
  run([id, reason], values) {
    print(`Closed ${closeTicket(id, { reason, ...values }).id}`);
    return 0;
  },
});

/** A `skillcat ticket` command line that can be pasted. `folder` is the value for `--tickets`. */
export function formatTicketCommand(args: string[], folder?: string): string {
  const words = folder ? [...args, "--tickets", folder] : args;
  return `skillcat ticket ${words.map(quoteForShell).join(" ")}`;
}

/** Prints similar tickets, and the commands that merge them into the first. */
export function printDuplicates(
  heading: string,
  group: Ticket[],
  folder?: string,
): void {
  print(heading, "bold");
  for (const { title } of group) print(`  - ${oneLine(title)}`);
  for (const { id } of group.slice(1)) {
    printLine(`  ${formatTicketCommand(["merge", id, group[0].id], folder)}`);
  }
}

function summariseTicket({ id, hits, status, ripe }: Ticket): string {
  const count = plural(hits, "hit");
  if (ripe) return `${id} (${count}, ripe for "skillcat improve")`;
  return `${id} (${count}${status === "open" ? "" : `, still ${status}`})`;
}

function printRecorded(
  label: string,
  { ticket, similar, diagnostics }: Recorded,
  folder?: string,
): number {
  print(`${label} ${summariseTicket(ticket)}`);
  for (const other of similar.slice(0, 5)) {
    print(`Similar: ${oneLine(other.title)}. If it is the same thing:`);
    print(`  ${formatTicketCommand(["merge", ticket.id, other.id], folder)}`);
  }
  return reportDiagnostics(diagnostics);
}

function printTickets(tickets: Ticket[]): void {
  printTable(tickets, [
    { title: "HITS", kind: "number", cell: ({ hits }) => hits },
    {
      title: "STATUS",
      cell: ({ status, ripe }) => ripe ? `${status}, ripe` : status,
    },
    { title: "ID", kind: "whole", cell: ({ id }) => id },
    {
      title: "TITLE",
      cell: ({ title, reopened }) =>
        (reopened ? "(its lesson did not help) " : "") + oneLine(title),
    },
  ], ({ ripe, status }) => {
    if (ripe) return "good";
    return status === "open" ? undefined : "dim";
  });
}

function printFailureReport(
  { failures, missingSkills, conversations }: FailureReport,
  folder?: string,
): void {
  failures.forEach(printFailure);
  if (missingSkills.length > 0) {
    print("Skills that agents asked for, and that do not exist", "bold");
    for (const { name, conversations } of missingSkills) {
      printLine(`  ${name}, in ${plural(conversations, "conversation")}`);
    }
    print("");
  }
  const read = `Read ${plural(conversations, "conversation")}`;
  if (failures.length === 0) {
    return print(`${read}: no recurring failure lacks a ticket.`);
  }
  const add = formatTicketCommand(["add", "TITLE", "--failure", "KEY"], folder);
  print(`${read}: ${plural(failures.length, "recurring failure")}.`);
  printLine(`Most are a normal part of the work. If one has a lesson: ${add}`);
}

function printFailure(failure: Failure): void {
  const { key, command, error, conversations, ticket } = failure;
  const count = plural(conversations, "conversation");
  const date = localDate(failure.last);
  printLine(`${key}  ${command}: ${count}, the last on ${date}`, "bold");
  printLine(`  ${error}`);
  if (ticket) {
    printLine(`  It came back after the lesson of ${ticket}.`, "warning");
  }
  for (const example of failure.examples) {
    printLine(`    $ ${example.command}`, "dim");
    printLine(`      ${example.error}`, "dim");
    for (const line of example.next) printLine(`      then: ${line}`, "dim");
  }
  print("");
}
