// What a ticket's history tells that its keys do not.
import { quote } from "../text/escape.ts";
import { LINE_END } from "../text/lines.ts";

/**
 * Git takes two equal changes for one. A hit that no conversation tells apart
 * gets a random mark, so that the hits of two branches never look the same.
 */
export function markHit(event: string, conversation?: string): string {
  return conversation
    ? event
    : `${event} (${Math.random().toString(36).slice(2, 8)})`;
}

/** The fact that keeps a skill or a lesson in the history when another takes its place. */
export function replaced(what: string, old?: string, now?: string): string {
  return old && now && old !== now ? `earlier ${what} ${quote(old)}` : "";
}

const COUNTED =
  /^- [\d-]{10} (?:(?:opened|hit (\d{1,9}))[^;\n]*(?:; conversation ("(?:[^"\\\n]|\\.)*"))?|merged .*; now (\d{1,9}) hits?\.)/gm;

/** Two branches give their hits the same number. Once both lines are kept, both count. */
export function hitsAcrossBranches(text: string, stated: number): number {
  const conversations = new Set<string>();
  let [count, highest] = [0, 0];
  for (const [, hit = 1, conversation, merged] of text.matchAll(COUNTED)) {
    const isNew = !merged && !conversations.has(conversation);
    if (conversation) conversations.add(conversation);
    highest = Math.max(highest, Number(merged ?? hit));
    count = Math.max(count + Number(isNew), highest);
  }
  return count > highest ? Math.max(stated, count) : stated;
}

/**
 * Whether a skill or a lesson comes from no person. `ticket collect` once filed
 * tickets itself, and each of its lines in the history ends with an error.
 */
export function isFromCollect(
  text: string,
  key: string,
  value: string,
): boolean {
  const lines = text.split("\n").filter((line) =>
    line.includes(`; ${key} ${quote(value)}`)
  );
  return lines.length > 0 && lines.every((line) => line.includes('; error "'));
}

/** Whether `improve` has put this lesson somewhere. */
export function wasApplied(text: string, lesson: string): boolean {
  return text.split(LINE_END).some((line) =>
    /^- [\d-]{10} done, /.test(line) && line.endsWith(`: ${lesson}`)
  );
}
