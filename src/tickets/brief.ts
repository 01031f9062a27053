// The brief from which an agent in the project turns tickets and failures into lessons.
import { child, shortPath } from "../host/paths.ts";
import { dueAfter } from "../triggers/matching/after_tool.ts";
import {
  personalInstructions,
  projectInstructions,
} from "../project/instructions.ts";
import { SETTINGS_FILE } from "../project/settings/file.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { type Skill, summaryOf } from "../skills/skill.ts";
import { printable } from "../text/escape.ts";
import { excerpt } from "../text/excerpt.ts";
import { distinctBy } from "../text/group_by.ts";
import { maskSecrets } from "../text/secrets.ts";
import { byteLength } from "../text/size.ts";
import { SHELL } from "../history/fault.ts";
import { advice, type Scopes } from "./brief_advice.ts";
import {
  type Failure,
  type FailureOptions,
  type FailureReport,
  findFailures,
} from "./collect.ts";
import { isUnsafe } from "./evidence.ts";
import { improveFrom, type Improvement, readSources } from "./improve.ts";
import {
  type Mention,
  type MentionFinder,
  mentionLines,
  topicOf,
} from "./mentions.ts";

/** The bytes of a section's rows. A shell tool cuts an output of about 30,000. */
const ROOM = {
  tickets: 5000,
  failures: 9000,
  more: 4500,
  skills: 3500,
  other: 1000,
};
const MAX_LINES = 3;

/** `text` is undefined when there is nothing to do. */
export function writeBrief(
  dirs: string[],
  options: FailureOptions & { into?: string },
  scopes: Scopes,
): { text?: string; diagnostics: Diagnostic[] } {
  const sources = readSources(dirs, options);
  const report = improveFrom(sources, { dryRun: true });
  const history = findFailures(dirs, options);
  const diagnostics = distinctBy(
    [...report.diagnostics, ...history.diagnostics],
    ({ rule, path }) => rule + path,
  );
  const { improvements, duplicates = [] } = report;
  const { failures, missingSkills } = history;
  const work = [improvements, duplicates, failures, missingSkills];
  if (work.flat().length === 0) return { diagnostics };

  const { project, files, targets, findMentions } = sources;
  const { matcher, whyLeftAlone } = targets;
  const commands = [
    ...improvements.flatMap(({ ticket }) => topicOf(ticket).commands),
    ...failures.flatMap(({ subject }) => subject ?? []),
  ];
  const skills = likeliestFirst(
    matcher.skills.filter((skill) => !whyLeftAlone(skill)),
    commands,
    commands.length > 0 ? findMentions({ commands, text: "" }) : [],
  );
  const unsafe = files.filter(isUnsafe)
    .map(({ ticket }) => ticket.id);
  const collect = `"skillcat ticket collect${scopes.ticket}"`;
  // One command that fails in many ways, such as the tests, must not crowd out the rest.
  const varied = distinctBy(
    failures,
    ({ command, key }) => command === SHELL ? key : command,
  );
  const examples = linesThatFit(varied, {
    row: (failure) => failureRow(failure, findMentions),
    room: ROOM.failures,
  });
  const detailed = varied.slice(0, examples.length);
  const others = failures.filter((failure) => !detailed.includes(failure));

  const sections = [
    advice(
      scopes,
      shortPath(project.file ?? child(project.root, SETTINGS_FILE)),
    ),
    section("Ripe tickets", improvements, {
      row: (one) => ticketRow(one, unsafe.includes(one.ticket.id)),
      room: ROOM.tickets,
      rest: "The next brief has more.",
    }),
    section("Tickets that may be one problem", duplicates, {
      row: (group) => group.slice(0, 5).map(({ id }) => id),
      rest: `"skillcat ticket list${scopes.ticket}" has all.`,
    }),
    underHeading(
      `Failures in ${history.conversations} conversations`,
      examples,
    ),
    section(`More failures, whose examples are in ${collect}`, others, {
      row: ({ key, command, error, conversations }) => (
        { key, command, error: excerpt(error, 100), conversations }
      ),
      room: ROOM.more,
    }),
    section("Skills that were asked for, and do not exist", missingSkills, {
      row: (missing) => missingRow(missing, findMentions),
      rest: `${collect} has all.`,
    }),
    section("Skills that can take a lesson", skills, {
      row: skillRow,
      room: ROOM.skills,
      rest: `"skillcat search WORDS${scopes.skills}" finds the others.`,
    }),
    section("The project's instructions", projectInstructions(project), {
      row: shortPath,
    }),
    section("The user's own instructions", personalInstructions(), {
      row: (file) => file,
    }),
  ];
  return { text: sections.filter(Boolean).join("\n\n"), diagnostics };
}

interface Layout<T> {
  row(item: T): unknown;
  room?: number;
  /** Where to find the items that have no room. */
  rest?: string;
}

/** The rows of as many of the first items as fit, and of one at least. */
function linesThatFit<T>(
  items: T[],
  { row, room = ROOM.other }: Layout<T>,
): string[] {
  const lines: string[] = [];
  for (const item of items) {
    const line = printable(maskSecrets(JSON.stringify(row(item))));
    room -= byteLength(line);
    if (room < 0 && lines.length > 0) break;
    lines.push(line);
  }
  return lines;
}

function section<T>(title: string, items: T[], layout: Layout<T>): string {
  const lines = linesThatFit(items, layout);
  const part = lines.length < items.length
    ? `: the first ${lines.length} of ${items.length}. ${layout.rest ?? ""}`
    : "";
  return underHeading(title + part, lines);
}

/** Empty with no lines. */
function underHeading(title: string, lines: string[]): string {
  if (lines.length === 0) return "";
  return [`## ${title}`.trimEnd(), ...lines].join("\n");
}

function ticketRow(
  { ticket, outcome, message, mentions, notes }: Improvement,
  hidesLesson: boolean,
): object {
  const lesson = !hidesLesson && ticket.lesson?.text;
  return {
    id: ticket.id,
    title: excerpt(ticket.title, 300),
    hits: ticket.hits,
    lesson: lesson ? excerpt(lesson, 500) : undefined,
    [outcome === "done" ? "dryRun" : outcome]: [message, ...notes],
    lines: mentionLines(mentions, MAX_LINES),
    path: shortPath(ticket.path),
  };
}

function failureRow(
  { subject, last, ticket, ...failure }: Failure,
  findMentions: MentionFinder,
): object {
  const text = failure.examples.map(({ command }) => command).join("\n");
  const mentions = subject ? findMentions({ commands: [subject], text }) : [];
  return {
    ...failure,
    last: last.slice(0, 10),
    cameBackAfterLessonOf: ticket,
    lines: mentionLines(mentions, MAX_LINES),
  };
}

function missingRow(
  missing: FailureReport["missingSkills"][number],
  findMentions: MentionFinder,
): object {
  const { name } = missing;
  const lines = findMentions({ commands: [name], text: "" })
    .filter(({ text }) => /skill/i.test(text) || text.includes(`/${name}`));
  return { ...missing, lines: mentionLines(lines, MAX_LINES) };
}

function skillRow(skill: Skill): object {
  return {
    name: skill.name,
    description: excerpt(summaryOf(skill), 120),
    commands: skill.triggers?.commands,
    path: shortPath(skill.path),
  };
}

/** Those that a command makes due, then those that name one, then the rest. */
function likeliestFirst(
  skills: Skill[],
  commands: string[],
  mentions: Mention[],
): Skill[] {
  const due = dueAfter(skills, { commands, files: [] });
  const paths = new Set(mentions.map(({ path }) => path));
  const naming = skills.filter(({ path }) => paths.has(path));
  return [...new Set([...due.map(({ skill }) => skill), ...naming, ...skills])];
}
