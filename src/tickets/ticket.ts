// Reads one ticket's file.
import { basename } from "../host/paths.ts";
import { bodyOf } from "../skills/contents.ts";
import { conflictAt } from "../skills/front_matter/conflict.ts";
import {
  type FrontMatter,
  frontMatterOf,
} from "../skills/front_matter/entries.ts";
import {
  findEntry,
  readField,
  sourceOf,
} from "../skills/front_matter/fields.ts";
import { digest } from "../text/digest.ts";
import { quote } from "../text/escape.ts";
import { LINE_END } from "../text/lines.ts";
import { classify } from "../text/markdown.ts";
import { oneLine } from "../text/one_line.ts";
import { byteLength } from "../text/size.ts";
import { withFences } from "./fences.ts";
import { hitsAcrossBranches, isFromCollect, wasApplied } from "./history.ts";

/** One line for a skill. */
export interface Lesson {
  /** Something to avoid, or a step to take. */
  kind: "pitfall" | "procedure";
  /** The line itself. */
  text: string;
}

/** Something that got in the way. */
export interface Ticket {
  /** The file's name without `.md`. */
  id: string;
  /** As typed; or else the first heading; or else made from the id. */
  title: string;
  /** `open`, `done`, `closed`, `merged`, or another tool's status. */
  status: string;
  /** How often the problem occurred. */
  hits: number;
  /** Absolute. */
  path: string;
  /** The skill that the lesson is for. */
  skill?: string;
  /** What `improve` adds to the skill. */
  lesson?: Lesson;
  /** The command that it is about, such as `git push`, if a filed failure named one. */
  command?: string;
  /** It came back after it was done: a lesson did not help. */
  reopened: boolean;
  /** Open with 2 or more hits, so `improve` takes it. */
  ripe: boolean;
  /** Other titles under which it has been met. */
  wordings?: string[];
  /** With the status `merged`: the id of the ticket that took it over. */
  into?: string;
}

/** A ticket with what is needed to change it. */
export interface TicketFile {
  ticket: Ticket;
  text: string;
  /** Nobody chose its skill, which was only open when the mistake was made. */
  isSkillGuessed: boolean;
  /** Nobody worded its lesson, which was copied from a transcript and may hold a password. */
  isLessonCopied: boolean;
  /** The lesson that it had when it was reopened. */
  unhelpful?: string;
  /** The conversations that have counted, by {@linkcode conversationKey}. */
  conversations: string[];
  /** The keys of the failures that have been filed in it. */
  failures: string[];
  /** When its lesson went into the skill, in milliseconds since the epoch. */
  learned?: number;
  /** The ids of the tickets that it has taken over. */
  merged: string[];
  /** Those of its title that it has taken over on reading. They are saved after it. */
  absorbed?: TicketFile[];
}

export function conversationKey(id: string): string {
  return byteLength(oneLine(id)) > 40 ? digest(oneLine(id)) : oneLine(id);
}

export const KINDS = ["pitfall", "procedure"] as const;

/** A writer may leave the kind unsaid, and call it `lesson`. */
const LESSON_KEYS = [...KINDS, "lesson"] as const;

/** The keys that make this a ticket's only lesson. */
export function lessonKeys(
  { kind, text }: Lesson,
): Record<string, string | undefined> {
  const none = Object.fromEntries(LESSON_KEYS.map((key) => [key, undefined]));
  return { ...none, [kind]: text };
}

/** Throws the reason when the ticket is broken. */
export function parseTicket(path: string, written: string): TicketFile {
  if (conflictLine(written)) throw new Error(conflictAt(1).message);
  const text = withFences(written);
  const front = frontMatterOf(text);
  const { status, hits: stated } = readState(front);
  const hits = hitsAcrossBranches(text, stated);
  const id = basename(path).slice(0, -".md".length);
  const skill = textOf(front, "skill");
  const command = textOf(front, "command");
  const lesson = LESSON_KEYS.flatMap((key): Lesson | [] => {
    const text = oneLine(textOf(front, key) ?? "");
    return text ? { kind: key === "lesson" ? "pitfall" : key, text } : [];
  }).at(0);
  const title = textOf(front, "title") ??
    /^# +(\S.*)/m.exec(bodyOf(text))?.[1].trim() ??
    shortName(id).replaceAll("-", " ");
  const wordings = listOf(front, "wordings");
  const into = status === "merged" && textOf(front, "into");
  const old = fromVersion1(text);
  // By hand, a ticket is reopened by its status alone.
  const hasFailed = status === "open" && lesson !== undefined &&
    wasApplied(text, lesson.text);
  return {
    ticket: {
      id,
      title,
      status,
      hits,
      path,
      ...skill && { skill },
      ...lesson && { lesson },
      ...command && { command },
      reopened: hasFailed ||
        (status === "open" && readField(front, "reopened") !== undefined),
      ripe: status === "open" && hits >= 2,
      ...wordings && { wordings },
      ...into && { into },
    },
    text,
    isSkillGuessed: skill !== undefined && isFromCollect(text, "skill", skill),
    isLessonCopied: lesson !== undefined &&
      isFromCollect(text, lesson.kind, lesson.text),
    unhelpful: hasFailed ? lesson.text : textOf(front, "unhelpful"),
    conversations: listOf(front, "conversations") ?? old.conversations,
    failures: listOf(front, "failures") ?? [],
    learned: latestMoment(readField(front, "learned")?.text ?? old.learned),
    merged: listOf(front, "merged") ?? [],
  };
}

/** The line of git's first conflict marker, or 0. A code block may quote one. */
export function conflictLine(text: string): number {
  if (!/^[<>]{7}/m.test(text)) return 0;
  return 1 +
    classify(text.split(LINE_END)).findIndex(({ text, kind }) =>
      kind !== "code" && /^(?:<{7}|>{7})(?: |$)/.test(text)
    );
}

/** The id without its date. */
export function shortName(id: string): string {
  return id.replace(/^\d{4}-\d\d-\d\d-/, "");
}

/** What writers put for `open`. */
const OPEN = /^(?:opened|reopened|re-opened|new|ripe|)$/;
/** A number, which a remark may follow, as in `2 times`. */
const HITS = /^(\d{1,9})(?:\.0?|x| [\p{L}(].*)?$/u;

function readState(front: FrontMatter): { status: string; hits: number } {
  if (front.finding) throw new Error(front.finding.message);
  const [status, hits] = ["status", "hits"].map((key) => {
    const count = front.entries.filter((e) =>
      e.key.toLowerCase() === key
    ).length;
    if (count > 1) throw new Error(`"${key}" is given twice`);
    return count > 0 ? readField(front, key)!.text : undefined;
  });
  const hasLesson = LESSON_KEYS.some((key) => findEntry(front, key));
  if (status === undefined && hits === undefined && !hasLesson) {
    throw new Error('It has no "status:" or "hits:" line');
  }
  if (status && !/^\p{L}[\p{L}\p{N} _-]*$/u.test(status)) {
    throw new Error(`"status" is ${quote(status)}, not a word`);
  }
  const count = HITS.exec(hits || "1")?.[1];
  if (!count) throw new Error(`"hits" is ${quote(hits!)}, not a whole number`);
  const word = status?.toLowerCase() ?? "";
  return { status: OPEN.test(word) ? "open" : word, hits: Number(count) };
}

function textOf(front: FrontMatter, key: string): string | undefined {
  const field = readField(front, key);
  // In `title: Crash in #12`, the number is no comment.
  if (field?.finding?.rule === "text-cut-by-comment" && key !== "skill") {
    return sourceOf(findEntry(front, key)!);
  }
  return (typeof field?.value === "string" ? field.value : field?.text) ||
    undefined;
}

function listOf(front: FrontMatter, key: string): string[] | undefined {
  const field = readField(front, key);
  if (field?.finding) throw new Error(field.finding.message);
  return field && [field.value ?? []].flat().map(String);
}

/** The first format kept these in the history alone. The next write moves them into keys. */
function fromVersion1(
  text: string,
): { conversations: string[]; learned?: string } {
  const counted =
    /^- [\d-]{10} (?:opened|noted|hit \d+[^;\n]{0,50}); conversation "((?:[^"\\\n]|\\["\\]|\\u[\da-f]{4})*)"/gm;
  const ids = [...text.matchAll(counted)].map(([, id]) =>
    conversationKey(JSON.parse(`"${id}"`))
  );
  const day = [...text.matchAll(/^- ([\d-]{10}) done, /gm)].at(-1)?.[1];
  return { conversations: [...new Set(ids)], learned: day };
}

/** A date alone stands for the end of that day. */
function latestMoment(text = ""): number | undefined {
  return Date.parse(text.length === 10 ? `${text}T23:59:59` : text) ||
    undefined;
}
