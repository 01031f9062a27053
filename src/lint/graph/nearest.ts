// Which sibling a name that is not there may have meant.
import { levenshteinDistance } from "@std/text/levenshtein-distance";
import type { Subject } from "../subject.ts";

/** More would make a family with one prefix take quadratic time. */
const MAX_PER_STEM = 100;

/** A close name has half of its words in common. */
export function mostAlike(
  name: string,
  { graph, home }: Subject,
): { name: string; isClose: boolean } | undefined {
  const byPart = graph.once(`parts ${home}`, () => {
    const index = new Map<string, { name: string; stems: string[] }[]>();
    for (const name of graph.familyIn(home).members.keys()) {
      const sibling = { name, stems: stemsOf(name) };
      for (const stem of sibling.stems) {
        if (!index.has(stem)) index.set(stem, []);
        if (index.get(stem)!.length < MAX_PER_STEM) {
          index.get(stem)!.push(sibling);
        }
      }
    }
    return index;
  });
  const own = stemsOf(name);
  const others = [...new Set(own.flatMap((stem) => byPart.get(stem) ?? []))]
    .map(({ name, stems }) => ({
      name,
      share: 2 * own.filter((stem) => stems.includes(stem)).length /
        (own.length + stems.length),
    }));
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
    part.replace(/(?:ing|[es]s?)$/, "").slice(0, 7)
  );
}
