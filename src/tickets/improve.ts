import { dirname } from "../host/paths.ts";
import { realPath, stat } from "../host/read.ts";
import { messageOf } from "../host/runtime.ts";
import { makeFolder, removeDrafts } from "../host/write.ts";
import type { Matcher } from "../match/matcher.ts";
import { thoroughMatcher } from "../match/search.ts";
import { clearWinner, judgeTicket } from "../match/verdict.ts";
import {
  findSkills,
  openProject,
  type ScanOptions,
} from "../project/project.ts";
import { checkWritable, ticketsIn } from "../project/writing.ts";
import type { Change } from "../skills/change.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { readIfThere } from "../skills/read.ts";
import type { Skill } from "../skills/skill.ts";
import { localDate } from "../text/date.ts";
import { didYouMean } from "../text/did_you_mean.ts";
import { quote } from "../text/escape.ts";
import { ask } from "./ask.ts";
import { duplicateGroups } from "./duplicates.ts";
import { withHistory, withKeys } from "./edit.ts";
import { withEvidence } from "./evidence.ts";
import { FILING_SKILL } from "./init.ts";
import { lessonProblem, teach } from "./lesson.ts";
import { type Save, withLock } from "./lock.ts";
import { readFolder, readTicket, type TicketOptions } from "./store.ts";
import {
  type Lesson,
  parseTicket,
  type Ticket,
  type TicketFile,
} from "./ticket.ts";

/** Where the skills and the tickets are, and who words a missing lesson. */
export interface ImproveOptions extends ScanOptions, TicketOptions {
  /** Return the changes, but do not make them. */
  dryRun?: boolean;
  /** A shell command that words a missing lesson. It also runs in a dry run. */
  with?: string;
  /** The seconds that the command may take for each ticket. Default: 120. */
  timeout?: number;
}

/** What became of one ripe ticket. */
export interface Improvement {
  ticket: Ticket;
  /** `waiting` lacks a skill or a lesson. Only `done` has changed the skill. */
  outcome: "done" | "waiting" | "failed";
  /** What was done, is needed, or went wrong. */
  message: string;
  changes: Change[];
}

/** The result of {@linkcode improve}. */
export interface ImproveReport {
  improvements: Improvement[];
  /** Groups of likely duplicates that would ripen if they were merged; absent with none. */
  duplicates?: Ticket[][];
  /** Of the skills and of the tickets. */
  diagnostics: Diagnostic[];
}

/**
 * Adds the lesson of each open ticket with 2 or more hits to its skill, and
 * marks the ticket done. `dirs` is as for {@linkcode scan}.
 */
export function improve(
  dirs?: string | string[],
  options: ImproveOptions = {},
): ImproveReport {
  if (!((options.timeout ?? 1) > 0)) {
    throw new RangeError("The timeout must be over 0 seconds");
  }
  const project = openProject(dirs, options);
  const folder = ticketsIn(project);
  const { skills, diagnostics } = findSkills(project);
  const { files, diagnostics: broken } = readFolder(folder);
  const open = skills.filter(({ hidden, name }) =>
    !hidden && name !== FILING_SKILL
  );
  const matcher = thoroughMatcher(open, diagnostics);

  // In a dry run, each ticket sees what the earlier ones would have written.
  const unwritten = new Map<string, string>();
  const read = (path: string) => unwritten.get(path) ?? readIfThere(path);
  const improvements = files.filter(({ ticket }) => ticket.ripe).flatMap(
    (file): Improvement | [] => {
      const { ticket } = file;
      try {
        const choice = decide(file, skills, matcher, options);
        if (typeof choice === "string") {
          return { ticket, outcome: "waiting", message: choice, changes: [] };
        }
        for (const { path } of teach(choice.skill.path, choice.lesson, read)) {
          checkWritable(project, path);
        }
        return options.dryRun
          ? learn(file, choice, read, (path, text) => unwritten.set(path, text))
          : withLock(folder, (save) => learnIfDue(file, choice, save));
      } catch (error) {
        return {
          ticket,
          outcome: "failed",
          message: messageOf(error),
          changes: [],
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
    diagnostics: [...diagnostics, ...broken],
  };
}

interface Choice {
  skill: Skill;
  lesson: Lesson;
}

/** The skill and the lesson for a ticket, or else what the ticket needs. */
function decide(
  file: TicketFile,
  skills: Skill[],
  matcher: Matcher,
  { with: command, timeout = 120 }: ImproveOptions,
): Choice | string {
  const { title, skill: name, lesson } = file.ticket;
  const named = skills.find((skill) => skill.name === name);
  if (name && !named) {
    const names = skills.map((skill) => skill.name);
    return `It needs a skill that exists (--skill NAME): there is no ${
      quote(name)
    }${didYouMean(name, names)}`;
  }
  const query = `${title} ${lesson?.text ?? ""}`;
  const matches = named ? [] : judgeTicket(matcher, query);
  const closest = matches.map(({ skill }) => skill);

  if (!lesson || lesson.text === file.unhelpful) {
    const candidates = named
      ? [named]
      : [...new Set([...closest, ...matcher.skills])].slice(0, 20);
    if (command && candidates.length > 0) {
      return ask(command, timeout, file, candidates);
    }
    return `It needs a ${
      lesson ? "new lesson, as the last one did not help" : "lesson"
    } (--pitfall TEXT or --procedure TEXT)`;
  }
  const problem = lessonProblem(lesson.text);
  if (problem) {
    return `It needs another lesson (--${lesson.kind} TEXT): this one ${problem}`;
  }
  const skill = named ?? clearWinner(matches);
  if (skill) return { skill, lesson };
  const guesses = closest.slice(0, 3).map((skill) => skill.name).join(", ");
  return `It needs a skill (--skill NAME): none matches clearly${
    guesses && `; the closest: ${guesses}`
  }`;
}

/** Under the lock: another run may have done the job, or changed the ticket. */
function learnIfDue(
  { ticket: seen }: TicketFile,
  choice: Choice,
  save: Save,
): Improvement | [] {
  const file = readTicket(seen.path);
  const { ripe, skill, lesson } = file.ticket;
  if (!ripe) return [];
  if (skill !== seen.skill || lesson?.text !== seen.lesson?.text) {
    throw new Error("The ticket changed meanwhile; run improve again");
  }
  return learn(file, choice, readIfThere, (path, text) => {
    makeFolder(dirname(path));
    removeDrafts(dirname(stat(path) ? realPath(path) : path));
    save(path, text);
  });
}

/**
 * The order makes it safe to be killed: the choice goes into the ticket, then
 * the line into the skill, and only then is the ticket done. The next run makes
 * the same choice, and finds the line if it is there.
 */
function learn(
  file: TicketFile,
  { skill, lesson }: Choice,
  read: (path: string) => string | undefined,
  save: Save,
): Improvement {
  const { ticket: { path, ...ticket }, text: before } = file;
  const changes = teach(skill.path, lesson, read);
  const isNewLesson = lesson.text !== ticket.lesson?.text;
  const chosen = ticket.skill && !isNewLesson ? before : withEvidence(
    file,
    "chosen by improve",
    { skill: skill.name, ...isNewLesson && { [lesson.kind]: lesson.text } },
  );
  const message = `${
    changes.length > 0 ? "added to" : "already in"
  } the skill ${quote(skill.name)}: ${lesson.text}`;
  // A collected ticket needs the moment, to tell which conversations came later.
  const learned = file.calls.length > 0 || file.mistake
    ? new Date().toISOString()
    : localDate();
  const after = withHistory(
    withKeys(chosen, { status: "done", learned }),
    `done, ${message}`,
  );
  const done = parseTicket(path, after).ticket;

  if (chosen !== before) save(path, chosen);
  for (const change of changes) save(change.path, change.after!);
  save(path, after);
  return {
    ticket: done,
    outcome: "done",
    message: message[0].toUpperCase() + message.slice(1),
    changes: [...changes, { path, before, after }],
  };
}
