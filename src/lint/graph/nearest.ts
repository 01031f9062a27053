// Finds the sibling that may have been meant by the name of a missing skill.
import { levenshteinDistance } from "@std/text/levenshtein-distance";
import { withoutEnding } from "../../match/words.ts";
import { indexBy } from "../../text/group_by.ts";
import type { ParsedSkill } from "../parsed_skill.ts";

/** More would make a family with one prefix take quadratic time. */
const MAX_PER_STEM = 100;

/** A close name has half of its words in common. */
export function nearestSibling(
  name: string,
  { graph, home }: ParsedSkill,
): { name: string; isClose: boolean } | undefined {
  const byStem = graph.once(`stems ${home}`, () => {
    const names = [...graph.familyIn(home).members.keys()];
    const pairs = names.flatMap((name) =>
      stemsOf(name).map((stem) => ({ name, stem }))
    );
    return indexBy(pairs, ({ stem }) => stem);
  });
  const own = stemsOf(name);
  const sharers = own.flatMap((stem) =>
    byStem.get(stem)?.slice(0, MAX_PER_STEM).map(({ name }) => name) ?? []
  );
  const others = [...new Set(sharers)].map((name) => {
    const stems = stemsOf(name);
    const shared = own.filter((stem) => stems.includes(stem)).length;
    return { name, share: 2 * shared / (own.length + stems.length) };
  });
  const share = Math.max(...others.map(({ share }) => share));
  const [best] = others.filter((other) => other.share === share).map((
    other,
  ) => (
    { name: other.name, distance: levenshteinDistance(name, other.name) }
  )).sort((a, b) => a.distance - b.distance);
  return best && { name: best.name, isClose: share >= 0.5 };
}

function stemsOf(name: string): string[] {
  return name.split("-").filter((part) => part !== "skill").map((part) =>
    withoutEnding(part).slice(0, 7)
  );
}
