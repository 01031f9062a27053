// What a ticket keeps of a failure. Tickets go into git, so that is its key and
// its conversations' ids, and no word that only a transcript has.
import { isInside } from "../host/paths.ts";
import { dueAfter } from "../triggers/matching/after_tool.ts";
import { findSkills, openProject, type Project } from "../project/project.ts";
import { quote } from "../text/escape.ts";
import { plural } from "../text/plural.ts";
import { eventsIn } from "../history/events.ts";
import {
  commonestSubject,
  countFailures,
  type FailureGroup,
  type Occurrence,
} from "../history/failures.ts";
import { historyScope } from "../history/history.ts";
import { uncountedBy } from "./collect.ts";
import { withKeys } from "./edit.ts";
import { type HitOptions, withHits, withNote } from "./evidence.ts";
import { latestEntries, MAX_LISTED } from "./lists.ts";
import { mentionFinder } from "./mentions.ts";
import { conversationKey, type TicketFile } from "./ticket.ts";

export interface FiledFailure {
  key: string;
  /** The latest, as many as a ticket can list. */
  occurrences: Occurrence[];
  /** Given only if the project's own files already name it. */
  command?: string;
}

/** Undefined when the options name no failure. Throws when no transcript has it. */
export function readFailure(
  options: HitOptions & { failure?: string },
): FiledFailure | undefined {
  const { failure: key, conversation } = options;
  if (key === undefined) return undefined;
  if (conversation !== undefined) {
    throw new RangeError("A failure brings its own conversations; name none");
  }
  const project = openProject([], options);
  const all = [...findGroup(project, key).occurrences.values()];
  const subject = commonestSubject(all);
  return {
    key,
    occurrences: all.sort((a, b) => a.time - b.time).slice(-MAX_LISTED),
    command: subject && isNamedIn(project, subject) ? subject : undefined,
  };
}

/** In the project's conversations or else, as `--all-projects` lists it, in all. */
function findGroup(project: Project, key: string): FailureGroup {
  const count = (allProjects: boolean) =>
    countFailures(eventsIn(historyScope(project, { allProjects }), []))
      .groups.get(key);
  const own = count(false);
  const group = own && own.occurrences.size >= 2 ? own : count(true);
  if (group) return group;
  throw new Error(
    `No failure has the key ${
      quote(key)
    }; "skillcat ticket collect" lists them`,
  );
}

function isNamedIn(project: Project, command: string): boolean {
  const { skills } = findSkills(project);
  const lines = mentionFinder(project, skills)({
    commands: [command],
    text: "",
  });
  return lines.some(({ path }) => isInside(path, project.top)) ||
    dueAfter(skills, { commands: [command], files: [] }).length > 0;
}

/** The ticket's text, with one hit for each conversation that it has not counted. */
export function withOccurrences(
  file: TicketFile,
  { key, occurrences, command }: FiledFailure,
  options: HitOptions,
): string {
  const added = uncountedBy(file, occurrences)
    .map(({ conversation }) => conversationKey(conversation));
  const filed = {
    ...file,
    conversations: [...file.conversations, ...added],
    text: withKeys(file.text, {
      // The first failure says what the ticket is about.
      ...file.failures.length === 0 && command && { command },
      failures: latestEntries([...file.failures, key]),
    }),
  };
  if (added.length === 0) return withNote(filed, options);
  const source = ` for the failure ${key} in ${
    plural(added.length, "conversation")
  }`;
  return withHits(filed, added.length, options, source);
}
