// One ticket's file: reading it, and changing the keys that we own.
import { basename } from "../host/paths.ts";
import { bodyOf } from "../skills/contents.ts";
import {
  type FrontMatter,
  frontMatterOf,
} from "../skills/front_matter/entries.ts";
import {
  findEntry,
  readField,
  written,
} from "../skills/front_matter/fields.ts";
import { yamlText } from "../skills/front_matter/simple_yaml.ts";
import { quote } from "../text/escape.ts";
import { lineEnd, lineStart } from "../text/lines.ts";
import { oneLine } from "../text/one_line.ts";

/** One line for a skill. */
export interface Lesson {
  kind: "pitfall" | "procedure";
  text: string;
}

/** Something that got in the way. */
export interface Ticket {
  /** The file's name without `.md`. */
  id: string;
  /** As typed; or else the first heading; or else made from the id. */
  title: string;
  /** `open`, `done`, `closed`, or another tool's status. */
  status: string;
  hits: number;
  /** Absolute. */
  path: string;
  /** The skill that the lesson is for. */
  skill?: string;
  lesson?: Lesson;
  /** It came back after it was done: a lesson did not help. */
  reopened: boolean;
  /** Open with 2 or more hits, so `improve` takes it. */
  ripe: boolean;
}

/** A ticket with what is needed to change it. */
export interface TicketFile {
  ticket: Ticket;
  text: string;
  /** The lesson that it had when it was reopened. */
  unhelpful?: string;
}

export const KINDS = ["pitfall", "procedure"] as const;

/** Throws the reason when the ticket is broken. */
export function parseTicket(path: string, text: string): TicketFile {
  const front = frontMatterOf(text);
  const { status, hits } = readState(front);
  const id = basename(path).slice(0, -".md".length);
  const skill = textOf(front, "skill");
  const lesson = KINDS.flatMap((kind) => {
    const text = oneLine(textOf(front, kind) ?? "");
    return text ? { kind, text } : [];
  }).at(0);
  const title = textOf(front, "title") ??
    /^# +(\S.*)/m.exec(bodyOf(text))?.[1].trim() ??
    shortName(id).replaceAll("-", " ");
  return {
    ticket: {
      id,
      title,
      status,
      hits,
      path,
      ...skill && { skill },
      ...lesson && { lesson },
      reopened: status === "open" && readField(front, "reopened") !== undefined,
      ripe: status === "open" && hits >= 2,
    },
    text,
    unhelpful: textOf(front, "unhelpful"),
  };
}

/** The id without its date. */
export function shortName(id: string): string {
  return id.replace(/^\d{4}-\d\d-\d\d-/, "");
}

function readState(front: FrontMatter): { status: string; hits: number } {
  if (front.fault) throw new Error(front.fault.message);
  const [status, hits] = ["status", "hits"].map((key) => {
    const count = front.entries.filter((e) =>
      e.key.toLowerCase() === key
    ).length;
    if (count > 1) throw new Error(`"${key}" is given twice`);
    return count > 0 ? readField(front, key) : undefined;
  });
  if (!status && !hits) throw new Error('It has no "status:" or "hits:" line');
  if (status && !/^\p{L}[\p{L}\p{N} _-]*$/u.test(status.text)) {
    throw new Error(`"status" is ${quote(status.text)}, not a word`);
  }
  if (hits && !/^\d{1,9}$/.test(hits.text)) {
    throw new Error(`"hits" is ${quote(hits.text)}, not a whole number`);
  }
  return {
    status: status?.text.toLowerCase() ?? "open",
    hits: Number(hits?.text ?? 1),
  };
}

function textOf(front: FrontMatter, key: string): string | undefined {
  const field = readField(front, key);
  // In `title: Crash in #12`, the number is no comment.
  if (field?.fault?.rule === "text-cut-by-comment" && key !== "skill") {
    return written(findEntry(front, key)!);
  }
  return (typeof field?.value === "string" ? field.value : field?.text) ||
    undefined;
}

type Value = string | number | undefined;

/** Sets keys, or removes those set to undefined. Comments and other keys stay. */
export function withKeys(text: string, values: Record<string, Value>): string {
  return Object.entries(values).reduce(
    (text, [key, value]) => withKey(text, key, value),
    text,
  );
}

function withKey(text: string, key: string, value: Value): string {
  const front = frontMatterOf(text);
  const entry = findEntry(front, key);
  const spelled = typeof value === "string" ? yamlText(value) : value;
  const start = lineStart(text, entry?.line ?? front.closes);
  if (!entry) {
    const indent = /^\s*/.exec(front.entries[0]?.lines[0] ?? "")![0];
    const line = value === undefined
      ? ""
      : `${indent}${key}: ${spelled}${lineEnd(text)}`;
    return text.slice(0, start) + line + text.slice(start);
  }
  const [first] = entry.lines;
  // Indented comments below the value are not part of it.
  const length =
    entry.lines.findLastIndex((line) => !/^\s*(?:#|$)/.test(line)) + 1;
  const rest = text.slice(lineStart(text, entry.line + length));
  if (value === undefined) return text.slice(0, start) + rest;
  const comment = /^(?:"(?:[^"\\]|\\.)*"|'[^']*'|[^#]*[^#\s]|)(\s+#.*)$/
    .exec(first.slice(first.indexOf(":") + 1).replace(/^\s+(?=["'])/, ""))
    ?.[1] ?? "";
  const line = `${first.slice(0, entry.column).trimEnd()} ${spelled}${comment}`;
  return text.slice(0, start) + line + lineEnd(text) + rest;
}

/** Adds a dated line at the end of the file. */
export function withHistory(text: string, event: string): string {
  const end = lineEnd(text);
  const ended = /[\r\n]$/.test(text) ? text : text + end;
  const lastLine = ended.trimEnd().split(/[\r\n]/).at(-1)!;
  const gap = lastLine.startsWith("- ") || ended.endsWith(end + end) ? "" : end;
  return `${ended}${gap}- ${today()} ${oneLine(event)}${end}`;
}

/** The local date, as `YYYY-MM-DD`. */
export function today(): string {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000)
    .toISOString().slice(0, 10);
}
