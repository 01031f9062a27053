import { stat } from "../host/read.ts";
import { type HistoryOptions, historyScope } from "../transcripts/history.ts";
import { checkoutsOf } from "../project/checkouts.ts";
import { openProject } from "../project/project.ts";
import { openTickets } from "../project/writing.ts";
import type { Change } from "../skills/change.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { digest } from "../text/digest.ts";
import {
  type ConversationEvent,
  conversationOf,
  eventsIn,
} from "../transcripts/events.ts";
import type { Collected } from "./evidence.ts";
import { type Save, withLock } from "./lock.ts";
import { mistakesIn } from "./mistakes.ts";
import {
  freePath,
  newTicket,
  raise,
  type Recorded,
  withTitle,
} from "./record.ts";
import { readFolder, successorOf, type TicketOptions } from "./store.ts";
import {
  conversationKey,
  MAX_LISTED,
  parseTicket,
  type TicketFile,
} from "./ticket.ts";
import { type TicketText, ticketTextFor } from "./wording.ts";

/** Which conversations to read, and where their tickets go. */
export interface CollectOptions extends HistoryOptions, TicketOptions {
  /** Return what would be filed, but write nothing. */
  dryRun?: boolean;
  /** The language of titles and lessons. Default: `en`. */
  lang?: "en" | "ru";
}

/** The result of {@linkcode collectTickets}. */
export interface Collection {
  /** How many conversations were read. */
  conversations: number;
  /** Each ticket that changed, once, with its first outcome. */
  filed: Pick<Recorded, "ticket" | "outcome">[];
  /** The edits to ticket files that were made, or would be in a dry run. */
  changes: Change[];
  /** Of the tickets, and one for each transcript that was not understood. */
  diagnostics: Diagnostic[];
}

interface Hit extends TicketText {
  event: ConversationEvent;
}

/**
 * Files a ticket for each command that an agent misused, from
 * the transcripts that the harnesses keep. A conversation is one hit for a
 * mistake, however often this runs. A ticket has a lesson only where a later
 * command plainly did the same job.
 *
 * ```ts
 * import { collectTickets } from "skillcat";
 * console.log(collectTickets(undefined, { dryRun: true }).filed);
 * ```
 */
export function collectTickets(
  dirs?: string | string[],
  options: CollectOptions = {},
): Collection {
  const project = openProject(dirs, options);
  const scope = historyScope(project, options);
  const tickets = openTickets(project);
  const { folder, gate } = tickets;
  const roots = checkoutsOf(project);
  const diagnostics: Diagnostic[] = [];
  const conversations = new Set<string>();
  function* countConversations(): Generator<ConversationEvent> {
    for (const event of eventsIn(scope, diagnostics)) {
      conversations.add(conversationOf(event));
      yield event;
    }
  }

  const mistakes = new Map<string, Hit>();
  for (const found of mistakesIn(countConversations())) {
    const words = ticketTextFor(found, roots, project.settings.lang ?? "en");
    if (!words) continue;
    const key = `${found.event.conversation} ${words.mistake}`;
    const first = mistakes.get(key) ?? { ...words, event: found.event };
    mistakes.set(key, { ...first, lesson: first.lesson ?? words.lesson });
  }

  const all = [...mistakes.values()].sort((a, b) =>
    a.event.time - b.event.time
  );
  const isDry = options.dryRun || all.length === 0;
  const result = isDry
    ? fileAll(all, folder, (path) => gate.check(path))
    : withLock(tickets, (save) => fileAll(all, folder, save));
  return {
    ...result,
    conversations: conversations.size,
    diagnostics: [...diagnostics, ...result.diagnostics],
  };
}

/** Works the mistakes into the tickets in memory, and then writes each ticket once. */
function fileAll(
  mistakes: Hit[],
  folder: string,
  save: Save,
): Omit<Collection, "conversations"> {
  const { files, conflicted, diagnostics } = readFolder(folder);
  const before = new Map(files.map(({ ticket, text }) => [ticket.path, text]));
  const outcomes = new Map<string, Recorded["outcome"]>();
  for (const { mistake, formerKey, title, lesson, error, event } of mistakes) {
    // Its diagnostic is reported, and a run after the conflict is resolved counts the hit.
    if (conflicted.some((file) => file.mistake === mistake)) continue;
    const collected = { mistake, error, call: event.id && digest(event.id) };
    const { conversation } = event;
    const same = files.find((file) => file.mistake === mistake) ??
      files.find((file) =>
        formerKey && before.has(file.ticket.path) && file.mistake === formerKey
      );
    const existing = same
      ? successorOf(same, files)
      : withTitle(files.filter((file) => !file.mistake), title);
    if (!existing) {
      const path = freePath(folder, title, [...outcomes.keys()]);
      const evidence = { conversation, pitfall: lesson };
      files.push(newTicket(path, title, evidence, collected));
      outcomes.set(path, "opened");
    } else if (isNewHit(existing, event, collected)) {
      const { path, lesson: had, status } = existing.ticket;
      // The ticket keeps its lesson, unless that has failed.
      const evidence = {
        conversation,
        pitfall: had && status !== "done" ? undefined : lesson,
      };
      const keep: Save = (_, text) =>
        files[files.indexOf(existing)] = parseTicket(path, text);
      const { outcome } = raise(existing, evidence, keep, collected);
      if (!outcomes.has(path)) outcomes.set(path, outcome);
    }
  }

  const changed = files.filter(({ ticket }) => outcomes.has(ticket.path));
  for (const { ticket, text } of changed) save(ticket.path, text);
  return {
    filed: changed.map(({ ticket }) => ({
      ticket,
      outcome: outcomes.get(ticket.path)!,
    })),
    changes: changed.map(({ ticket: { path }, text }) => ({
      path,
      before: before.get(path),
      after: text,
    })),
    diagnostics,
  };
}

/** A conversation that began before the lesson was added cannot show that it failed. */
function isNewHit(
  file: TicketFile,
  { conversation, began }: ConversationEvent,
  { call }: Collected,
): boolean {
  const { conversations, calls, learned, ticket: { status, path } } = file;
  const isCounted = conversations.includes(conversationKey(conversation)) ||
    calls.includes(call ?? "");
  if (isCounted || conversations.length >= MAX_LISTED) return false;
  if (status === "done") return began > (learned ?? stat(path)!.modified);
  return status === "open" && began > (learned ?? 0);
}
