// Turns a request into the words, and pairs of words, to look for.
import { type Register, registerOf } from "./vocabulary.ts";
import { fold, IS_UNSPACED, withoutEnding, wordsOf } from "./words.ts";

/** Something to look for at the start of a word, or anywhere in unspaced text. */
export interface Pattern {
  start: string;
  /** How many more letters that word may have. */
  tail: number;
  /** 1 for a form of the word; less for a word that only starts alike. */
  strength: number;
}

export interface Word {
  /** As typed, in lower case. */
  text: string;
  /** `fragment` is a piece of a path or an identifier, a number, or one sign. */
  kind: Exclude<Register, "function"> | "fragment";
  patterns: Pattern[];
}

export interface Query {
  /** Each once, in order, without the words of grammar. */
  words: Word[];
  /** The indexes of the words that follow each other, by {@linkcode pairOf}. */
  pairs: Set<number>;
  /** In words. A sign of an unspaced script is half of one. */
  length: number;
}

const MAX_WORDS = 256;
const LOOSE = 0.25;
const CODE = /`|\w[_/\\.(=[]\w|^--\w|^[a-z]+[A-Z]|[а-я][А-Я]/;

export function pairOf(a: number, b: number): number {
  return Math.min(a, b) * MAX_WORDS + Math.max(a, b);
}

export function wordsOfPair(pair: number): number[] {
  return [Math.floor(pair / MAX_WORDS), pair % MAX_WORDS];
}

export function queryOf(request: string): Query {
  const query: Query = { words: [], pairs: new Set(), length: 0 };
  const indexes = new Map<string, number>();
  let previous: number | undefined;
  // In "A/B test", the two letters are one word.
  const tokens = request.replace(/\b(\w)\/(\w)\b/g, "$1$2").match(
    /`[^`\n]{1,200}`|[^\s`]+/g,
  ) ?? [];
  for (const token of tokens) {
    const [typed, folded] = [token.toLowerCase(), fold(token)];
    for (const word of wordsOf(folded)) {
      const kind = kindOf(word, CODE.test(token));
      if (!kind) continue;
      const stem = stemOf(word);
      if (!indexes.has(stem)) {
        if (indexes.size === MAX_WORDS) return query;
        indexes.set(stem, indexes.size);
        const at = folded.indexOf(word);
        const text = typed.length === folded.length
          ? typed.slice(at, at + word.length)
          : word.normalize();
        query.words.push({ text, kind, patterns: patternsOf(word, stem) });
        query.length += IS_UNSPACED.test(word) ? 0.25 : 1;
      }
      const index = indexes.get(stem)!;
      if (query.words[index].kind === "fragment") {
        query.words[index].kind = kind;
      }
      if (word.length === 1) continue;
      if (previous !== undefined && previous !== index) {
        query.pairs.add(pairOf(previous, index));
      }
      previous = index;
    }
  }
  return query;
}

/** Undefined for a word that says nothing. */
function kindOf(word: string, isInCode: boolean): Word["kind"] | undefined {
  const register = registerOf(word);
  if (register === "function" || /^\d\d?$/.test(word)) return undefined;
  if (!IS_UNSPACED.test(word)) {
    return isInCode || /^.$|^\d+$/.test(word) ? "fragment" : register;
  }
  if ([...word].some((sign) => registerOf(sign) === "function")) {
    return undefined;
  }
  return word.length === 1 ? "fragment" : register;
}

/** `tagging` is `tag`. */
const DOUBLED = /([bgmnpt])\1(?:ing|ed)$/;

export function stemOf(word: string): string {
  const start = word.slice(0, 40).replace(DOUBLED, "$1");
  return word.slice(0, 3) + withoutEnding(start).slice(3);
}

function patternFor(start: string, tail: number, strength = 1): Pattern {
  return { start, tail, strength };
}

/** Inflection changes the end of a word, so a word is looked for by its start. */
function patternsOf(word: string, stem: string): Pattern[] {
  if (IS_UNSPACED.test(word)) return [patternFor(word, Infinity)];
  // The signs of `c++` and `c#` follow the word.
  if (word.length < 3 || /[+#]$/.test(word)) return [patternFor(word, 0)];
  if (stem.length === 3) {
    const doubled = stem + stem[2];
    const forms = [`${stem}ing`, `${stem}ed`, `${doubled}ing`, `${doubled}ed`];
    return [
      patternFor(stem, word.length === 3 ? 1 : 2),
      ...forms.map((form) => patternFor(form, 0)),
      patternFor(stem, 4, LOOSE),
    ];
  }
  return [
    patternFor(stem.slice(0, 6), stem.length < 6 ? 4 : Infinity),
    ...latinSpellings(stem).map((start) => patternFor(start, Infinity)),
    patternFor(stem.slice(0, 4), Infinity, LOOSE),
  ];
}

const CYRILLIC = "абвгдезиклмнопрстуфхцэ";
const LATIN = "abvgdeziklmnoprstufhce";

/** How a Cyrillic word starts in Latin letters: `диаграмма` finds `diagram`. */
function latinSpellings(stem: string): string[] {
  const start = stem.slice(0, 5);
  const latin = [...start].map((letter) => LATIN[CYRILLIC.indexOf(letter)])
    .join("");
  return latin.length < start.length ? [] : [latin, latin.replaceAll("k", "c")];
}
