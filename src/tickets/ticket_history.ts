// Writes and reads a ticket's history: the dated lines at the end of its file.
import { quote } from "../text/escape.ts";
import { localDate } from "../text/format.ts";
import { detectLineEnd, LINE_END, oneLine } from "../text/lines.ts";

/** Adds a dated line at the end of the file. */
export function appendHistory(text: string, entry: string): string {
  const end = detectLineEnd(text);
  if (!/[\r\n]$/.test(text)) text += end;
  const lastLine = text.trimEnd().split(/[\r\n]/).at(-1)!;
  const endsWithList = /^(?:- | {2}\S)/.test(lastLine);
  if (!endsWithList && !text.endsWith(end + end)) text += end;
  return `${text}- ${localDate()} ${oneLine(entry)}${end}`;
}

/** Returns the words that keep a replaced skill or lesson in the history, or "". */
export function noteReplaced(what: string, old?: string, now?: string): string {
  return old && now && old !== now ? `earlier ${what} ${quote(old)}` : "";
}

const DATED = /^- [\d-]{10} /.source;
const HIT_ENTRY = /(?:opened|hit (\d{1,9}))[^;\n]*/.source;
const HIT_CONVERSATION = /(?:; conversation ("(?:[^"\\\n]|\\.)*"))?/.source;
const MERGE_ENTRY = /merged .*; now (\d{1,9}) hits?\./.source;
const COUNTED_ENTRY = new RegExp(
  `${DATED}(?:${HIT_ENTRY}${HIT_CONVERSATION}|${MERGE_ENTRY})`,
  "gm",
);

/**
 * Two git branches give their hits the same number, so `hits` is too low after
 * they are merged. The history has the lines of both, and gives the true count.
 */
export function countHitsAcrossBranches(text: string, stated: number): number {
  const conversations = new Set<string>();
  let [count, highest] = [0, 0];
  for (const entry of text.matchAll(COUNTED_ENTRY)) {
    const [, hit = 1, conversation, hitsAfterMerge] = entry;
    if (!hitsAfterMerge && !conversations.has(conversation)) count++;
    if (conversation) conversations.add(conversation);
    highest = Math.max(highest, Number(hitsAfterMerge ?? hit));
    count = Math.max(count, highest);
  }
  return count > highest ? Math.max(stated, count) : stated;
}

/**
 * Whether a skill or a lesson was given by an old `ticket collect` and by nobody
 * else. Stored tickets may have its lines, each of which ends with an error.
 */
export function isFromCollect(
  text: string,
  key: string,
  value: string,
): boolean {
  const fact = `; ${key} ${quote(value)}`;
  const lines = text.split("\n").filter((line) => line.includes(fact));
  return lines.length > 0 && lines.every((line) => line.includes('; error "'));
}

/** Whether `improve` has added this lesson to a skill or a file. */
export function wasApplied(text: string, lesson: string): boolean {
  return text.split(LINE_END).some((line) =>
    /^- [\d-]{10} done, /.test(line) && line.endsWith(`: ${lesson}`)
  );
}

const VERSION_1_HIT = /(?:opened|noted|hit \d+[^;\n]{0,50})/.source;
const VERSION_1_ID = /"(?:[^"\\\n]|\\["\\]|\\u[\da-f]{4})*"/.source;
const VERSION_1_ENTRY = new RegExp(
  `${DATED}${VERSION_1_HIT}; conversation (${VERSION_1_ID})`,
  "gm",
);

/** The first format of tickets has these in the history alone. The next write adds the keys. */
export function readVersion1History(
  text: string,
): { conversations: string[]; learned?: string } {
  const hits = [...text.matchAll(VERSION_1_ENTRY)];
  return {
    conversations: hits.map(([, id]) => JSON.parse(id)),
    learned: [...text.matchAll(/^- ([\d-]{10}) done, /gm)].at(-1)?.[1],
  };
}
