// Turns text in any language into words.
// Ranges stand in for \p{L}, whose tables take a hook a millisecond to build.
import { indexBy } from "../text/group_by.ts";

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
  return /[^\0-\x7f–—‘’“”→]/.test(text)
    ? text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]/g, "")
    : text.toLowerCase();
}

/** The words of folded text. Unspaced scripts give each character and pair. */
export function wordsOf(folded: string): string[] {
  const runs = folded.match(WORD) ?? [];
  if (!IS_UNSPACED.test(folded)) return runs;
  const words = [];
  for (const run of runs) {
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
  const compounds = new Set(text.match(COMPOUND));
  let words: Set<string> | undefined;
  return (name) => {
    if (!/[^a-z0-9-]|^-|-$/.test(name)) return compounds.has(name);
    const folded = fold(name);
    if (IS_COMPOUND.test(folded)) return compounds.has(folded);
    const known = words ??= new Set(wordsOf(text));
    return wordsOf(folded).every((word) => known.has(word)) &&
      text.includes(folded);
  };
}
