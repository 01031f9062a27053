import { dirname } from "../host/paths.ts";
import { write } from "../host/process.ts";
import { HISTORY_FLAGS } from "../history/history.ts";
import { flagsFor, SCAN_FLAGS } from "../project/settings/options.ts";
import { toJson } from "../text/escape.ts";
import { oneLine } from "../text/one_line.ts";
import { plural } from "../text/plural.ts";
import { findFailures } from "../tickets/collect.ts";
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
import {
  countNotUnderstood,
  groupNotUnderstood,
  NOT_READ,
} from "../history/files.ts";
import { command, TEXT_OR_JSON } from "./command.ts";
import { printFailures } from "./terminal/failures.ts";
import {
  note,
  noteDiagnostics,
  print,
  printDuplicates,
  ticketCommand,
} from "./terminal/output.ts";
import { progress } from "./terminal/progress.ts";
import { printTable } from "./terminal/table.ts";

const TICKETS = flagsFor("tickets");

const EVIDENCE = {
  skill: { value: "NAME", help: "The skill that should have prevented it" },
  pitfall: { value: "TEXT", help: "The lesson, as something to avoid" },
  procedure: { value: "TEXT", help: "The lesson, as a step to take" },
  conversation: { value: "ID", help: "One id counts once" },
  ...TICKETS,
} as const;

export const init = command({
  operands: "[DIR]",
  summary: "Add the skill that teaches an agent to file tickets",
  example: "ticket init",
  flags: flagsFor("tickets", "lang"),
  run([dir], values) {
    const { tickets, path, created } = initTickets(dir, values);
    print(`${created ? "Added" : "Kept"} ${path}`);
    print(`Tickets go into ${tickets}`);
    return 0;
  },
});

export const add = command({
  operands: "TITLE",
  summary: "Record what got in the way; the same title again is another hit",
  example:
    'ticket add "Tag was not pushed" --pitfall "Push with --follow-tags"',
  flags: {
    failure: {
      value: "KEY",
      help: 'From "ticket collect"; each of its conversations is a hit',
    },
    ...EVIDENCE,
  },
  run([title], values) {
    const recorded = addTicket(title, values);
    const isKnown = values.failure && recorded.outcome === "already-counted";
    const verb = isKnown
      ? "Its conversations have already counted for"
      : undefined;
    return printRecorded(recorded, values.tickets, verb);
  },
});

export const hit = command({
  operands: "ID [TITLE]",
  summary: "Count another occurrence of a ticket, perhaps under another title",
  example: "ticket hit tag-was-not-pushed --skill deploy",
  flags: {
    title: { value: "TEXT", help: "The words in which it was met this time" },
    count: {
      isOn: true,
      help: "Record the skill or the lesson, with no new occurrence",
    },
    ...EVIDENCE,
  },
  run([id, title], values) {
    const recorded = hitTicket(id, { title, ...values });
    const verb = values.count === false ? "Noted for" : undefined;
    return printRecorded(recorded, values.tickets, verb);
  },
});

export const merge = command({
  operands: "FROM INTO",
  summary: "Join two tickets about one thing",
  example: "ticket merge tags-are-missing tag-was-not-pushed",
  flags: TICKETS,
  run([from, into], values) {
    const ticket = mergeTickets(from, into, values);
    print(`Merged into ${describe(ticket)}`);
    const { id, lesson } = findTicket(dirname(ticket.path), from).ticket;
    const isKept = lesson?.text === ticket.lesson?.text;
    if (lesson && !isKept && /^(?:open|done)$/.test(ticket.status)) {
      const flags = ["--no-count", `--${lesson.kind}`, lesson.text];
      print(`The lesson of ${id} will not be applied. To use it instead:`);
      print(`  ${ticketCommand(["hit", ticket.id, ...flags], values.tickets)}`);
    } else if (ticket.status !== "open") {
      print(`No lesson will be applied, as the ticket is ${ticket.status}.`);
    }
    return 0;
  },
});

export const collect = command({
  operands: "[DIR…]",
  summary: "List the failures that recur in agents' transcripts",
  example: "ticket collect --since 30d",
  flags: { ...HISTORY_FLAGS, ...TEXT_OR_JSON, ...TICKETS, ...SCAN_FLAGS },
  run(dirs, values) {
    const report = findFailures(dirs, {
      ...values,
      onProgress: progress("Reading megabyte"),
    });
    if (values.format === "json") write("stdout", toJson(report));
    else printFailures(report, values.tickets);
    noteDiagnostics(groupNotUnderstood(report.diagnostics), []);
    const unread = countNotUnderstood(report.diagnostics);
    if (unread > 0) {
      note(`${plural(unread, "transcript")} could not be understood.`);
    }
    note(NOT_READ);
    return unread > 0 && report.conversations === 0 ? 1 : 0;
  },
});

export const list = command({
  operands: "",
  summary: "Show the tickets by hits, and which are ripe",
  example: "ticket list",
  flags: { ...TICKETS, ...TEXT_OR_JSON },
  run(_, values) {
    const { tickets, duplicates, diagnostics } = listTickets(values);
    if (values.format === "json") {
      const ids = duplicates?.map((group) => group.map(({ id }) => id));
      write("stdout", toJson({ tickets, duplicates: ids }));
    } else if (tickets.length === 0) {
      note(`No tickets in ${findTicketsFolder(values).folder}`);
    } else {
      printTickets(tickets);
      for (const group of duplicates ?? []) {
        printDuplicates("\nLikely one problem:", group, values.tickets);
      }
    }
    return noteDiagnostics(diagnostics, []);
  },
});

export const close = command({
  operands: "ID [REASON]",
  summary: "Close a ticket that needs no lesson",
  example: 'ticket close tag-was-not-pushed --reason "The script does it now"',
  flags: {
    reason: { value: "TEXT", help: "Why; kept in its history" },
    ...TICKETS,
  },
  run([id, reason], values) {
    print(`Closed ${closeTicket(id, { reason, ...values }).id}`);
    return 0;
  },
});

const OUTCOMES = {
  "opened": "Opened",
  "raised": "Raised",
  "reopened": "Reopened, as its lesson did not help:",
  "already-counted": "This conversation has already counted for",
};

function describe({ id, hits, status, ripe }: Ticket): string {
  const count = plural(hits, "hit");
  if (ripe) return `${id} (${count}, ripe for "skillcat improve")`;
  return `${id} (${count}${status === "open" ? "" : `, still ${status}`})`;
}

function printRecorded(
  { ticket, outcome, similar, diagnostics }: Recorded,
  folder?: string,
  verb: string = OUTCOMES[outcome],
): number {
  print(`${verb} ${describe(ticket)}`);
  for (const other of similar.slice(0, 5)) {
    print(`Similar: ${oneLine(other.title)}. If it is the same thing:`);
    print(`  ${ticketCommand(["merge", ticket.id, other.id], folder)}`);
  }
  return noteDiagnostics(diagnostics, []);
}

function printTickets(tickets: Ticket[]): void {
  printTable(
    [{ title: "HITS", kind: "number" }, { title: "STATUS" }, {
      title: "ID",
      kind: "whole",
    }, { title: "TITLE" }],
    tickets.map(({ id, title, status, hits, ripe, reopened }) => ({
      cells: [
        String(hits),
        ripe ? `${status}, ripe` : status,
        id,
        `${reopened ? "(its lesson did not help) " : ""}${oneLine(title)}`,
      ],
      style: ripe ? "good" : status === "open" ? undefined : "dim",
    })),
  );
}
