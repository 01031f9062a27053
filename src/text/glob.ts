// Matches globs without regular expressions, which could backtrack for ever.
import {
  compileClass,
  isClass,
  isPlainName,
  readGlobs,
  tokeniseGlob,
} from "./glob_syntax.ts";

export function isGlob(text: string): boolean {
  return /[*?[{]/.test(text);
}

/** Describes the first glob that is malformed or takes the list past a limit, if there is one. */
export function globProblem(globs: string[]): string | undefined {
  try {
    readGlobs(globs);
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
  const patterns = readGlobs(globs).flatMap(({ any, none }, index) => {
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
