// The tickets folder: where it is, and what it holds.
import { basename, child, dirname } from "../host/paths.ts";
import { listFolder, stat } from "../host/read.ts";
import { reasonOf } from "../host/runtime.ts";
import { openProject, type ProjectOptions } from "../project/project.ts";
import { openTickets, type TicketsFolder } from "../project/writing.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { firstSide } from "../skills/front_matter/conflict.ts";
import { readWhole } from "../skills/read.ts";
import { didYouMean } from "../text/did_you_mean.ts";
import { quote } from "../text/escape.ts";
import { LINE_END } from "../text/lines.ts";
import { duplicateGroups } from "./duplicates.ts";
import {
  conflictLine,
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
  /** One for each ticket that could not be read. */
  diagnostics: Diagnostic[];
}

export function findTicketsFolder(
  options: TicketOptions,
  dirs?: string | string[],
): TicketsFolder {
  const settings = options.settings ?? (options.tickets ? false : undefined);
  return openTickets(openProject(dirs, { ...options, settings }));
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

interface FolderContents {
  files: TicketFile[];
  /** One side of each ticket with a merge conflict, so that it is not opened anew. */
  conflicted: TicketFile[];
  diagnostics: Diagnostic[];
}

export function readFolder(folder: string): FolderContents {
  const diagnostics: Diagnostic[] = [];
  const conflicted: TicketFile[] = [];
  const names = (stat(folder) ? listFolder(folder) : []).map(({ name }) => name)
    .filter((name) => /^(?!\.|readme\.).*\.md$/is.test(name));
  const files = names.flatMap((name) => {
    const path = child(folder, name);
    try {
      return readTicket(path);
    } catch (error) {
      const { text = "" } = readWhole(path);
      const line = conflictLine(text);
      if (line) conflicted.push(...parseFirstSide(path, text));
      diagnostics.push({
        rule: "ticket-broken",
        severity: "error",
        path,
        line: line || 1,
        message: `Not read as a ticket: ${reasonOf(error)}`,
        hint: line
          ? "Keep the history lines of both sides, so that every hit counts, and each key once. Then remove the markers."
          : "A ticket starts with front matter that has status: open and hits: 1.",
      });
      return [];
    }
  });
  files.sort((a, b) => b.ticket.hits - a.ticket.hits);
  return { files, conflicted, diagnostics };
}

function parseFirstSide(path: string, text: string): TicketFile[] {
  try {
    return [parseTicket(path, firstSide(text.split(LINE_END)).join("\n"))];
  } catch {
    return [];
  }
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
