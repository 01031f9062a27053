// Reduces a word to its stem, so that ranking, phrases and the lists of common
// words agree on which forms are one word.

/** The forms that are too short for the rules below. */
const SHORT_FORMS = new Map(Object.entries({
  used: "use",
  using: "use",
  goes: "go",
  going: "go",
  tries: "try",
  tried: "try",
  crear: "cre",
  prs: "pr",
  cis: "ci",
  uis: "ui",
  dbs: "db",
  ids: "id",
}));

/** As in `tagging` and `shipped`. */
const DOUBLED_LETTER = /(?<=..)([bgmnpt])\1(?:ing|ed)$/;
const ENDINGS = {
  english: "ing|i?ed|[aeiouy]{0,3}s?",
  // These need six letters before them, so that `apply` and `docker` keep their meaning.
  englishSuffix: "(?<=.{6})(?:ly|er(?:s|ed|ing)?)",
  spanishInfinitive: "(?<![aeiou])[ai]rs?",
  russian: "[аеиоуыэюяь]{1,3}[мхв]?|ами|ями|ого|ить|ать",
};
/** The first three letters are never part of the ending. */
const WORD_ENDING = new RegExp(
  `(?<=...)(?:${Object.values(ENDINGS).join("|")})$`,
);

/** Drops the ending of a folded word. */
export function stemWord(word: string): string {
  return SHORT_FORMS.get(word) ??
    word.slice(0, 40).replace(DOUBLED_LETTER, "$1").replace(WORD_ENDING, "");
}
