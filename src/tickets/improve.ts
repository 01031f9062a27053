// Turns ripe tickets into lessons in skills.
import { errorMessage } from "../host/runtime.ts";
import { copyFinder } from "../project/copies.ts";
import {
  findSkills,
  openProject,
  personalDirectories,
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
import type { Change } from "../skills/change.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { readIfThere } from "../skills/read.ts";
import type { SkillSet } from "../skills/scan.ts";
import type { Skill } from "../skills/skill.ts";
import { quote } from "../text/escape.ts";
import {
  type AppliedLesson,
  applyIfStillRipe,
  applyLesson,
  planLessonEdits,
} from "./apply_lesson.ts";
import {
  chooseTarget,
  findLessonTargets,
  type LessonChoice,
  type LessonTargets,
} from "./choose_target.ts";
import { groupDuplicates } from "./duplicates.ts";
import { readFolder } from "./folder.ts";
import { withTicketsLock } from "./lock.ts";
import {
  createMentionFinder,
  findTriggeredSkills,
  joinTitleAndLesson,
  listTicketCode,
  listTicketCommands,
  type Mention,
  type MentionFinder,
} from "./mentions.ts";
import type { TicketOptions } from "./store.ts";
import type { Ticket, TicketFile } from "./ticket.ts";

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
  const { files, diagnostics: broken } = readFolder(tickets.folder);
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
  const copies = skill ? findCopyPaths(skill, found, project) : [];
  const guard = skill
    ? skillsGuard(project, tickets)
    : namedFileGuard(project, choice.target.path);
  const plan = { ...choice, isSkill: skill !== undefined, copies, guard };
  const read = (path: string) => unwritten?.get(path) ?? readIfThere(path);
  for (const { path } of planLessonEdits(plan, read).changes) guard.check(path);
  tickets.guard.check(tickets.folder);
  tickets.guard.check(file.ticket.path);
  const applied = unwritten
    ? applyLesson(file, plan, read, (path, text) => unwritten.set(path, text))
    : withTicketsLock(tickets, (save) => applyIfStillRipe(file, plan, save));
  if (skill) applied?.notes.push(...adviseTrigger(skill, applied.ticket));
  return applied;
}

function findCopyPaths(
  skill: Skill,
  found: SkillSet,
  project: Project,
): string[] {
  const others = [...found.copies, ...found.shadowed];
  return copyFinder(others, personalDirectories(project))(skill);
}

/** An agent that runs a command has no reason to open a skill, unless a trigger says so. */
function adviseTrigger(skill: Skill, ticket: Ticket): string[] {
  // A single word in backticks may just as well be a name from the code.
  const command = ticket.command ??
    listTicketCommands(ticket).find((name) => name.includes(" "));
  if (!command) return [];
  const triggered = findTriggeredSkills([skill], listTicketCode(ticket));
  if (triggered.length > 0) return [];
  return [
    `The skill has no trigger for ${quote(command)}, so an agent may never ` +
    `read this. Add one under "triggers" in ${SETTINGS_FILE}`,
  ];
}
