// Finds descriptions that are nearly the same, without comparing every pair.
import { basename, dirname } from "../../host/paths.ts";
import type { Skill } from "../../skills/skill.ts";
import { groupBy } from "../../text/group_by.ts";
import { foldText, splitFoldedWords } from "../../triggers/matching/words.ts";
import type { Graph } from "../graph/graph.ts";

/** The share of their words that two similar descriptions have in common. */
const MIN_SHARED_WORDS = 0.75;
/** The most earlier skills that one word brings up for comparison. */
const MAX_SKILLS_PER_WORD = 20;

interface SkillWords {
  skill: Skill;
  /** The words of its description, in order. */
  words: string[];
  /** The ranks of its distinct words, the rarest first. */
  ranks: number[];
}

/** Maps a skill's path to an earlier, similar skill that the agent sees beside it. */
export function findSimilarSkills(graph: Graph): Map<string, Skill> {
  // No agent is meant to choose a hidden or deprecated skill.
  const shown = graph.skills.filter(({ hidden, description }) =>
    !hidden && !/^\W*deprecated\b/i.test(description)
  );
  const groups = groupBy(shown, (skill) => toDirectoryKey(skill, graph));
  return new Map(groups.map(rankWords).flatMap(findSimilarPairs));
}

/** The plugins of one repository are installed side by side, so they count as one directory. */
function toDirectoryKey({ path }: Skill, graph: Graph): string {
  const home = dirname(dirname(path));
  const plugin = dirname(home);
  const isPlugin = basename(dirname(plugin)) === "plugins" ||
    graph.listPlugins(home).some(({ folder }) => folder === plugin);
  const { top } = graph.getWorkTree(home);
  return isPlugin && basename(home) === "skills" ? `plugins of ${top}` : home;
}

function rankWords(skills: Skill[]): SkillWords[] {
  const texts = skills.map(({ description }) =>
    splitFoldedWords(foldText(description))
  );
  const rarestFirst = groupBy(texts.flat(), (word) => word)
    .sort((a, b) => a.length - b.length);
  const rankByWord = new Map(rarestFirst.map(([word], rank) => [word, rank]));
  return texts.map((words, at) => {
    const ranks = [...new Set(words)].map((word) => rankByWord.get(word)!);
    return { skill: skills[at], words, ranks: ranks.sort((a, b) => a - b) };
  });
}

/** Two similar descriptions must share one of their rarest words, so only those are indexed. */
function findSimilarPairs(all: SkillWords[]): [string, Skill][] {
  const byRank: SkillWords[][] = [];
  return all.flatMap((one) => {
    const count = Math.floor(one.ranks.length * (1 - MIN_SHARED_WORDS)) + 1;
    let similar: SkillWords | undefined;
    for (const rank of one.ranks.slice(0, count)) {
      const earlier = byRank[rank] ??= [];
      similar ??= earlier.slice(-MAX_SKILLS_PER_WORD).find((other) =>
        shareMostWords(one.ranks, other.ranks) && !areToldApart(one, other)
      );
      earlier.push(one);
    }
    return similar ? [[one.skill.path, similar.skill]] : [];
  });
}

/** Walks two sorted lists together, and stops once too many words are in only one. */
function shareMostWords(a: number[], b: number[]): boolean {
  const allowed = (a.length + b.length) * (1 - MIN_SHARED_WORDS) /
    (1 + MIN_SHARED_WORDS);
  let [i, j, unshared] = [0, 0, 0];
  while ((i < a.length || j < b.length) && unshared <= allowed) {
    const order = (a[i] ?? Infinity) - (b[j] ?? Infinity);
    if (order <= 0) i++;
    if (order >= 0) j++;
    if (order !== 0) unshared++;
  }
  return unshared <= allowed;
}

/** Two skills of one name are left to `duplicate-name`. */
function areToldApart(a: SkillWords, b: SkillWords): boolean {
  return a.skill.name === b.skill.name ||
    stressesOwnName(a, b) || stressesOwnName(b, a) ||
    (hasOwnSubject(a, b) && hasOwnSubject(b, a));
}

/** Whether `a` makes more use of a word that only its name has, as `java-mcp` does of "java" beside `go-mcp`. */
function stressesOwnName(a: SkillWords, b: SkillWords): boolean {
  const count = ({ words }: SkillWords, word: string) =>
    words.filter((other) => other === word).length;
  const [ours, theirs] = [a, b].map(({ skill }) =>
    splitFoldedWords(foldText(skill.name))
  );
  return ours.some((word) =>
    !theirs.includes(word) && count(a, word) > count(b, word)
  );
}

/** The second word is usually the subject: "Validates roles", "Validates forms". */
function hasOwnSubject(a: SkillWords, b: SkillWords): boolean {
  return a.words.length > 1 && !b.words.includes(a.words[1]);
}
