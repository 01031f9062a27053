// Which skill a ticket's lesson belongs in.
import { type Match, rank } from "../match/rank.ts";
import { fold, wordsOf } from "../match/words.ts";
import { readWhole } from "../skills/read.ts";
import { type Skill, summaryOf } from "../skills/skill.ts";

/** How far the best match must be ahead of the next. */
const LEAD = 1.5;

/** Words that texts have whatever their subject. */
const EMPTY =
  /^(?:the|and|for|not|was|are|use|how|when|with|that|this|from|into|before|after|work|user|skill|для|при|как|что|когда|после|перед|чтобы|если)$/;

/**
 * The best match, if it is clear: well ahead, and not by chance words. It must
 * have a word of the query in its name, two in its description, or half of them
 * somewhere.
 */
export function clearMatch(
  [best, next]: Match[],
  query: string,
): Skill | undefined {
  if (!best || best.score < LEAD * (next?.score ?? 0)) return undefined;
  const { skill } = best;
  const words = [...new Set(wordsOf(fold(query)))].filter((word) =>
    // Two signs of an unspaced script are a word.
    word.length >= (word > "\u0e00" ? 2 : 3) && !EMPTY.test(word)
  );
  const countIn = (name: string, description: string) =>
    words.filter((word) =>
      rank([{ ...skill, name, description, whenToUse: undefined }], word)
        .length > 0
    ).length;
  const isClear = countIn(skill.name, "") > 0 ||
    countIn("", summaryOf(skill)) > 1 ||
    countIn("", readWhole(skill.path).text ?? "") >=
      Math.max(3, words.length / 2);
  return isClear ? skill : undefined;
}
