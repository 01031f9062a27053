// Says in words why a match was, or was not, suggested.
import { quote } from "../../text/escape.ts";
import { phraseFrom } from "./phrases.ts";
import { sentencesIn } from "./requests.ts";
import { splitBans, typedIn } from "./typed.ts";
import { type Judged, MOST, SHARE, type Verdict } from "./verdict.ts";

/** `all` is every match for the prompt, best first. */
export function reasonFor(
  { verdict, score, words, fired }: Judged,
  all: Judged[],
  threshold: number,
): string {
  const best =
    all.find(({ verdict }) => verdict !== "named" && verdict !== "thin") ??
      all[0];
  const [own, needed, top] = [score, threshold, best.score].map((n) =>
    n.toFixed(2)
  );
  const trigger = quote(fired?.trigger ?? "");
  const reasons: Record<Verdict, string> = {
    named: "the prompt names it",
    phrase: `the prompt has its phrase ${trigger}`,
    file: `the prompt names ${
      quote(fired?.file ?? "")
    }, which matches ${trigger}`,
    fits: "it fits",
    banned: "the prompt forbids it",
    excluded: "its description rules this out",
    unguessed: `"guess" allows no guess at it`,
    loaded: "the harness loads it itself",
    twin: "another copy of it is suggested",
    weak: `its score of ${own} is below the threshold of ${needed}`,
    thin: `it has only one everyday word, ${quote(words[0]?.text ?? "")}`,
    behind: `it has under ${
      100 * SHARE
    }% of the ${top} that ${best.skill.name} scores`,
    crowded: `${MOST} other skills come first`,
  };
  return reasons[verdict];
}

/** A phrase that would match the prompt: from the sentence that has `word`, or else the first. */
export function phraseFor(prompt: string, word = ""): string | undefined {
  const sentences = sentencesIn(splitBans(typedIn(prompt)).wanted);
  const best = sentences.filter((text) => text.toLowerCase().includes(word));
  return [...best, ...sentences].slice(0, 20)
    .map((sentence) => phraseFrom(sentence, word)).find(Boolean);
}
