// Opening, repeating and closing tickets.
import { child } from "../host/paths.ts";
import { linkTarget, stat } from "../host/read.ts";
import { makeFolder } from "../host/write.ts";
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
import { type Save, withLock } from "./lock.ts";
import {
  findTicket,
  readFolder,
  successorOf,
  type TicketOptions,
  ticketsFolder,
} from "./store.ts";
import {
  conversationKey,
  parseTicket,
  type Ticket,
  type TicketFile,
} from "./ticket.ts";
import { isSameTitle, slug } from "./titles.ts";

/** What recording an occurrence did. */
export interface Recorded {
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
 */
export function addTicket(title: string, options: HitOptions = {}): Recorded {
  checkTitle(title);
  lessonIn(options);
  const folder = ticketsFolder(options);
  makeFolder(folder);
  return withLock(folder, (save) => {
    const { files, diagnostics } = readFolder(folder);
    const known = withTitle(files, title);
    if (known) {
      return { ...raise(known, { ...options, title }, save), diagnostics };
    }
    const file = opened(freePath(folder, title), title, options);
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

export function opened(
  path: string,
  title: string,
  options: HitOptions,
  collected?: Collected,
): TicketFile {
  const blank = withKeys("---\nstatus: open\nhits: 1\n---\n", {
    title,
    mistake: collected?.mistake,
  });
  return parseTicket(
    path,
    withEvidence(parseTicket(path, blank), "opened", options, collected),
  );
}

/** Counts another occurrence of a ticket. Throws when there is no such ticket. */
export function hitTicket(id: string, options: HitOptions = {}): Recorded {
  if (options.title !== undefined) checkTitle(options.title);
  lessonIn(options);
  return change(
    id,
    options,
    (file, save, files) => raise(successorOf(file, files), options, save),
  );
}

/** Closes a ticket for good, so that `improve` passes it by. */
export function closeTicket(
  id: string,
  options: TicketOptions & { reason?: string } = {},
): Ticket {
  return change(id, options, (file, save) => {
    const event = options.reason ? `closed: ${options.reason}` : "closed";
    return saved(
      file,
      withHistory(withKeys(file.text, { status: "closed" }), event),
      save,
    );
  });
}

export function change<T>(
  id: string,
  options: TicketOptions,
  action: (file: TicketFile, save: Save, files: TicketFile[]) => T,
): T {
  const folder = ticketsFolder(options);
  if (!stat(folder)) throw new Error(`There are no tickets in ${folder}`);
  return withLock(
    folder,
    (save) => action(findTicket(folder, id), save, readFolder(folder).files),
  );
}

export function raise(
  file: TicketFile,
  options: HitOptions,
  save: Save,
  collected?: Collected,
): Recorded {
  const { ticket } = file;
  const { skill, conversation, count = true } = options;
  const done = (outcome: Recorded["outcome"], text: string) => ({
    ticket: saved(file, text, save),
    outcome,
    similar: [],
    diagnostics: [],
  });
  const reopening = {
    status: "open",
    reopened: localDate(),
    unhelpful: ticket.lesson?.text,
  };

  if (
    !count ||
    (conversation && file.conversations.includes(conversationKey(conversation)))
  ) {
    const isNewLesson =
      (lessonIn(options) ?? ticket.lesson)?.text !== ticket.lesson?.text;
    const isNews = isNewLesson || (skill && skill !== ticket.skill) ||
      newWording(ticket, options.title);
    // Only an open ticket's lesson reaches the skill.
    const text = !count && isNewLesson && ticket.status === "done"
      ? withKeys(file.text, { status: "open" })
      : file.text;
    const noted = () =>
      withEvidence(
        { ...file, text },
        "noted",
        count ? options : { ...options, conversation: undefined },
      );
    return done("already-counted", isNews ? noted() : file.text);
  }

  const hits = ticket.hits + 1;
  const isBack = ticket.status === "done";
  const text = withKeys(file.text, { hits, ...isBack && reopening });
  const event = `hit ${hits}${
    isBack ? ", reopened: the lesson did not help" : ""
  }`;
  return done(
    isBack ? "reopened" : "raised",
    withEvidence({ ...file, text }, event, options, collected),
  );
}

/** Writes the ticket, but only if it can be read again. */
export function saved(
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
  for (let count = 1;; count++) {
    const path = child(
      folder,
      `${localDate()}-${slug(title)}${count > 1 ? `-${count}` : ""}.md`,
    );
    if (!stat(path) && !linkTarget(path) && !taken.includes(path)) return path;
  }
}
