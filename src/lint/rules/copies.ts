// Copies of one skill in several harnesses' directories that have drifted apart.
import { relative } from "../../host/paths.ts";
import { tryStat } from "../../host/read.ts";
import { copyFinder } from "../../project/copies.ts";
import { personalDirs } from "../../project/directories.ts";
import { differences } from "../../project/drift.ts";
import { digest } from "../../text/digest.ts";
import { quote } from "../../text/escape.ts";
import { excerpt } from "../../text/excerpt.ts";
import type { FixableFinding } from "../built_in.ts";
import type { ParsedSkill } from "../parsed_skill.ts";

/** One finding for all the copies: in the last of those linted that the fewest others agree with. */
export function findDrift(skill: ParsedSkill): FixableFinding[] {
  const { graph, home } = skill;
  const copies = graph.once(
    "copies",
    () => copyFinder(graph.skills, personalDirs()),
  )(skill);
  if (copies.length === 0) return [];
  const checkout = graph.checkoutOf(home);
  const all = [skill.path, ...copies];
  const driftOf = (path: string) =>
    graph.once(`drift ${path}`, () =>
      all.filter((other) => other !== path)
        .map((other) =>
          differences(path, other).filter(({ paths }) =>
            !paths.some((file) => checkout.ignores(file))
          )
        )
        .filter((found) => found.length > 0));
  const order = graph.once(
    "order",
    () => new Map(graph.skills.map(({ path }, at) => [path, at])),
  );
  const odd = all.filter((path) => order.has(path)).sort((a, b) =>
    driftOf(a).length - driftOf(b).length || order.get(a)! - order.get(b)!
  ).at(-1);
  const [drift] = odd === skill.path ? driftOf(odd) : [];
  if (!drift) return [];

  const [{ paths: [own, related], line, other }] = drift;
  const name = relative(checkout.top, related);
  let message = `This copy differs from ${name}`;
  if (!tryStat(own)) message = `This copy lacks what the other has in ${name}`;
  else if (!tryStat(related)) message += ", which is missing";
  else if (other) message += `, which has ${quote(excerpt(other, 100))}`;
  return [{
    path: tryStat(own) && own,
    line,
    related,
    subject: digest(drift.flatMap(({ unshared }) => unshared).join("\n")),
    message,
    hint: "Make the copies equal, or make one a link to the other.",
  }];
}
