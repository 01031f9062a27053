// Reads all the tickets in a folder.
import { child } from "../host/paths.ts";
import { listFolder, stat } from "../host/read.ts";
import { errorReason } from "../host/runtime.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { keepFirstSide } from "../skills/front_matter/entries.ts";
import { tryReadTextFile } from "../skills/read.ts";
import { LINE_END } from "../text/lines.ts";
import { mergeSameTitles } from "./merge_in_memory.ts";
import { findConflictLine, parseTicket, type TicketFile } from "./ticket.ts";

interface TicketFiles {
  /** Most hits first. Those with the same title are merged, as the next write will store them. */
  files: TicketFile[];
  /** One side of each ticket that has a merge conflict, so that no second one is opened. */
  conflicted: TicketFile[];
  diagnostics: Diagnostic[];
}

/** It also matches the extensions that a ticket may get by mistake, which are reported. */
const TICKET_NAME = /^(?!\.|readme\.).*\.(?:md|markdown|txt|ya?ml)$/is;

const CONFLICT_HINT =
  "Keep the history lines of both sides, so that every hit counts, and each key once. Then remove the markers.";
const FORMAT_HINT =
  "A ticket is a .md file that starts with front matter that has status: open and hits: 1.";

/** Lists the tickets by name, which puts the oldest first. */
export function listTicketPaths(folder: string): string[] {
  return (stat(folder) ? listFolder(folder) : [])
    .filter(({ name }) => TICKET_NAME.test(name))
    .map(({ name }) => child(folder, name));
}

export function readTicketsFolder(folder: string): TicketFiles {
  return readTickets(listTicketPaths(folder));
}

export function readTickets(paths: string[]): TicketFiles {
  const stored: TicketFile[] = [];
  const conflicted: TicketFile[] = [];
  const diagnostics: Diagnostic[] = [];
  for (const path of paths) {
    const { text = "", problem } = tryReadTextFile(path);
    try {
      if (!/\.md$/i.test(path)) throw new Error("Its name does not end in .md");
      if (problem) throw new Error(problem.message);
      stored.push(parseTicket(path, text));
    } catch (error) {
      const conflictLine = findConflictLine(text);
      if (conflictLine) conflicted.push(...tryParseFirstSide(path, text));
      diagnostics.push({
        rule: "ticket-broken",
        severity: "error",
        path,
        line: conflictLine || 1,
        message: `Not read as a ticket: ${errorReason(error)}`,
        hint: conflictLine ? CONFLICT_HINT : FORMAT_HINT,
      });
    }
  }
  const files = mergeSameTitles(stored)
    .sort((a, b) => b.ticket.hits - a.ticket.hits);
  return { files, conflicted, diagnostics };
}

function tryParseFirstSide(path: string, text: string): TicketFile[] {
  try {
    return [parseTicket(path, keepFirstSide(text.split(LINE_END)).join("\n"))];
  } catch {
    return [];
  }
}
