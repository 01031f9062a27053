// What harnesses run or expand in a skill or in a file such as AGENTS.md, and
// how a lesson stays clear of it.
import { frontMatterOf } from "../skills/front_matter/entries.ts";
import { readField } from "../skills/front_matter/fields.ts";
import { quote } from "../text/escape.ts";

/**
 * Syntax that harnesses expand even inside code spans. No escape holds in all of
 * them, so a lesson with it is refused, with the effect and the way around it.
 */
const LIVE: [pattern: RegExp, effect: string][] = [
  // Claude Code, Hermes Agent and OpenCode; the braces are Gemini CLI's.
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

/** A code span of one or two backticks. Three may be taken for a fence. */
const SPAN = /(?<![`\\])(``?)(?!`).*?(?<!`)\1(?!`)/g;
/** A person, a decorator or a package, such as `@types/node`: not a file's name. */
const HANDLE = /@[\w-]+(?:\/[\w*-]+)?(?:@[\w.^~]+)?(?=[.,;:)]?(?:\s|$)|[(`'"])/;
const PIECE = new RegExp(
  `${SPAN.source}|\`|(?<=^|[\\s(])${HANDLE.source}(?![(\`])`,
  "g",
);

/** A lesson as it is written into a list item, where it must stay plain text. */
export function escapeLesson(text: string): string {
  return text
    // A lone backtick would pair with one further on, and a bare `@name` is an import.
    .replace(PIECE, (piece) => {
      if (piece === "`") return "&#96;";
      return piece.startsWith("@") ? `\`${piece}\`` : piece;
    })
    // It could close the tag that a harness wraps it in, or open a comment.
    .replace(/<(?= *\/|!--|system)/gi, "&lt;")
    // It could start a heading, a quote or a fence.
    .replace(/^(\d+(?=[.)] ))|^(?=[#><]|[-*+_]+(?: |$)|~~~)/, "$1\\");
}

/** What a harness would do with the lesson, as the end of a sentence; undefined for nothing. */
export function expansionIn(text: string): string | undefined {
  const [typed, written] = [text, escapeLesson(text)].map((line) =>
    line.replace(/\p{DI}/gu, "")
  );
  for (const [pattern, effect] of LIVE) {
    const match = pattern.exec(typed) ?? pattern.exec(written);
    if (match) return `has ${quote(match[0])}, which a harness would ${effect}`;
  }
  const path = importIn(written);
  return path &&
    `has ${quote(path)}, which a harness would replace with a file's text; ` +
      'leave out the "@", or put that word alone in backticks';
}

/** OpenCode reads `@path` also inside a code span, unless the span starts with it. */
function importIn(line: string): string | undefined {
  // A backtick in a tag, a link or an address opens no span.
  const areSpansClear = !/[<[].*`|(?::\/\/|www\.)\S*`/.test(
    line.replace(SPAN, (span) => "`".repeat(span.length)),
  );
  const spans = [...line.matchAll(SPAN)];
  const handle = new RegExp(`^${HANDLE.source}`);
  return [...line.matchAll(/(?<![a-z\d])@(?=([^\s`]+))/gi)].map(
    ({ index, 1: path }) => {
      const span = spans.find((span) =>
        span.index < index && index < span.index + span[0].length
      );
      const isInert = span && (handle.test(line.slice(index)) ||
        (areSpansClear && line[index - 1] === "`"));
      return isInert ? undefined : `@${path}`;
    },
  ).find(Boolean);
}

/** Throws when the lesson has `$name`, and the skill declares an argument of that name. */
export function checkArguments(skill: string, line: string): void {
  const declared = readField(frontMatterOf(skill), "arguments");
  const name = String(declared?.value ?? declared?.text ?? "")
    .match(/[^\s,]+/g)?.find((name) =>
      line.split(`$${name}`).slice(1).some((rest) => !/^\w/.test(rest))
    );
  if (!name) return;
  const word = quote(`$${name}`);
  throw new Error(
    `The lesson has ${word}, which a harness would replace with this skill's argument; say it in words`,
  );
}

/** Commands that may run over several lines, from their opening to their end. */
const COMMANDS = /```![^]*?(?:```|$)|!`[^`]+`|[!@]\{[^}]*/g;

/** Throws when the text at `offset` is part of a command that opens earlier in the file. */
export function checkOutsideCommands(file: string, offset: number): void {
  for (const { 0: command, index } of file.matchAll(COMMANDS)) {
    if (index >= offset || index + command.length <= offset) continue;
    const opener = quote(command.slice(0, command.startsWith("`") ? 4 : 2));
    const line = file.slice(0, index).split("\n").length;
    throw new Error(
      `A harness would take the lesson as part of what ${opener} opens on line ${line}; put a space between those characters`,
    );
  }
}
