import { write } from "../host/process.ts";
import { flagsFor } from "../project/options.ts";
import { toJson } from "../text/escape.ts";
import { oneLine } from "../text/one_line.ts";
import { plural } from "../text/plural.ts";
import { initTickets } from "../tickets/init.ts";
import {
  addTicket,
  closeTicket,
  hitTicket,
  type Recorded,
} from "../tickets/record.ts";
import { listTickets, ticketsFolder } from "../tickets/store.ts";
import type { Ticket } from "../tickets/ticket.ts";
import { command, TEXT_OR_JSON } from "./command.ts";
import {
  note,
  noteDiagnostics,
  print,
  ticketCommand,
} from "./terminal/output.ts";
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
  flags: TICKETS,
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
  flags: EVIDENCE,
  run: ([title], values) => tell(addTicket(title, values), values.tickets),
});

export const hit = command({
  operands: "ID",
  summary: "Count another occurrence of a ticket",
  example: "ticket hit tag-was-not-pushed --skill deploy",
  flags: EVIDENCE,
  run: ([id], values) => tell(hitTicket(id, values), values.tickets),
});

export const list = command({
  operands: "",
  summary: "Show the tickets by hits, and which are ripe",
  example: "ticket list",
  flags: { ...TICKETS, ...TEXT_OR_JSON },
  run(_, values) {
    const { tickets, diagnostics } = listTickets(values);
    if (values.format === "json") write("stdout", toJson({ tickets }));
    else if (tickets.length === 0) {
      note(`No tickets in ${ticketsFolder(values)}`);
    } else printTickets(tickets);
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

function tell(
  { ticket, outcome, similar, diagnostics }: Recorded,
  folder?: string,
): number {
  const { id, hits, status, ripe } = ticket;
  const state = ripe
    ? ', ripe for "skillcat improve"'
    : status === "open"
    ? ""
    : `, still ${status}`;
  print(`${OUTCOMES[outcome]} ${id} (${plural(hits, "hit")}${state})`);
  for (const other of similar) {
    print(`Similar: ${oneLine(other.title)}. If it is the same thing:`);
    print(`  ${ticketCommand("hit", other.id, folder)}`);
    print(`  ${ticketCommand("close", id, folder)} --reason duplicate`);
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
