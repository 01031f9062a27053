// Puts one line into Markdown, and leaves every other byte alone.
import { dirname, resolve } from "../host/paths.ts";
import type { Change } from "../skills/change.ts";
import { bodyOf } from "../skills/contents.ts";
import { conflictAt } from "../skills/front_matter/conflict.ts";
import { frontMatterOf } from "../skills/front_matter/entries.ts";
import { readIfThere } from "../skills/read.ts";
import { excess } from "../skills/specification.ts";
import { invisibleRuns } from "../text/invisible.ts";
import { lineEnd, lineStart } from "../text/lines.ts";
import { classify, headingAt, type Line } from "../text/markdown.ts";
import { findSecrets } from "../text/secrets.ts";
import { codePoints } from "../text/size.ts";
import {
  checkArguments,
  checkOutsideCommands,
  escapeLesson,
  expansionIn,
} from "./expansions.ts";
import { conflictLine, type Lesson } from "./ticket.ts";

const MAX_LESSON = 500;
const OVERFLOW = "references/lessons.md";

/** Invisible characters, but for those with which emoji and some scripts are spelled. */
const NEVER_SPELLING =
  /(?![\u200b-\u200f]|\p{Variation_Selector})[\p{DI}\p{Cc}\p{Cs}]/u;

/** Why one line of text cannot be a lesson; undefined when it can. */
export function lessonProblem(text: string): string | undefined {
  if (text === "") return "is empty";
  if (codePoints(text) > MAX_LESSON) {
    return `is over ${MAX_LESSON} characters; a lesson is one line`;
  }
  if (NEVER_SPELLING.test(text) || invisibleRuns(text).length > 0) {
    return "has invisible characters";
  }
  const [secret] = findSecrets(text);
  return secret ? `holds what looks like ${secret.kind}` : expansionIn(text);
}

const WORDS = {
  en: {
    pitfall: "Pitfalls",
    procedure: "Procedure",
    title: "Lessons",
    pointer:
      `Before starting, read the further lessons in [${OVERFLOW}](${OVERFLOW}).`,
  },
  ru: {
    pitfall: "Подводные камни",
    procedure: "Порядок действий",
    title: "Уроки",
    pointer:
      `Перед началом прочитай остальные уроки в [${OVERFLOW}](${OVERFLOW}).`,
  },
};

/** The headings under which a lesson fits, the closest first. */
const HEADINGS = {
  pitfall: [
    /^(?:\S+ ){0,2}(?:pitfalls?|подводные камни|грабли|ловушки)(?: |$)/,
    /^(?:\S+ )?(?:gotchas|caveats|mistakes|traps)(?: |$)|^(?:частые|типичные|типовые) (?:ошибки|проблемы)/,
  ],
  procedure: [
    /^(?:procedures?|процедур[аы]|порядок(?: действий| работы)?)$/,
    /^(?:the )?(?:steps|workflow|process|instructions|шаги|алгоритм|инструкция|как делать)$/,
  ],
};

/**
 * The edits that give a skill this lesson, in the order to make them; none if
 * it has the lesson. Throws when a file cannot be read, or has no place where
 * the lesson stays plain text.
 */
export function teach(
  path: string,
  { kind, text }: Lesson,
  read = readIfThere,
): Change[] {
  const before = read(path)!;
  checkReadable(before);
  const words = wordsFor(before);
  const add = (file: string, line: string) =>
    withItem(file, line, HEADINGS[kind], words[kind]);
  const withPointer = (file: string) =>
    file.includes(OVERFLOW) ? file : add(file, words.pointer);

  const line = escapeLesson(text);
  if (hasItem(before, line)) return [];
  checkArguments(before, line);
  const overflow = resolve(dirname(path), OVERFLOW);
  const old = read(overflow);
  const changes: Change[] = [];
  if (!hasItem(old ?? "", line)) {
    // Room is kept for the pointer, which must itself stay within the size.
    const after = add(before, line);
    if (!excess(bodyOf(withPointer(after)))) return [{ path, before, after }];
    const file = old ?? `# ${words.title}${lineEnd(before)}`;
    changes.push({ path: overflow, before: old, after: add(file, line) });
  }
  const after = withPointer(before);
  return after === before ? changes : [...changes, { path, before, after }];
}

/** Like {@linkcode teach}, for a file such as AGENTS.md, which may not exist yet. */
export function teachFile(
  path: string,
  { text }: Lesson,
  read = readIfThere,
): Change[] {
  const before = read(path);
  const file = before ?? "";
  checkReadable(file);
  const line = escapeLesson(text);
  if (hasItem(file, line)) return [];
  checkArguments(file, line);
  const { title } = wordsFor(file.trim() || text);
  const after = withItem(file, line, [/^(?:lessons|уроки)$/], title);
  return [{ path, before, after }];
}

function checkReadable(file: string): void {
  const { finding } = frontMatterOf(file);
  if (finding && finding.rule !== "front-matter-missing") {
    throw new Error(finding.message);
  }
  if (conflictLine(file)) throw new Error(conflictAt(1).message);
}

function wordsFor(text: string): typeof WORDS.en {
  const count = (letters: RegExp) =>
    text.slice(0, 5000).match(letters)?.length ?? 0;
  return WORDS[2 * count(/[а-я]/g) > count(/[a-z]/g) ? "ru" : "en"];
}

const ITEM = /^ ?(?:([-*+])|(\d{1,8})([.)])) +/;

function hasItem(file: string, line: string): boolean {
  return bodyOf(file).split("\n").some((text) =>
    text.trim().replace(ITEM, "") === line
  );
}

/** Adds a list item to the first section that fits, or to a new one at the end. */
function withItem(
  file: string,
  line: string,
  patterns: RegExp[],
  heading: string,
): string {
  const end = lineEnd(file);
  const lines = classify(bodyOf(file).split("\n"));
  const titles = lines.map((_, at) => sectionTitleAt(lines, at));
  const top = patterns.map((pattern) =>
    titles.findIndex((title) => title && pattern.test(title))
  )
    .find((at) => at >= 0);
  let at = lines.length;
  let added = [
    ...lines.at(-1)!.text === "" && !lines.at(-2)?.text ? [] : [""],
    `## ${heading}`,
    "",
    `- ${line}`,
  ];
  if (top !== undefined) {
    const next = titles.findIndex((title, index) =>
      index > top && title !== undefined
    );
    const section = lines.slice(top, next < 0 ? undefined : next);
    const [offset, marker] = placeForItem(section);
    [at, added] = [top + offset, `${marker} ${line}`.split("\n")];
  }

  const offset = lineStart(file, frontMatterOf(file).closes + 1 + at);
  const isUnended = offset === file.length && /[^\r\n\ufeff]$/.test(file);
  const text = isUnended ? end + added.join(end) : added.join(end) + end;
  const result = file.slice(0, offset) + text + file.slice(offset);
  checkOutsideCommands(result, offset);
  const landed = classify(bodyOf(result).split("\n")).findLast(({ text }) =>
    text === added.at(-1)
  );
  if (landed?.kind === "prose") return result;
  throw new Error("A code block or a comment in it is never closed");
}

/** A heading's words in lower case. One in a quote, a list or HTML starts no section. */
function sectionTitleAt(lines: Line[], at: number): string | undefined {
  const { text, kind } = lines[at];
  const { mark = "", title = "" } = headingAt(lines, at) ?? {};
  const isUnderlined = /^(?:===|---)/.test(mark) && /^\p{L}/u.test(text);
  if (kind !== "prose" || !(isUnderlined || /^ {0,3}#+ /.test(mark))) return;
  return title.toLowerCase().match(/\p{L}+/gu)?.join(" ") ?? "";
}

/** Where in a section the item goes, and its marker: after its list, or at its end. */
function placeForItem(section: Line[]): [offset: number, marker: string] {
  const last = section.findLastIndex(({ text, kind }) =>
    kind === "prose" && ITEM.test(text)
  );
  if (last < 0) {
    const filled = section.findLastIndex(({ text }) =>
      /[^\s]/.test(text) && !/^-{3,} *$/.test(text)
    );
    const isUnderlined = filled === 0 && /^-{3,}/.test(section[1]?.text ?? "");
    return [filled + (isUnderlined ? 2 : 1), filled === 0 ? "-" : "\n-"];
  }
  let end = last + 1;
  for (let at = end; at < section.length; at++) {
    const { text, kind } = section[at];
    if (kind !== "code" && text.trim() === "") continue;
    if (at > end && /^\S/.test(text)) break;
    end = at + 1;
  }
  const [, bullet, number, mark] = ITEM.exec(section[last].text)!;
  return [end, bullet ?? `${Number(number) + 1}${mark}`];
}
