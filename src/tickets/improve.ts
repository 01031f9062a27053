// Turns ripe tickets into lessons in skills.
import { shortPath } from "../host/paths.ts";
import { errorMessage } from "../host/runtime.ts";
import { copyFinder, isSameText } from "../project/copies.ts";
import {
  findSkills,
  openProject,
  personalPaths,
  type Project,
  type ScanOptions,
} from "../project/project.ts";
import { SETTINGS_FILE } from "../project/settings/file.ts";
import {
  namedFileGuard,
  openTickets,
  skillsGuard,
  type TicketsFolder,
} from "../project/writing.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { readTextIfExists } from "../skills/read.ts";
import type { SkillSet } from "../skills/scan.ts";
import type { Skill } from "../skills/skill.ts";
import type { Change, WriteGuard } from "../skills/write_guard.ts";
import { quote } from "../text/escape.ts";
import { localDate } from "../text/format.ts";
import {
  chooseTarget,
  findLessonTargets,
  type LessonChoice,
  type LessonTargets,
} from "./choose_target.ts";
import { groupDuplicates } from "./duplicates.ts";
import { setKeys } from "./edit.ts";
import { readTickets, readTicketsFolder } from "./folder.ts";
import { addDetails } from "./hits.ts";
import {
  insertIntoFile,
  insertIntoSkill,
  type ReadFile,
} from "./insert_lesson.ts";
import { type SaveFile, withTicketsLock } from "./lock.ts";
import {
  createMentionFinder,
  findTriggeredSkills,
  joinTitleAndLesson,
  listTicketCode,
  listTicketCommands,
  type Mention,
  type MentionFinder,
} from "./mentions.ts";
import { saveTicket, type TicketOptions } from "./store.ts";
import { parseTicket, type Ticket, type TicketFile } from "./ticket.ts";
import { appendHistory } from "./ticket_history.ts";

/** Where the skills and the tickets are, and who words a missing lesson. */
export interface ImproveOptions extends ScanOptions, TicketOptions {
  /** Return the changes, but do not make them. */
  dryRun?: boolean;
  /** A file, such as `AGENTS.md`, for the lessons that fit no skill that may be edited. */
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
  /** `waiting` means that it lacks a skill or a lesson. Only `done` has changed a file. */
  outcome: "done" | "waiting" | "failed";
  /** What was done, is needed, or went wrong. */
  message: string;
  /** Remarks on merged tickets, on the skill's copies, and on a trigger that it lacks. */
  notes: string[];
  /** The lines that already name its command, the likeliest cause of the mistake first. */
  mentions: Mention[];
  /** The edits that were made, or would be in a dry run. */
  changes: Change[];
}

/** The result of {@linkcode improve}. */
export interface ImproveReport {
  /** One for each ripe ticket. */
  improvements: Improvement[];
  /** Groups of likely duplicates that would ripen if merged. It is absent when there are none. */
  duplicates?: Ticket[][];
  /** Problems in the skills and in the tickets. */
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
  return improveTickets(loadImproveContext(dirs, options), options);
}

/** Everything that `improve` reads. The brief is made from it too. */
interface ImproveContext {
  project: Project;
  found: SkillSet;
  tickets: TicketsFolder;
  files: TicketFile[];
  diagnostics: Diagnostic[];
  targets: LessonTargets;
  findMentions: MentionFinder;
}

export function loadImproveContext(
  dirs: string | string[] | undefined,
  options: ImproveOptions,
): ImproveContext {
  if (!((options.timeout ?? 1) > 0)) {
    throw new RangeError("The timeout must be over 0 seconds");
  }
  const project = openProject(dirs, options);
  const tickets = openTickets(project);
  const found = findSkills(project);
  const { files, diagnostics: broken } = readTicketsFolder(tickets.folder);
  const targets = findLessonTargets(project, found, options.into);
  const diagnostics = [...found.diagnostics, ...broken];
  const findMentions = createMentionFinder(project, found.skills);
  return { project, found, tickets, files, diagnostics, targets, findMentions };
}

export function improveTickets(
  context: ImproveContext,
  options: ImproveOptions,
): ImproveReport {
  const { files, diagnostics, targets, findMentions } = context;
  const unwritten = options.dryRun ? new Map<string, string>() : undefined;
  const improvements: Improvement[] = [];
  for (const file of files.filter(({ ticket }) => ticket.ripe)) {
    const { ticket } = file;
    const commands = listTicketCommands(ticket);
    const mentions = findMentions(commands, joinTitleAndLesson(ticket));
    const unchanged = { ticket, mentions, notes: [], changes: [] };
    try {
      const choice = chooseTarget(file, targets, options.with, options.timeout);
      if (typeof choice === "string") {
        improvements.push({
          ...unchanged,
          outcome: "waiting",
          message: choice,
        });
        continue;
      }
      const applied = applyChoice(file, choice, context, unwritten);
      if (applied) improvements.push({ ...applied, outcome: "done", mentions });
    } catch (error) {
      const message = errorMessage(error);
      improvements.push({ ...unchanged, outcome: "failed", message });
    }
  }
  const duplicates = groupDuplicates(files.map(({ ticket }) => ticket))
    .filter((group) => !group.some(({ ripe }) => ripe));
  if (duplicates.length === 0) return { improvements, diagnostics };
  return { improvements, duplicates, diagnostics };
}

interface LessonPlan extends LessonChoice {
  /** The target, unless that is the file given with `--into`. */
  skill?: Skill;
  /** The paths of the skill's copies in other harnesses' directories. */
  copies: string[];
  guard: WriteGuard;
}

type AppliedLesson = Omit<Improvement, "outcome" | "mentions">;

/**
 * Returns undefined when another run has applied the lesson meanwhile. A dry run
 * writes to `unwritten`, so that each ticket sees the edits of the earlier ones.
 */
function applyChoice(
  file: TicketFile,
  choice: LessonChoice,
  { project, found, tickets }: ImproveContext,
  unwritten?: Map<string, string>,
): AppliedLesson | undefined {
  const skill = found.skills.find((skill) => skill === choice.target);
  const others = [...found.copies, ...found.shadowed];
  const findCopies = copyFinder(others, personalPaths(project));
  const copies = skill ? findCopies(skill) : [];
  const guard = skill
    ? skillsGuard(project, tickets)
    : namedFileGuard(project, choice.target.path);
  const plan = { ...choice, skill, copies, guard };
  const read = (path: string) => unwritten?.get(path) ?? readTextIfExists(path);
  for (const { path } of planLessonEdits(plan, read).changes) guard.check(path);
  tickets.guard.check(tickets.folder);
  tickets.guard.check(file.ticket.path);
  if (unwritten) {
    return applyLesson(
      file,
      plan,
      read,
      (path, text) => unwritten.set(path, text),
    );
  }
  return withTicketsLock(tickets, (save) => {
    const current = rereadIfRipe(file);
    return current && applyLesson(current, plan, read, save);
  });
}

/** Returns the edits to the target and its equal copies, and a note on each copy. */
function planLessonEdits(
  { target: { path }, lesson, skill, copies }: LessonPlan,
  read: ReadFile,
): { changes: Change[]; notes: string[] } {
  if (!skill) return { changes: insertIntoFile(path, lesson, read), notes: [] };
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
function applyLesson(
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
  const place = plan.skill ? `the skill ${quote(name)}` : name;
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
    notes: [...merges, ...notes, ...adviseTrigger(plan, ticket)],
    changes: [...changes, { path, before: file.text, after }],
  };
}

/** Returns undefined when another run has finished the ticket. Call it under the lock. */
function rereadIfRipe(
  { ticket: seen, absorbed }: TicketFile,
): TicketFile | undefined {
  const paths = [seen.path, ...absorbed.map(({ ticket }) => ticket.path)];
  const { files, diagnostics: [broken] } = readTickets(paths);
  if (broken) throw new Error(broken.message);
  const file = files.find(({ ticket }) => ticket.id === seen.id)!;
  const { ripe, skill, lesson } = file.ticket;
  if (!ripe) return undefined;
  if (skill === seen.skill && lesson?.text === seen.lesson?.text) return file;
  throw new Error("The ticket changed meanwhile; run improve again");
}

function recordChoice(file: TicketFile, plan: LessonPlan): string {
  let { ticket, text, isSkillGuessed } = file;
  const { lesson } = plan;
  const skill = plan.skill?.name;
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

/** An agent that runs a command has no reason to open a skill, unless a trigger says so. */
function adviseTrigger({ skill }: LessonPlan, ticket: Ticket): string[] {
  // A single word in backticks may just as well be a name from the code.
  const command = ticket.command ??
    listTicketCommands(ticket).find((name) => name.includes(" "));
  if (!skill || !command) return [];
  const triggered = findTriggeredSkills([skill], listTicketCode(ticket));
  if (triggered.length > 0) return [];
  return [
    `The skill has no trigger for ${quote(command)}, so an agent may never ` +
    `read this. Add one under "triggers" in ${SETTINGS_FILE}`,
  ];
}
