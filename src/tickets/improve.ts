import { errorMessage } from "../host/runtime.ts";
import { copyFinder } from "../project/copies.ts";
import {
  findSkills,
  openProject,
  personalDirectories,
  type Project,
  type ScanOptions,
} from "../project/project.ts";
import {
  openTickets,
  skillsGuard,
  type TicketsFolder,
} from "../project/writing.ts";
import { SETTINGS_FILE } from "../project/settings/file.ts";
import type { Change } from "../skills/change.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import type { WriteGuard } from "../skills/write_guard.ts";
import { readIfThere } from "../skills/read.ts";
import type { SkillSet } from "../skills/scan.ts";
import type { Skill } from "../skills/skill.ts";
import { quote } from "../text/escape.ts";
import { type Choice, choose } from "./choice.ts";
import { teachCopies } from "./copies.ts";
import { duplicateGroups } from "./duplicates.ts";
import { readFolder, readTickets } from "./folder.ts";
import { learn, type Learned, type Plan } from "./learn.ts";
import { teachFile } from "./lesson.ts";
import { type Save, withLock } from "./lock.ts";
import {
  type Mention,
  type MentionFinder,
  mentionFinder,
  topicOf,
  triggeredBy,
} from "./mentions.ts";
import type { TicketOptions } from "./store.ts";
import { findTargets, type Targets } from "./targets.ts";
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
  /** `waiting` lacks a skill or a lesson. Only `done` has changed a file. */
  outcome: "done" | "waiting" | "failed";
  /** What was done, is needed, or went wrong. */
  message: string;
  /** What else to know: of the skill's copies, and of a trigger that it lacks. */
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
  return improveFrom(readSources(dirs, options), options);
}

/** All that `improve` reads. The brief shows more of it, and so shares it. */
export interface Sources {
  project: Project;
  found: SkillSet;
  tickets: TicketsFolder;
  files: TicketFile[];
  /** The tickets that could not be read. */
  broken: Diagnostic[];
  targets: Targets;
  findMentions: MentionFinder;
}

export function readSources(
  dirs: string | string[] | undefined,
  options: ImproveOptions,
): Sources {
  if (!((options.timeout ?? 1) > 0)) {
    throw new RangeError("The timeout must be over 0 seconds");
  }
  const project = openProject(dirs, options);
  const tickets = openTickets(project);
  const found = findSkills(project);
  const { files, diagnostics: broken } = readFolder(tickets.folder);
  const targets = findTargets(project, found, options.into);
  const findMentions = mentionFinder(project, found.skills);
  return { project, found, tickets, files, broken, targets, findMentions };
}

export function improveFrom(
  sources: Sources,
  options: ImproveOptions,
): ImproveReport {
  const { found, tickets, files, broken, targets, findMentions } = sources;
  // In a dry run, each ticket sees what the earlier ones would have written.
  const unwritten = new Map<string, string>();
  const read = (path: string) => unwritten.get(path) ?? readIfThere(path);

  /** Undefined when another run has done it. */
  function apply(file: TicketFile, choice: Choice): Learned | undefined {
    const skill = found.skills.find((skill) => skill === choice.target);
    const plan = skill
      ? planForSkill(skill, choice, sources)
      : planForFile(choice, targets.into!.guard);
    for (const { path } of plan.teach(read).changes) plan.guard.check(path);
    tickets.guard.check(tickets.folder);
    tickets.guard.check(file.ticket.path);
    const learned = options.dryRun
      ? learn(file, plan, read, (path, text) => unwritten.set(path, text))
      : withLock(tickets, (save) => learnIfDue(file, plan, save));
    if (skill) learned?.notes.push(...triggerAdvice(skill, learned.ticket));
    return learned;
  }

  const improvements = files.filter(({ ticket }) => ticket.ripe).flatMap(
    (file): Improvement | [] => {
      const { ticket } = file;
      const mentions = findMentions(topicOf(ticket));
      const unchanged = { ticket, mentions, notes: [], changes: [] };
      try {
        const choice = choose(file, targets, options.with, options.timeout);
        if (typeof choice === "string") {
          return { ...unchanged, outcome: "waiting", message: choice };
        }
        const learned = apply(file, choice);
        return learned ? { ...learned, outcome: "done", mentions } : [];
      } catch (error) {
        return {
          ...unchanged,
          outcome: "failed",
          message: errorMessage(error),
        };
      }
    },
  );
  const duplicates = duplicateGroups(files).filter((group) =>
    !group.some(({ ripe }) => ripe)
  );
  return {
    improvements,
    ...duplicates.length > 0 && { duplicates },
    diagnostics: [...found.diagnostics, ...broken],
  };
}

function planForSkill(
  skill: Skill,
  { lesson }: Choice,
  { project, found, tickets }: Sources,
): Plan {
  const others = [...found.copies, ...found.shadowed];
  const copies = copyFinder(others, personalDirectories(project))(skill);
  return {
    lesson,
    skill: skill.name,
    place: `the skill ${quote(skill.name)}`,
    guard: skillsGuard(project, tickets),
    teach: (read) => teachCopies(skill.path, copies, lesson, read),
  };
}

function planForFile({ target, lesson }: Choice, guard: WriteGuard): Plan {
  return {
    lesson,
    place: target.name,
    guard,
    teach: (read) => ({
      changes: teachFile(target.path, lesson, read),
      equal: [],
      differing: [],
    }),
  };
}

/** Under the lock: another run may have done the job, or changed the ticket. */
function learnIfDue(
  { ticket: seen, absorbed = [] }: TicketFile,
  plan: Plan,
  save: Save,
): Learned | undefined {
  const paths = [seen.path, ...absorbed.map(({ ticket }) => ticket.path)];
  const { files, diagnostics: [broken] } = readTickets(paths);
  if (broken) throw new Error(broken.message);
  const file = files.find(({ ticket }) => ticket.id === seen.id)!;
  const { ripe, skill, lesson } = file.ticket;
  if (!ripe) return undefined;
  if (skill !== seen.skill || lesson?.text !== seen.lesson?.text) {
    throw new Error("The ticket changed meanwhile; run improve again");
  }
  return learn(file, plan, readIfThere, save);
}

/** An agent that runs a command has no cause to open a skill, unless a trigger says so. */
function triggerAdvice(skill: Skill, ticket: Ticket): string[] {
  // One word in backticks may as well be a name in the code.
  const command = ticket.command ??
    topicOf(ticket).commands.find((name) => name.includes(" "));
  if (!command || triggeredBy(ticket, [skill]).length > 0) return [];
  return [
    `No trigger makes the skill due on ${
      quote(command)
    }, so an agent may never read this. Add one under "triggers" in ${SETTINGS_FILE}`,
  ];
}
