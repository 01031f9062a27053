// Writes a chosen lesson, and marks its ticket done.
import { shortPath } from "../host/paths.ts";
import type { Change } from "../skills/change.ts";
import type { WriteGuard } from "../skills/write_guard.ts";
import { localDate } from "../text/date.ts";
import type { Teaching } from "./copies.ts";
import { withHistory, withKeys } from "./edit.ts";
import { withEvidence } from "./evidence.ts";
import type { Save } from "./lock.ts";
import { saveTicket } from "./record.ts";
import {
  type Lesson,
  parseTicket,
  type Ticket,
  type TicketFile,
} from "./ticket.ts";

export type Read = (path: string) => string | undefined;

/** A choice, with the way to write it. */
export interface Plan {
  lesson: Lesson;
  /** Absent when the lesson goes to the file. */
  skill?: string;
  /** Where the lesson goes, as a message says it. */
  place: string;
  guard: WriteGuard;
  teach(read: Read): Teaching;
}

export interface Learned {
  ticket: Ticket;
  message: string;
  notes: string[];
  changes: Change[];
}

/**
 * The order makes it safe to be killed: the choice goes into the ticket, then
 * the line into the skill, and only then is the ticket done. The next run makes
 * the same choice, and finds the line if it is there.
 */
export function learn(
  file: TicketFile,
  plan: Plan,
  read: Read,
  save: Save,
): Learned {
  const { ticket: { path }, text: before, absorbed = [] } = file;
  const { changes, equal, differing } = plan.teach(read);
  const chosen = withChoice(file, plan);
  const verb = changes.length > 0 ? "added to" : "already in";
  const message = `${verb} ${plan.place}: ${plan.lesson.text}`;
  // A failure needs the moment, to tell which conversations came later.
  const learned = file.failures.length > 0
    ? new Date().toISOString()
    : localDate();
  const marked = withKeys(chosen, { status: "done", learned });
  const after = withHistory(marked, `done, ${message}`);
  const done = parseTicket(path, after).ticket;

  saveTicket(file, chosen, save);
  for (const change of changes) save(change.path, change.after!, plan.guard);
  save(path, after);
  return {
    ticket: done,
    message: message[0].toUpperCase() + message.slice(1),
    notes: [
      ...absorbed.map(({ ticket }) =>
        `Merged, as it has the same title: ${ticket.id}`
      ),
      ...equal.map((copy) => `Its copy has the lesson too: ${shortPath(copy)}`),
      ...differing.map((copy) =>
        `This copy differs, and was left alone: ${shortPath(copy)}`
      ),
    ],
    changes: [...changes, { path, before, after }],
  };
}

function withChoice(file: TicketFile, { skill, lesson }: Plan): string {
  const { ticket, isSkillGuessed } = file;
  const text = isSkillGuessed
    ? withKeys(file.text, { skill: undefined })
    : file.text;
  const isNewLesson = lesson.text !== ticket.lesson?.text;
  const isNewSkill = skill && (skill !== ticket.skill || isSkillGuessed);
  if (!isNewSkill && !isNewLesson) return text;
  return withEvidence({ ...file, text }, "chosen by improve", {
    skill,
    ...isNewLesson && { [lesson.kind]: lesson.text },
  });
}
