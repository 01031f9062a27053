// Turns a request into the words, and pairs of words, to look for.
import { stemWord } from "./stem.ts";
import { classifyWord, type WordClass } from "./vocabulary.ts";
import { foldText, isUnspaced, splitFoldedWords } from "./words.ts";

/** Text to look for at the start of a word, or anywhere in unspaced text. */
interface Prefix {
  start: string;
  /** How many more letters the word may have. */
  tail: number;
  /** 1 finds a form of the same word. Less finds a word that only starts alike. */
  strength: number;
}

export interface QueryWord {
  /** As typed, in lower case. */
  text: string;
  /** A `fragment` is a piece of a path or an identifier, a number, or one character. */
  kind: Exclude<WordClass, "grammar"> | "fragment";
  /** The strongest come first. */
  prefixes: Prefix[];
}

export interface Query {
  /** Each word once, in order, without the words of grammar. */
  words: QueryWord[];
  /** The words that follow each other, as {@linkcode encodePair} gives them. */
  pairs: Set<number>;
  /** In words. Two characters of unspaced text count as about one. */
  length: number;
}

const MAX_QUERY_WORDS = 256;
const LOOSE_STRENGTH = 0.25;

/** Packs the indexes of two words, in either order, into one number. */
export function encodePair(a: number, b: number): number {
  return Math.min(a, b) * MAX_QUERY_WORDS + Math.max(a, b);
}

export function decodePair(pair: number): number[] {
  return [Math.floor(pair / MAX_QUERY_WORDS), pair % MAX_QUERY_WORDS];
}

export function parseQuery(request: string): Query {
  const query: Query = { words: [], pairs: new Set(), length: 0 };
  const indexByStem = new Map<string, number>();
  let previous: number | undefined;
  // In "A/B test", the two letters are one word.
  const joined = request.replace(/\b(\w)\/(\w)\b/g, "$1$2");
  // A token is a span of inline code, or the text between two spaces.
  for (const token of joined.match(/`[^`\n]{1,200}`|[^\s`]+/g) ?? []) {
    const typed = token.toLowerCase();
    const folded = foldText(token);
    for (const word of splitFoldedWords(folded)) {
      const kind = classifyQueryWord(word, token);
      if (!kind) continue;
      const stem = stemWord(word);
      if (!indexByStem.has(stem)) {
        if (indexByStem.size === MAX_QUERY_WORDS) return query;
        indexByStem.set(stem, indexByStem.size);
        const at = folded.indexOf(word);
        const text = typed.length === folded.length
          ? typed.slice(at, at + word.length)
          : word.normalize();
        query.words.push({ text, kind, prefixes: choosePrefixes(word, stem) });
        query.length += isUnspaced(word) ? 0.25 : 1;
      }
      const index = indexByStem.get(stem)!;
      const known = query.words[index];
      if (known.kind === "fragment") known.kind = kind;
      if (word.length === 1) continue;
      if (previous !== undefined && previous !== index) {
        query.pairs.add(encodePair(previous, index));
      }
      previous = index;
    }
  }
  return query;
}

/** Returns undefined for a word that says nothing about the subject. */
function classifyQueryWord(
  word: string,
  token: string,
): QueryWord["kind"] | undefined {
  const kind = classifyWord(word);
  if (kind === "grammar" || /^\d\d?$/.test(word)) return undefined;
  if (isUnspaced(word)) {
    const hasGrammar = [...word].some((one) => classifyWord(one) === "grammar");
    if (hasGrammar) return undefined;
  } else if (looksLikeCode(token) || /^\d+$/.test(word)) return "fragment";
  return word.length === 1 ? "fragment" : kind;
}

function looksLikeCode(token: string): boolean {
  const hasCodeSigns = /`|\w[_/\\.(=[]\w|^--\w/.test(token);
  const isCamelCase = /^[a-z]+[A-Z]|[а-я][А-Я]/.test(token);
  return hasCodeSigns || isCamelCase;
}

/** Inflection changes the end of a word, so a word is looked for by its start. */
function choosePrefixes(word: string, stem: string): Prefix[] {
  const prefix = (start: string, tail: number, strength = 1) => ({
    start,
    tail,
    strength,
  });
  if (isUnspaced(word)) return [prefix(word, Infinity)];
  // A very short word, `c++` and `c#` must match exactly.
  if (stem.length < 3 || /[+#]$/.test(word)) {
    return [prefix(stem, 0), prefix(word, 0)];
  }
  // Many words share three letters, so the longer forms of such a stem are spelled out.
  if (stem.length === 3) {
    const doubled = stem + stem[2];
    const forms = [`${stem}ing`, `${stem}ed`, `${doubled}ing`, `${doubled}ed`];
    return [
      prefix(stem, word.length === 3 ? 1 : 2),
      ...[word, ...forms].map((form) => prefix(form, 0)),
      prefix(stem, 4, LOOSE_STRENGTH),
    ];
  }
  return [
    prefix(stem.slice(0, 6), stem.length < 6 ? 4 : Infinity),
    ...transliterate(stem.slice(0, 5)).map((start) => prefix(start, Infinity)),
    prefix(stem.slice(0, 4), Infinity, LOOSE_STRENGTH),
  ];
}

const CYRILLIC_LETTERS = "абвгдезиклмнопрстуфхцэ";
const LATIN_LETTERS = "abvgdeziklmnoprstufhce";

/** Returns the Latin spellings of Cyrillic text, so that `диаграмма` finds `diagram`. */
function transliterate(text: string): string[] {
  const latin = [...text]
    .map((letter) => LATIN_LETTERS[CYRILLIC_LETTERS.indexOf(letter)]).join("");
  return latin.length < text.length ? [] : [latin, latin.replaceAll("k", "c")];
}
