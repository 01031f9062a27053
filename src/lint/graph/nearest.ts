// Which sibling a name that is not there may have meant.
import { levenshteinDistance } from "@std/text/levenshtein-distance";
import { groupBy } from "../../text/group_by.ts";
import type { Subject } from "../subject.ts";

/** A close name has half of its words in common, is a part of the other, or is a slip. */
export function mostAlike(
  name: string,
  { graph, home }: Subject,
): { name: string; isClose: boolean } | undefined {
  const byPart = graph.once(`parts ${home}`, () => {
    const all = [...graph.familyIn(home).members.keys()].flatMap((name) =>
      stemsOf(name).map((stem) => ({ stem, name }))
    );
    return new Map(
      groupBy(all, ({ stem }) => stem).map((
        same,
      ) => [same[0].stem, same.slice(0, 100).map(({ name }) => name)]),
    );
  });
  const own = stemsOf(name);
  const [best] = [...new Set(own.flatMap((stem) => byPart.get(stem) ?? []))]
    .map((other) => {
      const theirs = stemsOf(other);
      const shared = own.filter((stem) => theirs.includes(stem)).length;
      return {
        name: other,
        share: 2 * shared / (own.length + theirs.length),
        distance: levenshteinDistance(name, other),
      };
    }).sort((a, b) => b.share - a.share || a.distance - b.distance);
  return best && { name: best.name, isClose: best.share >= 0.5 };
}

function stemsOf(name: string): string[] {
  return name.split("-").map((part) =>
    part.replace(/(?:ing|[es]s?)$/, "").slice(0, 7)
  );
}
