// What a conversation can hold, and how a list is recognised in a transcript.
import { digest } from "../text/digest.ts";
import { groupBy } from "../text/group_by.ts";

/** A catalogue, or lines that add to one that was cut. */
export interface SentList {
  kind: "catalogue" | "more" | "empty";
  /** The set-up that sent it. */
  sender: string;
  /** A digest of the skills and options behind a catalogue that is sent once. */
  version?: string;
  /** The names of the skills that it describes; absent when it describes all. */
  described?: string[];
  mark: Mark;
}

export interface SkillItem {
  /** A `reminder` is the second pointer, and `announced` is the harness's own. */
  kind: "pointer" | "reminder" | "announced" | "opened";
  /** Of an opened skill, this may also be the path of its folder. */
  name: string;
}

export type Item = SentList | SkillItem;

/** Whether an item must be remembered even where we read a transcript. */
export function isUnrecorded({ kind }: Item): boolean {
  return kind === "announced";
}

/** Enough of a text to find it inside another. */
interface Mark {
  start: string;
  length: number;
  digest: string;
}

export function isList(item: Item): item is SentList {
  return "mark" in item;
}

/**
 * Keeps the memory small. Of each skill's items the first stays, as it outlasts
 * the most rewinds; of a set-up's catalogues, the last and the one before it.
 */
export function withoutRepeats<T>(all: T[], itemOf: (one: T) => Item): T[] {
  const groups = groupBy(all, (one) => {
    const item = itemOf(one);
    if (!isList(item)) return `${item.kind} ${item.name}`;
    return item.kind === "more" ? item.mark.digest : item.sender;
  });
  const kept = new Set(
    groups.flatMap((same) =>
      isList(itemOf(same[0])) ? same.slice(-2) : same[0]
    ),
  );
  return all.filter((one) => kept.has(one));
}

/** Some harnesses escape angle brackets, and some trim. */
function asRecorded(text: string): string {
  return text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").trim();
}

export function markOf(text: string): Mark {
  const plain = asRecorded(text);
  return {
    start: plain.slice(0, 80),
    length: plain.length,
    digest: digest(plain),
  };
}

/** A tool's output could repeat a catalogue's start without end. */
const MAX_PLACES = 8;

/** The lists that a text holds, in their order. */
export function findLists(text: string, known: SentList[]): SentList[] {
  const plain = asRecorded(text);
  const starts = new Set(known.map(({ mark }) => mark.start));
  const places = [...starts].flatMap((start) => findPlaces(plain, start));
  return [...new Set(places)].sort((a, b) => a - b).flatMap((at) => {
    const lists = known.filter(({ mark }) =>
      plain.startsWith(mark.start, at) &&
      digest(plain.slice(at, at + mark.length)) === mark.digest
    );
    // One catalogue may be the start of another, which has a skill more.
    const longest = Math.max(...lists.map(({ mark }) => mark.length));
    return lists.filter(({ mark }) => mark.length === longest);
  });
}

function findPlaces(text: string, start: string): number[] {
  const places = [];
  let at = text.indexOf(start);
  while (at >= 0 && places.length < MAX_PLACES) {
    places.push(at);
    at = text.indexOf(start, at + 1);
  }
  return places;
}
