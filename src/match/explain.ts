// Says in words why a match was, or was not, suggested.
import { type Skill, summaryOf } from "../skills/skill.ts";
import { quote } from "../text/escape.ts";
import { queryOf } from "./query.ts";
import { requestsIn } from "./requests.ts";
import { tallier } from "./tally.ts";
import {
  type Judged,
  MOST,
  SHARE,
  THRESHOLD,
  type Verdict,
} from "./verdict.ts";
import { fold } from "./words.ts";

/** `all` is every match for the prompt, best first. */
export function reasonFor(
  { verdict, score, words }: Judged,
  all: Judged[],
): string {
  const { skill: { name }, score: best } =
    all.find(({ verdict }) => verdict === "fits") ?? all[0];
  const reasons: Record<Verdict, string> = {
    named: "the prompt names it",
    fits: "it fits",
    weak: `its score of ${score.toFixed(2)} is below the threshold of ${
      THRESHOLD.toFixed(2)
    }`,
    thin: `it has only one everyday word, ${quote(words[0]?.text ?? "")}`,
    behind: `it has under ${100 * SHARE}% of the ${
      best.toFixed(2)
    } that ${name} scores`,
    crowded: `${MOST} other skills come first`,
  };
  return reasons[verdict];
}

/** The prompt's telling words that a skill's name and description lack. */
export function lackingWords(skill: Skill, prompt: string): string[] {
  const query = queryOf(requestsIn(prompt)[0]);
  const counts = tallier(query)(fold(`${skill.name} ${summaryOf(skill)}`))
    ?.counts;
  const lacking = query.words.filter((_, at) => (counts?.get(at) ?? 0) < 1);
  return ["special", "everyday"].flatMap((kind) =>
    lacking.filter((word) => word.kind === kind)
  ).map(({ text }) => text);
}
