// Counts the failures in a stream of events, by what failed and how.
import { compare } from "../text/compare.ts";
import { digest } from "../text/digest.ts";
import { excerpt } from "../text/excerpt.ts";
import { groupBy } from "../text/group_by.ts";
import { type ConversationEvent, conversationOf } from "./events.ts";
import { type Fault, faultIn } from "./fault.ts";

/** One time that a command failed. Each text is cut short, and has `↵` for a line break. */
export interface FailureExample {
  /** The shell line. */
  command: string;
  /** Its error line, as it was printed. */
  error: string;
  /** The shell lines that came next, before any new prompt. */
  next: string[];
}

/** The first time that a conversation met a failure. */
export interface Occurrence {
  conversation: string;
  /** When the conversation began, and when it met the failure. */
  began: number;
  time: number;
  subject?: string;
  example: FailureExample;
}

export interface FailureGroup extends Pick<Fault, "command" | "error"> {
  key: string;
  occurrences: Map<string, Occurrence>;
}

export interface Tally {
  groups: Map<string, FailureGroup>;
  conversations: Set<string>;
  /** The conversations that asked a harness for a skill that it lacked, by that skill's name. */
  unknownSkills: Map<string, Set<string>>;
}

const NEXT_COMMANDS = 3;
const EXAMPLE_LENGTH = 200;
const NEXT_LENGTH = 120;

export function countFailures(events: Iterable<ConversationEvent>): Tally {
  const tally: Tally = {
    groups: new Map(),
    conversations: new Set(),
    unknownSkills: new Map(),
  };
  /** The examples that still take the commands that follow. */
  let open: FailureExample[] = [];
  let transcript: string | undefined;
  for (const event of events) {
    const conversation = conversationOf(event);
    tally.conversations.add(conversation);
    if (event.kind === "prompt" || event.transcript !== transcript) open = [];
    transcript = event.transcript;
    if (event.kind === "unknown-skill") {
      const name = excerpt(event.name, NEXT_LENGTH);
      const askers = tally.unknownSkills.get(name) ?? new Set();
      tally.unknownSkills.set(name, askers.add(conversation));
    }
    if (event.kind !== "command") continue;

    for (const { next } of open) next.push(excerpt(event.command, NEXT_LENGTH));
    open = open.filter(({ next }) => next.length < NEXT_COMMANDS);
    const fault = faultIn(event);
    if (!fault) continue;
    const { occurrences } = groupFor(fault, tally);
    if (occurrences.has(conversation)) continue;
    const example = {
      command: excerpt(event.command, EXAMPLE_LENGTH, fault.subject),
      error: excerpt(fault.printed, EXAMPLE_LENGTH),
      next: [],
    };
    occurrences.set(conversation, {
      conversation: event.conversation,
      began: event.began,
      time: event.time,
      subject: fault.subject,
      example,
    });
    open.push(example);
  }
  return tally;
}

function groupFor(
  { command, error }: Fault,
  { groups }: Tally,
): FailureGroup {
  const key = keyOf(command, error);
  if (!groups.has(key)) {
    groups.set(key, { key, command, error, occurrences: new Map() });
  }
  return groups.get(key)!;
}

/** The command that a failure is most often about. The shell's may be about several, or none. */
export function commonestSubject(all: Occurrence[]): string | undefined {
  const subjects = all.flatMap(({ subject }) => subject ?? []);
  return groupBy(subjects, String).sort((a, b) => b.length - a.length)[0]?.[0];
}

/** Tickets store it. Shells say the same parts in another order, so that plays no part. */
function keyOf(command: string, error: string): string {
  const parts = error.toLowerCase().split(": ").sort(compare);
  return digest([command, ...parts].join("\n")).slice(-10);
}
