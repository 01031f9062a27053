// Lists the failures that recur in transcripts, and files them in tickets.
import { HARNESSES } from "../harnesses/all.ts";
import {
  countFailures,
  type FailureExample,
  type FailureGroup,
  findCommonestSubject,
  type Occurrence,
} from "../history/failures.ts";
import type { HistoryOptions } from "../history/scope.ts";
import { createSkillFinder } from "../history/skill_finder.ts";
import { isInside } from "../host/paths.ts";
import { stat } from "../host/read.ts";
import { withNativeSkills } from "../project/harness_view.ts";
import { findSkills, openProject, type Project } from "../project/project.ts";
import { chooseTicketsPath } from "../project/writing.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { compare } from "../text/compare.ts";
import { quote } from "../text/escape.ts";
import { plural } from "../text/format.ts";
import { MAX_LIST_ITEMS, setKeys, trimList } from "./edit.ts";
import { readTicketsFolder } from "./folder.ts";
import { addHits, addNote, type HitOptions } from "./hits.ts";
import { createMentionFinder, findTriggeredSkills } from "./mentions.ts";
import { followMerges, type TicketOptions } from "./store.ts";
import { conversationKey, type TicketFile } from "./ticket.ts";

/** Which conversations to read, and where the tickets are. */
export interface FailureOptions extends HistoryOptions, TicketOptions {}

/** A way in which a command has failed again and again. */
export interface Failure {
  /** Give it to `addTicket`. It is the same on every run and every machine. */
  key: string;
  /** The program and its subcommand, or `shell` for the shell's own errors. */
  command: string;
  /** The error line, with `…` for paths, numbers and other values. */
  error: string;
  /** How many conversations had it. With `ticket`, only those that began after the lesson. */
  conversations: number;
  /** When it last occurred, in ISO 8601. */
  last: string;
  /** One from each of the latest two conversations. */
  examples: FailureExample[];
  /** The command that it is most often about. A shell's own error may have none. */
  subject?: string;
  /** The id of the ticket whose lesson did not stop it. */
  ticket?: string;
}

/** The result of {@linkcode findFailures}. */
export interface FailureReport {
  /** The most frequent first. */
  failures: Failure[];
  /** The skills that agents asked for and that do not exist, the most frequent first. */
  missingSkills: { name: string; conversations: number }[];
  /** How many conversations were read. */
  conversations: number;
  /** One for each ticket or transcript that could not be read. */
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
  const counts = countFailures(project, options);
  const { files, conflicted, diagnostics } = readTicketsFolder(
    chooseTicketsPath(project),
  );
  const tickets = [...files, ...conflicted];
  const failures: Failure[] = [];
  for (const group of counts.groups.values()) {
    const all = [...group.occurrences.values()];
    const file = findByFailure(tickets, group.key);
    if (!file && all.length >= 2) failures.push(describeFailure(group, all));
    if (file?.ticket.status !== "done") continue;
    const again = filterUncounted(all, file);
    if (again.length === 0) continue;
    failures.push({ ...describeFailure(group, again), ticket: file.ticket.id });
  }
  return {
    failures: failures.sort((a, b) =>
      b.conversations - a.conversations || compare(a.key, b.key)
    ),
    missingSkills: findMissingSkills(counts.unknownSkills, project),
    conversations: counts.conversations.size,
    diagnostics: [...counts.diagnostics, ...diagnostics],
  };
}

function describeFailure(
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
    subject: findCommonestSubject(occurrences),
  };
}

/** A harness also calls a skill unknown that only our catalogue lists. Those are left out. */
function findMissingSkills(
  unknown: Map<string, Set<string>>,
  project: Project,
): FailureReport["missingSkills"] {
  if (unknown.size === 0) return [];
  const { skills, excluded } = findSkills(project);
  const harnesses = Object.values(HARNESSES);
  const all = withNativeSkills([...skills, ...excluded], project, harnesses);
  const findSkill = createSkillFinder(all);
  return [...unknown].filter(([name]) => !findSkill({ name }))
    .map(([name, askers]) => ({ name, conversations: askers.size }))
    .sort((a, b) =>
      b.conversations - a.conversations || compare(a.name, b.name)
    );
}

/** Finds the ticket in which a failure has been filed. */
export function findByFailure(
  files: TicketFile[],
  key: string,
): TicketFile | undefined {
  const file = files.find(({ failures }) => failures.includes(key));
  return file && followMerges(file, files);
}

/** A conversation that began before the lesson cannot show that it failed, so it is left out too. */
function filterUncounted(all: Occurrence[], file: TicketFile): Occurrence[] {
  const { status, path } = file.ticket;
  const since = file.learned ?? (status === "done" ? stat(path)!.modified : 0);
  return all.filter(({ conversation, began }) =>
    began > since && !file.conversations.includes(conversationKey(conversation))
  );
}

/** Tickets go into git, so they keep no text that only a transcript has. */
interface FailureToFile {
  key: string;
  /** The latest, as many as a ticket can list. It stores their conversations' ids. */
  occurrences: Occurrence[];
  /** It is given only if the project's own files already name it. */
  command?: string;
}

/** Reads the failure with this key from the transcripts. Throws when none has it. */
export function loadFailure(key: string, options: HitOptions): FailureToFile {
  if (options.conversation !== undefined) {
    throw new RangeError(
      "A failure has its own conversations, so none can be given with it",
    );
  }
  const project = openProject([], options);
  let group = countFailures(project, {}).groups.get(key);
  // The key may come from a listing with `--all-projects`.
  if (!group || group.occurrences.size < 2) {
    group = countFailures(project, { allProjects: true }).groups.get(key);
  }
  if (!group) {
    const hint = '"skillcat ticket collect" lists them';
    throw new Error(`No failure has the key ${quote(key)}; ${hint}`);
  }
  const all = [...group.occurrences.values()];
  const subject = findCommonestSubject(all);
  return {
    key,
    occurrences: all.sort((a, b) => a.time - b.time).slice(-MAX_LIST_ITEMS),
    command: subject && namesCommand(project, subject) ? subject : undefined,
  };
}

function namesCommand(project: Project, command: string): boolean {
  const { skills } = findSkills(project);
  const mentions = createMentionFinder(project, skills)([command]);
  return mentions.some(({ path }) => isInside(path, project.top)) ||
    findTriggeredSkills(skills, [command]).length > 0;
}

/** Returns the ticket's text with one more hit for each conversation that it has not counted. */
export function addFailure(
  file: TicketFile,
  { key, occurrences, command }: FailureToFile,
  options: HitOptions,
): string {
  let { text, failures } = file;
  // The first failure says what the ticket is about.
  if (command && failures.length === 0) text = setKeys(text, { command });
  text = setKeys(text, { failures: trimList([...failures, key]) });
  const added = filterUncounted(occurrences, file)
    .map(({ conversation }) => conversationKey(conversation));
  const conversations = [...file.conversations, ...added];
  const filed = { ...file, text, conversations };
  if (added.length === 0) return addNote(filed, options);
  const count = plural(added.length, "conversation");
  const source = ` for the failure ${key} in ${count}`;
  return addHits(filed, added.length, options, source);
}
