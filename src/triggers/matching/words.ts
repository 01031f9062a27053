// Splits text in any language into words.
// Ranges stand in for \p{L}, whose tables take a hook a millisecond to build.
import { indexBy } from "../../text/group_by.ts";

/** Digits, and the letters of the scripts that put spaces between words. */
const SPACED = "0-9a-z\\xdf-\\u0dff\\u10a0-\\u177f\\u1d00-\\u1fff";
/** The scripts that do not: Thai, Lao, Tibetan, Burmese, Khmer, kana and Han. */
const UNSPACED = "\\u0e00-\\u109f\\u1780-\\u17ff\\u3041-\\u30ff\\u3400-\\u9fff";

/** A word, which may end as `c++` and `c#` do, or a run of unspaced text. */
const WORD_OR_RUN = new RegExp(`[${SPACED}]+(?:\\+\\+|#)?|[${UNSPACED}]+`, "g");
const WORD_OR_CHARACTER = new RegExp(`[${SPACED}]+|[${UNSPACED}]`, "g");
const UNSPACED_CHARACTER = new RegExp(`[${UNSPACED}]`);
/** One word, or several that are joined by `-` or `_`. */
const COMPOUND = new RegExp(`[${SPACED}]+(?:[-_]+[${SPACED}]+)*`, "g");
const WHOLE_COMPOUND = new RegExp(`^${COMPOUND.source}$`);

const LITERAL_CHARACTER = "[\\w\\xc0-\\u052f~%+=&#-]";
const PATH_PART = `${LITERAL_CHARACTER}+`;
/** A slash, a backslash, an `@`, or the dot before an extension. */
const PATH_SEPARATOR = "(?:[/\\\\@]\\.?|\\.(?=[a-z]))";
/** `/name` is not among these, because it calls a skill. */
const LITERAL_FORMS = {
  url: "[a-z]{2,9}://[!-~]*[\\w/]",
  path: `[./\\\\@]{0,3}${PATH_PART}(?:${PATH_SEPARATOR}${PATH_PART})+`,
  relativeFile: `\\.{1,2}/${PATH_PART}`,
  folder: `${PATH_PART}/(?!\\w)`,
  flag: "--\\w[\\w-]*",
  snakeCase: "[a-zA-Z\\d]+_\\w+",
  camelCase: "[a-z]{2,}[A-Z]\\w*",
};
/** Splitting by this leaves prose at the even indexes, and paths and the like at the odd ones. */
export const LITERAL = new RegExp(
  `(?<!${LITERAL_CHARACTER})(${Object.values(LITERAL_FORMS).join("|")})`,
);

/** Drops case and accents: `Café` is `cafe`, and `ё` is `е`. */
export function foldText(text: string): string {
  return text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]/g, "");
}

/** Whether the text has a character of a script that is written without spaces. */
export function isUnspaced(text: string): boolean {
  return UNSPACED_CHARACTER.test(text);
}

/** Splits folded text into words. A run of unspaced text stays in one piece. */
export function splitRuns(folded: string): string[] {
  return folded.match(WORD_OR_RUN) ?? [];
}

/** Splits folded text into words. In unspaced text, each character and each pair is one. */
export function splitFoldedWords(folded: string): string[] {
  const words = [];
  for (const run of splitRuns(folded)) {
    if (!isUnspaced(run)) words.push(run);
    else {
      for (let at = 0; at < run.length; at++) {
        words.push(run[at]);
        if (at + 1 < run.length) words.push(run.slice(at, at + 2));
      }
    }
  }
  return words;
}

/** Counts the words of folded text. In unspaced text, each character is one. */
export function countWords(folded: string): number {
  return folded.match(WORD_OR_CHARACTER)?.length ?? 0;
}

/**
 * Builds a global pattern that finds the words of folded text that start with one
 * of `prefixes`. It compares only four letters, or one unspaced character, so it
 * finds some other words too.
 */
export function buildPrefixFinder(prefixes: string[]): RegExp {
  const starts = new Set(prefixes.map((text) => /^[^+#]{1,4}/.exec(text)![0]));
  let characters = "";
  const branches = [];
  for (const [first, same] of indexBy([...starts], (start) => start[0])) {
    const rests = same.map((start) => start.slice(1)).join("|");
    if (isUnspaced(first)) characters += first;
    else branches.push(`${first}(?:${rests})`);
  }
  const word = `(?<![${SPACED}])(?:${branches.join("|") || "[]"})[${SPACED}]*`;
  return new RegExp(`${word}|[${characters}]`, "g");
}

/** Returns a test of whether the prompt has the whole of a name. */
export function createNameTest(prompt: string): (name: string) => boolean {
  const text = foldText(prompt);
  // Some languages, such as Korean, attach their particles to a Latin name.
  const latin = text.replace(/[\u0370-\u1fff]+/g, " ");
  const searched = latin === text ? text : `${text} ${latin}`;
  const compounds = new Set(searched.match(COMPOUND));
  return (name) => {
    const folded = foldText(name);
    if (WHOLE_COMPOUND.test(folded)) return compounds.has(folded);
    if (folded === "" || !text.includes(folded)) return false;
    const words = new Set(splitFoldedWords(text));
    return splitFoldedWords(folded).every((word) => words.has(word));
  };
}
