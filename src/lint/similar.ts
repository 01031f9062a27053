// Finds descriptions that are nearly the same, without comparing every pair.
import { basename, dirname } from "../host/paths.ts";
import { fold, wordsOf } from "../triggers/matching/words.ts";
import type { Skill } from "../skills/skill.ts";
import { groupBy } from "../text/group_by.ts";
import type { Graph } from "./graph/graph.ts";

/** The share of their words that two descriptions have in common. */
const THRESHOLD = 0.75;
/** The most earlier skills that one word brings up for comparison. */
const MAX_CANDIDATES = 20;

interface Text {
  skill: Skill;
  words: string[];
}

interface Ranked {
  text: Text;
  /** The ranks of its distinct words, the rarest first. */
  sorted: number[];
}

/** Maps a skill's path to an earlier skill that is like it, and is offered with it. */
export function findSimilar(graph: Graph): Map<string, Skill> {
  // No agent is meant to choose one that is hidden or deprecated.
  const shown = graph.skills.filter(({ hidden, description }) =>
    !hidden && !/^\W*deprecated\b/i.test(description)
  );
  const directories = groupBy(
    shown,
    ({ path }) => offeredWith(dirname(dirname(path)), graph),
  );
  return new Map(directories.flatMap((same) => findTwins(same.map(textOf))));
}

/** The plugins of one repository are installed side by side, so they count as one directory. */
function offeredWith(home: string, graph: Graph): string {
  const plugin = dirname(home);
  const isPlugin = basename(dirname(plugin)) === "plugins" ||
    graph.pluginsAround(home).some(({ folder }) => folder === plugin);
  const { top } = graph.checkoutOf(home);
  return isPlugin && basename(home) === "skills" ? `plugins of ${top}` : home;
}

function textOf(skill: Skill): Text {
  return { skill, words: wordsOf(fold(skill.description)) };
}

/** Two similar texts must share one of their rarest words, so only those are indexed. */
function findTwins(texts: Text[]): [string, Skill][] {
  const uses = groupBy(texts.flatMap(({ words }) => words), (word) => word)
    .sort((a, b) => a.length - b.length);
  const ranks = new Map(uses.map(([word], rank) => [word, rank]));
  const index: Ranked[][] = [];
  return texts.flatMap((text) => {
    const sorted = [...new Set(text.words)].map((word) => ranks.get(word)!)
      .sort((a, b) => a - b);
    const rarest = sorted.slice(
      0,
      Math.floor(sorted.length * (1 - THRESHOLD)) + 1,
    );
    const candidates = rarest.map((rank) =>
      index[rank]?.slice(-MAX_CANDIDATES) ?? []
    );
    for (const rank of rarest) (index[rank] ??= []).push({ text, sorted });
    for (const some of candidates) {
      const twin = some.find((other) =>
        overlaps(sorted, other.sorted) && !isDistinct(text, other.text)
      );
      if (twin) return [[text.skill.path, twin.text.skill]];
    }
    return [];
  });
}

/** Walks two sorted lists together, and stops once too many words are in only one. */
function overlaps(a: number[], b: number[]): boolean {
  const allowed = (a.length + b.length) * (1 - THRESHOLD) / (1 + THRESHOLD);
  let [i, j, apart] = [0, 0, 0];
  while ((i < a.length || j < b.length) && apart <= allowed) {
    const order = (a[i] ?? Infinity) - (b[j] ?? Infinity);
    if (order <= 0) i++;
    if (order >= 0) j++;
    if (order !== 0) apart++;
  }
  return apart <= allowed;
}

/** Two skills of one name are left to `duplicate-name`. */
function isDistinct(a: Text, b: Text): boolean {
  return a.skill.name === b.skill.name || standsOut(a, b) || standsOut(b, a) ||
    (opensApart(a, b) && opensApart(b, a));
}

/** In a family such as `java-mcp` and `go-mcp`, the word in which the names differ sets the skills apart. */
function standsOut(a: Text, b: Text): boolean {
  const count = ({ words }: Text, word: string) =>
    words.filter((other) => other === word).length;
  const [ours, theirs] = [a, b].map(({ skill }) => wordsOf(fold(skill.name)));
  return ours.some((word) =>
    !theirs.includes(word) && count(a, word) > count(b, word)
  );
}

/** The second word is usually the subject: "Validates roles", "Validates forms". */
function opensApart(a: Text, b: Text): boolean {
  return a.words.length > 1 && !b.words.includes(a.words[1]);
}
