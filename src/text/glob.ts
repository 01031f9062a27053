// Matches globs without regular expressions, which could backtrack for ever.
import {
  classTest,
  isClass,
  isPlain,
  readGlobs,
  tokensOf,
} from "./glob_syntax.ts";

export function isGlob(text: string): boolean {
  return /[*?[{]/.test(text);
}

/** Names the first glob that is malformed or takes the list past a limit, and says why. */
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
  // A list may have any number of plain names, so those are looked up.
  const names = new Map<string, number>();
  const patterns: { index: number; any: PathPattern[]; none: PathPattern[] }[] =
    [];
  const compile = (glob: string) => pathPattern(glob, orInside);
  readGlobs(globs).forEach(({ any, none }, index) => {
    if (isPlain(globs[index])) names.set(globs[index], index);
    else {patterns.push({
        index,
        any: any.map(compile),
        none: none.map(compile),
      });}
  });
  return (text) => {
    const named = names.get(orInside ? text.split("/", 1)[0] : text) ?? -1;
    if (patterns.length === 0) return named;
    const path = namesOf(text).map(charactersOf);
    const fits = (pattern: PathPattern) => matches(pattern, path);
    const last = patterns.findLast(({ any, none }) =>
      any.some(fits) && !none.some(fits)
    );
    return Math.max(named, last?.index ?? -1);
  };
}

/** Takes any number of items: characters for `*`, and names for `**`. */
const STAR = Symbol();

/** Each step is a star, or a test of one item. */
type Pattern<Item> = (typeof STAR | ((item: Item) => boolean))[];

/** A path is a list of names, and a name is a list of characters. */
type PathPattern = Pattern<string[]>;

/**
 * After a mismatch only the latest star takes one more item, so the time is at
 * most steps × items.
 */
function matches<Item>(pattern: Pattern<Item>, items: Item[]): boolean {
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

function pathPattern(glob: string, orInside: boolean): PathPattern {
  const names = namesOf(glob);
  // At the end, `**` stands for at least one name.
  if (names.at(-1) === "**") names.push("*");
  if (orInside) names.push("**");
  return names.map((name) => {
    if (name === "**") return STAR;
    const pattern = tokensOf(name).map(stepFor);
    return (characters) => matches(pattern, characters);
  });
}

function stepFor(token: string): Pattern<string>[number] {
  if (token[0] === "*") return STAR;
  if (token === "?") return () => true;
  if (isClass(token)) return classTest(token);
  const literal = token.replace(/^\\(?=.)/s, "");
  return (character) => character === literal;
}

/** A slash that is doubled, or at the end, adds no name. */
function namesOf(path: string): string[] {
  return path.split("/").filter((name, at) => name !== "" || at === 0);
}

/** No file's name is longer, but a skill's can be, and would make matching slow. */
const MAX_NAME = 256;

/** Of a name that is too long, the start and the end. */
function charactersOf(name: string): string[] {
  const characters = [...name];
  characters.splice(MAX_NAME / 2, characters.length - MAX_NAME);
  return characters;
}
