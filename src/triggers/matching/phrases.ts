// Finds the skills' declared phrases in a prompt. It ranks nothing and reads no file.
import type { Skill } from "../../skills/skill.ts";
import { distinctBy, indexBy } from "../../text/group_by.ts";
import { memoiseByText } from "../../text/memoise.ts";
import { anyOf } from "../../text/regex.ts";
import { findSentences } from "./prompt.ts";
import { stemWord } from "./stem.ts";
import { classifyWord } from "./vocabulary.ts";
import { foldText, isUnspaced, LITERAL, splitRuns } from "./words.ts";

/** A skill, and the first of its phrases that a prompt has. */
interface PhraseMatch {
  skill: Skill;
  phrase: string;
}

/**
 * How many other words may stand between a phrase's words, when those are in the
 * phrase's order and when they are not. Words of grammar are not counted.
 */
const GAPS = { inOrder: 2, shuffled: 1 };

interface Term {
  word: string;
  stem: string;
}

/** A word of a sentence. Unspaced text has one that starts at each character. */
interface SentenceTerm extends Term {
  /** How many words come before it, not counting words of grammar. */
  position: number;
}

/** `request` is what the person typed, without what they forbid. */
export function findPhrases(request: string, skills: Skill[]): PhraseMatch[] {
  const declaring = skills.filter(({ triggers }) => triggers?.phrases?.length);
  if (declaring.length === 0) return [];
  // "Use the writing skill" asks for a skill, and not for work on skills.
  const hasPhrase = createUnquotedTest(
    request.replace(/(us(?:e|ing) the [\w -]{1,60}? )skills?\b/gi, "$1"),
  );
  return declaring.flatMap((skill) => {
    const phrase = skill.triggers!.phrases!.find(hasPhrase);
    return phrase === undefined ? [] : [{ skill, phrase }];
  });
}

const QUOTATION_FORMS = {
  double: /(?<![\w"])"[^"]{1,2000}"/,
  curly: /[“„][^“”„]{1,2000}[”“]/,
  angled: /«[^«»]{1,2000}»/,
  cornered: /[「『][^「」『』]{1,2000}[」』]/,
  // An apostrophe inside a word neither opens nor closes a quotation.
  single: /(?<![^\s(:])['‘](?:[^'‘’\n]|['’](?=\w)){1,300}['’](?!\w)/,
  block: /(?<=^ {0,3})>.+/,
};
const QUOTATION = new RegExp(anyOf(...Object.values(QUOTATION_FORMS)), "gm");

/** Like {@linkcode createPhraseTest}, but a phrase that is only quoted does not count. */
function createUnquotedTest(request: string): (phrase: string) => boolean {
  const hasPhrase = createPhraseTest(request);
  const quotations = request.match(QUOTATION) ?? [];
  // `opencode run` puts the whole prompt in quotes.
  const isAllQuoted = /^"/.test(request) && quotations[0] === request.trim();
  if (quotations.length === 0 || isAllQuoted) return hasPhrase;
  const quoted = quotations.join(". ").replace(/[>\n]/g, " ");
  const isQuoted = createPhraseTest(quoted);
  const isUnquoted = createPhraseTest(request.replace(QUOTATION, ". "));
  return (phrase) =>
    hasPhrase(phrase) && (!isQuoted(phrase) || isUnquoted(phrase));
}

/** A word such as `/review`, `@bot` or `#release`, which matches only with its sign. */
const SIGNED_WORD = /(?<!\S)[!#$%&*+./:=?@\\^~-]+[\w\xc0-\ud7ff]+/g;

export function removeSignedWords(phrase: string): string {
  return phrase.replace(SIGNED_WORD, "");
}

/** Whether a phrase has only words of grammar, and so fires on any subject. */
export function isOnlyGrammar(phrase: string): boolean {
  return removeSignedWords(phrase) === phrase &&
    splitPhrase(phrase).every(isGrammar);
}

/** Returns a test of whether one sentence of the request has all of a phrase's words, close together. */
export function createPhraseTest(request: string): (phrase: string) => boolean {
  const texts = findSentences(request);
  const sentences = texts.map(parseSentence);
  const distinct = distinctBy(sentences.flat(), ({ word }) => word);
  const byFirstLetter = indexBy(distinct, ({ word }) => word[0]);
  const isInRequest = (term: Term) =>
    byFirstLetter.get(term.word[0])?.some((other) => isSameWord(term, other));
  const hasUnspaced = isUnspaced(request);
  const mayMatch = memoiseByText((word) =>
    isGrammar(word) || (byFirstLetter.has(word[0]) && isInRequest(toTerm(word)))
  );
  return (phrase) => {
    // This cheap test rejects most phrases, on their first word.
    const isPossible = isUnspaced(phrase)
      ? hasUnspaced
      : splitTokens(phrase).every(mayMatch);
    if (!isPossible) return false;
    const words = splitPhrase(phrase);
    const keywords = words.filter((word) => !isGrammar(word));
    // "Did you test" must not shrink to "test", which any request may have.
    const keywordsSuffice = keywords.length > 1 ||
      keywords.some((word) => classifyWord(word) === "special") ||
      words.every((word) => keywords.includes(word) || isArticle(word));
    const terms = (keywordsSuffice ? keywords : words).map(toTerm);
    if (terms.length === 0 || !terms.every(isInRequest)) return false;
    const hasTerms = keywordsSuffice ? hasCloseTogether : hasInSequence;
    const signed = foldText(phrase).match(SIGNED_WORD) ?? [];
    return sentences.some((sentence, at) =>
      hasTerms(sentence, terms) &&
      signed.every((word) => foldText(texts[at]).includes(word))
    );
  };
}

function hasCloseTogether(sentence: SentenceTerm[], terms: Term[]): boolean {
  const width = terms.reduce((sum, { word }) => sum + measureWidth(word), 0);
  const lastSeen = terms.map(() => -Infinity);
  return sentence.some((current) => {
    terms.forEach((term, index) => {
      if (isSameWord(term, current)) lastSeen[index] = current.position;
    });
    const isShuffled = lastSeen.some((at, index) => at < lastSeen[index - 1]);
    const gap = isShuffled ? GAPS.shuffled : GAPS.inOrder;
    return lastSeen.every((at) => current.position - at < width + gap);
  });
}

function hasInSequence(sentence: SentenceTerm[], terms: Term[]): boolean {
  return sentence.some((_, start) => {
    let at = start;
    return terms.every((term) => {
      const current = sentence[at];
      at += isUnspaced(term.word) ? term.word.length : 1;
      return current !== undefined && isSameWord(term, current);
    });
  });
}

/** Estimates how many words, other than those of grammar, a piece of text amounts to. */
function measureWidth(word: string): number {
  if (isGrammar(word)) return 0;
  if (!isUnspaced(word)) return 1;
  // Hiragana is mostly grammar. Thai and its neighbours spell with letters, so
  // their words are longer than Chinese and Japanese ones.
  const charactersPerWord = word < "\u3000" ? 4 : 2;
  return word.replace(/[\u3041-\u309f]/g, "").length / charactersPerWord;
}

/** Splits text into folded words. A path, an address or an identifier stays one word. */
function splitTokens(text: string): string[] {
  if (/^[a-z ]*$/.test(text)) return splitRuns(text);
  return text.split(LITERAL).flatMap((piece, at) =>
    at % 2 ? [foldText(piece)] : splitRuns(foldText(piece))
  );
}

function parseSentence(sentence: string): SentenceTerm[] {
  const terms: SentenceTerm[] = [];
  let position = 0;
  for (const word of splitTokens(sentence)) {
    if (isUnspaced(word)) {
      for (let at = 0; at < word.length; at++) {
        terms.push({ word: word.slice(at, at + 40), stem: "", position });
        position += measureWidth(word[at]);
      }
    } else {
      terms.push({ ...toTerm(word), position });
      position += measureWidth(word);
    }
  }
  return terms;
}

/** Like {@linkcode splitTokens}, but it splits unspaced text into words too. */
function splitPhrase(phrase: string): string[] {
  return splitTokens(phrase).flatMap((token) => {
    if (!isUnspaced(token)) return token;
    // The hiragana at the end of a Japanese word only inflects it.
    const roots = segmentWords(token.normalize())
      .map(({ segment }) => segment.replace(/[\u3041-\u3096]+$/, ""))
      .filter(Boolean);
    return (roots.length > 0 ? roots : [token]).map(foldText);
  });
}

export function segmentWords(text: string): Intl.SegmentData[] {
  return [...new Intl.Segmenter("en", { granularity: "word" }).segment(text)];
}

export function isGrammar(word: string): boolean {
  return classifyWord(word) === "grammar" || isArticle(word);
}

/** Articles are known in more languages than vocabulary.ts has lists for. */
function isArticle(word: string): boolean {
  const english = /^(?:an?|the)$/;
  const romance = /^(?:el|il|l[aeo]s?|un[ae]?|uma?|d[eu]|del)$/;
  const germanic = /^(?:de[mnrs]|die|das|eine?[mnr]?|het|een)$/;
  return english.test(word) || romance.test(word) || germanic.test(word);
}

function toTerm(word: string): Term {
  return { word, stem: stemWord(word) };
}

/** Whether a word of a sentence is a form of a phrase's term. */
function isSameWord(term: Term, { word, stem }: Term): boolean {
  if (term.word[0] !== word[0]) return false;
  // Korean adds its particles and endings to the whole word.
  const isKorean = /^[\u1100-\u11ff]{4}/.test(term.word);
  if (isKorean || isUnspaced(term.word)) return word.startsWith(term.word);
  if (term.stem === stem) return true;
  // Paths, identifiers and numbers are not inflected.
  if (/[\d_./\\@]/.test(term.word + word)) return false;
  // In the languages that the stemmer does not know, forms differ in their last letters too.
  let same = 0;
  while (same < word.length && word[same] === term.word[same]) same++;
  const ending = Math.max(word.length, term.word.length) - same;
  const isLatin = word[0] <= "z";
  return isLatin ? same >= 6 && ending <= 2 : same >= 4 && ending <= 3;
}
