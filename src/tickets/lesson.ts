// Puts one line into a skill's Markdown, and leaves every other byte alone.
import { dirname, resolve } from "../host/paths.ts";
import type { Change } from "../skills/change.ts";
import { bodyOf } from "../skills/contents.ts";
import { frontMatterOf } from "../skills/front_matter/entries.ts";
import { readIfThere } from "../skills/read.ts";
import { excess } from "../skills/specification.ts";
import { lineEnd, lineStart } from "../text/lines.ts";
import { classify, type Line } from "../text/markdown.ts";
import { codePoints } from "../text/size.ts";
import type { Lesson } from "./ticket.ts";

const MAX_LESSON = 500;
const OVERFLOW = "references/lessons.md";

/** Why one line of text cannot be a lesson; undefined when it can. */
export function lessonProblem(text: string): string | undefined {
  if (text === "") return "is empty";
  if (codePoints(text) > MAX_LESSON) {
    return `is over ${MAX_LESSON} characters; a lesson is one line`;
  }
  if (/[\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/u.test(text)) {
    return "has invisible characters";
  }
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
 * it has the lesson. Throws when a file cannot be read or has no place for it.
 */
export function teach(
  path: string,
  { kind, text }: Lesson,
  read = readIfThere,
): Change[] {
  const before = read(path)!;
  const { fault } = frontMatterOf(before);
  if (fault && fault.rule !== "front-matter-missing") {
    throw new Error(fault.message);
  }
  const count = (letters: RegExp) =>
    before.slice(0, 5000).match(letters)?.length ?? 0;
  const words = WORDS[2 * count(/[а-я]/g) > count(/[a-z]/g) ? "ru" : "en"];
  const add = (file: string, line: string) =>
    withItem(file, line, HEADINGS[kind], words[kind]);
  const pointed = (file: string) =>
    file.includes(OVERFLOW) ? file : add(file, words.pointer);

  const line = escaped(text);
  if (hasItem(before, line)) return [];
  const overflow = resolve(dirname(path), OVERFLOW);
  const old = read(overflow);
  const changes: Change[] = [];
  if (!hasItem(old ?? "", line)) {
    // Room is kept for the pointer, which must itself stay within the size.
    const after = add(before, line);
    if (!excess(bodyOf(pointed(after)))) return [{ path, before, after }];
    const file = old ?? `# ${words.title}${lineEnd(before)}`;
    changes.push({ path: overflow, before: old, after: add(file, line) });
  }
  const after = pointed(before);
  return after === before ? changes : [...changes, { path, before, after }];
}

/** Inside a list item, a line could still start a heading, a quote or a fence. */
function escaped(text: string): string {
  return text.replace(
    /^(\d+(?=[.)] ))|^(?=[#><]|[-*+_]+(?: |$)|```|~~~)/,
    "$1\\",
  );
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
  const titles = lines.map((_, at) => headingAt(lines, at));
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
    const [offset, marker] = place(
      lines.slice(top, next < 0 ? undefined : next),
    );
    [at, added] = [top + offset, `${marker} ${line}`.split("\n")];
  }

  const offset = lineStart(file, frontMatterOf(file).closes + 1 + at);
  const isUnended = offset === file.length && /[^\r\n]$/.test(file);
  const text = isUnended ? end + added.join(end) : added.join(end) + end;
  const result = file.slice(0, offset) + text + file.slice(offset);
  const landed = classify(bodyOf(result).split("\n")).findLast(({ text }) =>
    text === added.at(-1)
  );
  if (landed?.kind === "prose") return result;
  throw new Error("A code block or a comment in it is never closed");
}

/** A heading's words in lower case; undefined for any other line. */
function headingAt(lines: Line[], at: number): string | undefined {
  const { text, kind } = lines[at];
  const isUnderlined = /^(?:={3,}|-{3,}) *$/.test(lines[at + 1]?.text ?? "") &&
    /^\p{L}/u.test(text);
  if (kind !== "prose" || !(isUnderlined || /^ {0,3}#{1,6} /.test(text))) {
    return undefined;
  }
  return text.toLowerCase().match(/\p{L}+/gu)?.join(" ") ?? "";
}

/** Where in a section the item goes, and its marker: after its list, or at its end. */
function place(section: Line[]): [offset: number, marker: string] {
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
