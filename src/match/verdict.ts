// The one place that decides whether a match is good enough to act on.
import type { Skill } from "../skills/skill.ts";
import type { Match, Matcher } from "./matcher.ts";
import { type Naming, namingIn } from "./naming.ts";
import { namesIn } from "./words.ts";

/** The score that the best match needs. Chosen by `deno task tune`. */
export const THRESHOLD = 1.1;
/** The share of the best match's score that another needs. */
export const SHARE = 0.5;
export const MOST = 3;
/** For an edit to a skill: how far the best match must be ahead of the next. */
const LEAD = 1.5;

/** Why a match is suggested or, from `weak` on, why it is not. */
export type Verdict = "named" | "fits" | "weak" | "thin" | "behind" | "crowded";

export interface Judged extends Match {
  verdict: Verdict;
}

export function isSuggested({ verdict }: Judged): boolean {
  return verdict === "named" || verdict === "fits";
}

/** Every match with its verdict, best first. */
export function judge(matcher: Matcher, prompt: string): Judged[] {
  return verdicts(matcher.rank(prompt), namingIn(prompt, matcher.skills));
}

export function verdicts(
  matches: Match[],
  named: Map<Skill, Naming>,
  threshold: number = THRESHOLD,
): Judged[] {
  const top = matches[0]?.score ?? 0;
  const best = matches.find((match) => !isThin(match))?.score ?? 0;
  const judged = matches.filter(({ skill }) => !named.has(skill)).map(
    (match): Judged => {
      const verdict = isThin(match)
        ? "thin"
        : best < threshold
        ? "weak"
        : match.score < SHARE * best
        ? "behind"
        : "fits";
      return { ...match, verdict };
    },
  );
  for (const [skill, naming] of named) {
    const { score = 0, words = [] } = matches.find((match) =>
      match.skill === skill
    ) ?? {};
    // A name lifts a skill to the threshold, and above all others when asked for.
    const lifted = naming === "asked"
      ? Math.max(top, threshold) + score
      : Math.max(score, threshold);
    judged.unshift({ skill, words, score: lifted, verdict: "named" });
  }
  judged.sort((a, b) => b.score - a.score);

  const inLine = ["named", "fits"].flatMap((kind) =>
    judged.filter(({ verdict }) => verdict === kind)
  );
  for (const match of inLine.slice(MOST)) match.verdict = "crowded";
  return judged;
}

/** One everyday word is in a prompt by chance too often. */
function isThin({ words }: Match): boolean {
  return words.length < 2 && words[0].kind !== "special";
}

/** The stricter level, for editing a skill: one suggestion, well ahead of the rest. */
export function clearWinner([best, next]: Judged[]): Skill | undefined {
  const isClear = best && isSuggested(best) &&
    best.score >= LEAD * (next?.score ?? 0);
  return isClear ? best.skill : undefined;
}

/** A ticket is about skills, so even an everyday name in it is meant as a name. */
export function judgeTicket(matcher: Matcher, text: string): Judged[] {
  const isSpelled = namesIn(text);
  const named = namingIn(text, matcher.skills);
  for (const skill of matcher.skills) {
    if (!named.has(skill) && isSpelled(skill.name)) {
      named.set(skill, "mentioned");
    }
  }
  return verdicts(matcher.rank(text), named);
}
