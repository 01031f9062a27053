// Finds declared phrases in a prompt. Nothing is ranked and no file is read.
import type { Skill } from "../../skills/skill.ts";
import { indexBy } from "../../text/group_by.ts";
import { oncePerText } from "../../text/once_each.ts";
import { stemOf } from "./query.ts";
import { sentencesIn } from "./requests.ts";
import { splitBans, typedIn } from "./typed.ts";
import { registerOf } from "./vocabulary.ts";
import { fold, IS_UNSPACED, LITERAL, runsOf } from "./words.ts";

/** A skill, and the first of its phrases that a prompt has. */
export interface PhraseMatch {
  skill: Skill;
  phrase: string;
}

/** How many other words may stand among a phrase's, in its own order and in another. Words of grammar are free. */
const GAPS = { inOrder: 2, shuffled: 1 };
/** With those of other languages in Latin letters, which the lists of words lack. */
const ARTICLES =
  /^(?:an?|the|el|l[aeo]s?|un[ae]?|d[eu]|de[lmnrs]|die|das|eine?[mnr]?|il|uma?|het|een)$/;

interface Term {
  word: string;
  stem: string;
}

/** A word of a sentence. In an unspaced script, the text from each sign on. */
interface Placed extends Term {
  /** How many words that are not grammar come before it. */
  at: number;
}

/** Returns a function that gives the skills whose phrases a prompt has. */
export function phraseMatcher(
  skills: Skill[],
): (prompt: string) => PhraseMatch[] {
  return (prompt) => phrasesIn(splitBans(typedIn(prompt)).wanted, skills);
}

/** `request` is what the person typed, without what they forbid. */
export function phrasesIn(request: string, skills: Skill[]): PhraseMatch[] {
  const declaring = skills.filter(({ triggers }) => triggers?.phrases?.length);
  if (declaring.length === 0) return [];
  // "Use the writing skill" asks for a skill, and not for work on skills.
  const has = unquotedTest(
    request.replace(/(us(?:e|ing) the [\w -]{1,60}? )skills?\b/gi, "$1"),
  );
  return declaring.flatMap((skill) => {
    const phrase = skill.triggers!.phrases!.find(has);
    return phrase === undefined ? [] : [{ skill, phrase }];
  });
}

const QUOTATION = new RegExp(
  [
    /(?<![\w"])"[^"]{1,2000}"/,
    /[“„][^“”„]{1,2000}[”“]|«[^«»]{1,2000}»|[「『][^「」『』]{1,2000}[」』]/,
    // An apostrophe inside a word opens and closes nothing.
    /(?<![^\s(:])['‘](?:[^'‘’\n]|['’](?=\w)){1,300}['’](?!\w)/,
    /(?<=^ {0,3})>.+/,
  ].map(({ source }) => source).join("|"),
  "gm",
);

/** Like {@linkcode phraseTest}, but not for a phrase that stands only in quoted text. */
function unquotedTest(request: string): (phrase: string) => boolean {
  const has = phraseTest(request);
  const quotations = request.match(QUOTATION) ?? [];
  // `opencode run` puts the whole prompt in quotes.
  const isWrapped = /^"/.test(request) && quotations[0] === request.trim();
  if (quotations.length === 0 || isWrapped) return has;
  const inside = phraseTest(quotations.join(". ").replace(/[>\n]/g, " "));
  const outside = phraseTest(request.replace(QUOTATION, ". "));
  return (phrase) => has(phrase) && (!inside(phrase) || outside(phrase));
}

/** A word with its leading sign, such as `/review`, `@bot` or `#release`. */
const SIGNED = /(?<!\S)[!#$%&*+./:=?@\\^~-]+[\w\xc0-\ud7ff]+/g;

/** A phrase without the words that count only with their signs. */
export function withoutSigned(phrase: string): string {
  return phrase.replace(SIGNED, "");
}

/** Whether a phrase has no word but those of grammar, and so fires on any subject. */
export function isOnlyGrammar(phrase: string): boolean {
  return withoutSigned(phrase) === phrase && wordsOf(phrase).every(isGrammar);
}

/** Returns a test of whether one sentence has all of a phrase's words, close together. */
export function phraseTest(request: string): (phrase: string) => boolean {
  const texts = sentencesIn(request);
  const sentences = texts.map(placedIn);
  const distinct = new Map(sentences.flat().map((one) => [one.word, one]));
  const byStart = indexBy([...distinct.values()], ({ word }) => word[0]);
  const isAnywhere = (term: Term) =>
    byStart.get(term.word[0])?.some((word) => isFormOf(term, word));
  const hasUnspaced = IS_UNSPACED.test(request);
  const mayBeThere = oncePerText((word) =>
    isGrammar(word) || (byStart.has(word[0]) && isAnywhere(termOf(word)))
  );
  return (phrase) => {
    // Most phrases fail here, on their first word.
    const mayMatch = IS_UNSPACED.test(phrase)
      ? hasUnspaced
      : tokensIn(phrase).every(mayBeThere);
    if (!mayMatch) return false;
    const words = wordsOf(phrase);
    const telling = words.filter((word) => !isGrammar(word));
    // "Did you test" must not come down to "test", which any request may have.
    const isEnough = telling.length > 1 ||
      telling.some((word) => registerOf(word) === "special") ||
      words.every((word) => telling.includes(word) || ARTICLES.test(word));
    const terms = (isEnough ? telling : words).map(termOf);
    const has = isEnough ? hasClose : hasInRow;
    if (terms.length === 0 || !terms.every(isAnywhere)) return false;
    const signed = fold(phrase).match(SIGNED) ?? [];
    return sentences.some((sentence, at) =>
      has(sentence, terms) &&
      signed.every((word) => fold(texts[at]).includes(word))
    );
  };
}

function wordsOf(phrase: string): string[] {
  return tokensIn(phrase).flatMap((word) =>
    IS_UNSPACED.test(word) ? segmentsOf(word) : word
  );
}

/** Two neighbouring words of a sentence, as typed, that would work as a phrase. */
export function phraseFrom(sentence: string, near: string): string | undefined {
  const plain = sentence.split(LITERAL).filter((_, at) => at % 2 === 0);
  const words = [...wordsIn(plain.join(" ").slice(0, 2000).toLowerCase())]
    .filter(({ isWordLike, segment }) =>
      isWordLike && !/\d/.test(segment) && !isGrammar(fold(segment))
    ).map(({ segment }) => segment);
  const at = Math.max(0, Math.min(words.indexOf(near), words.length - 2));
  const pair = words.slice(at, at + 2);
  const phrase = pair.join(
    pair.every((word) => IS_UNSPACED.test(word)) ? "" : " ",
  );
  return phraseTest(sentence)(phrase) ? phrase : undefined;
}

function wordsIn(text: string): Intl.Segments {
  return new Intl.Segmenter("en", { granularity: "word" }).segment(text);
}

function hasClose(sentence: Placed[], terms: Term[]): boolean {
  const width = terms.reduce((sum, { word }) => sum + widthOf(word), 0);
  const seen = terms.map(() => -Infinity);
  return sentence.some((word) => {
    terms.forEach((term, index) => {
      if (isFormOf(term, word)) seen[index] = word.at;
    });
    const isInOrder = seen.every((at, index) => !(at < seen[index - 1]));
    const gap = isInOrder ? GAPS.inOrder : GAPS.shuffled;
    return seen.every((at) => word.at - at < width + gap);
  });
}

function hasInRow(sentence: Placed[], terms: Term[]): boolean {
  return sentence.some((_, start) =>
    terms.every((term, index) => {
      const before = terms.slice(0, index).map(({ word }) =>
        IS_UNSPACED.test(word) ? word.length : 1
      );
      const word = sentence[before.reduce((a, b) => a + b, start)];
      return word !== undefined && isFormOf(term, word);
    })
  );
}

/** In words. Hiragana is mostly grammar, and Thai and its kin spell with letters. */
function widthOf(word: string): number {
  if (isGrammar(word)) return 0;
  if (!IS_UNSPACED.test(word)) return 1;
  return word.replace(/[\u3041-\u309f]/g, "").length /
    (word < "\u3000" ? 4 : 2);
}

/** Folded words. A path, an address or an identifier is one word, and has no parts. */
function tokensIn(text: string): string[] {
  if (/^[a-z ]*$/.test(text)) return runsOf(text);
  return text.split(LITERAL).flatMap((piece, at) =>
    at % 2 ? [fold(piece)] : runsOf(fold(piece))
  );
}

function placedIn(sentence: string): Placed[] {
  const placed: Placed[] = [];
  let at = 0;
  for (const word of tokensIn(sentence)) {
    if (IS_UNSPACED.test(word)) {
      for (let sign = 0; sign < word.length; sign++) {
        placed.push({ word: word.slice(sign, sign + 40), stem: "", at });
        at += widthOf(word[sign]);
      }
    } else {
      placed.push({ ...termOf(word), at });
      at += widthOf(word);
    }
  }
  return placed;
}

/** The words of an unspaced run, without the kana that inflect a Japanese one. */
function segmentsOf(run: string): string[] {
  const words = [...wordsIn(run.normalize())].map(({ segment }) => segment);
  const roots = words.map((word) => word.replace(/[\u3041-\u3096]+$/, ""))
    .filter(Boolean);
  return (roots.length > 0 ? roots : [run]).map(fold);
}

function isGrammar(word: string): boolean {
  return registerOf(word) === "function" || ARTICLES.test(word);
}

function termOf(word: string): Term {
  const stem = stemOf(word.replace(/^(pr|ci|ui|db|id)s$/, "$1"));
  // "Verified" is "verify", "crear" is "crea", and "using" is "use".
  const root = stem.replace(/^(.{3,}?)(?:i|[ai]r)$/, "$1")
    .replace(/^(go$|..(?=ing$|ed$)).*/, "$1e");
  return { word, stem: root };
}

function isFormOf(term: Term, { word, stem }: Term): boolean {
  if (term.word[0] !== word[0]) return false;
  // Korean adds its particles and endings to the whole word.
  if (IS_UNSPACED.test(term.word) || /^[\u1100-\u11ff]{4}/.test(term.word)) {
    return word.startsWith(term.word);
  }
  if (term.stem === stem) return true;
  if (/[\d_./\\@]/.test(term.word + word)) return false;
  // In other languages too, the forms of a word differ in their last letters.
  let same = 0;
  while (same < word.length && word[same] === term.word[same]) same++;
  const ending = Math.max(word.length, term.word.length) - same;
  return word[0] > "z" ? same >= 4 && ending <= 3 : same >= 6 && ending <= 2;
}
