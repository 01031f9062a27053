// Finds the names of skills in a text, and tells how each is written.
import { matchesIn } from "../../text/matches.ts";
import { type Sentence, wordsAround } from "./wording.ts";

/**
 * - `path`: `skills/deploy/…`
 * - `named`: "the `deploy` skill", `skills: deploy`, `Skill(deploy)`
 * - `call`: `/deploy`, `$deploy`
 * - `marked`: in backticks or in bold
 * - `plain`: a word like any other
 */
type Form = "path" | "named" | "call" | "marked" | "plain";

export interface Name extends Sentence {
  name: string;
  /** The `kit` of `kit:deploy`. */
  plugin?: string;
  form: Form;
  offset: number;
  length: number;
}

const WORD = /[\p{L}\p{N}_]+(?:-+[\p{L}\p{N}_]+)*/u.source;
const NAME = /[a-z][a-z\d]{0,40}(?:-[a-z\d]{1,40}){0,7}/.source;

/** Every word, for a caller that knows which names it wants. */
export const ANY_WORD: RegExp = new RegExp(
  `(?:(?!skills?:)(${WORD}):)?(${WORD})`,
  "gu",
);
/** A mark or a "the", and then a word with a hyphen, before "skill", or in a path to a skill's file. */
const LEAD =
  /(?:[`*/]|the )(?=[a-z\d]{1,41}(?:-[a-z]|[`*]+ skill|\/(?:SKILL|scripts|references)))/
    .source;
/** Much faster, for a caller that wants the names that it does not know. */
export const LIKELY_NAME: RegExp = new RegExp(
  `${LEAD}()(${NAME})(?![\\w-]|:\\w)`,
  "g",
);

const CLOSING_MARK = /^[`*"']{1,3}/.source;
/** Up to two words may come between: "**x-y** technique skill". */
const KIND =
  /(?:(?!(?:as?|an|is|in|of|and|or|for|to|the|this|that|per|with|from|by) )[a-z]{3,15} ){0,2}/
    .source;
const NOUN_AFTER = new RegExp(`${CLOSING_MARK} ${KIND}[Ss]kill\\b`);
const NOUN_BEFORE = [
  // A key or a tool, and perhaps the start of its list.
  /\bskill(?:[_-]?name)?s?["']?[:=(][ {]*(?:["'[]*[\w:-]+["']?[,:] *)*["'[`]*$/i,
  /(?:\bskills?|навык[а-я]*|скилл?[а-я]*|Skill tool with)\s+[`"'*«]+\/?$/i,
  /(?:--skill[ =]|skillcat show )$/,
];

/** The words of one kind that are wanted, and are not part of a file's name or an address. */
export function namesIn(
  text: string,
  kind: RegExp,
  isWanted: (name: string, plugin?: string) => boolean,
): Name[] {
  return matchesIn(text, kind).flatMap((match) => {
    const { 0: whole, 1: plugin, 2: name, index } = match;
    if (!isWanted(name, plugin)) return [];
    const end = index + whole.length;
    const offset = end - name.length - (plugin ? plugin.length + 1 : 0);
    const length = end - offset;
    const { before, after } = wordsAround(text, offset, length);
    const form = formOf(before, after);
    return form ? { name, plugin, form, offset, length, before, after } : [];
  });
}

function formOf(before: string, after: string): Form | undefined {
  if (/^\.\w/.test(after)) return undefined;
  if (/skills[\\/]$/.test(before) || /^[\\/]SKILL\.md/.test(after)) {
    return "path";
  }
  if (/^[\\/]/.test(after)) return undefined;
  const isNamed = NOUN_AFTER.test(after) ||
    (/^ skill\b/.test(after) && /\b(?:the|use) $/i.test(before)) ||
    (/skill|навык|скил/i.test(before) &&
      NOUN_BEFORE.some((noun) => noun.test(before)));
  if (isNamed) return "named";
  if (/(?:^|[\s`"'(*[])[/$]$/.test(before)) return "call";
  if (/[\\/.@-]$/.test(before)) return undefined;
  const isMarked = /(?:`|\*\*)$/.test(before) && /^(?:`|\*\*|:)/.test(after);
  return isMarked ? "marked" : "plain";
}
