// Opening, repeating and closing tickets.
import { child } from "../host/paths.ts";
import { linkTarget, stat } from "../host/read.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { localDate } from "../text/date.ts";
import { oneLine } from "../text/one_line.ts";
import { withFailure } from "./collect.ts";
import { duplicatesAmong } from "./duplicates.ts";
import { withHistory, withKeys } from "./edit.ts";
import { type HitOptions, lessonIn, withHits, withNote } from "./evidence.ts";
import { readFailure, withOccurrences } from "./filed_failure.ts";
import { readFolder } from "./folder.ts";
import { type Save, withLock } from "./lock.ts";
import {
  findTicket,
  findTicketsFolder,
  successorOf,
  type TicketOptions,
  writableSuccessor,
} from "./store.ts";
import {
  conversationKey,
  parseTicket,
  type Ticket,
  type TicketFile,
} from "./ticket.ts";
import { isSameTitle, slug, titlesOf } from "./titles.ts";

/** What is known of a problem that gets a ticket. */
export interface AddOptions extends HitOptions {
  /** A key from `findFailures`. Each of its conversations is a hit. */
  failure?: string;
}

/** What recording a hit did. */
export interface Recorded {
  /** The ticket as it is now. */
  ticket: Ticket;
  /** With `count: false` it is `already-counted`. */
  outcome: "opened" | "raised" | "reopened" | "already-counted";
  /** For a new ticket: others that may be about the same thing. */
  similar: Ticket[];
  /** Broken tickets that were met. */
  diagnostics: Diagnostic[];
}

const MAX_TITLE = 300;

/**
 * Opens a ticket with one hit, or raises the one that has the same title.
 * Throws a `RangeError` for an empty or overlong title or lesson.
 *
 * ```ts
 * import { addTicket } from "skillcat";
 * console.log(addTicket("The build needs Node 22").outcome);
 * ```
 */
export function addTicket(title: string, options: AddOptions = {}): Recorded {
  checkTitle(title);
  lessonIn(options);
  const failure = readFailure(options);
  const tickets = findTicketsFolder(options);
  const { folder } = tickets;
  return withLock(tickets, (save) => {
    const { files, conflicted, diagnostics } = readFolder(folder);
    const all = [...files, ...conflicted];
    const same = (failure && withFailure(all, failure.key)) ??
      withTitle(all, title);
    if (same) {
      // Looking a ticket up by its id throws the reason why it cannot be read.
      const existing = files.includes(same)
        ? same
        : findTicket(folder, same.ticket.id);
      const evidence = { ...options, title };
      const text = failure
        ? withOccurrences(existing, failure, evidence)
        : withRepeat(existing, evidence);
      return { ...record(existing, text, save), diagnostics };
    }
    const blank = parseTicket(
      freePath(folder, title),
      withKeys("---\nstatus: open\nhits: 0\n---\n", { title }),
    );
    const text = failure
      ? withOccurrences(blank, failure, options)
      : withHits(blank, 1, options);
    const file = parseTicket(blank.ticket.path, text);
    save(file.ticket.path, text);
    const similar = duplicatesAmong(files)(file).map(({ ticket }) => ticket);
    return { ticket: file.ticket, outcome: "opened", similar, diagnostics };
  });
}

function checkTitle(title: string): void {
  if (oneLine(title) !== "" && title.length <= MAX_TITLE) return;
  throw new RangeError(
    `A ticket's title must have 1 to ${MAX_TITLE} characters`,
  );
}

/** The ticket that a title raises: an open one first, and never a merged one. */
function withTitle(
  files: TicketFile[],
  title: string,
): TicketFile | undefined {
  const same = files.filter(({ ticket }) =>
    titlesOf(ticket).some((other) => isSameTitle(other, title))
  )
    .map((file) => successorOf(file, files));
  return same.find(({ ticket }) => ticket.status === "open") ?? same[0];
}

/**
 * Counts another hit of a ticket. Throws when there is no such ticket.
 *
 * ```ts
 * import { addTicket, hitTicket } from "skillcat";
 * const { ticket } = addTicket("The build needs Node 22");
 * console.log(hitTicket(ticket.id).ticket.hits);
 * ```
 */
export function hitTicket(id: string, options: HitOptions = {}): Recorded {
  if (options.title !== undefined) checkTitle(options.title);
  lessonIn(options);
  return changeTicket(id, options, (named, save) => {
    const file = writableSuccessor(named);
    return record(file, withRepeat(file, options), save);
  });
}

/**
 * Closes a ticket for good, so that `improve` passes it by.
 *
 * ```ts
 * import { addTicket, closeTicket } from "skillcat";
 * const { ticket } = addTicket("The build needs Node 22");
 * console.log(closeTicket(ticket.id, { reason: "We upgraded" }).status);
 * ```
 */
export function closeTicket(
  id: string,
  options: TicketOptions & { reason?: string } = {},
): Ticket {
  return changeTicket(id, options, (named, save, files) => {
    // One that is only joined in memory is closed with the rest of its title.
    const file = files.find(({ absorbed }) =>
      absorbed?.some(({ ticket }) =>
        ticket.id === named.ticket.id
      )
    ) ?? named;
    const event = options.reason ? `closed: ${options.reason}` : "closed";
    const text = withKeys(file.text, { status: "closed" });
    return saveTicket(file, withHistory(text, event), save);
  });
}

export function changeTicket<T>(
  id: string,
  options: TicketOptions,
  action: (file: TicketFile, save: Save, files: TicketFile[]) => T,
): T {
  const tickets = findTicketsFolder(options);
  const { folder } = tickets;
  if (!stat(folder)) throw new Error(`There are no tickets in ${folder}`);
  return withLock(
    tickets,
    (save) => action(findTicket(folder, id), save, readFolder(folder).files),
  );
}

/** Counts a hit, unless the conversation has had one or `count` is false. */
function withRepeat(file: TicketFile, options: HitOptions): string {
  const { conversation, count = true } = options;
  const isCounted = conversation &&
    file.conversations.includes(conversationKey(conversation));
  return count && !isCounted
    ? withHits(file, 1, options)
    : withNote(file, options);
}

function record(file: TicketFile, text: string, save: Save): Recorded {
  const { hits, status } = file.ticket;
  const ticket = saveTicket(file, text, save);
  const hit = status === "done" ? "reopened" : "raised";
  const outcome = ticket.hits > hits ? hit : "already-counted";
  return { ticket, outcome, similar: [], diagnostics: [] };
}

/** Writes the ticket, but only if it can be read again. */
export function saveTicket(
  { ticket: { path }, text: old, absorbed = [] }: TicketFile,
  text: string,
  save: Save,
): Ticket {
  const { ticket } = parseTicket(path, text);
  if (text !== old || absorbed.length > 0) save(path, text);
  for (const other of absorbed) save(other.ticket.path, other.text);
  return ticket;
}

function freePath(folder: string, title: string): string {
  const name = `${localDate()}-${slug(title)}`;
  for (let count = 1;; count++) {
    const path = child(folder, `${name}${count > 1 ? `-${count}` : ""}.md`);
    if (!stat(path) && !linkTarget(path)) return path;
  }
}
