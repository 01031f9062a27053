// Explains why a match was or was not suggested, and proposes a phrase that would match.
import { quote } from "../../text/escape.ts";
import { createPhraseTest, isGrammar, segmentWords } from "./phrases.ts";
import { findSentences, removeHarnessText, splitBans } from "./prompt.ts";
import {
  type JudgedMatch,
  MAX_SUGGESTIONS,
  MIN_SHARE_OF_BEST,
  type Verdict,
} from "./verdict.ts";
import { foldText, isUnspaced, LITERAL } from "./words.ts";

/** `all` is every match for the prompt, best first. */
export function describeVerdict(
  { verdict, score, words, fired }: JudgedMatch,
  all: JudgedMatch[],
  threshold: number,
): string {
  const best =
    all.find(({ verdict }) => verdict !== "named" && verdict !== "thin") ??
      all[0];
  const [own, needed, top] = [score, threshold, best.score]
    .map((value) => value.toFixed(2));
  const trigger = quote(fired?.trigger ?? "");
  const file = quote(fired?.file ?? "");
  const share = `${100 * MIN_SHARE_OF_BEST}%`;
  const reasons: Record<Verdict, string> = {
    named: "the prompt names it",
    phrase: `the prompt has its phrase ${trigger}`,
    file: `the prompt names ${file}, which matches ${trigger}`,
    fits: "it fits",
    banned: "the prompt forbids it",
    excluded: "its description rules this out",
    unguessed: `the "guess" setting does not allow guessing it`,
    loaded: "the harness loads it itself",
    twin: "another copy of it is suggested",
    weak: `its score of ${own} is below the threshold of ${needed}`,
    thin: `it has only one everyday word, ${quote(words[0]?.text ?? "")}`,
    behind:
      `it has under ${share} of the ${top} that ${best.skill.name} scores`,
    crowded: `${MAX_SUGGESTIONS} other skills come first`,
  };
  return reasons[verdict];
}

/** Proposes a phrase that would match the prompt, from a sentence that has `word` if possible. */
export function proposePhrase(prompt: string, word = ""): string | undefined {
  const sentences = findSentences(splitBans(removeHarnessText(prompt)).wanted);
  const best = sentences.filter((text) => text.toLowerCase().includes(word));
  return [...best, ...sentences].slice(0, 20)
    .map((sentence) => pickWordPair(sentence, word)).find(Boolean);
}

/** Picks two neighbouring words of a sentence, as typed, if they would work as a phrase. */
function pickWordPair(sentence: string, near: string): string | undefined {
  const prose = sentence.split(LITERAL).filter((_, at) => at % 2 === 0);
  const words = segmentWords(prose.join(" ").slice(0, 2000).toLowerCase())
    .filter(({ isWordLike }) => isWordLike).map(({ segment }) => segment)
    .filter((word) => !/\d/.test(word) && !isGrammar(foldText(word)));
  const at = Math.max(0, Math.min(words.indexOf(near), words.length - 2));
  const pair = words.slice(at, at + 2);
  const phrase = pair.join(pair.every(isUnspaced) ? "" : " ");
  return createPhraseTest(sentence)(phrase) ? phrase : undefined;
}
