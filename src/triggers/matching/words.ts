// Turns text in any language into words.
// Ranges stand in for \p{L}, whose tables take a hook a millisecond to build.
import { indexBy } from "../../text/group_by.ts";

const SPACED = "0-9a-z\\xdf-\\u0dff\\u10a0-\\u177f\\u1d00-\\u1fff";
/** Thai, Lao, Tibetan, Burmese, Khmer, kana and Han. */
const UNSPACED = "\\u0e00-\\u109f\\u1780-\\u17ff\\u3041-\\u30ff\\u3400-\\u9fff";

const WORD = new RegExp(`[${SPACED}]+(?:\\+\\+|#)?|[${UNSPACED}]+`, "g");
const COMPOUND = new RegExp(`[${SPACED}]+(?:[-_]+[${SPACED}]+)*`, "g");
const IS_COMPOUND = new RegExp(`^${COMPOUND.source}$`);
const UNIT = new RegExp(`[${SPACED}]+|[${UNSPACED}]`, "g");
export const IS_UNSPACED = new RegExp(`[${UNSPACED}]`);

/** Drops case and accents: `Café` is `cafe`, and `ё` is `е`. */
export function fold(text: string): string {
  return text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]/g, "");
}

const PLAIN = "\\w\\xc0-\\u052f~%+=&#-";
/**
 * A path, an address, a file's name, a flag or an identifier, as one group.
 * `/name` is a call, and no path.
 */
export const LITERAL = new RegExp(
  `(?<![${PLAIN}])((?:[a-z]{2,9}://[!-~]*[\\w/]|[./\\\\@]{0,3}[${PLAIN}]+(?:(?:[/\\\\@]\\.?|\\.(?=[a-z]))[${PLAIN}]+)+|\\.{1,2}/[${PLAIN}]+|[${PLAIN}]+/(?!\\w)|--\\w[\\w-]*|[a-zA-Z\\d]+_\\w+|[a-z]{2,}[A-Z]\\w*))`,
);

/** The words of folded text. Text in an unspaced script stays in one piece. */
export function runsOf(folded: string): string[] {
  return folded.match(WORD) ?? [];
}

/** The words of folded text. Unspaced scripts give each character and pair. */
export function wordsOf(folded: string): string[] {
  const words = [];
  for (const run of runsOf(folded)) {
    if (!IS_UNSPACED.test(run)) words.push(run);
    else {
      for (let at = 0; at < run.length; at++) {
        words.push(run[at]);
        if (at + 1 < run.length) words.push(run.slice(at, at + 2));
      }
    }
  }
  return words;
}

const ENDING =
  /(?:ing|ed|[aeiouy]{0,3}s?|[аеиоуыэюяь]{1,3}[мхв]?|ами|ями|ого|ить|ать)$/;

/** Drops an English or Russian ending. The first three letters always stay. */
export function withoutEnding(word: string): string {
  return word.slice(0, 3) + word.slice(3).replace(ENDING, "");
}

/** How many words folded text has. Each unspaced sign counts as one. */
export function countWords(folded: string): number {
  return folded.match(UNIT)?.length ?? 0;
}

/**
 * A global pattern for the words, and the unspaced signs, at which folded text
 * may have one of `starts`. It looks at four letters, so it also finds others.
 */
export function wordsStarting(starts: string[]): RegExp {
  const heads = new Set(starts.map((start) => /^[^+#]{1,4}/.exec(start)![0]));
  let signs = "";
  const branches = [];
  for (const [first, same] of indexBy([...heads], (head) => head[0])) {
    const rests = same.map((head) => head.slice(1)).join("|");
    if (IS_UNSPACED.test(first)) signs += first;
    else branches.push(`${first}(?:${rests})`);
  }
  const start = branches.join("|") || "[]";
  return new RegExp(`(?<![${SPACED}])(?:${start})[${SPACED}]*|[${signs}]`, "g");
}

/** Returns a test of whether a prompt spells out a name, whole. */
export function namesIn(prompt: string): (name: string) => boolean {
  const text = fold(prompt);
  // Korean, for one, joins its particles to a Latin name.
  const latin = text.replace(/[\u0370-\u1fff]+/g, " ");
  const compounds = new Set(
    `${text} ${latin === text ? "" : latin}`.match(COMPOUND),
  );
  return (name) => {
    const folded = fold(name);
    if (IS_COMPOUND.test(folded)) return compounds.has(folded);
    if (folded === "" || !text.includes(folded)) return false;
    const words = new Set(wordsOf(text));
    return wordsOf(folded).every((word) => words.has(word));
  };
}
