// Finds descriptions that are nearly the same, without comparing every pair.
import type { Skill } from "../catalogue/skill.ts";
import { fold, wordsOf } from "../catalogue/words.ts";
import { dirname } from "../host/paths.ts";

/** The share of their words that two descriptions have in common. */
const THRESHOLD = 0.75;
/** The most earlier skills that one word brings up for comparison. */
const MAX_CANDIDATES = 20;

interface Text {
  skill: Skill;
  list: string[];
  words: Set<string>;
}

/**
 * Maps a skill's path to an earlier skill of the same directory that is like
 * it. Two such texts must share one of their rarest words, so only those are
 * indexed.
 */
export function findSimilar(skills: readonly Skill[]): Map<string, Skill> {
  const texts = skills.filter(({ hidden }) => !hidden).map((skill) => {
    const list = wordsOf(fold(skill.description));
    return { skill, list, words: new Set(list) };
  });
  const counts = new Map<string, number>();
  for (const { words } of texts) {
    for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  }

  const similar = new Map<string, Skill>();
  const index = new Map<string, Text[]>();
  for (const text of texts) {
    const home = dirname(dirname(text.skill.path));
    const rarest = [...text.words]
      .sort((a, b) => counts.get(a)! - counts.get(b)! || (a < b ? -1 : 1))
      .slice(0, text.words.size - Math.ceil(text.words.size * THRESHOLD) + 1);
    const candidates = new Set<Text>();
    for (const key of rarest.map((word) => `${home}\0${word}`)) {
      const holders = index.get(key) ?? [];
      for (const holder of holders) candidates.add(holder);
      index.set(key, [...holders.slice(1 - MAX_CANDIDATES), text]);
    }
    const twin = [...candidates].find((other) => isTwin(text, other));
    if (twin) similar.set(text.skill.path, twin.skill);
  }
  return similar;
}

function isTwin(a: Text, b: Text): boolean {
  let common = 0;
  for (const word of a.words) if (b.words.has(word)) common++;
  if (common < THRESHOLD * (a.words.size + b.words.size - common)) return false;
  return a.skill.name !== b.skill.name && !standsOut(a, b) &&
    !standsOut(b, a) &&
    !(opensApart(a, b) && opensApart(b, a));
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
  return a.list.length > 1 && !b.words.has(a.list[1]);
}
