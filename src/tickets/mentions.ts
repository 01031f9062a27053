// Finds the lines of instructions and skills that name a command. One of them
// may be what causes a mistake, and adding its opposite would not help.
import { basename, isInside, shortPath } from "../host/paths.ts";
import { isFile, realPath } from "../host/read.ts";
import { dueAfter } from "../triggers/matching/after_tool.ts";
import { registerOf } from "../triggers/matching/vocabulary.ts";
import {
  personalInstructions,
  projectInstructions,
} from "../project/instructions.ts";
import type { Project } from "../project/project.ts";
import { readWhole } from "../skills/read.ts";
import type { Skill } from "../skills/skill.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { commandsIn } from "../text/command_name.ts";
import { excerpt } from "../text/excerpt.ts";
import { distinctBy } from "../text/group_by.ts";
import { LINE_END } from "../text/lines.ts";
import { classify } from "../text/markdown.ts";
import type { Ticket } from "./ticket.ts";

/** A line that an agent is given, and that names the same command as a ticket. */
export interface Mention {
  /** Of an instruction file or a `SKILL.md`. */
  path: string;
  /** From 1. */
  line: number;
  /** At most 200 characters of it. */
  text: string;
}

/** What lines are looked for. */
export interface Topic {
  /** Such as `git push`. */
  commands: string[];
  /** All that is known of the mistake. Lines that share more of its words come first. */
  text: string;
}

interface SourceLine extends Mention {
  /** The line itself in a code block, or else its code spans. */
  code: string[];
}

/** Gives the lines on a topic, the likeliest cause first. */
export type MentionFinder = (topic: Topic) => Mention[];

export function mentionFinder(
  project: Project,
  skills: Skill[],
): MentionFinder {
  let lines: SourceLine[] | undefined;
  const paths = () => [
    ...projectInstructions(project),
    ...personalInstructions().map(({ path }) => path).filter(isFile),
    // A clone's link may give any file of the user's as a skill's.
    ...skills.map(({ path }) => path)
      .filter((path) =>
        basename(realPath(path)) === SKILL_FILE ||
        isInside(realPath(path), project.top)
      ),
  ];
  return (topic) => {
    lines ??= [...new Set(paths())].flatMap(linesOf);
    const known = new Set(wordsIn(topic.text));
    const shared = ({ text }: SourceLine) =>
      new Set(wordsIn(text).filter((word) => known.has(word))).size;
    const found = lines.filter(isOn(topic))
      .map((line) => ({ ...line, score: shared(line) }))
      .sort((a, b) => b.score - a.score);
    return distinctBy(found, ({ path, text }) => path + text.trim())
      .map(({ path, line, text }) => ({
        path,
        line,
        text: excerpt(text, 200, topic.commands[0]),
      }));
  };
}

/** The first `most`, each as its place and its text, and a count of the rest. */
export function mentionLines(mentions: Mention[], most: number): string[] {
  const lines = mentions.slice(0, most)
    .map(({ path, line, text }) => `${shortPath(path)}:${line}: ${text}`);
  const more = mentions.length - lines.length;
  return more > 0 ? [...lines, `and ${more} more`] : lines;
}

export function topicOf(ticket: Ticket): Topic {
  const text = titleAndLesson(ticket);
  const spans = spansIn(text).flatMap(commandsIn)
    .map(({ name }) => name.join(" ")).filter((name) => /^\w/.test(name));
  return { commands: [...new Set([ticket.command ?? [], spans].flat())], text };
}

/** The skills that a `commands` trigger makes due on what a ticket names. */
export function triggeredBy(ticket: Ticket, skills: Skill[]): Skill[] {
  const spans = spansIn(titleAndLesson(ticket));
  const commands = ticket.command ? [ticket.command, ...spans] : spans;
  return dueAfter(skills, { commands, files: [] }).map(({ skill }) => skill);
}

function titleAndLesson({ title, lesson }: Ticket): string {
  return `${title}\n${lesson?.text ?? ""}`;
}

function linesOf(path: string): SourceLine[] {
  const lines = classify((readWhole(path).text ?? "").split(LINE_END));
  return lines.map(({ text, kind }, at) => ({
    path,
    line: at + 1,
    text,
    code: kind === "code" ? [text] : spansIn(text),
  }));
}

function spansIn(text: string): string[] {
  return text.split("`").filter((_, at) => at % 2 === 1);
}

function isOn({ commands, text }: Topic): (line: SourceLine) => boolean {
  const tests = commands.map((command) => {
    const pattern = wholeWords(command);
    // As prose, "make" and "go" are only English.
    const isEnglish = !command.includes(" ") &&
      (command.length <= 2 || registerOf(command) !== "special");
    return (line: SourceLine) =>
      (isEnglish ? line.code : [line.text]).some((part) => pattern.test(part));
  });
  if (tests.length > 0) return (line) => tests.some((test) => test(line));
  // With no code in the ticket, the instructions tell which of its words are a command.
  const said = ` ${wordsIn(text).join(" ")} `;
  return ({ code }) =>
    code.some((part) => {
      const [program, verb] = wordsIn(part);
      return said.includes(` ${program} ${verb} `);
    });
}

function wholeWords(command: string): RegExp {
  const escaped = command.replace(/[^\w ]/g, "\\$&");
  return new RegExp(`(?<![\\w.-])${escaped}(?![\\w/-]|[.:]\\w)`);
}

/** Keeps options and paths whole. */
function wordsIn(text: string): string[] {
  return text.toLowerCase().match(
    /[\p{L}\p{N}-](?:[\p{L}\p{N}_./:-]*[\p{L}\p{N}])?/gu,
  ) ?? [];
}
