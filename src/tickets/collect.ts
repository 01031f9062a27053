import { stat } from "../host/read.ts";
import { makeFolder } from "../host/write.ts";
import { thoroughMatcher } from "../match/search.ts";
import {
  checkoutsOf,
  type HistoryOptions,
  historyScope,
  skillFinder,
} from "../project/history.ts";
import { findSkills, openProject } from "../project/project.ts";
import { ticketsIn } from "../project/writing.ts";
import type { Change } from "../skills/change.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import type { Skill } from "../skills/skill.ts";
import { digest } from "../text/digest.ts";
import {
  conversationOf,
  eventsIn,
  type Occurrence,
} from "../transcripts/events.ts";
import { READERS } from "../transcripts/files.ts";
import type { Collected } from "./evidence.ts";
import { FILING_SKILL } from "./init.ts";
import { type Save, withLock } from "./lock.ts";
import { mendedIn } from "./mistakes.ts";
import { freePath, opened, raise, type Recorded, withTitle } from "./record.ts";
import { readFolder, successorOf, type TicketOptions } from "./store.ts";
import {
  conversationKey,
  MAX_LISTED,
  parseTicket,
  type TicketFile,
} from "./ticket.ts";
import { type Worded, worded } from "./wording.ts";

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
  /** Each ticket that changed, once, with its last outcome but `opened` if it is new. */
  filed: Pick<Recorded, "ticket" | "outcome">[];
  changes: Change[];
  /** Of the tickets, and one for each transcript that was not understood. */
  diagnostics: Diagnostic[];
}

interface Caught extends Worded {
  event: Occurrence;
  skill?: string;
}

/**
 * Files a ticket for each command that an agent misused and then mended, from
 * the transcripts that the harnesses keep. A conversation is one hit for a
 * mistake, however often this runs.
 */
export function collectTickets(
  dirs?: string | string[],
  options: CollectOptions = {},
): Collection {
  const project = openProject(dirs, options);
  const scope = historyScope(project, options, Object.keys(READERS));
  const folder = ticketsIn(project);
  const find = skillFinder(
    findSkills(project).skills.filter(({ name }) => name !== FILING_SKILL),
  );
  const roots = checkoutsOf(project);
  const diagnostics: Diagnostic[] = [];
  const conversations = new Set<string>();
  function* counting(): Generator<Occurrence> {
    for (const event of eventsIn(scope, diagnostics)) {
      conversations.add(conversationOf(event));
      yield event;
    }
  }

  const findings = new Map<string, Caught>();
  for (const mended of mendedIn(counting())) {
    const words = worded(mended, roots, project.settings.lang ?? "en");
    const key = `${mended.event.conversation} ${words?.mistake}`;
    if (!words || findings.has(key)) continue;
    const skills = mended.opened.flatMap((opened) => find(opened) ?? []);
    findings.set(key, {
      ...words,
      event: mended.event,
      skill: likeliest(skills, words.lesson)?.name,
    });
  }

  const all = [...findings.values()].sort((a, b) =>
    a.event.time - b.event.time
  );
  const isDry = options.dryRun || all.length === 0;
  if (!isDry) makeFolder(folder);
  const result = isDry
    ? fileAll(all, folder, () => {})
    : withLock(folder, (save) => fileAll(all, folder, save));
  return {
    ...result,
    conversations: conversations.size,
    diagnostics: [...diagnostics, ...result.diagnostics],
  };
}

/** Of the skills that were open, the one that speaks of the command; or else the latest. */
function likeliest(skills: Skill[], lesson: string): Skill | undefined {
  const distinct = [...new Set(skills.toReversed())];
  if (distinct.length < 2) return distinct[0];
  const commands = lesson.match(/(?<=`)[^` ][^`]*(?=`)/g)!.join(" ");
  return thoroughMatcher(distinct, []).rank(commands)[0]?.skill ?? distinct[0];
}

/** Works the findings into the tickets in memory, and then writes each ticket once. */
function fileAll(
  findings: Caught[],
  folder: string,
  save: Save,
): Omit<Collection, "conversations"> {
  const { files, diagnostics } = readFolder(folder);
  const before = new Map(files.map(({ ticket, text }) => [ticket.path, text]));
  const outcomes = new Map<string, Recorded["outcome"]>();
  for (const { mistake, title, lesson, error, skill, event } of findings) {
    const collected = { mistake, error, call: event.id && digest(event.id) };
    const { conversation } = event;
    const same = files.find((file) => file.mistake === mistake);
    const known = same
      ? successorOf(same, files)
      : withTitle(files.filter((file) => !file.mistake), title);
    if (!known) {
      const path = freePath(folder, title, [...outcomes.keys()]);
      files.push(
        opened(
          path,
          title,
          { conversation, skill, pitfall: lesson },
          collected,
        ),
      );
      outcomes.set(path, "opened");
    } else if (counts(known, event, collected)) {
      const { path, skill: own, lesson: had, status } = known.ticket;
      // What a person has written in the ticket stays, unless it has been tried.
      const evidence = {
        conversation,
        skill: own ? undefined : skill,
        pitfall: had && status !== "done" ? undefined : lesson,
      };
      const { outcome } = raise(
        known,
        evidence,
        (_, text) => files[files.indexOf(known)] = parseTicket(path, text),
        collected,
      );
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
function counts(
  file: TicketFile,
  { conversation, began }: Occurrence,
  { call }: Collected,
): boolean {
  const { conversations, calls, learned, ticket: { status, path } } = file;
  const isCounted = conversations.includes(conversationKey(conversation)) ||
    calls.includes(call ?? "");
  if (isCounted || conversations.length >= MAX_LISTED) return false;
  if (status === "done") return began > (learned ?? stat(path)!.modified);
  return status === "open" && began > (learned ?? 0);
}
