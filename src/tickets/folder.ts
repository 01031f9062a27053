// Reads a tickets folder.
import { child } from "../host/paths.ts";
import { listFolder, stat } from "../host/read.ts";
import { errorReason } from "../host/runtime.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { firstSide } from "../skills/front_matter/conflict.ts";
import { readWhole } from "../skills/read.ts";
import { LINE_END } from "../text/lines.ts";
import { joinSameTitles } from "./join.ts";
import { conflictLine, parseTicket, type TicketFile } from "./ticket.ts";

interface FolderContents {
  /** Most hits first. Those with one title are joined, as the next write will store them. */
  files: TicketFile[];
  /** One side of each ticket with a merge conflict, so that it is not opened anew. */
  conflicted: TicketFile[];
  diagnostics: Diagnostic[];
}

/** With the endings under which a ticket may be saved by mistake. */
const TICKET_NAME = /^(?!\.|readme\.).*\.(?:md|markdown|txt|ya?ml)$/is;

/** By name, and so the oldest first. */
export function ticketPaths(folder: string): string[] {
  return (stat(folder) ? listFolder(folder) : [])
    .filter(({ name }) => TICKET_NAME.test(name))
    .map(({ name }) => child(folder, name));
}

export function readFolder(folder: string): FolderContents {
  return readTickets(ticketPaths(folder));
}

export function readTickets(paths: string[]): FolderContents {
  const diagnostics: Diagnostic[] = [];
  const conflicted: TicketFile[] = [];
  const stored = paths.flatMap((path) => {
    const { text = "", problem } = readWhole(path);
    try {
      if (!/\.md$/i.test(path)) throw new Error("Its name does not end in .md");
      if (problem) throw new Error(problem.message);
      return parseTicket(path, text);
    } catch (error) {
      const line = conflictLine(text);
      if (line) conflicted.push(...parseFirstSide(path, text));
      diagnostics.push({
        rule: "ticket-broken",
        severity: "error",
        path,
        line: line || 1,
        message: `Not read as a ticket: ${errorReason(error)}`,
        hint: line
          ? "Keep the history lines of both sides, so that every hit counts, and each key once. Then remove the markers."
          : "A ticket is a .md file that starts with front matter that has status: open and hits: 1.",
      });
      return [];
    }
  });
  const files = joinSameTitles(stored)
    .sort((a, b) => b.ticket.hits - a.ticket.hits);
  return { files, conflicted, diagnostics };
}

function parseFirstSide(path: string, text: string): TicketFile[] {
  try {
    return [parseTicket(path, firstSide(text.split(LINE_END)).join("\n"))];
  } catch {
    return [];
  }
}
