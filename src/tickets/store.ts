// The tickets folder: where it is, and what it holds.
import { basename, child } from "../host/paths.ts";
import { listFolder, stat } from "../host/read.ts";
import { reasonOf } from "../host/runtime.ts";
import { openProject, type ProjectOptions } from "../project/project.ts";
import { ticketsIn } from "../project/writing.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { readWhole } from "../skills/read.ts";
import { compare } from "../text/compare.ts";
import { didYouMean } from "../text/did_you_mean.ts";
import { quote } from "../text/escape.ts";
import { duplicateGroups } from "./duplicates.ts";
import {
  parseTicket,
  shortName,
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
  /** Groups of open tickets that may be one problem; absent with none. */
  duplicates?: Ticket[][];
  diagnostics: Diagnostic[];
}

export function ticketsFolder(
  options: TicketOptions,
  dirs?: string | string[],
): string {
  const settings = options.settings ?? (options.tickets ? false : undefined);
  return ticketsIn(openProject(dirs, { ...options, settings }));
}

/** Reads every ticket. A broken one is a diagnostic; a missing folder has none. */
export function listTickets(options: TicketOptions = {}): TicketList {
  const { files, diagnostics } = readFolder(ticketsFolder(options));
  const duplicates = duplicateGroups(files);
  return {
    tickets: files.map(({ ticket }) => ticket),
    ...duplicates.length > 0 && { duplicates },
    diagnostics,
  };
}

export function readFolder(
  folder: string,
): { files: TicketFile[]; diagnostics: Diagnostic[] } {
  const diagnostics: Diagnostic[] = [];
  const names = (stat(folder) ? listFolder(folder) : []).map(({ name }) => name)
    .filter((name) => /^(?!\.|readme\.).*\.md$/is.test(name)).sort(compare);
  const files = names.flatMap((name) => {
    const path = child(folder, name);
    try {
      return readTicket(path);
    } catch (error) {
      diagnostics.push({
        rule: "ticket-broken",
        severity: "error",
        path,
        line: 1,
        message: `Not read as a ticket: ${reasonOf(error)}`,
        hint:
          "A ticket starts with front matter that has status: open and hits: 1.",
      });
      return [];
    }
  });
  return {
    files: files.sort((a, b) => b.ticket.hits - a.ticket.hits),
    diagnostics,
  };
}

export function readTicket(path: string): TicketFile {
  const { text, problem } = readWhole(path);
  if (problem) throw new Error(problem.message);
  return parseTicket(path, text);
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
  const ids = (matches.length > 1 ? matches : files).map(({ ticket }) =>
    ticket.id
  );
  if (matches.length > 1) {
    throw new Error(`${quote(typed)} could be ${ids.join(" or ")}`);
  }
  const broken = diagnostics.find(({ path }) =>
    [basename(path), shortName(basename(path))].includes(`${id}.md`)
  );
  if (broken) throw new Error(`${broken.path}: ${broken.message}`);
  throw new Error(
    `No ticket in ${folder} has the id ${quote(typed)}${didYouMean(id, ids)}`,
  );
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
