// Opening, repeating and closing tickets.
import { child } from "../host/paths.ts";
import { linkTarget, stat } from "../host/read.ts";
import { makeFolder } from "../host/write.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { quote } from "../text/escape.ts";
import { oneLine } from "../text/one_line.ts";
import { lessonProblem } from "./lesson.ts";
import { type Save, withLock } from "./lock.ts";
import {
  findTicket,
  readFolder,
  type TicketOptions,
  ticketsFolder,
} from "./store.ts";
import {
  KINDS,
  type Lesson,
  parseTicket,
  type Ticket,
  type TicketFile,
  today,
  withHistory,
  withKeys,
} from "./ticket.ts";
import { isSameTitle, isSimilarTitle, slug } from "./titles.ts";

/** What is known of one occurrence. */
export interface HitOptions extends TicketOptions {
  /** The skill that should have prevented it. */
  skill?: string;
  /** The lesson, as something to avoid. At most 500 characters. */
  pitfall?: string;
  /** The lesson, as a step to take. Not together with `pitfall`. */
  procedure?: string;
  /** One id counts once for a ticket. */
  conversation?: string;
}

/** What recording an occurrence did. */
export interface Recorded {
  ticket: Ticket;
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
  if (oneLine(title) === "" || title.length > MAX_TITLE) {
    throw new RangeError(
      `A ticket's title must have 1 to ${MAX_TITLE} characters`,
    );
  }
  const lesson = lessonIn(options);
  const folder = ticketsFolder(options);
  makeFolder(folder);
  return withLock(folder, (save) => {
    const { files, diagnostics } = readFolder(folder);
    const same = files.filter(({ ticket }) => isSameTitle(ticket.title, title));
    const known = same.find(({ ticket }) => ticket.status === "open") ??
      same[0];
    if (known) return { ...raise(known, lesson, options, save), diagnostics };

    const blank = withKeys("---\nstatus: open\nhits: 1\n---\n", { title });
    const file = parseTicket(freePath(folder, title), blank);
    const text = withEvidence(file, "opened", lesson, options);
    return {
      ticket: saved(file, text, save),
      outcome: "opened",
      similar: files.map(({ ticket }) => ticket).filter((other) =>
        isSimilarTitle(other.title, title)
      ),
      diagnostics,
    };
  });
}

/** Counts another occurrence of a ticket. Throws when there is no such ticket. */
export function hitTicket(id: string, options: HitOptions = {}): Recorded {
  const lesson = lessonIn(options);
  return change(
    id,
    options,
    (file, save) => raise(file, lesson, options, save),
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

function change<T>(
  id: string,
  options: TicketOptions,
  action: (file: TicketFile, save: Save) => T,
): T {
  const folder = ticketsFolder(options);
  if (!stat(folder)) throw new Error(`There are no tickets in ${folder}`);
  return withLock(folder, (save) => action(findTicket(folder, id), save));
}

function raise(
  file: TicketFile,
  lesson: Lesson | undefined,
  options: HitOptions,
  save: Save,
): Recorded {
  const { ticket } = file;
  const done = (outcome: Recorded["outcome"], text: string) => (
    { ticket: saved(file, text, save), outcome, similar: [], diagnostics: [] }
  );
  if (
    options.conversation && file.text.includes(countedIn(options.conversation))
  ) {
    const isNews = (lesson && lesson.text !== ticket.lesson?.text) ||
      (options.skill && options.skill !== ticket.skill);
    return done(
      "already-counted",
      isNews ? withEvidence(file, "noted", lesson, options) : file.text,
    );
  }

  const hits = ticket.hits + 1;
  const isBack = ticket.status === "done";
  const text = withKeys(file.text, {
    hits,
    ...isBack &&
      { status: "open", reopened: today(), unhelpful: ticket.lesson?.text },
  });
  const event = isBack
    ? `hit ${hits}, reopened: the lesson did not help`
    : `hit ${hits}`;
  return done(
    isBack ? "reopened" : "raised",
    withEvidence({ ...file, text }, event, lesson, options),
  );
}

/** The front matter gets the newest skill and lesson; the history keeps them all. */
export function withEvidence(
  { ticket, text }: TicketFile,
  event: string,
  lesson: Lesson | undefined,
  { skill, conversation }: HitOptions,
): string {
  const isReplaced = (old?: string, now?: string) =>
    old && now && old !== now && !text.includes(`${quote(old)};`) &&
    !text.includes(`${quote(old)}.`);
  const facts = [
    event,
    conversation && countedIn(conversation),
    skill && `skill ${quote(skill)}`,
    isReplaced(ticket.skill, skill) && `earlier skill ${quote(ticket.skill!)}`,
    lesson && `${lesson.kind} ${quote(lesson.text)}`,
    isReplaced(ticket.lesson?.text, lesson?.text) &&
    `earlier lesson ${quote(ticket.lesson!.text)}`,
  ];
  const keys = withKeys(text, {
    ...skill && { skill },
    ...lesson &&
      { pitfall: undefined, procedure: undefined, [lesson.kind]: lesson.text },
  });
  return withHistory(keys, `${facts.filter(Boolean).join("; ")}.`);
}

/** How the history marks a conversation, and so how we know that it has counted. */
function countedIn(conversation: string): string {
  return `conversation ${quote(oneLine(conversation))}`;
}

function lessonIn(options: HitOptions): Lesson | undefined {
  const [kind, other] = KINDS.filter((kind) => options[kind] !== undefined);
  if (other) {
    throw new RangeError("A lesson is a pitfall or a procedure, not both");
  }
  if (!kind) return undefined;
  const text = oneLine(options[kind]!);
  const problem = lessonProblem(text);
  if (problem) throw new RangeError(`The ${kind} ${problem}`);
  return { kind, text };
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

function freePath(folder: string, title: string): string {
  for (let count = 1;; count++) {
    const path = child(
      folder,
      `${today()}-${slug(title)}${count > 1 ? `-${count}` : ""}.md`,
    );
    if (!stat(path) && !linkTarget(path)) return path;
  }
}
