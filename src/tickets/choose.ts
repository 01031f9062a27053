// Which skill a ticket's lesson belongs in.
import { type Match, rank } from "../catalogue/rank.ts";
import type { Skill } from "../catalogue/skill.ts";
import { fold, wordsOf } from "../catalogue/words.ts";

/** How far the best match must be ahead of the next. */
const LEAD = 1.5;

/** Words that descriptions have whatever their subject. */
const EMPTY =
  /^(?:when|with|that|this|from|into|before|after|work|user|skill|когда|после|перед|чтобы|если|работ)/;

/**
 * The best match, if it is clear: well ahead, and resting on a word of the
 * skill's name or on two of its description, not on chance words.
 */
export function clearMatch(
  [best, next]: Match[],
  query: string,
): Skill | undefined {
  if (!best || best.score < LEAD * (next?.score ?? 0)) return undefined;
  const { skill } = best;
  const words = [...new Set(wordsOf(fold(query)))].filter((word) =>
    !EMPTY.test(word)
  );
  const countIn = (part: Partial<Skill>, length: number) =>
    words.filter((word) =>
      word.length >= (word > "\u0e00" ? 2 : length) &&
      rank([{ ...skill, ...part }], word).length > 0
    ).length;
  return countIn({ description: "" }, 3) > 0 || countIn({}, 4) > 1
    ? skill
    : undefined;
}
