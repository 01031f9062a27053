// Parses a ticket's file, whether skillcat, an agent or a person wrote it.
import { basename } from "../host/paths.ts";
import { extractBody } from "../skills/contents.ts";
import {
  type FrontMatter,
  mergeConflictFinding,
  readFrontMatter,
} from "../skills/front_matter/entries.ts";
import {
  findEntry,
  getWrittenValue,
  readField,
} from "../skills/front_matter/fields.ts";
import { digest } from "../text/digest.ts";
import { quote } from "../text/escape.ts";
import { detectLineEnd, LINE_END, oneLine } from "../text/lines.ts";
import { classifyLines } from "../text/markdown.ts";
import { byteLength } from "../text/size.ts";
import {
  countHitsAcrossBranches,
  isFromCollect,
  readVersion1History,
  wasApplied,
} from "./ticket_history.ts";

/** One line for a skill. */
export interface Lesson {
  /** Something to avoid, or a step to take. */
  kind: "pitfall" | "procedure";
  /** The line itself. */
  text: string;
}

/** A problem that got in an agent's way. */
export interface Ticket {
  /** The file's name without `.md`. */
  id: string;
  /** The `title` key. Without one, the first heading, or the words of the id. */
  title: string;
  /** `open`, `done`, `closed`, `merged`, or another tool's status. */
  status: string;
  /** How often the problem occurred. */
  hits: number;
  /** The file's absolute path. */
  path: string;
  /** The skill that the lesson is for. */
  skill?: string;
  /** What `improve` adds to the skill. */
  lesson?: Lesson;
  /** The command that it is about, such as `git push`, if that is known. */
  command?: string;
  /** Whether the problem came back after a lesson was added. */
  reopened: boolean;
  /** Whether it is open with 2 or more hits, so that `improve` takes it. */
  ripe: boolean;
  /** Other titles under which the problem was reported. */
  wordings?: string[];
  /** For the status `merged`, the id of the ticket that it was merged into. */
  into?: string;
}

/** A ticket, with what is needed to change it. */
export interface TicketFile {
  ticket: Ticket;
  text: string;
  /** Nobody chose the skill. It only happened to be open when the problem occurred. */
  isSkillGuessed: boolean;
  /** The lesson was copied from a transcript, so it may hold a password. */
  isLessonCopied: boolean;
  /** The lesson that it had when it was reopened. */
  unhelpful?: string;
  /** The conversations that have been counted, by {@linkcode conversationKey}. */
  conversations: string[];
  /** The keys of the failures that have been filed in it. */
  failures: string[];
  /** When its lesson went into the skill, in milliseconds since the epoch. */
  learned?: number;
  /** The ids of the tickets that were merged into it. */
  merged: string[];
  /** Tickets with the same title, merged into it in memory. They are saved after it. */
  absorbed: TicketFile[];
}

const HITS_TO_RIPEN = 2;

/** A hand-written ticket may say `lesson`, which is read as a pitfall. */
export const LESSON_KEYS = ["pitfall", "procedure", "lesson"] as const;

/** Throws the reason when the ticket is broken. */
export function parseTicket(path: string, stored: string): TicketFile {
  checkNoConflict(stored);
  const text = fixFences(stored);
  const front = readFrontMatter(text);
  const { status, hits: statedHits } = readStatusAndHits(front);
  const hits = countHitsAcrossBranches(text, statedHits);
  const id = basename(path).slice(0, -".md".length);
  const skill = readTextKey(front, "skill");
  const lesson = readLesson(front);
  const isOpen = status === "open";
  // Someone who reopens a ticket by hand changes only its status.
  const isReopenedByHand = isOpen && !!lesson && wasApplied(text, lesson.text);
  const ticket: Ticket = {
    id,
    title: readTextKey(front, "title") ??
      /^# +(\S.*)/m.exec(extractBody(text))?.[1].trim() ??
      stripDate(id).replaceAll("-", " "),
    status,
    hits,
    path,
    skill,
    lesson,
    command: readTextKey(front, "command"),
    reopened: isReopenedByHand || (isOpen && !!readField(front, "reopened")),
    ripe: isOpen && hits >= HITS_TO_RIPEN,
    wordings: readListKey(front, "wordings"),
    into: status === "merged" ? readTextKey(front, "into") : undefined,
  };
  for (const key of Object.keys(ticket) as (keyof Ticket)[]) {
    if (ticket[key] === undefined) delete ticket[key];
  }
  const old = readVersion1History(text);
  return {
    ticket,
    text,
    isSkillGuessed: !!skill && isFromCollect(text, "skill", skill),
    isLessonCopied: !!lesson && isFromCollect(text, lesson.kind, lesson.text),
    unhelpful: isReopenedByHand ? lesson.text : readTextKey(front, "unhelpful"),
    conversations: readListKey(front, "conversations") ??
      [...new Set(old.conversations.map(conversationKey))],
    failures: readListKey(front, "failures") ?? [],
    learned: parseTime(readField(front, "learned")?.text ?? old.learned),
    merged: readListKey(front, "merged") ?? [],
    absorbed: [],
  };
}

/** Returns a conversation's id as tickets store it. A long one becomes a digest. */
export function conversationKey(id: string): string {
  return byteLength(oneLine(id)) > 40 ? digest(oneLine(id)) : oneLine(id);
}

export function stripDate(id: string): string {
  return id.replace(/^\d{4}-\d\d-\d\d-/, "");
}

/** Returns the line of git's first conflict marker outside code blocks, or 0. */
export function findConflictLine(text: string): number {
  if (!/^[<>]{7}/m.test(text)) return 0;
  const index = classifyLines(text.split(LINE_END)).findIndex((
    { text, kind },
  ) => kind !== "code" && /^(?:<{7}|>{7})(?: |$)/.test(text));
  return index + 1;
}

export function checkNoConflict(text: string): void {
  if (findConflictLine(text)) throw new Error(mergeConflictFinding(1).message);
}

const TICKET_KEY =
  /^\s*(?:status|hits|title|skill|pitfall|procedure|lesson) *:/i;
const KEY_OR_CONTINUATION = /^(?:[\w-]+ *:|[ \t]+\S)/;
const ANY_FENCE = /^(?:-{2,}|```\w*)\s*$/;

/**
 * Moves a hand-written ticket's keys to the top, between `---` fences. They may
 * lack a fence, be indented, or stand below a heading or in a code block. A file
 * with only one such key could be any note, and is left as it is.
 */
function fixFences(text: string): string {
  const rule = readFrontMatter(text).finding?.rule;
  if (rule !== "front-matter-missing" && rule !== "front-matter-unclosed") {
    return text;
  }
  const bom = text.startsWith("\ufeff") ? "\ufeff" : "";
  const written = text.slice(bom.length).split(LINE_END);
  let start = written.findIndex((line) => TICKET_KEY.test(line));
  if (start < 0) return text;
  const [indent] = /^\s*/.exec(written[start])!;
  const lines = written.map((line) =>
    line.startsWith(indent) ? line.slice(indent.length) : line
  );
  let end = start;
  while (KEY_OR_CONTINUATION.test(lines[start - 1] ?? "")) start--;
  while (KEY_OR_CONTINUATION.test(lines[end] ?? "")) end++;
  const keys = lines.slice(start, end);
  if (keys.filter((line) => TICKET_KEY.test(line)).length < 2) return text;

  while (ANY_FENCE.test(lines[start - 1] ?? "")) start--;
  while (ANY_FENCE.test(lines[end] ?? "")) end++;
  const body = [...lines.slice(0, start), ...lines.slice(end)];
  const newline = detectLineEnd(text);
  return bom + ["---", ...keys, "---", body.join(newline)].join(newline);
}

const OPEN_SYNONYMS = ["", "opened", "reopened", "re-opened", "new", "ripe"];
/** A number, which a remark may follow, as in `2 times`. */
const HIT_COUNT = /^(\d{1,9})(?:\.0?|x| [\p{L}(].*)?$/u;

function readStatusAndHits(
  front: FrontMatter,
): { status: string; hits: number } {
  if (front.finding) throw new Error(front.finding.message);
  const [status, hits] = ["status", "hits"].map((key) => {
    const entries = front.entries.filter((e) => e.key.toLowerCase() === key);
    if (entries.length > 1) throw new Error(`"${key}" is given twice`);
    return entries.length > 0 ? readField(front, key)!.text : undefined;
  });
  const hasLesson = LESSON_KEYS.some((key) => findEntry(front, key));
  if (status === undefined && hits === undefined && !hasLesson) {
    throw new Error('It has no "status:" or "hits:" line');
  }
  if (status && !/^\p{L}[\p{L}\p{N} _-]*$/u.test(status)) {
    throw new Error(`"status" is ${quote(status)}, not a word`);
  }
  const count = HIT_COUNT.exec(hits || "1")?.[1];
  if (!count) throw new Error(`"hits" is ${quote(hits!)}, not a whole number`);
  const word = status?.toLowerCase() ?? "";
  const isOpen = OPEN_SYNONYMS.includes(word);
  return { status: isOpen ? "open" : word, hits: Number(count) };
}

function readLesson(front: FrontMatter): Lesson | undefined {
  for (const key of LESSON_KEYS) {
    const text = oneLine(readTextKey(front, key) ?? "");
    if (text) return { kind: key === "lesson" ? "pitfall" : key, text };
  }
}

function readTextKey(front: FrontMatter, key: string): string | undefined {
  const field = readField(front, key);
  // In `title: Crash in #12`, the writer did not mean `#12` as a comment.
  if (field?.finding?.rule === "text-cut-by-comment" && key !== "skill") {
    return getWrittenValue(findEntry(front, key)!);
  }
  const text = typeof field?.value === "string" ? field.value : field?.text;
  return text || undefined;
}

function readListKey(front: FrontMatter, key: string): string[] | undefined {
  const field = readField(front, key);
  if (field?.finding) throw new Error(field.finding.message);
  return field && [field.value ?? []].flat().map(String);
}

/** A date with no time stands for the end of that day. */
function parseTime(text = ""): number | undefined {
  const time = text.length === 10 ? `${text}T23:59:59` : text;
  return Date.parse(time) || undefined;
}
