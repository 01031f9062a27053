// Finds the tickets folder, and the tickets in it.
import { basename, dirname } from "../host/paths.ts";
import { openProject, type ProjectOptions } from "../project/project.ts";
import { openTickets, type TicketsFolder } from "../project/writing.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { didYouMean } from "../text/did_you_mean.ts";
import { quote } from "../text/escape.ts";
import { duplicateGroups } from "./duplicates.ts";
import { readFolder } from "./folder.ts";
import { shortName, type Ticket, type TicketFile } from "./ticket.ts";

/** Where the tickets are. */
export interface TicketOptions extends ProjectOptions {
  /** Default: `TICKETS_DIR`, the setting, or `tickets` beside the first skills directory. */
  tickets?: string;
}

/** The tickets, and the files that are not readable as tickets. */
export interface TicketList {
  /** Most hits first, then by id. */
  tickets: Ticket[];
  /** Groups of open tickets that may be one problem; absent with none. */
  duplicates?: Ticket[][];
  /** One for each ticket that could not be read. */
  diagnostics: Diagnostic[];
}

export function findTicketsFolder(options: TicketOptions): TicketsFolder {
  const settings = options.settings ?? (options.tickets ? false : undefined);
  return openTickets(openProject([], { ...options, settings }));
}

/**
 * Reads every ticket. A broken one is a diagnostic; a missing folder has none.
 *
 * ```ts
 * import { listTickets } from "skillcat";
 * console.log(listTickets().tickets.filter(({ ripe }) => ripe));
 * ```
 */
export function listTickets(options: TicketOptions = {}): TicketList {
  const { files, diagnostics } = readFolder(findTicketsFolder(options).folder);
  const duplicates = duplicateGroups(files);
  return {
    tickets: files.map(({ ticket }) => ticket),
    ...duplicates.length > 0 && { duplicates },
    diagnostics,
  };
}

/** Finds a ticket by its id, which may lack its date where that is clear. */
export function findTicket(folder: string, typed: string): TicketFile {
  const id = typed.replace(/\.md$/, "").normalize();
  const { files, diagnostics } = readFolder(folder);
  const named = (name: (id: string) => string) =>
    files.filter(({ ticket }) => name(ticket.id.normalize()) === id);
  const [exact] = named(String);
  const matches = exact ? [exact] : named(shortName);
  if (matches.length === 1) return matches[0];
  const idsOf = (files: TicketFile[]) => files.map(({ ticket }) => ticket.id);
  if (matches.length > 1) {
    throw new Error(`${quote(typed)} could be ${idsOf(matches).join(" or ")}`);
  }
  const broken = diagnostics.find(({ path }) =>
    [basename(path), shortName(basename(path))].includes(`${id}.md`)
  );
  if (broken) {
    throw new Error(`${broken.path}: ${broken.message}. ${broken.hint}`);
  }
  const hint = didYouMean(id, idsOf(files));
  throw new Error(`No ticket in ${folder} has the id ${quote(typed)}${hint}`);
}

/** Like {@linkcode successorOf}, but throws when that ticket has a merge conflict. */
export function writableSuccessor(file: TicketFile): TicketFile {
  if (!file.ticket.into) return file;
  const folder = dirname(file.ticket.path);
  const { files, conflicted } = readFolder(folder);
  const { id } = successorOf(file, [...files, ...conflicted]).ticket;
  return files.find(({ ticket }) => ticket.id === id) ?? findTicket(folder, id);
}

/** The ticket itself or, once it is merged, the one that took it over. */
export function successorOf(file: TicketFile, files: TicketFile[]): TicketFile {
  const seen = new Set<string>();
  let last = file;
  while (last.ticket.into && !seen.has(last.ticket.id)) {
    seen.add(last.ticket.id);
    const { into } = last.ticket;
    last = files.find(({ ticket }) => ticket.id === into) ?? last;
  }
  return last;
}
