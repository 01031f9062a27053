// Inserts a lesson into Markdown as a list item, and keeps every other byte.
import { dirname, resolve } from "../host/paths.ts";
import { extractBody } from "../skills/contents.ts";
import { readFrontMatter } from "../skills/front_matter/entries.ts";
import { bodyLengthProblem } from "../skills/specification.ts";
import type { Change } from "../skills/write_guard.ts";
import { detectLineEnd, lineStart } from "../text/lines.ts";
import { classifyLines, type Line, parseHeading } from "../text/markdown.ts";
import {
  checkOutsideCommands,
  checkSkillArguments,
  escapeLesson,
} from "./lesson_safety.ts";
import { checkNoConflict, type Lesson } from "./ticket.ts";

/** Returns a file's text, or undefined if it does not exist. */
export type ReadFile = (path: string) => string | undefined;

/** Lessons go here once `SKILL.md` has reached its size limit. */
const OVERFLOW_FILE = "references/lessons.md";

const LESSON_WORDS = {
  en: {
    pitfall: "Pitfalls",
    procedure: "Procedure",
    title: "Lessons",
    pointer:
      `Before starting, read the further lessons in [${OVERFLOW_FILE}](${OVERFLOW_FILE}).`,
  },
  ru: {
    pitfall: "Подводные камни",
    procedure: "Порядок действий",
    title: "Уроки",
    pointer:
      `Перед началом прочитай остальные уроки в [${OVERFLOW_FILE}](${OVERFLOW_FILE}).`,
  },
};

const NEAR_PITFALLS_EN = /^(?:\S+ )?(?:gotchas|caveats|mistakes|traps)(?: |$)/;
const NEAR_PITFALLS_RU = /^(?:частые|типичные|типовые) (?:ошибки|проблемы)/;
const NEAR_PROCEDURE_EN = "steps|workflow|process|instructions";
const NEAR_PROCEDURE_RU = "шаги|алгоритм|инструкция|как делать";

/** The headings under which each kind of lesson fits, the best first. */
const LESSON_HEADINGS = {
  pitfall: [
    /^(?:\S+ ){0,2}(?:pitfalls?|подводные камни|грабли|ловушки)(?: |$)/,
    new RegExp(`${NEAR_PITFALLS_EN.source}|${NEAR_PITFALLS_RU.source}`),
  ],
  procedure: [
    /^(?:procedures?|процедур[аы]|порядок(?: действий| работы)?)$/,
    new RegExp(`^(?:the )?(?:${NEAR_PROCEDURE_EN}|${NEAR_PROCEDURE_RU})$`),
  ],
};

/** The start of a list item. It captures a bullet, or a number and its delimiter. */
const ITEM_MARKER = /^ ?(?:([-*+])|(\d{1,8})([.)])) +/;

/**
 * Returns the edits that give a skill this lesson, in the order to make them, and
 * none if it has the lesson. Throws when a file cannot be read, or has no place
 * where the lesson stays plain text.
 */
export function insertIntoSkill(
  path: string,
  { kind, text }: Lesson,
  read: ReadFile,
): Change[] {
  const before = read(path)!;
  const line = prepareLesson(before, text);
  if (line === undefined) return [];
  const words = chooseLessonWords(before);
  const add = (file: string, item: string) =>
    insertItem(file, item, LESSON_HEADINGS[kind], words[kind]);
  const addPointer = (file: string) =>
    file.includes(OVERFLOW_FILE) ? file : add(file, words.pointer);

  const overflow = resolve(dirname(path), OVERFLOW_FILE);
  const old = read(overflow);
  const changes: Change[] = [];
  if (!hasItem(old ?? "", line)) {
    // The pointer to the overflow file must still fit after this lesson.
    const after = add(before, line);
    if (!bodyLengthProblem(extractBody(addPointer(after)))) {
      return [{ path, before, after }];
    }
    const file = old ?? `# ${words.title}${detectLineEnd(before)}`;
    changes.push({ path: overflow, before: old, after: add(file, line) });
  }
  const after = addPointer(before);
  return after === before ? changes : [...changes, { path, before, after }];
}

/** Like {@linkcode insertIntoSkill}, for a file such as AGENTS.md, which may not exist yet. */
export function insertIntoFile(
  path: string,
  { text }: Lesson,
  read: ReadFile,
): Change[] {
  const before = read(path);
  const file = before ?? "";
  const line = prepareLesson(file, text);
  if (line === undefined) return [];
  const { title } = chooseLessonWords(file.trim() || text);
  const after = insertItem(file, line, [/^(?:lessons|уроки)$/], title);
  return [{ path, before, after }];
}

/** Returns the escaped lesson, or undefined if the file has it. Throws if it cannot go there. */
function prepareLesson(file: string, lesson: string): string | undefined {
  const { finding } = readFrontMatter(file);
  if (finding && finding.rule !== "front-matter-missing") {
    throw new Error(finding.message);
  }
  checkNoConflict(file);
  const line = escapeLesson(lesson);
  if (hasItem(file, line)) return undefined;
  checkSkillArguments(file, line);
  return line;
}

/** Returns the headings in the language of the text. */
function chooseLessonWords(text: string): typeof LESSON_WORDS.en {
  const count = (letters: RegExp) =>
    text.slice(0, 5000).match(letters)?.length ?? 0;
  return LESSON_WORDS[2 * count(/[а-я]/g) > count(/[a-z]/g) ? "ru" : "en"];
}

function hasItem(file: string, item: string): boolean {
  return extractBody(file).split("\n")
    .some((line) => line.trim().replace(ITEM_MARKER, "") === item);
}

/** Adds a list item to the first section that fits, or to a new one at the end. */
function insertItem(
  file: string,
  item: string,
  headings: RegExp[],
  newHeading: string,
): string {
  const lines = classifyLines(extractBody(file).split("\n"));
  const section = findLessonSection(lines, headings);
  let index = lines.length;
  let added = [`## ${newHeading}`, "", `- ${item}`];
  if (section) {
    const [offset, marker] = placeItem(lines.slice(section.start, section.end));
    index = section.start + offset;
    added = `${marker} ${item}`.split("\n");
  } else if (lines.at(-1)!.text || lines.at(-2)?.text) {
    added.unshift("");
  }

  const end = detectLineEnd(file);
  const offset = lineStart(file, readFrontMatter(file).closes + 1 + index);
  const lacksLineEnd = offset === file.length && /[^\r\n\ufeff]$/.test(file);
  const text = lacksLineEnd ? end + added.join(end) : added.join(end) + end;
  const result = file.slice(0, offset) + text + file.slice(offset);
  checkOutsideCommands(result, offset);
  const inserted = classifyLines(extractBody(result).split("\n"))
    .findLast(({ text }) => text === added.at(-1));
  if (inserted?.kind === "prose") return result;
  throw new Error("A code block or a comment in it is never closed");
}

function findLessonSection(
  lines: Line[],
  headings: RegExp[],
): { start: number; end: number } | undefined {
  const titles = lines.map((_, index) => readSectionTitle(lines, index));
  for (const heading of headings) {
    const start = titles.findIndex((title) => title && heading.test(title));
    if (start < 0) continue;
    let end = start + 1;
    while (end < lines.length && titles[end] === undefined) end++;
    return { start, end };
  }
}

/** Returns a heading's words in lower case. One in a quote, a list or HTML starts no section. */
function readSectionTitle(lines: Line[], index: number): string | undefined {
  const { text, kind } = lines[index];
  const { mark = "", title = "" } = parseHeading(lines, index) ?? {};
  const isUnderlined = /^(?:===|---)/.test(mark) && /^\p{L}/u.test(text);
  if (kind !== "prose" || !(isUnderlined || /^ {0,3}#+ /.test(mark))) return;
  return title.toLowerCase().match(/\p{L}+/gu)?.join(" ") ?? "";
}

/** An item goes after the section's last list or, if it has none, after its text. */
function placeItem(section: Line[]): [offset: number, marker: string] {
  const lastItem = section.findLastIndex(({ text, kind }) =>
    kind === "prose" && ITEM_MARKER.test(text)
  );
  if (lastItem < 0) {
    const lastText = section.findLastIndex(({ text }) =>
      /\S/.test(text) && !/^-{3,} *$/.test(text)
    );
    if (lastText !== 0) return [lastText + 1, "\n-"];
    const isUnderlined = /^-{3,}/.test(section[1]?.text ?? "");
    return [isUnderlined ? 2 : 1, "-"];
  }
  // The last item goes on until an unindented line follows a blank one.
  let end = lastItem + 1;
  for (let index = end; index < section.length; index++) {
    const { text, kind } = section[index];
    if (kind !== "code" && text.trim() === "") continue;
    if (index > end && /^\S/.test(text)) break;
    end = index + 1;
  }
  const [, bullet, number, mark] = ITEM_MARKER.exec(section[lastItem].text)!;
  return [end, bullet ?? `${Number(number) + 1}${mark}`];
}
