// What one hit adds to a ticket.
import { localDate } from "../text/date.ts";
import { quote } from "../text/escape.ts";
import { oneLine } from "../text/one_line.ts";
import { findSecrets } from "../text/secrets.ts";
import { withHistory, withKeys } from "./edit.ts";
import { markHit, replaced } from "./history.ts";
import { lessonProblem } from "./lesson.ts";
import { latestEntries, latestWordings } from "./lists.ts";
import type { TicketOptions } from "./store.ts";
import {
  conversationKey,
  KINDS,
  type Lesson,
  lessonKeys,
  type TicketFile,
} from "./ticket.ts";
import { newWording } from "./titles.ts";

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

/** Counts `count` more hits, which reopen a ticket that is done. `source` says where they are from. */
export function withHits(
  file: TicketFile,
  count: number,
  options: HitOptions,
  source = "",
): string {
  const { status, lesson, hits: before } = file.ticket;
  const hits = before + count;
  let text = withKeys(file.text, { hits });
  const step = before === 0 ? "opened" : `hit ${hits}`;
  let event = markHit(step, options.conversation) + source;
  if (status === "done") {
    const unhelpful = lesson?.text;
    text = withKeys(text, { status: "open", reopened: localDate(), unhelpful });
    event += ", reopened: the lesson did not help";
  }
  return withEvidence({ ...file, text }, event, options);
}

/** Records a new skill, lesson or wording without a hit. */
export function withNote(file: TicketFile, options: HitOptions): string {
  const { ticket, text: old } = file;
  const { skill, title, count = true } = options;
  const lesson = lessonIn(options);
  const isNewLesson = lesson &&
    (lesson.text !== ticket.lesson?.text || file.isLessonCopied);
  const isNewSkill = skill && (skill !== ticket.skill || file.isSkillGuessed);
  if (!isNewLesson && !isNewSkill && !newWording(ticket, title)) return old;
  if (count) return withEvidence(file, "noted", options);
  // Only an open ticket's lesson reaches the skill.
  const reopens = isNewLesson && ticket.status === "done";
  const text = reopens ? withKeys(old, { status: "open" }) : old;
  const uncounted = { ...options, conversation: undefined };
  return withEvidence({ ...file, text }, "noted", uncounted);
}

/** The front matter gets the newest skill and lesson; the history keeps them all. */
export function withEvidence(
  file: TicketFile,
  event: string,
  options: HitOptions,
): string {
  const { ticket, text } = file;
  const { skill, conversation } = options;
  const lesson = lessonIn(options);
  const wording = newWording(ticket, options.title);
  const facts = [
    event,
    conversation && `conversation ${quote(oneLine(conversation))}`,
    wording && `as ${quote(wording)}`,
    skill && `skill ${quote(skill)}`,
    replaced("skill", ticket.skill, skill),
    lesson && `${lesson.kind} ${quote(lesson.text)}`,
    !isUnsafe(file) && replaced("lesson", ticket.lesson?.text, lesson?.text),
  ];
  const keys = withKeys(text, {
    ...skill && { skill },
    ...lesson && lessonKeys(lesson),
    ...wording &&
      { wordings: latestWordings([...ticket.wordings ?? [], wording]) },
    conversations: latestEntries([
      ...file.conversations,
      conversation && conversationKey(conversation),
    ]),
  });
  return withHistory(keys, `${facts.filter(Boolean).join("; ")}.`);
}

/** Whether the ticket's lesson may hold a secret, and so must not be repeated anywhere. */
export function isUnsafe({ ticket, isLessonCopied }: TicketFile): boolean {
  return isLessonCopied || findSecrets(ticket.lesson?.text ?? "").length > 0;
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
