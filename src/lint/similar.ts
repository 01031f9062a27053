// Finds descriptions that are nearly the same, without comparing every pair.
import { dirname } from "../host/paths.ts";
import { fold, wordsOf } from "../match/words.ts";
import type { Skill } from "../skills/skill.ts";
import { groupBy } from "../text/group_by.ts";

/** The share of their words that two descriptions have in common. */
const THRESHOLD = 0.75;
/** The most earlier skills that one word brings up for comparison. */
const MAX_CANDIDATES = 20;

interface Text {
  skill: Skill;
  list: string[];
  /** Its distinct words as numbers, in order. The rarest words are the lowest. */
  ids: Int32Array;
}

/** Maps a skill's path to an earlier skill of the same directory that is like it. */
export function findSimilar(skills: readonly Skill[]): Map<string, Skill> {
  const shown = skills.filter(({ hidden }) => !hidden);
  const directories = groupBy(shown, ({ path }) => dirname(dirname(path)));
  return new Map(directories.flatMap((skills) => twins(numbered(skills))));
}

function numbered(skills: Skill[]): Text[] {
  const words = new Map<string, { count: number; id: number }>();
  const wordOf = (text: string) => {
    let word = words.get(text);
    if (!word) words.set(text, word = { count: 0, id: 0 });
    word.count++;
    return word;
  };
  const lists = skills.map(({ description }) => wordsOf(fold(description)));
  const counted = lists.map((list) => list.map(wordOf));
  [...words.values()].sort((a, b) => a.count - b.count).forEach((word, id) =>
    word.id = id
  );
  return lists.map((list, at) => ({
    skill: skills[at],
    list,
    ids: distinct(counted[at]),
  }));
}

function distinct(words: { id: number }[]): Int32Array {
  const ids = new Int32Array(words.length);
  for (let at = 0; at < ids.length; at++) ids[at] = words[at].id;
  ids.sort();
  let size = 0;
  for (let at = 0; at < ids.length; at++) {
    if (ids[at] !== ids[size - 1]) ids[size++] = ids[at];
  }
  return ids.subarray(0, size);
}

/** Two such texts must share one of their rarest words, so only those are indexed. */
function twins(texts: Text[]): [string, Skill][] {
  const index: Text[][] = [];
  return texts.flatMap((text) => {
    let twin: Text | undefined;
    const spare = text.ids.length - Math.ceil(text.ids.length * THRESHOLD);
    for (const id of text.ids.subarray(0, spare + 1)) {
      const holders = index[id] ??= [];
      twin ??= holders.find((other) =>
        overlaps(text.ids, other.ids) && !isDistinct(text, other)
      );
      holders.push(text);
      if (holders.length > MAX_CANDIDATES) holders.shift();
    }
    return twin ? [[text.skill.path, twin.skill]] : [];
  });
}

/** Gives up as soon as too many words are in only one of the two. */
function overlaps(a: Int32Array, b: Int32Array): boolean {
  const total = a.length + b.length;
  let spare = total * (1 - THRESHOLD) / (1 + THRESHOLD);
  for (let i = 0, j = 0; i + j < total && spare >= 0;) {
    const order = i === a.length ? 1 : j === b.length ? -1 : a[i] - b[j];
    if (order <= 0) i++;
    if (order >= 0) j++;
    if (order !== 0) spare--;
  }
  return spare >= 0;
}

/** Two skills of one name are left to `duplicate-name`. */
function isDistinct(a: Text, b: Text): boolean {
  return a.skill.name === b.skill.name || standsOut(a, b) || standsOut(b, a) ||
    (opensApart(a, b) && opensApart(b, a));
}

/** In a family such as `java-mcp` and `go-mcp`, the word of the name is the point. */
function standsOut(a: Text, b: Text): boolean {
  const count = ({ list }: Text, word: string) =>
    list.filter((w) => w === word).length;
  const others = wordsOf(fold(b.skill.name));
  return wordsOf(fold(a.skill.name))
    .some((word) => !others.includes(word) && count(a, word) > count(b, word));
}

/** The second word is usually the subject: "Validates roles", "Validates forms". */
function opensApart(a: Text, b: Text): boolean {
  return a.list.length > 1 && !b.list.includes(a.list[1]);
}
