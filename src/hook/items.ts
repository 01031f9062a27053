// What a conversation can hold of ours, and how a list is recognised in a transcript.
import { digest } from "../text/digest.ts";
import { groupBy } from "../text/group_by.ts";

export type HeldItem = SentList | SkillItem;

export interface SentList {
  /** `more` adds lines to a catalogue that was cut, and `empty` says that no skill is left. */
  kind: "catalogue" | "more" | "empty";
  /** The set-up that sent it. */
  sender: string;
  /** A digest of its skills and options. Only a catalogue that is sent once has one. */
  version?: string;
  /** The names of the skills that it describes. It is absent when it describes all. */
  described?: string[];
  /** Enough about its text to find that inside another text. */
  mark: { start: string; length: number; digest: string };
}

export interface SkillItem {
  /** A `reminder` is the second pointer, and `announced` is the harness's own pointer. */
  kind: "pointer" | "reminder" | "announced" | "opened";
  /** For an opened skill, this may also be the path of its folder. */
  name: string;
}

/** A tool's output could repeat a catalogue's start without end. */
const MAX_OCCURRENCES = 8;

export function isList(item: HeldItem): item is SentList {
  return "mark" in item;
}

/** Such an item must stay in the memory even when we read a transcript. */
export function isNeverInTranscript({ kind }: HeldItem): boolean {
  return kind === "announced";
}

/**
 * Keeps the memory small. Of a skill's items of one kind, the first stays, since
 * it survives the most rewinds. Of a set-up's catalogues, the last two stay.
 */
export function dropRepeats<T>(all: T[], getItem: (one: T) => HeldItem): T[] {
  const groups = groupBy(all, (one) => {
    const item = getItem(one);
    if (!isList(item)) return `${item.kind} ${item.name}`;
    return item.kind === "more" ? item.mark.digest : item.sender;
  });
  const kept = new Set(
    groups.flatMap((same) =>
      isList(getItem(same[0])) ? same.slice(-2) : same[0]
    ),
  );
  return all.filter((one) => kept.has(one));
}

export function markText(text: string): SentList["mark"] {
  const plain = unescapeAndTrim(text);
  const start = plain.slice(0, 80);
  return { start, length: plain.length, digest: digest(plain) };
}

/** Returns the known lists that a text contains, in the order in which they appear. */
export function findLists(text: string, known: SentList[]): SentList[] {
  const plain = unescapeAndTrim(text);
  const starts = new Set(known.map(({ mark }) => mark.start));
  const offsets = [...starts].flatMap((start) => findOffsets(plain, start));
  return [...new Set(offsets)].sort((a, b) => a - b).flatMap((at) => {
    const lists = known.filter(({ mark }) =>
      plain.startsWith(mark.start, at) &&
      digest(plain.slice(at, at + mark.length)) === mark.digest
    );
    // One catalogue may be the start of another that has one more skill.
    const longest = Math.max(...lists.map(({ mark }) => mark.length));
    return lists.filter(({ mark }) => mark.length === longest);
  });
}

function findOffsets(text: string, start: string): number[] {
  const offsets = [];
  let at = text.indexOf(start);
  while (at >= 0 && offsets.length < MAX_OCCURRENCES) {
    offsets.push(at);
    at = text.indexOf(start, at + 1);
  }
  return offsets;
}

/** Some harnesses escape angle brackets in our text, and some trim it. */
function unescapeAndTrim(text: string): string {
  return text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").trim();
}
