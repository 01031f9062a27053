// Reads globs: writes out their braces, and refuses what cannot be matched quickly.
import { quote } from "./escape.ts";

const MAX_ALTERNATIVES = 1000;
/** Of a list's globs with their braces written out. Plain names do not count. */
const MAX_LENGTH = 8192;
const MAX_CLASSES = 64;

/** An escaped character, a class, a run of stars, or any one character. */
const TOKEN = /\\.|\[(?:\[:\w+:\]|\\.|(?!\[:\w+:\])[^\]\\/])*\]|\*+|./gsu;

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

/** A glob matches what one of `any` does and none of `none`. Neither has braces. */
export interface Alternatives {
  any: string[];
  none: string[];
}

/** Whether a glob matches only its own text. */
export function isPlain(glob: string): boolean {
  return !/[*?[{(\\/]/.test(glob);
}

export function tokensOf(glob: string): string[] {
  return glob.match(TOKEN) ?? [];
}

export function isClass(token: string): boolean {
  return token.length > 1 && token[0] === "[";
}

/** Returns a test of one character against a class such as `[!a-z]`. */
export function classTest(token: string): (character: string) => boolean {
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
    return ranges.some(([low, high]) => low <= code && code <= high) !==
      isNegated;
  };
}

/** The alternatives of each glob. Throws a `RangeError` that names the glob at fault. */
export function readGlobs(globs: string[]): Alternatives[] {
  const classes = new Set<string>();
  let room = MAX_LENGTH;
  return globs.map((glob) => {
    if (isPlain(glob)) return { any: [glob], none: [] };
    try {
      if (glob.length > room) throw tooLong();
      const { any, none } = alternativesOf(glob);
      room -= Math.max(glob.length, [...any, ...none].join(" ").length);
      if (room < 0) throw tooLong();
      for (const token of tokensOf(glob).filter(isClass)) {
        classTest(token); // Throws for a range that runs backwards.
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

function tooLong(): RangeError {
  return new RangeError(
    "with braces written out, the list's globs are over the limit of 8,192 characters",
  );
}

/** Like a token, but `@(` and the other openers of the shell's extended forms are whole. */
const PIECE = new RegExp(`(?:[@?!+]|\\*+)\\(|${TOKEN.source}`, "gsu");

/** The choices in `{a,b}`, or in an extended form such as `@(a|b)`. */
interface Group {
  /** `{`, or the sign before the parenthesis. */
  sign: string;
  choices: (string | Group)[][];
}

/** Nests the pieces of a glob into groups. A group that is never closed is text. */
function parse(glob: string): { parts: (string | Group)[]; signs: string[] } {
  const parts: (string | Group)[] = [];
  const signs: string[] = [];
  const open: { sign: string; start: number; dividers: number[] }[] = [];
  for (const piece of glob.match(PIECE) ?? []) {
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

function alternativesOf(glob: string): Alternatives {
  const { parts, signs } = parse(glob);
  const repeating = signs.find((sign) => "*+".includes(sign));
  if (repeating) {
    throw new RangeError(
      `${repeating}(…) repeats, which is not supported; use * or {a,b}`,
    );
  }
  const negations = signs.filter((sign) => sign === "!").length;
  if (negations > 1) throw new RangeError("a glob may have only one !(…)");
  if (signs.length > MAX_ALTERNATIVES) throw tooMany();
  return {
    any: writeOut(parts, false),
    none: negations > 0 ? writeOut(parts, true) : [],
  };
}

/**
 * `!(a)` is a `*` that does not start with `a`: it is written as `*`, and for
 * `none` as `a*`.
 */
function writeOut(parts: (string | Group)[], isForNone: boolean): string[] {
  function endingsOf(part: string | Group): string[] {
    if (typeof part === "string") return [part];
    if (part.sign === "!" && !isForNone) return ["*"];
    const choices = part.choices.flatMap((one) => writeOut(one, isForNone));
    if (part.sign === "!") return choices.map((choice) => `${choice}*`);
    return part.sign === "?" ? ["", ...choices] : choices;
  }

  let texts = [""];
  for (const part of parts) {
    const endings = endingsOf(part);
    if (texts.length * endings.length > MAX_ALTERNATIVES) throw tooMany();
    texts = texts.flatMap((text) => endings.map((ending) => text + ending));
    if (texts.length * texts[0].length > 2 * MAX_LENGTH) throw tooLong();
  }
  return texts;
}

function tooMany(): RangeError {
  return new RangeError("its braces are over the limit of 1,000 alternatives");
}
