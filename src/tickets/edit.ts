// Changes keys in a ticket's front matter, and keeps every other byte.
import { readFrontMatter } from "../skills/front_matter/entries.ts";
import { findEntry } from "../skills/front_matter/fields.ts";
import { formatYamlText } from "../skills/front_matter/simple_yaml.ts";
import { quote } from "../text/escape.ts";
import { localDate } from "../text/format.ts";
import { detectLineEnd, lineStart } from "../text/lines.ts";
import { byteLength } from "../text/size.ts";
import { type Lesson, LESSON_KEYS, type Ticket } from "./ticket.ts";

type KeyValue = string | number | string[] | undefined;

/** Sets keys, and removes those whose value is undefined. */
export function setKeys(text: string, keys: Record<string, KeyValue>): string {
  for (const key in keys) text = setKey(text, key, keys[key]);
  return text;
}

/** Makes this the ticket's only lesson. */
export function setLesson(text: string, lesson: Lesson): string {
  for (const key of LESSON_KEYS) {
    text = setKey(text, key, key === lesson.kind ? lesson.text : undefined);
  }
  return text;
}

/** Reopens a done ticket, and records that its lesson did not help. */
export function markReopened(text: string, { lesson }: Ticket): string {
  const unhelpful = lesson?.text;
  return setKeys(text, { status: "open", reopened: localDate(), unhelpful });
}

const QUOTED_VALUE = /"(?:[^"\\]|\\.)*"/.source;
const LIST_VALUE = String.raw`\[(?:${QUOTED_VALUE}|[^"\]])*\]`;
const BARE_VALUE = /(?!\[)[^#]*[^#\s]/.source;
const VALUE_AND_COMMENT = new RegExp(
  String
    .raw`^(?:${QUOTED_VALUE}|'[^']*'|${LIST_VALUE}|${BARE_VALUE}|)(\s+#.*)$`,
);

function setKey(text: string, key: string, value: KeyValue): string {
  const front = readFrontMatter(text);
  const entry = findEntry(front, key);
  const before = text.slice(0, lineStart(text, entry?.line ?? front.closes));
  if (!entry) {
    if (value === undefined) return text;
    const [indent] = /^\s*/.exec(front.entries[0]?.lines[0] ?? "")!;
    const line = `${indent}${key}: ${formatKeyValue(value)}`;
    return before + line + detectLineEnd(text) + text.slice(before.length);
  }
  // Indented comments below the value are not part of it.
  const last = entry.lines.findLastIndex((line) => !/^\s*(?:#|$)/.test(line));
  const after = text.slice(lineStart(text, entry.line + last + 1));
  if (value === undefined) return before + after;
  const [first] = entry.lines;
  const old = first.slice(first.indexOf(":") + 1).replace(/^\s+(?=["'[])/, "");
  const comment = VALUE_AND_COMMENT.exec(old)?.[1] ?? "";
  const label = first.slice(0, entry.column).trimEnd();
  const line = `${label} ${formatKeyValue(value)}${comment}`;
  return before + line + detectLineEnd(text) + after;
}

function formatKeyValue(value: string | number | string[]): string {
  if (Array.isArray(value)) return `[${value.map(quote).join(", ")}]`;
  return typeof value === "string" ? formatYamlText(value) : String(value);
}

/** Front matter has a size limit, so a list keeps only this many items. */
export const MAX_LIST_ITEMS = 200;

/** Returns the latest items of a list, each once, or undefined if it has none. */
export function trimList(list: string[]): string[] | undefined {
  const items = [...new Set(list)].filter(Boolean);
  return items.length > 0 ? items.slice(-MAX_LIST_ITEMS) : undefined;
}

/** Returns the latest wordings that fit in 3,000 bytes. The history keeps them all. */
export function trimWordings(all: string[]): string[] {
  return byteLength(all.join()) > 3000 ? trimWordings(all.slice(1)) : all;
}
