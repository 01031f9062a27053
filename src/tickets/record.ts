// Opening, repeating and closing tickets.
import { child } from "../host/paths.ts";
import { linkTarget, stat } from "../host/read.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { localDate } from "../text/date.ts";
import { oneLine } from "../text/one_line.ts";
import { duplicatesAmong } from "./duplicates.ts";
import { withHistory, withKeys } from "./edit.ts";
import {
  type Collected,
  type HitOptions,
  lessonIn,
  newWording,
  titlesOf,
  withEvidence,
} from "./evidence.ts";
import { markHit } from "./history.ts";
import { type Save, withLock } from "./lock.ts";
import {
  findTicket,
  findTicketsFolder,
  readFolder,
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
import { isSameTitle, slug } from "./titles.ts";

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
export function addTicket(title: string, options: HitOptions = {}): Recorded {
  checkTitle(title);
  lessonIn(options);
  const tickets = findTicketsFolder(options);
  const { folder } = tickets;
  return withLock(tickets, (save) => {
    const { files, conflicted, diagnostics } = readFolder(folder);
    const same = withTitle([...files, ...conflicted], title);
    if (same) {
      // Looking a ticket up by its id throws the reason why it cannot be read.
      const existing = files.includes(same)
        ? same
        : findTicket(folder, same.ticket.id);
      return { ...raise(existing, { ...options, title }, save), diagnostics };
    }
    const file = newTicket(freePath(folder, title), title, options);
    save(file.ticket.path, file.text);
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
export function withTitle(
  files: TicketFile[],
  title: string,
): TicketFile | undefined {
  const same = files.filter(({ ticket }) =>
    titlesOf(ticket).some((other) => isSameTitle(other, title))
  )
    .map((file) => successorOf(file, files));
  return same.find(({ ticket }) => ticket.status === "open") ?? same[0];
}

export function newTicket(
  path: string,
  title: string,
  options: HitOptions,
  collected?: Collected,
): TicketFile {
  const blank = withKeys("---\nstatus: open\nhits: 1\n---\n", {
    title,
    mistake: collected?.mistake,
  });
  const file = parseTicket(path, blank);
  const event = markHit("opened", options.conversation);
  return parseTicket(path, withEvidence(file, event, options, collected));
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
  return changeTicket(
    id,
    options,
    (file, save) => raise(writableSuccessor(file), options, save),
  );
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
  return changeTicket(id, options, (file, save) => {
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
export function raise(
  file: TicketFile,
  options: HitOptions,
  save: Save,
  collected?: Collected,
): Recorded {
  const { conversation, count = true } = options;
  const isHit = count &&
    !(conversation &&
      file.conversations.includes(conversationKey(conversation)));
  const text = isHit
    ? withHit(file, options, collected)
    : withNote(file, options);
  const hit = file.ticket.status === "done" ? "reopened" : "raised";
  const outcome = isHit ? hit : "already-counted";
  const ticket = saveTicket(file, text, save);
  return { ticket, outcome, similar: [], diagnostics: [] };
}

function withHit(
  file: TicketFile,
  options: HitOptions,
  collected?: Collected,
): string {
  const hits = file.ticket.hits + 1;
  let text = withKeys(file.text, { hits });
  let event = markHit(`hit ${hits}`, options.conversation);
  if (file.ticket.status === "done") {
    const unhelpful = file.ticket.lesson?.text;
    text = withKeys(text, { status: "open", reopened: localDate(), unhelpful });
    event += ", reopened: the lesson did not help";
  }
  return withEvidence({ ...file, text }, event, options, collected);
}

/** Records a new skill, lesson or wording without a hit. */
function withNote(file: TicketFile, options: HitOptions): string {
  const { ticket, text: old } = file;
  const { skill, title, count = true } = options;
  const lesson = lessonIn(options);
  const isNewLesson = lesson && lesson.text !== ticket.lesson?.text;
  const isNewSkill = skill && (skill !== ticket.skill || file.isSkillGuessed);
  if (!isNewLesson && !isNewSkill && !newWording(ticket, title)) return old;
  if (count) return withEvidence(file, "noted", options);
  // Only an open ticket's lesson reaches the skill.
  const reopens = isNewLesson && ticket.status === "done";
  const text = reopens ? withKeys(old, { status: "open" }) : old;
  const uncounted = { ...options, conversation: undefined };
  return withEvidence({ ...file, text }, "noted", uncounted);
}

/** Writes the ticket, but only if it can be read again. */
export function saveTicket(
  { ticket: { path }, text: old }: TicketFile,
  text: string,
  save: Save,
): Ticket {
  const { ticket } = parseTicket(path, text);
  if (text !== old) save(path, text);
  return ticket;
}

export function freePath(
  folder: string,
  title: string,
  taken: string[] = [],
): string {
  const name = `${localDate()}-${slug(title)}`;
  for (let count = 1;; count++) {
    const path = child(folder, `${name}${count > 1 ? `-${count}` : ""}.md`);
    if (!stat(path) && !linkTarget(path) && !taken.includes(path)) return path;
  }
}
