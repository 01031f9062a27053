// Writes a chosen lesson to its skill and that skill's copies, and marks the ticket done.
import { shortPath } from "../host/paths.ts";
import { isSameText } from "../project/copies.ts";
import type { Change } from "../skills/change.ts";
import { readIfThere } from "../skills/read.ts";
import type { WriteGuard } from "../skills/write_guard.ts";
import { localDate } from "../text/date.ts";
import { quote } from "../text/escape.ts";
import type { LessonChoice } from "./choose_target.ts";
import { setKeys } from "./edit.ts";
import { addDetails } from "./evidence.ts";
import { readTickets } from "./folder.ts";
import {
  insertIntoFile,
  insertIntoSkill,
  type ReadFile,
} from "./insert_lesson.ts";
import type { SaveFile } from "./lock.ts";
import { saveTicket } from "./store.ts";
import { parseTicket, type Ticket, type TicketFile } from "./ticket.ts";
import { appendHistory } from "./ticket_history.ts";

export interface LessonPlan extends LessonChoice {
  /** False when the target is the file given with `--into`. */
  isSkill: boolean;
  /** The paths of the skill's copies in other harnesses' directories. */
  copies: string[];
  guard: WriteGuard;
}

export interface AppliedLesson {
  ticket: Ticket;
  message: string;
  notes: string[];
  changes: Change[];
}

/** Returns the edits to the target and its equal copies, and a note on each copy. */
export function planLessonEdits(
  { target: { path }, lesson, isSkill, copies }: LessonPlan,
  read: ReadFile,
): { changes: Change[]; notes: string[] } {
  if (!isSkill) {
    return { changes: insertIntoFile(path, lesson, read), notes: [] };
  }
  const textAfter = (file: string, changes: Change[]) =>
    changes.find((change) => change.path === file)?.after ?? read(file)!;
  const changes = insertIntoSkill(path, lesson, read);
  const wanted = textAfter(path, changes);
  const equal: string[] = [];
  const differing: string[] = [];
  for (const copy of copies) {
    let edits: Change[] | undefined;
    try {
      edits = insertIntoSkill(copy, lesson, read);
    } catch {
      // The skill itself took the lesson, so a copy that cannot take it differs.
    }
    // Comparing the texts after the edit lets this run finish one that was killed halfway.
    if (edits && isSameText(textAfter(copy, edits), wanted)) {
      changes.push(...edits);
      equal.push(`Its copy has the lesson too: ${shortPath(copy)}`);
    } else {
      differing.push(
        `This copy differs, and was left alone: ${shortPath(copy)}`,
      );
    }
  }
  return { changes, notes: [...equal, ...differing] };
}

/**
 * The order of the writes makes it safe to be killed: the choice goes into the
 * ticket, then the line into the skill, and only then is the ticket done. The next
 * run makes the same choice, and finds the line if it is there.
 */
export function applyLesson(
  file: TicketFile,
  plan: LessonPlan,
  read: ReadFile,
  save: SaveFile,
): AppliedLesson {
  const { path } = file.ticket;
  const { name } = plan.target;
  const { changes, notes } = planLessonEdits(plan, read);
  const chosen = recordChoice(file, plan);
  const verb = changes.length > 0 ? "added to" : "already in";
  const place = plan.isSkill ? `the skill ${quote(name)}` : name;
  const message = `${verb} ${place}: ${plan.lesson.text}`;
  // A failure needs the exact time, to tell which conversations came later.
  const hasFailure = file.failures.length > 0;
  const learned = hasFailure ? new Date().toISOString() : localDate();
  const marked = setKeys(chosen, { status: "done", learned });
  const after = appendHistory(marked, `done, ${message}`);
  const { ticket } = parseTicket(path, after);

  saveTicket(file, chosen, save);
  for (const change of changes) save(change.path, change.after!, plan.guard);
  save(path, after);
  const merges = file.absorbed
    .map(({ ticket }) => `Merged, as it has the same title: ${ticket.id}`);
  return {
    ticket,
    message: message[0].toUpperCase() + message.slice(1),
    notes: [...merges, ...notes],
    changes: [...changes, { path, before: file.text, after }],
  };
}

/** Reads the ticket again under the lock, since another run may have finished or changed it. */
export function applyIfStillRipe(
  { ticket: seen, absorbed }: TicketFile,
  plan: LessonPlan,
  save: SaveFile,
): AppliedLesson | undefined {
  const paths = [seen.path, ...absorbed.map(({ ticket }) => ticket.path)];
  const { files, diagnostics: [broken] } = readTickets(paths);
  if (broken) throw new Error(broken.message);
  const file = files.find(({ ticket }) => ticket.id === seen.id)!;
  const { ripe, skill, lesson } = file.ticket;
  if (!ripe) return undefined;
  if (skill !== seen.skill || lesson?.text !== seen.lesson?.text) {
    throw new Error("The ticket changed meanwhile; run improve again");
  }
  return applyLesson(file, plan, readIfThere, save);
}

function recordChoice(file: TicketFile, plan: LessonPlan): string {
  let { ticket, text, isSkillGuessed } = file;
  const { lesson } = plan;
  const skill = plan.isSkill ? plan.target.name : undefined;
  if (isSkillGuessed) text = setKeys(text, { skill: undefined });
  const isNewLesson = lesson.text !== ticket.lesson?.text;
  const isNewSkill = skill && (skill !== ticket.skill || isSkillGuessed);
  if (!isNewSkill && !isNewLesson) return text;
  const details = {
    skill,
    [lesson.kind]: isNewLesson ? lesson.text : undefined,
  };
  return addDetails({ ...file, text }, "chosen by improve", details);
}
