// What one hit adds to a ticket.
import { quote } from "../text/escape.ts";
import { oneLine } from "../text/one_line.ts";
import { byteLength } from "../text/size.ts";
import { withHistory, withKeys } from "./edit.ts";
import { lessonProblem } from "./lesson.ts";
import type { TicketOptions } from "./store.ts";
import {
  conversationKey,
  KINDS,
  type Lesson,
  MAX_LISTED,
  type Ticket,
  type TicketFile,
} from "./ticket.ts";
import { isSameTitle } from "./titles.ts";

/** What is known of one hit. */
export interface HitOptions extends TicketOptions {
  /** The skill that should have prevented it. */
  skill?: string;
  /** The lesson, as something to avoid. At most 500 characters. */
  pitfall?: string;
  /** The lesson, as a step to take. Not together with `pitfall`. */
  procedure?: string;
  /** One id counts once for a ticket. */
  conversation?: string;
  /** For `hitTicket`: the words in which it was met this time. */
  title?: string;
  /** False records the skill or the lesson with no new hit. */
  count?: boolean;
}

/** What `ticket collect` adds to a hit. */
export interface Collected {
  mistake: string;
  /** Tells a fork's copy of the call from a new one. */
  call?: string;
  /** What the error was recognised by, and the wrong word. */
  error: string;
}

export function titlesOf({ title, wordings = [] }: Ticket): string[] {
  return [title, ...wordings];
}

export function newWording(ticket: Ticket, title?: string): string | undefined {
  return title && !titlesOf(ticket).some((other) => isSameTitle(other, title))
    ? oneLine(title)
    : undefined;
}

/** The front matter gets the newest skill and lesson; the history keeps them all. */
export function withEvidence(
  file: TicketFile,
  event: string,
  options: HitOptions,
  collected?: Collected,
): string {
  const { ticket, text } = file;
  const { skill, conversation } = options;
  const lesson = lessonIn(options);
  const wording = newWording(ticket, options.title);
  const replaced = (what: string, old?: string, now?: string) =>
    old && now && old !== now && `earlier ${what} ${quote(old)}`;
  const facts = [
    event,
    conversation && `conversation ${quote(oneLine(conversation))}`,
    wording && `as ${quote(wording)}`,
    skill && `skill ${quote(skill)}`,
    replaced("skill", ticket.skill, skill),
    lesson && `${lesson.kind} ${quote(lesson.text)}`,
    replaced("lesson", ticket.lesson?.text, lesson?.text),
    collected && `error ${quote(collected.error)}`,
  ];
  const keys = withKeys(text, {
    ...skill && { skill },
    ...lesson &&
      { pitfall: undefined, procedure: undefined, [lesson.kind]: lesson.text },
    ...wording &&
      { wordings: latestWordings([...ticket.wordings ?? [], wording]) },
    conversations: latestEntries([
      ...file.conversations,
      conversation && conversationKey(conversation),
    ]),
    calls: latestEntries([...file.calls, collected?.call]),
  });
  return withHistory(keys, `${facts.filter(Boolean).join("; ")}.`);
}

/** The latest entries of a list, each once; undefined for none. */
export function latestEntries(
  all: (string | undefined)[],
): string[] | undefined {
  const items = [...new Set(all)].filter((item) => item) as string[];
  return items.length > 0 ? items.slice(-MAX_LISTED) : undefined;
}

/** As many of the latest as fit in 3,000 bytes. The history has them all. */
export function latestWordings(all: string[]): string[] {
  return byteLength(all.join()) > 3000 ? latestWordings(all.slice(1)) : all;
}

export function lessonIn(options: HitOptions): Lesson | undefined {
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
