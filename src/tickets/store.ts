// Finds the tickets folder, and lists, looks up and saves the tickets in it.
import { basename, dirname } from "../host/paths.ts";
import { stat } from "../host/read.ts";
import { openProject, type ProjectOptions } from "../project/project.ts";
import { openTickets, type TicketsFolder } from "../project/writing.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { didYouMean } from "../text/did_you_mean.ts";
import { quote } from "../text/escape.ts";
import { groupDuplicates } from "./duplicates.ts";
import { readTicketsFolder } from "./folder.ts";
import { type SaveFile, withTicketsLock } from "./lock.ts";
import {
  parseTicket,
  stripDate,
  type Ticket,
  type TicketFile,
} from "./ticket.ts";

/** Where the tickets are. */
export interface TicketOptions extends ProjectOptions {
  /** Default: `TICKETS_DIR`, the setting, or `tickets` beside the first skills directory. */
  tickets?: string;
}

/** The tickets, and the files that are not readable as tickets. */
export interface TicketList {
  /** Most hits first, then by id. */
  tickets: Ticket[];
  /** Groups of open tickets that may be one problem. It is absent when there are none. */
  duplicates?: Ticket[][];
  /** One for each ticket that could not be read. */
  diagnostics: Diagnostic[];
}

export function findTicketsFolder(options: TicketOptions): TicketsFolder {
  const settings = options.settings ?? (options.tickets ? false : undefined);
  return openTickets(openProject([], { ...options, settings }));
}

/**
 * Reads every ticket. A broken one gives a diagnostic, and a missing folder an empty list.
 *
 * ```ts
 * import { listTickets } from "skillcat";
 * console.log(listTickets().tickets.filter(({ ripe }) => ripe));
 * ```
 */
export function listTickets(options: TicketOptions = {}): TicketList {
  const { files, diagnostics } = readTicketsFolder(
    findTicketsFolder(options).folder,
  );
  const tickets = files.map(({ ticket }) => ticket);
  const duplicates = groupDuplicates(tickets);
  if (duplicates.length === 0) return { tickets, diagnostics };
  return { tickets, duplicates, diagnostics };
}

/** Finds a ticket by its id. The date may be left out if only one ticket matches. */
export function findTicket(folder: string, typed: string): TicketFile {
  const id = typed.replace(/\.md$/, "").normalize();
  const { files, diagnostics } = readTicketsFolder(folder);
  const ids = files.map(({ ticket }) => ticket.id);
  const exact = files.find(({ ticket }) => ticket.id.normalize() === id);
  if (exact) return exact;
  const matches = ids.filter((other) => stripDate(other.normalize()) === id);
  if (matches.length === 1) return files[ids.indexOf(matches[0])];
  if (matches.length > 1) {
    throw new Error(`${quote(typed)} could be ${matches.join(" or ")}`);
  }
  const broken = diagnostics.find(({ path }) =>
    [basename(path), stripDate(basename(path))].includes(`${id}.md`)
  );
  if (broken) {
    throw new Error(`${broken.path}: ${broken.message}. ${broken.hint}`);
  }
  const hint = didYouMean(id, ids);
  throw new Error(`No ticket in ${folder} has the id ${quote(typed)}${hint}`);
}

/** Returns the ticket that this one was merged into in the end, or else the ticket itself. */
export function followMerges(file: TicketFile, all: TicketFile[]): TicketFile {
  const seen = new Set<string>();
  while (file.ticket.into && !seen.has(file.ticket.id)) {
    const { id, into } = file.ticket;
    seen.add(id);
    file = all.find(({ ticket }) => ticket.id === into) ?? file;
  }
  return file;
}

/** Like {@linkcode followMerges}, but throws if the result has a git conflict. */
export function followMergesToWrite(file: TicketFile): TicketFile {
  if (!file.ticket.into) return file;
  const folder = dirname(file.ticket.path);
  const { files, conflicted } = readTicketsFolder(folder);
  const { id } = followMerges(file, [...files, ...conflicted]).ticket;
  return files.find(({ ticket }) => ticket.id === id) ?? findTicket(folder, id);
}

/** Locks the folder, and runs `action` with the ticket that has this id. */
export function changeTicket<T>(
  id: string,
  options: TicketOptions,
  action: (file: TicketFile, save: SaveFile, folder: string) => T,
): T {
  const tickets = findTicketsFolder(options);
  const { folder } = tickets;
  if (!stat(folder)) throw new Error(`There are no tickets in ${folder}`);
  return withTicketsLock(
    tickets,
    (save) => action(findTicket(folder, id), save, folder),
  );
}

/** Writes a ticket's new text, and the tickets that it absorbed. Throws if the text does not parse. */
export function saveTicket(
  file: TicketFile,
  text: string,
  save: SaveFile,
): Ticket {
  const { ticket } = parseTicket(file.ticket.path, text);
  if (text !== file.text || file.absorbed.length > 0) save(ticket.path, text);
  for (const other of file.absorbed) save(other.ticket.path, other.text);
  return ticket;
}
