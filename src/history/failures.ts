// Counts the failures in past conversations, grouped by command and error.
import type { Place } from "../project/place.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { compare } from "../text/compare.ts";
import { digest } from "../text/digest.ts";
import { groupBy } from "../text/group_by.ts";
import { excerpt } from "../text/secrets.ts";
import { findCommandError } from "./command_error.ts";
import { readEvents, uniqueConversationId } from "./events.ts";
import { createHistoryScope, type HistoryOptions } from "./scope.ts";

/** One time that a command failed. Each text is cut short, and has `↵` for a line break. */
export interface FailureExample {
  /** The shell line. */
  command: string;
  /** Its error line, as it was printed. */
  error: string;
  /** The shell lines that came next, before any new prompt. */
  next: string[];
}

/** The first time that a conversation had a failure. */
export interface Occurrence {
  conversation: string;
  /** When the conversation began. */
  began: number;
  time: number;
  subject?: string;
  example: FailureExample;
}

export interface FailureGroup {
  key: string;
  command: string;
  error: string;
  /** By conversation. */
  occurrences: Map<string, Occurrence>;
}

interface FailureCounts {
  /** By key. */
  groups: Map<string, FailureGroup>;
  conversations: Set<string>;
  /** For each skill that a harness did not have, the conversations that asked for it. */
  unknownSkills: Map<string, Set<string>>;
  diagnostics: Diagnostic[];
}

const NEXT_COMMANDS = 3;
const EXAMPLE_LENGTH = 200;
const NEXT_LENGTH = 120;

export function countFailures(
  place: Place,
  options: HistoryOptions,
): FailureCounts {
  const groups = new Map<string, FailureGroup>();
  const conversations = new Set<string>();
  const unknownSkills = new Map<string, Set<string>>();
  const diagnostics: Diagnostic[] = [];
  // These examples are still collecting the commands that follow them.
  let open: FailureExample[] = [];
  let transcript: string | undefined;
  const scope = createHistoryScope(place, options);
  for (const event of readEvents(scope, diagnostics)) {
    const id = uniqueConversationId(event);
    conversations.add(id);
    if (event.kind === "prompt" || event.transcript !== transcript) open = [];
    transcript = event.transcript;
    if (event.kind === "unknown-skill") {
      const name = excerpt(event.name, NEXT_LENGTH);
      unknownSkills.set(name, (unknownSkills.get(name) ?? new Set()).add(id));
    }
    if (event.kind !== "command") continue;

    for (const { next } of open) next.push(excerpt(event.command, NEXT_LENGTH));
    open = open.filter(({ next }) => next.length < NEXT_COMMANDS);
    const found = findCommandError(event);
    if (!found) continue;
    const { command, error, printed, subject } = found;
    const key = failureKey(command, error);
    if (!groups.has(key)) {
      groups.set(key, { key, command, error, occurrences: new Map() });
    }
    const { occurrences } = groups.get(key)!;
    if (occurrences.has(id)) continue;
    const example = {
      command: excerpt(event.command, EXAMPLE_LENGTH, subject),
      error: excerpt(printed, EXAMPLE_LENGTH),
      next: [],
    };
    const { conversation, began, time } = event;
    occurrences.set(id, { conversation, began, time, subject, example });
    open.push(example);
  }
  return { groups, conversations, unknownSkills, diagnostics };
}

/** Finds the command that a failure is most often about. A shell's own error may have none. */
export function findCommonestSubject(all: Occurrence[]): string | undefined {
  const subjects = all.flatMap(({ subject }) => subject ?? []);
  return groupBy(subjects, String).sort((a, b) => b.length - a.length)[0]?.[0];
}

/**
 * Tickets store this key, so it must never change. The parts of the error are
 * sorted, because shells print the same parts in different orders.
 */
function failureKey(command: string, error: string): string {
  const parts = error.toLowerCase().split(": ").sort(compare);
  return digest([command, ...parts].join("\n")).slice(-10);
}
