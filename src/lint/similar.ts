// Finds descriptions that are nearly the same, without comparing every pair.
import { dirname } from "../host/paths.ts";
import type { Skill } from "../skills/skill.ts";
import { groupBy } from "../text/group_by.ts";
import type { Graph } from "./graph/graph.ts";

/** The share of their words that two descriptions have in common. */
const THRESHOLD = 0.75;
/** The most earlier skills that one word brings up for comparison. */
const MAX_CANDIDATES = 20;

interface Text {
  skill: Skill;
  list: string[];
  nameWords: string[];
  /** Its distinct words as numbers, in order. The rarest words are the lowest. */
  ids: number[];
  /** The last text that it was compared with. */
  lastRival?: Text;
}

/** Maps a skill's path to an earlier skill of the same directory that is like it. */
export function findSimilar(graph: Graph): Map<string, Skill> {
  // No agent is meant to choose one that is hidden or deprecated.
  const shown = graph.skills.filter(({ hidden, description }) =>
    !hidden && !/^\W*deprecated\b/i.test(description)
  );
  const directories = groupBy(shown, ({ path }) => dirname(dirname(path)));
  return new Map(
    directories.flatMap((skills) => twins(numbered(skills, graph))),
  );
}

function numbered(skills: Skill[], graph: Graph): Text[] {
  const all = new Map<string, { count: number; holders: Text[] }>();
  const texts = skills.map((skill) => {
    const text: Text = {
      skill,
      list: graph.wordsIn(skill.description),
      nameWords: graph.wordsIn(skill.name),
      ids: [],
    };
    for (const word of text.list) {
      let uses = all.get(word);
      if (!uses) all.set(word, uses = { count: 0, holders: [] });
      uses.count++;
      if (uses.holders.at(-1) !== text) uses.holders.push(text);
    }
    return text;
  });
  [...all.values()].sort((a, b) => a.count - b.count).forEach(
    ({ holders }, id) => {
      for (const { ids } of holders) ids.push(id);
    },
  );
  return texts;
}

/** Two such texts must share one of their rarest words, so only those are indexed. */
function twins(texts: Text[]): [string, Skill][] {
  const index: Text[][] = [];
  return texts.flatMap((text) => {
    let twin: Text | undefined;
    const isTwin = (other: Text) => {
      // Texts that share many rare words come up for each of them.
      if (other.lastRival === text) return false;
      other.lastRival = text;
      return overlaps(text.ids, other.ids) && !isDistinct(text, other);
    };
    const spare = text.ids.length - Math.ceil(text.ids.length * THRESHOLD);
    for (const id of text.ids.slice(0, spare + 1)) {
      const holders = index[id] ??= [];
      twin ??= holders.find(isTwin);
      holders.push(text);
      if (holders.length > MAX_CANDIDATES) holders.shift();
    }
    return twin ? [[text.skill.path, twin.skill]] : [];
  });
}

/** Gives up as soon as too many words are in only one of the two. */
function overlaps(a: number[], b: number[]): boolean {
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
  return a.nameWords.some((word) =>
    !b.nameWords.includes(word) && count(a, word) > count(b, word)
  );
}

/** The second word is usually the subject: "Validates roles", "Validates forms". */
function opensApart(a: Text, b: Text): boolean {
  return a.list.length > 1 && !b.list.includes(a.list[1]);
}
