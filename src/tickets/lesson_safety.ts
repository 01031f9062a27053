// Keeps a lesson plain text. It must hold no secret, nothing invisible, and
// nothing that a harness would run or expand in a skill or in AGENTS.md.
import { readFrontMatter } from "../skills/front_matter/entries.ts";
import { readField } from "../skills/front_matter/fields.ts";
import { quote } from "../text/escape.ts";
import { findInvisibleRuns } from "../text/invisible.ts";
import { findSecrets } from "../text/secrets.ts";
import { countCodePoints } from "../text/size.ts";
import type { TicketFile } from "./ticket.ts";

const MAX_LESSON = 500;

/** Invisible characters, except those that emoji and some scripts need. */
const NEEDLESS_INVISIBLE =
  /(?![\u200b-\u200f]|\p{Variation_Selector})[\p{DI}\p{Cc}\p{Cs}]/u;

/**
 * Syntax that harnesses expand even inside code spans. No escape works in all of
 * them, so a lesson that has it is refused.
 */
const EXPANSIONS: [pattern: RegExp, effectAndAdvice: string][] = [
  // The backticks are Claude Code's, Hermes Agent's and OpenCode's, and the braces Gemini CLI's.
  [/![`{]|```!/, 'run as a command; put a space beside the "!"'],
  [
    /\$(?:ARGUMENTS|\d+)|\{\{args\}\}/,
    "replace with a skill's arguments; say it in words",
  ],
  [
    /\$\{[\w.]+\}?|\{env:/,
    "replace with a variable's value; leave out the braces",
  ],
  [/@\{|\{file:/, "replace with a file's text; give only the file's path"],
];

/** Says why a line cannot be a lesson, as the end of a sentence. Returns undefined if it can. */
export function findLessonProblem(text: string): string | undefined {
  if (text === "") return "is empty";
  if (countCodePoints(text) > MAX_LESSON) {
    return `is over ${MAX_LESSON} characters; a lesson is one line`;
  }
  if (NEEDLESS_INVISIBLE.test(text) || findInvisibleRuns(text).length > 0) {
    return "has invisible characters";
  }
  const [secret] = findSecrets(text);
  if (secret) return `holds what looks like ${secret.kind}`;

  const typed = text.replace(/\p{DI}/gu, "");
  const escaped = escapeLesson(text).replace(/\p{DI}/gu, "");
  for (const [pattern, effect] of EXPANSIONS) {
    const match = pattern.exec(typed) ?? pattern.exec(escaped);
    if (match) return `has ${quote(match[0])}, which a harness would ${effect}`;
  }
  const path = findFileImport(escaped);
  return path &&
    `has ${quote(path)}, which a harness would replace with a file's text; ` +
      'leave out the "@", or put that word alone in backticks';
}

/** If it may, the ticket's lesson must not be repeated anywhere. */
export function mayHoldSecret({ ticket, isLessonCopied }: TicketFile): boolean {
  return isLessonCopied || findSecrets(ticket.lesson?.text ?? "").length > 0;
}

/** A code span of one or two backticks. Three may be taken for a fence. */
const SHORT_SPAN = /(?<![`\\])(``?)(?!`).*?(?<!`)\1(?!`)/g;
/** A person, a decorator or a package, such as `@types/node@20`, but not a file. */
const HANDLE_NAME = /@[\w-]+(?:\/[\w*-]+)?(?:@[\w.^~]+)?/.source;
const HANDLE_END = /(?=[.,;:)]?(?:\s|$)|[(`'"])/.source;
const STARTS_WITH_HANDLE = new RegExp(`^${HANDLE_NAME}${HANDLE_END}`);
const BARE_HANDLE = `(?<=^|[\\s(])${HANDLE_NAME}${HANDLE_END}(?![(\`])`;
const SPAN_BACKTICK_OR_HANDLE = new RegExp(
  `${SHORT_SPAN.source}|\`|${BARE_HANDLE}`,
  "g",
);

/** Escapes a lesson so that it stays plain text in a list item. */
export function escapeLesson(text: string): string {
  return text
    // A lone backtick would pair with one further on, and a bare `@name` imports a file.
    .replace(SPAN_BACKTICK_OR_HANDLE, (match) => {
      if (match === "`") return "&#96;";
      return match.startsWith("@") ? `\`${match}\`` : match;
    })
    // A `<` could close the tag that a harness wraps the text in, or open a comment.
    .replace(/<(?= *\/|!--|system)/gi, "&lt;")
    // The first characters could start a list, a heading, a quote or a fence.
    .replace(/^\d+(?=[.)] )/, "$&\\")
    .replace(/^(?=[#><]|[-*+_]+(?: |$)|~~~)/, "\\");
}

/** Finds an `@path`. OpenCode reads one even in a code span, unless the span starts with it. */
function findFileImport(line: string): string | undefined {
  const spans = [...line.matchAll(SHORT_SPAN)];
  const masked = line.replace(SHORT_SPAN, (span) => "`".repeat(span.length));
  // A backtick in a tag, a link or a URL opens no span.
  const areSpansCertain = !/[<[].*`|(?::\/\/|www\.)\S*`/.test(masked);
  for (const match of line.matchAll(/(?<![a-z\d])@(?=([^\s`]+))/gi)) {
    const { index } = match;
    const isInSpan = spans.some((span) =>
      span.index < index && index < span.index + span[0].length
    );
    const isHandle = STARTS_WITH_HANDLE.test(line.slice(index));
    const startsSpan = areSpansCertain && line[index - 1] === "`";
    if (!isInSpan || !(isHandle || startsSpan)) return `@${match[1]}`;
  }
}

/** Throws when the lesson has `$name`, and the skill declares an argument of that name. */
export function checkSkillArguments(skillText: string, line: string): void {
  const declared = readField(readFrontMatter(skillText), "arguments");
  const names = String(declared?.value ?? declared?.text ?? "");
  for (const name of names.match(/[^\s,]+/g) ?? []) {
    const variable = `$${name}`;
    const [, ...rests] = line.split(variable);
    if (rests.every((rest) => /^\w/.test(rest))) continue;
    const word = quote(variable);
    throw new Error(
      `The lesson has ${word}, which a harness would replace with this skill's argument; say it in words`,
    );
  }
}

/** A command that a harness runs, from its opening to its end. It may span lines. */
const EMBEDDED_COMMAND = /```![^]*?(?:```|$)|!`[^`]+`|[!@]\{[^}]*/g;

/** Throws when the text at `offset` is part of a command that opens earlier in the file. */
export function checkOutsideCommands(file: string, offset: number): void {
  for (const { 0: command, index } of file.matchAll(EMBEDDED_COMMAND)) {
    if (index >= offset || index + command.length <= offset) continue;
    const opener = quote(command.slice(0, command.startsWith("`") ? 4 : 2));
    const line = file.slice(0, index).split("\n").length;
    throw new Error(
      `A harness would take the lesson as part of what ${opener} opens on line ${line}; put a space between those characters`,
    );
  }
}
