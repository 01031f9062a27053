// Adds a hit, or only a skill or a lesson, to a ticket's text.
import { quote } from "../text/escape.ts";
import { oneLine } from "../text/lines.ts";
import {
  markReopened,
  setKeys,
  setLesson,
  trimList,
  trimWordings,
} from "./edit.ts";
import { findLessonProblem, mayHoldSecret } from "./lesson_safety.ts";
import type { TicketOptions } from "./store.ts";
import { conversationKey, type Lesson, type TicketFile } from "./ticket.ts";
import { appendHistory, noteReplaced } from "./ticket_history.ts";
import { newWording } from "./titles.ts";

/** What is known about one hit. */
export interface HitOptions extends TicketOptions {
  /** The skill that should have prevented it. */
  skill?: string;
  /** The lesson, as something to avoid. At most 500 characters. */
  pitfall?: string;
  /** The lesson, as a step to take. It cannot be given with `pitfall`. */
  procedure?: string;
  /** The conversation's id. Each conversation counts once for a ticket. */
  conversation?: string;
  /** For `hitTicket`, how the problem was worded this time. */
  title?: string;
  /** False records the skill or the lesson with no new hit. */
  count?: boolean;
}

/** Returns the lesson that the options give. Throws a `RangeError` for a bad one. */
export function readLessonOption(options: HitOptions): Lesson | undefined {
  const { pitfall, procedure } = options;
  if (pitfall === undefined && procedure === undefined) return undefined;
  if (pitfall !== undefined && procedure !== undefined) {
    throw new RangeError("A lesson is a pitfall or a procedure, not both");
  }
  const kind = pitfall === undefined ? "procedure" : "pitfall";
  const text = oneLine(options[kind]!);
  const problem = findLessonProblem(text);
  if (problem) throw new RangeError(`The ${kind} ${problem}`);
  return { kind, text };
}

/** Adds `count` hits, which reopen a done ticket. `source` goes into the history. */
export function addHits(
  file: TicketFile,
  count: number,
  options: HitOptions,
  source = "",
): string {
  const { ticket } = file;
  const hits = ticket.hits + count;
  let text = setKeys(file.text, { hits });
  let entry = ticket.hits === 0 ? "opened" : `hit ${hits}`;
  // Git merges two equal changes into one, so the hits of two branches must differ.
  const randomMark = Math.random().toString(36).slice(2, 8);
  if (!options.conversation) entry += ` (${randomMark})`;
  entry += source;
  if (ticket.status === "done") {
    text = markReopened(text, ticket);
    entry += ", reopened: the lesson did not help";
  }
  return addDetails({ ...file, text }, entry, options);
}

/** Records a new skill, lesson or wording without a hit. */
export function addNote(file: TicketFile, options: HitOptions): string {
  let { ticket, text } = file;
  const { skill, title, count = true } = options;
  const lesson = readLessonOption(options);
  const isNewLesson = lesson &&
    (lesson.text !== ticket.lesson?.text || file.isLessonCopied);
  const isNewSkill = skill && (skill !== ticket.skill || file.isSkillGuessed);
  if (!isNewLesson && !isNewSkill && !newWording(ticket, title)) return text;
  if (count) return addDetails(file, "noted", options);
  // Only an open ticket's lesson reaches the skill.
  if (isNewLesson && ticket.status === "done") {
    text = setKeys(text, { status: "open" });
  }
  const uncounted = { ...options, conversation: undefined };
  return addDetails({ ...file, text }, "noted", uncounted);
}

/** Puts the options into the front matter, and into a history line that starts with `entry`. */
export function addDetails(
  file: TicketFile,
  entry: string,
  options: HitOptions,
): string {
  let { ticket, text } = file;
  const { skill, conversation = "" } = options;
  const lesson = readLessonOption(options);
  const wording = newWording(ticket, options.title);
  if (skill) text = setKeys(text, { skill });
  if (lesson) text = setLesson(text, lesson);
  if (wording) {
    const wordings = trimWordings([...ticket.wordings ?? [], wording]);
    text = setKeys(text, { wordings });
  }
  const counted = conversation && conversationKey(conversation);
  const conversations = trimList([...file.conversations, counted]);
  text = setKeys(text, { conversations });
  const oldLesson = mayHoldSecret(file) ? undefined : ticket.lesson?.text;
  const facts = [
    entry,
    conversation && `conversation ${quote(oneLine(conversation))}`,
    wording && `as ${quote(wording)}`,
    skill && `skill ${quote(skill)}`,
    noteReplaced("skill", ticket.skill, skill),
    lesson && `${lesson.kind} ${quote(lesson.text)}`,
    noteReplaced("lesson", oldLesson, lesson?.text),
  ];
  return appendHistory(text, `${facts.filter(Boolean).join("; ")}.`);
}
