// Parses and matches globs, without regular expressions, which could backtrack for ever.
import { quote } from "./escape.ts";

export function isGlob(text: string): boolean {
  return /[*?[{]/.test(text);
}

/** Describes the first glob that is malformed or takes the list past a limit, if there is one. */
export function globProblem(globs: string[]): string | undefined {
  try {
    parseGlobs(globs);
  } catch (error) {
    return (error as Error).message;
  }
}

/**
 * Returns a test of whether a name, or a path with `/`, matches any of the globs.
 * With `orInside`, a path also matches when a folder that it is in does.
 * Throws a `RangeError` where {@linkcode globProblem} finds one.
 */
export function globMatcher(
  globs: string[],
  { orInside = false } = {},
): (text: string) => boolean {
  const find = globFinder(globs, orInside);
  return (text) => find(text) >= 0;
}

/** Like {@linkcode globMatcher}, but gives the index of the last match, or -1. */
export function globFinder(
  globs: string[],
  orInside = false,
): (text: string) => number {
  // A list may have any number of plain names, so those are looked up in a map.
  const names = new Map<string, number>();
  const compile = (glob: string) => compileGlob(glob, orInside);
  const patterns = parseGlobs(globs).flatMap(({ any, none }, index) => {
    if (!isPlainName(globs[index])) {
      return { index, any: any.map(compile), none: none.map(compile) };
    }
    names.set(globs[index], index);
    return [];
  });
  return (text) => {
    const named = names.get(orInside ? text.split("/", 1)[0] : text) ?? -1;
    if (patterns.length === 0) return named;
    const path = splitIntoNames(text).map(splitIntoCharacters);
    const matchesPath = (pattern: PathPattern) => matchSteps(pattern, path);
    const last = patterns.findLast(({ any, none }) =>
      any.some(matchesPath) && !none.some(matchesPath)
    );
    return Math.max(named, last?.index ?? -1);
  };
}

/** Matches any number of items: characters for `*`, and names for `**`. */
const STAR = Symbol();

/** Each step is a star, or a test of one item. */
type GlobPattern<Item> = (typeof STAR | ((item: Item) => boolean))[];

/** A path is a list of names, and a name is a list of characters. */
type PathPattern = GlobPattern<string[]>;

/**
 * After a mismatch, only the latest star takes one more item. The time is
 * therefore at most the number of steps times the number of items.
 */
function matchSteps<Item>(pattern: GlobPattern<Item>, items: Item[]): boolean {
  let step = 0;
  let at = 0;
  let star: { step: number; end: number } | undefined;
  while (at < items.length) {
    const test = pattern[step++];
    if (test === STAR) star = { step, end: at };
    else if (test?.(items[at])) at++;
    else if (!star) return false;
    else [step, at] = [star.step, ++star.end];
  }
  while (pattern[step] === STAR) step++;
  return step === pattern.length;
}

function compileGlob(glob: string, orInside: boolean): PathPattern {
  const names = splitIntoNames(glob);
  // At the end, `**` stands for at least one name.
  if (names.at(-1) === "**") names.push("*");
  if (orInside) names.push("**");
  return names.map((name) => {
    if (name === "**") return STAR;
    const pattern = tokeniseGlob(name).map(compileToken);
    return (characters) => matchSteps(pattern, characters);
  });
}

function compileToken(token: string): GlobPattern<string>[number] {
  if (token[0] === "*") return STAR;
  if (token === "?") return () => true;
  if (isClass(token)) return compileClass(token);
  const literal = token.replace(/^\\(?=.)/s, "");
  return (character) => character === literal;
}

/** A slash that is doubled, or at the end, adds no name. */
function splitIntoNames(path: string): string[] {
  return path.split("/").filter((name, at) => name !== "" || at === 0);
}

/** No file's name is longer. A skill's name can be, and that would make matching slow. */
const MAX_MATCHED_NAME = 256;

/** Splits a name into characters, and drops the middle of one that is too long. */
function splitIntoCharacters(name: string): string[] {
  const characters = [...name];
  characters.splice(MAX_MATCHED_NAME / 2, characters.length - MAX_MATCHED_NAME);
  return characters;
}

const MAX_ALTERNATIVES = 1000;
/** The limit for all the globs of a list, with their braces expanded. Plain names do not count. */
const MAX_EXPANDED_LENGTH = 8192;
const MAX_CLASSES = 64;

/** Such as `[a-z]` or `[[:digit:]_]`. */
const CHARACTER_CLASS = /\[(?:\[:\w+:\]|\\.|(?!\[:\w+:\])[^\]\\/])*\]/.source;
/** An escaped character, a class, a run of stars, or any one character. */
const GLOB_TOKEN = new RegExp(`\\\\.|${CHARACTER_CLASS}|\\*+|.`, "gsu");

/** The members of each `[:name:]`, as they would be written in a class. */
const NAMED_CLASSES: Record<string, string> = {
  alnum: "0-9A-Za-z",
  alpha: "A-Za-z",
  ascii: "\0-\x7f",
  blank: "\t ",
  cntrl: "\0-\x1f\x7f",
  digit: "0-9",
  graph: "!-~",
  lower: "a-z",
  print: " -~",
  punct: "!-/:-@[-`{-~",
  space: "\t-\r ",
  upper: "A-Z",
  word: "0-9A-Za-z_",
  xdigit: "0-9A-Fa-f",
};

/** A glob matches a path if one of `any` does and none of `none` does. These have no braces. */
interface Alternatives {
  any: string[];
  none: string[];
}

/** Whether a glob matches only its own text. */
function isPlainName(glob: string): boolean {
  return !/[*?[{(\\/]/.test(glob);
}

function tokeniseGlob(glob: string): string[] {
  return glob.match(GLOB_TOKEN) ?? [];
}

function isClass(token: string): boolean {
  return token.length > 1 && token[0] === "[";
}

/** Returns a test of one character against a class such as `[!a-z]`. */
function compileClass(token: string): (character: string) => boolean {
  const isNegated = "!^".includes(token[1]);
  const members = token.slice(isNegated ? 2 : 1, -1).replace(
    /\[:([a-z]+):\]/g,
    (text, name) =>
      Object.hasOwn(NAMED_CLASSES, name) ? NAMED_CLASSES[name] : text,
  );
  const ranges = Array.from(
    members.matchAll(/\\?(.)(?:-\\?(.))?/gsu),
    ([range, first, last = first]) => {
      const [low, high] = [first.codePointAt(0)!, last.codePointAt(0)!];
      if (low <= high) return [low, high];
      throw new RangeError(`the range ${quote(range)} runs backwards`);
    },
  );
  return (character) => {
    const code = character.codePointAt(0)!;
    const isMember = ranges.some(([low, high]) => low <= code && code <= high);
    return isMember !== isNegated;
  };
}

/** Expands each glob into its alternatives. Throws a `RangeError` that names the first bad glob. */
export function parseGlobs(globs: string[]): Alternatives[] {
  const classes = new Set<string>();
  let lengthLeft = MAX_EXPANDED_LENGTH;
  return globs.map((glob) => {
    if (isPlainName(glob)) return { any: [glob], none: [] };
    try {
      if (glob.length > lengthLeft) throw tooLongError();
      const { any, none } = expandGlob(glob);
      lengthLeft -= Math.max(glob.length, [...any, ...none].join(" ").length);
      if (lengthLeft < 0) throw tooLongError();
      for (const token of tokeniseGlob(glob).filter(isClass)) {
        compileClass(token); // Throws for a range that runs backwards.
        classes.add(token);
      }
      if (classes.size <= MAX_CLASSES) return { any, none };
      throw new RangeError(
        `the list is over the limit of ${MAX_CLASSES} different classes`,
      );
    } catch (error) {
      throw new RangeError(
        `${quote(glob.slice(0, 80))}: ${(error as Error).message}`,
      );
    }
  });
}

function tooLongError(): RangeError {
  return new RangeError(
    "with braces written out, the list's globs are over the limit of 8,192 characters",
  );
}

/** A token, or an opener of one of the shell's extended forms, such as `@(`. */
const TOKEN_OR_OPENER = new RegExp(
  `(?:[@?!+]|\\*+)\\(|${GLOB_TOKEN.source}`,
  "gsu",
);

/** The choices in `{a,b}`, or in an extended form such as `@(a|b)`. */
interface GlobGroup {
  /** `{`, or the sign before the parenthesis. */
  sign: string;
  choices: GlobPart[][];
}

type GlobPart = string | GlobGroup;

/** Nests the pieces of a glob into groups. A group that is never closed is text. */
function parseGroups(glob: string): { parts: GlobPart[]; signs: string[] } {
  const parts: GlobPart[] = [];
  const signs: string[] = [];
  const open: { sign: string; start: number; dividers: number[] }[] = [];
  for (const piece of glob.match(TOKEN_OR_OPENER) ?? []) {
    const inner = open.at(-1);
    const [divider, closer] = inner?.sign === "{" ? ",}" : "|)";
    if (inner && piece === closer) {
      const { sign, start, dividers } = open.pop()!;
      const choices = [start, ...dividers].map((from, at) =>
        parts.slice(from + 1, dividers[at])
      );
      parts.splice(start, Infinity, { sign, choices });
      signs.push(sign);
      continue;
    }
    if (/^(?:\{|[@?!+*]+\()$/.test(piece)) {
      open.push({ sign: piece[0], start: parts.length, dividers: [] });
    } else if (piece === divider) inner?.dividers.push(parts.length);
    parts.push(piece);
  }
  return { parts, signs };
}

function expandGlob(glob: string): Alternatives {
  const { parts, signs } = parseGroups(glob);
  const repeating = signs.find((sign) => "*+".includes(sign));
  if (repeating) {
    throw new RangeError(
      `${repeating}(…) repeats, which is not supported; use * or {a,b}`,
    );
  }
  const negations = signs.filter((sign) => sign === "!").length;
  if (negations > 1) throw new RangeError("a glob may have only one !(…)");
  if (signs.length > MAX_ALTERNATIVES) throw tooManyError();
  return {
    any: expandParts(parts, false),
    none: negations > 0 ? expandParts(parts, true) : [],
  };
}

/**
 * Lists the texts that the parts stand for. `!(a)` means a `*` that does not start
 * with `a`, so it becomes `*` in the list `any`, and `a*` in the list `none`.
 */
function expandParts(parts: GlobPart[], isForNone: boolean): string[] {
  function expandPart(part: GlobPart): string[] {
    if (typeof part === "string") return [part];
    if (part.sign === "!" && !isForNone) return ["*"];
    const choices = part.choices.flatMap((one) => expandParts(one, isForNone));
    if (part.sign === "!") return choices.map((choice) => `${choice}*`);
    return part.sign === "?" ? ["", ...choices] : choices;
  }

  let texts = [""];
  for (const part of parts) {
    const endings = expandPart(part);
    if (texts.length * endings.length > MAX_ALTERNATIVES) throw tooManyError();
    texts = texts.flatMap((text) => endings.map((ending) => text + ending));
    if (texts.length * texts[0].length > 2 * MAX_EXPANDED_LENGTH) {
      throw tooLongError();
    }
  }
  return texts;
}

function tooManyError(): RangeError {
  return new RangeError("its braces are over the limit of 1,000 alternatives");
}
