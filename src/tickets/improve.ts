import { absolute, basename, isInside, relative } from "../host/paths.ts";
import { messageOf } from "../host/runtime.ts";
import { thoroughMatcher } from "../match/search.ts";
import { ownerFinder } from "../project/owner.ts";
import {
  findSkills,
  openProject,
  type Project,
  type ScanOptions,
} from "../project/project.ts";
import { namedFileGate, openTickets, skillsGate } from "../project/writing.ts";
import type { Change } from "../skills/change.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import type { Gate } from "../skills/gate.ts";
import { readIfThere } from "../skills/read.ts";
import { textLink } from "../skills/text_links.ts";
import { localDate } from "../text/date.ts";
import { quote } from "../text/escape.ts";
import { onceEach } from "../text/once_each.ts";
import { type Choice, choose, type Target } from "./choice.ts";
import { duplicateGroups } from "./duplicates.ts";
import { withHistory, withKeys } from "./edit.ts";
import { withEvidence } from "./evidence.ts";
import { FILING_SKILL } from "./init.ts";
import { teach, teachFile } from "./lesson.ts";
import { type Save, withLock } from "./lock.ts";
import { readFolder, readTicket, type TicketOptions } from "./store.ts";
import {
  type Lesson,
  parseTicket,
  type Ticket,
  type TicketFile,
} from "./ticket.ts";

/** Where the skills and the tickets are, and who words a missing lesson. */
export interface ImproveOptions extends ScanOptions, TicketOptions {
  /** Return the changes, but do not make them. */
  dryRun?: boolean;
  /** A file, such as `AGENTS.md`, for the lessons that fit no skill or an installed one. */
  into?: string;
  /** A shell command that words a missing lesson. It also runs in a dry run. */
  with?: string;
  /** The seconds that the command may take for each ticket. Default: 120. */
  timeout?: number;
}

/** What became of one ripe ticket. */
export interface Improvement {
  /** The ticket whose lesson it is. */
  ticket: Ticket;
  /** `waiting` lacks a skill or a lesson. Only `done` has changed a file. */
  outcome: "done" | "waiting" | "failed";
  /** What was done, is needed, or went wrong. */
  message: string;
  /** The edits that were made, or would be in a dry run. */
  changes: Change[];
}

/** The result of {@linkcode improve}. */
export interface ImproveReport {
  /** One for each ripe ticket. */
  improvements: Improvement[];
  /** Groups of likely duplicates that would ripen if they were merged; absent with none. */
  duplicates?: Ticket[][];
  /** Of the skills and of the tickets. */
  diagnostics: Diagnostic[];
}

/**
 * Adds the lesson of each open ticket with 2 or more hits to its skill, and
 * marks the ticket done. `dirs` is as for {@linkcode scan}.
 *
 * ```ts
 * import { improve } from "skillcat";
 * console.log(improve(".agents/skills", { dryRun: true }).improvements);
 * ```
 */
export function improve(
  dirs?: string | string[],
  options: ImproveOptions = {},
): ImproveReport {
  if (!((options.timeout ?? 1) > 0)) {
    throw new RangeError("The timeout must be over 0 seconds");
  }
  const project = openProject(dirs, options);
  const tickets = openTickets(project);
  const gate = skillsGate(project, tickets);
  const { skills, diagnostics } = findSkills(project);
  const { files, diagnostics: broken } = readFolder(tickets.folder);
  const open = skills.filter(({ hidden, name }) =>
    !hidden && name !== FILING_SKILL
  );
  const matcher = thoroughMatcher(open, diagnostics);
  const ownerOf = ownerFinder(project, ({ path, message }) => {
    throw new Error(
      `Cannot tell whether the skill is installed. ${path}: ${message}`,
    );
  });
  const isInstalled = onceEach((target: Target) =>
    ownerOf(target) === "installed"
  );
  const into = options.into === undefined
    ? undefined
    : openFile(project, options.into, isInstalled);
  const targets = { skills, matcher, isInstalled, into };
  const planFor = ({ target, lesson }: Choice): Plan =>
    target === into
      ? {
        lesson,
        place: into.name,
        gate: into.gate,
        edits: (read) => teachFile(into.path, lesson, read),
      }
      : {
        lesson,
        skill: target.name,
        place: `the skill ${quote(target.name)}`,
        gate,
        edits: (read) => teach(target.path, lesson, read),
      };

  // In a dry run, each ticket sees what the earlier ones would have written.
  const unwritten = new Map<string, string>();
  const read = (path: string) => unwritten.get(path) ?? readIfThere(path);
  const improvements = files.filter(({ ticket }) => ticket.ripe).flatMap(
    (file): Improvement | [] => {
      const { ticket } = file;
      try {
        const choice = choose(file, targets, options.with, options.timeout);
        if (typeof choice === "string") {
          return { ticket, outcome: "waiting", message: choice, changes: [] };
        }
        const plan = planFor(choice);
        for (const { path } of plan.edits(read)) plan.gate.check(path);
        tickets.gate.check(tickets.folder);
        tickets.gate.check(ticket.path);
        return options.dryRun
          ? learn(file, plan, read, (path, text) => unwritten.set(path, text))
          : withLock(tickets, (save) => learnIfDue(file, plan, save));
      } catch (error) {
        const message = messageOf(error);
        return { ticket, outcome: "failed", message, changes: [] };
      }
    },
  );
  const duplicates = duplicateGroups(files).filter((group) =>
    !group.some(({ ripe }) => ripe)
  );
  return {
    improvements,
    ...duplicates.length > 0 && { duplicates },
    diagnostics: [...diagnostics, ...broken],
  };
}

/** The file that the user named, once it is known that a lesson may go there. */
function openFile(
  project: Project,
  written: string,
  isInstalled: (file: Target) => boolean,
): Target & { gate: Gate } {
  if (written.trim() === "") throw new RangeError("--into needs a file's name");
  const path = absolute(written, project.cwd);
  const file = {
    // The name goes into tickets, which others read on other machines.
    name: isInside(path, project.top)
      ? relative(project.root, path)
      : basename(path),
    description: "General instructions, for a lesson that fits no skill",
    path,
    gate: namedFileGate(project, path),
  };
  file.gate.check(path);
  const problem = isInstalled(file)
    ? "It is installed from elsewhere, so an update would erase the lessons"
    : textLink(path)?.message;
  if (problem) throw new Error(`Cannot change ${path}: ${problem}`);
  return file;
}

/** A choice, with the way to write it. */
interface Plan {
  lesson: Lesson;
  /** Absent when the lesson goes to the file. */
  skill?: string;
  /** Where the lesson goes, as a message says it. */
  place: string;
  gate: Gate;
  edits(read: typeof readIfThere): Change[];
}

/** Under the lock: another run may have done the job, or changed the ticket. */
function learnIfDue(
  { ticket: seen }: TicketFile,
  plan: Plan,
  save: Save,
): Improvement | [] {
  const file = readTicket(seen.path);
  const { ripe, skill, lesson } = file.ticket;
  if (!ripe) return [];
  if (skill !== seen.skill || lesson?.text !== seen.lesson?.text) {
    throw new Error("The ticket changed meanwhile; run improve again");
  }
  const saveEither: Save = (path, text) =>
    save(path, text, path === seen.path ? undefined : plan.gate);
  return learn(file, plan, readIfThere, saveEither);
}

/**
 * The order makes it safe to be killed: the choice goes into the ticket, then
 * the line into the skill, and only then is the ticket done. The next run makes
 * the same choice, and finds the line if it is there.
 */
function learn(
  file: TicketFile,
  { skill, lesson, place, edits }: Plan,
  read: (path: string) => string | undefined,
  save: Save,
): Improvement {
  const { ticket: { path, ...ticket }, text: before } = file;
  const changes = edits(read);
  const isNewLesson = lesson.text !== ticket.lesson?.text;
  const text = file.isSkillGuessed
    ? withKeys(before, { skill: undefined })
    : before;
  const isNewSkill = skill && (skill !== ticket.skill || file.isSkillGuessed);
  const chosen = !isNewSkill && !isNewLesson ? text : withEvidence(
    { ...file, text },
    "chosen by improve",
    { skill, ...isNewLesson && { [lesson.kind]: lesson.text } },
  );
  const verb = changes.length > 0 ? "added to" : "already in";
  const message = `${verb} ${place}: ${lesson.text}`;
  // A collected ticket needs the moment, to tell which conversations came later.
  const learned = file.calls.length > 0 || file.mistake
    ? new Date().toISOString()
    : localDate();
  const marked = withKeys(chosen, { status: "done", learned });
  const after = withHistory(marked, `done, ${message}`);
  const done = parseTicket(path, after).ticket;

  if (chosen !== before) save(path, chosen);
  for (const change of changes) save(change.path, change.after!);
  save(path, after);
  return {
    ticket: done,
    outcome: "done",
    message: message[0].toUpperCase() + message.slice(1),
    changes: [...changes, { path, before, after }],
  };
}
