// Opens, raises and closes tickets.
import { child } from "../host/paths.ts";
import { linkTarget, stat } from "../host/read.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { localDate } from "../text/format.ts";
import { oneLine } from "../text/lines.ts";
import { byteLength } from "../text/size.ts";
import { addFailure, findByFailure, loadFailure } from "./collect.ts";
import { createDuplicateFinder } from "./duplicates.ts";
import { setKeys } from "./edit.ts";
import { readTicketsFolder } from "./folder.ts";
import { addHits, addNote, type HitOptions, readLessonOption } from "./hits.ts";
import { type SaveFile, withTicketsLock } from "./lock.ts";
import {
  changeTicket,
  findTicket,
  findTicketsFolder,
  followMerges,
  followMergesToWrite,
  saveTicket,
  type TicketOptions,
} from "./store.ts";
import {
  conversationKey,
  parseTicket,
  type Ticket,
  type TicketFile,
} from "./ticket.ts";
import { appendHistory } from "./ticket_history.ts";
import { hasTitle } from "./titles.ts";

/** What is known about a problem that gets a ticket. */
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
  /** For a new ticket, the others that may be about the same problem. */
  similar: Ticket[];
  /** One for each ticket that could not be read. */
  diagnostics: Diagnostic[];
}

const MAX_TITLE = 300;
const MAX_SLUG_BYTES = 60;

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
  readLessonOption(options); // A bad lesson throws before the folder is made.
  const key = options.failure;
  const failure = key === undefined ? undefined : loadFailure(key, options);
  const tickets = findTicketsFolder(options);
  const { folder } = tickets;
  return withTicketsLock(tickets, (save) => {
    const { files, conflicted, diagnostics } = readTicketsFolder(folder);
    const all = [...files, ...conflicted];
    const same = (failure && findByFailure(all, failure.key)) ??
      findByTitle(all, title);
    if (same) {
      // For a ticket with a git conflict, `findTicket` throws the explanation.
      const isReadable = files.includes(same);
      const file = isReadable ? same : findTicket(folder, same.ticket.id);
      const text = failure
        ? addFailure(file, failure, { ...options, title })
        : addRepeat(file, { ...options, title });
      return { ...saveHit(file, text, save), diagnostics };
    }
    const blank = parseTicket(
      chooseTicketPath(folder, title),
      setKeys("---\nstatus: open\nhits: 0\n---\n", { title }),
    );
    const text = failure
      ? addFailure(blank, failure, options)
      : addHits(blank, 1, options);
    const ticket = saveTicket(blank, text, save);
    const findSimilar = createDuplicateFinder(files.map((one) => one.ticket));
    const similar = findSimilar(ticket);
    return { ticket, outcome: "opened", similar, diagnostics };
  });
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
  readLessonOption(options);
  return changeTicket(id, options, (named, save) => {
    const file = followMergesToWrite(named);
    return saveHit(file, addRepeat(file, options), save);
  });
}

/**
 * Closes a ticket for good, so that `improve` skips it.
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
  return changeTicket(id, options, (named, save, folder) => {
    // If it is so far merged only in memory, the ticket that absorbed it is closed.
    const isNamed = ({ ticket }: TicketFile) => ticket.id === named.ticket.id;
    const { files } = readTicketsFolder(folder);
    const file = files.find(({ absorbed }) => absorbed.some(isNamed)) ?? named;
    const entry = options.reason ? `closed: ${options.reason}` : "closed";
    const text = setKeys(file.text, { status: "closed" });
    return saveTicket(file, appendHistory(text, entry), save);
  });
}

function checkTitle(title: string): void {
  if (oneLine(title) !== "" && title.length <= MAX_TITLE) return;
  throw new RangeError(
    `A ticket's title must have 1 to ${MAX_TITLE} characters`,
  );
}

/** Finds the ticket that a title raises. It follows merges, and prefers an open one. */
function findByTitle(all: TicketFile[], title: string): TicketFile | undefined {
  const same = all.filter(({ ticket }) => hasTitle(ticket, title))
    .map((file) => followMerges(file, all));
  return same.find(({ ticket }) => ticket.status === "open") ?? same[0];
}

/** Counts a hit, unless the conversation already has one or `count` is false. */
function addRepeat(file: TicketFile, options: HitOptions): string {
  const { conversation, count = true } = options;
  const isCounted = conversation &&
    file.conversations.includes(conversationKey(conversation));
  if (!count || isCounted) return addNote(file, options);
  return addHits(file, 1, options);
}

function saveHit(file: TicketFile, text: string, save: SaveFile): Recorded {
  const ticket = saveTicket(file, text, save);
  let outcome: Recorded["outcome"] = "already-counted";
  if (ticket.hits > file.ticket.hits) {
    outcome = file.ticket.status === "done" ? "reopened" : "raised";
  }
  return { ticket, outcome, similar: [], diagnostics: [] };
}

/** Returns an unused path made of today's date and the title's words, in any script. */
function chooseTicketPath(folder: string, title: string): string {
  const [first = "ticket", ...words] =
    title.normalize().toLowerCase().match(/[\p{L}\p{M}\p{N}]{1,20}/gu) ?? [];
  let slug = first;
  for (const word of words) {
    if (byteLength(`${slug}-${word}`) > MAX_SLUG_BYTES) break;
    slug += `-${word}`;
  }
  for (let count = 1;; count++) {
    const suffix = count > 1 ? `-${count}` : "";
    const path = child(folder, `${localDate()}-${slug}${suffix}.md`);
    if (!stat(path) && !linkTarget(path)) return path;
  }
}
