// Finds the lines of instructions and skills that name a command. One of them
// may be the cause of a mistake, and then adding its opposite would not help.
import { basename, isInside, shortPath } from "../host/paths.ts";
import { isFile, realPath } from "../host/read.ts";
import {
  findPersonalInstructions,
  findProjectInstructions,
} from "../project/instructions.ts";
import type { Project } from "../project/project.ts";
import { tryReadTextFile } from "../skills/read.ts";
import type { Skill } from "../skills/skill.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { nameCommands } from "../text/command_name.ts";
import { distinctBy } from "../text/group_by.ts";
import { LINE_END } from "../text/lines.ts";
import { classifyLines } from "../text/markdown.ts";
import { excerpt } from "../text/secrets.ts";
import { findSkillsDueAfterTool } from "../triggers/matching/after_tool.ts";
import { classifyWord } from "../triggers/matching/vocabulary.ts";
import type { Ticket } from "./ticket.ts";

/** A line that an agent is given, and that names the same command as a ticket. */
export interface Mention {
  /** The instruction file or `SKILL.md` that has the line. */
  path: string;
  /** The line's number, from 1. */
  line: number;
  /** At most 200 characters of the line. */
  text: string;
}

interface InstructionLine extends Mention {
  /** The whole line if it is in a code block, and otherwise its code spans. */
  code: string[];
}

/**
 * Finds the lines that name one of `commands`, such as `git push`. Lines that
 * share more words with the `description` of the mistake come first.
 */
export type MentionFinder = (
  commands: string[],
  description?: string,
) => Mention[];

/** The files are read when the finder is first called. */
export function createMentionFinder(
  project: Project,
  skills: Skill[],
): MentionFinder {
  let lines: InstructionLine[] | undefined;
  return (commands, description = "") => {
    lines ??= readInstructionLines(project, skills);
    const words = splitCommandWords(description);
    const known = new Set(words);
    const found = filterByCommands(lines, commands, words).map((line) => {
      const shared = splitCommandWords(line.text).filter((w) => known.has(w));
      return { ...line, score: new Set(shared).size };
    }).sort((a, b) => b.score - a.score);
    return distinctBy(found, ({ path, text }) => path + text.trim())
      .map(({ path, line, text }) => (
        { path, line, text: excerpt(text, 200, commands[0]) }
      ));
  };
}

function readInstructionLines(
  project: Project,
  skills: Skill[],
): InstructionLine[] {
  // In a cloned project, a SKILL.md may be a link to any private file of the user's.
  const skillFiles = skills.map(({ path }) => path).filter((path) => {
    const real = realPath(path);
    return basename(real) === SKILL_FILE || isInside(real, project.top);
  });
  const paths = new Set([
    ...findProjectInstructions(project),
    ...findPersonalInstructions().map(({ path }) => path).filter(isFile),
    ...skillFiles,
  ]);
  return [...paths].flatMap((path) => {
    const lines = classifyLines(
      (tryReadTextFile(path).text ?? "").split(LINE_END),
    );
    return lines.map(({ text, kind }, index) => {
      const code = kind === "code" ? [text] : splitOutCode(text);
      return { path, line: index + 1, text, code };
    });
  });
}

function filterByCommands(
  lines: InstructionLine[],
  commands: string[],
  description: string[],
): InstructionLine[] {
  if (commands.length === 0) {
    // The description may name a command in plain words, which the instructions have as code.
    const sentence = ` ${description.join(" ")} `;
    return lines.filter(({ code }) =>
      code.map(splitCommandWords)
        .some(([program, verb]) => sentence.includes(` ${program} ${verb} `))
    );
  }
  const searches = commands.map((command) => {
    const escaped = command.replace(/[^\w ]/g, "\\$&");
    const pattern = new RegExp(`(?<![\\w.-])${escaped}(?![\\w/-]|[.:]\\w)`);
    // Outside code, "make" and "go" are only English words.
    const isOrdinaryWord = !command.includes(" ") &&
      (command.length <= 2 || classifyWord(command) !== "special");
    return { pattern, isOrdinaryWord };
  });
  return lines.filter(({ code, text }) =>
    searches.some(({ pattern, isOrdinaryWord }) =>
      (isOrdinaryWord ? code : [text]).some((part) => pattern.test(part))
    )
  );
}

/** Formats the first `limit` as `path:line: text`, and counts the rest. */
export function formatMentions(mentions: Mention[], limit: number): string[] {
  const lines = mentions.slice(0, limit)
    .map(({ path, line, text }) => `${shortPath(path)}:${line}: ${text}`);
  const more = mentions.length - lines.length;
  return more > 0 ? [...lines, `and ${more} more`] : lines;
}

export function joinTitleAndLesson({ title, lesson }: Ticket): string {
  return `${title}\n${lesson?.text ?? ""}`;
}

/** Returns the names of the commands that a ticket is about, such as `git push`. */
export function listTicketCommands(ticket: Ticket): string[] {
  const names = splitOutCode(joinTitleAndLesson(ticket)).flatMap(nameCommands)
    .map(({ name }) => name.join(" ")).filter((name) => /^\w/.test(name));
  return [...new Set([ticket.command ?? [], names].flat())];
}

/** Returns the ticket's command and its code spans, whole, for matching against triggers. */
export function listTicketCode(ticket: Ticket): string[] {
  const spans = splitOutCode(joinTitleAndLesson(ticket));
  return ticket.command ? [ticket.command, ...spans] : spans;
}

/** Returns the skills that have a trigger for one of these shell lines. */
export function findTriggeredSkills(
  skills: Skill[],
  commands: string[],
): Skill[] {
  return findSkillsDueAfterTool(skills, { commands, files: [] }).map((
    { skill },
  ) => skill);
}

/** Returns the parts of a text that are between backticks. */
function splitOutCode(text: string): string[] {
  return text.split("`").filter((_, index) => index % 2 === 1);
}

/** Splits a text into lower-case words, and keeps flags and paths whole. */
function splitCommandWords(text: string): string[] {
  const word = /[\p{L}\p{N}-](?:[\p{L}\p{N}_./:-]*[\p{L}\p{N}])?/gu;
  return text.toLowerCase().match(word) ?? [];
}
