import { stat } from "../host/read.ts";
import { HARNESSES } from "../harnesses/all.ts";
import { withNativeSkills } from "../project/native_skills.ts";
import { findSkills, openProject, type Project } from "../project/project.ts";
import { ticketsIn } from "../project/writing.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { compare } from "../text/compare.ts";
import { eventsIn } from "../history/events.ts";
import {
  commonestSubject,
  countFailures,
  type FailureExample,
  type FailureGroup,
  type Occurrence,
  type Tally,
} from "../history/failures.ts";
import { type HistoryOptions, historyScope } from "../history/history.ts";
import { skillFinder } from "../history/skill_finder.ts";
import { readFolder } from "./folder.ts";
import { successorOf, type TicketOptions } from "./store.ts";
import { conversationKey, type TicketFile } from "./ticket.ts";

/** Which conversations to read, and where the tickets are. */
export interface FailureOptions extends HistoryOptions, TicketOptions {}

/** A way in which a command has failed again and again. */
export interface Failure {
  /** For `addTicket`. It is the same on every run and every machine. */
  key: string;
  /** The program and its subcommand, or `shell` for the shell's own errors. */
  command: string;
  /** The error line, with `…` for paths, numbers and other values. */
  error: string;
  /** How many conversations met it. With `ticket`, those that began after the lesson. */
  conversations: number;
  /** When it was last met, in ISO 8601. */
  last: string;
  /** From the latest two conversations. */
  examples: FailureExample[];
  /** The command that it is most often about. An error of the shell's may have none. */
  subject?: string;
  /** The id of the ticket whose lesson did not stop it. */
  ticket?: string;
}

/** The result of {@linkcode findFailures}. */
export interface FailureReport {
  /** The most frequent first. */
  failures: Failure[];
  /** The skills that agents asked for and that do not exist, likewise. */
  missingSkills: { name: string; conversations: number }[];
  /** How many conversations were read. */
  conversations: number;
  /** Of the tickets, and one for each transcript that was not understood. */
  diagnostics: Diagnostic[];
}

/**
 * Lists the failures that recur in two or more conversations and have no ticket,
 * from the transcripts that the harnesses keep. It writes nothing.
 *
 * ```ts
 * import { findFailures } from "skillcat";
 * console.table(findFailures().failures, ["key", "command", "conversations"]);
 * ```
 */
export function findFailures(
  dirs?: string | string[],
  options: FailureOptions = {},
): FailureReport {
  const project = openProject(dirs, options);
  const unread: Diagnostic[] = [];
  const tally = countFailures(eventsIn(historyScope(project, options), unread));
  const { files, conflicted, diagnostics } = readFolder(ticketsIn(project));
  const tickets = [...files, ...conflicted];
  const failures = [...tally.groups.values()].flatMap((group) => {
    const all = [...group.occurrences.values()];
    const file = withFailure(tickets, group.key);
    if (!file) return all.length >= 2 ? describe(group, all) : [];
    const { status, id } = file.ticket;
    const again = status === "done" ? uncountedBy(file, all) : [];
    return again.length > 0 ? { ...describe(group, again), ticket: id } : [];
  });
  return {
    failures: failures.sort((a, b) =>
      b.conversations - a.conversations || compare(a.key, b.key)
    ),
    missingSkills: missingSkills(tally, project),
    conversations: tally.conversations.size,
    diagnostics: [...unread, ...diagnostics],
  };
}

function describe(
  { key, command, error }: FailureGroup,
  occurrences: Occurrence[],
): Failure {
  const latest = occurrences.toSorted((a, b) => b.time - a.time).slice(0, 2);
  return {
    key,
    command,
    error,
    conversations: occurrences.length,
    last: new Date(latest[0].time).toISOString(),
    examples: latest.map(({ example }) => example),
    subject: commonestSubject(occurrences),
  };
}

/** A harness also lacks a skill that only our catalogue lists, but that one exists. */
function missingSkills(
  { unknownSkills }: Tally,
  project: Project,
): FailureReport["missingSkills"] {
  if (unknownSkills.size === 0) return [];
  const { skills, excluded } = findSkills(project);
  const find = skillFinder(
    withNativeSkills(
      [...skills, ...excluded],
      project,
      Object.values(HARNESSES),
    ),
  );
  return [...unknownSkills].filter(([name]) => !find({ name }))
    .map(([name, askers]) => ({ name, conversations: askers.size }))
    .sort((a, b) =>
      b.conversations - a.conversations || compare(a.name, b.name)
    );
}

/** The ticket that a failure has been filed in. */
export function withFailure(
  files: TicketFile[],
  key: string,
): TicketFile | undefined {
  const file = files.find(({ failures }) => failures.includes(key));
  return file && successorOf(file, files);
}

/** A conversation that began before the lesson was added cannot show that it failed. */
export function uncountedBy(
  { ticket, conversations, learned }: TicketFile,
  occurrences: Occurrence[],
): Occurrence[] {
  const since = learned ??
    (ticket.status === "done" ? stat(ticket.path)!.modified : 0);
  return occurrences.filter(({ conversation, began }) =>
    began > since && !conversations.includes(conversationKey(conversation))
  );
}
