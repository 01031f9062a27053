// Finds the words of a text that may be names of skills, and tells how each is written.
import { anyOf, findMatches, sequence } from "../../text/regex.ts";
import { type Sentence, sentenceAround } from "./wording.ts";

/**
 * - `path`: `skills/deploy/…`
 * - `named`: "the `deploy` skill", `skills: deploy`, `Skill(deploy)`
 * - `call`: `/deploy`, `$deploy`
 * - `marked`: in backticks or in bold
 * - `plain`: a word like any other
 */
type NameForm = "path" | "named" | "call" | "marked" | "plain";

export interface NameMention extends Sentence {
  name: string;
  /** The `kit` of `kit:deploy`. */
  plugin?: string;
  form: NameForm;
  offset: number;
  length: number;
}

const HYPHENATED_WORD = /[\p{L}\p{N}_]+(?:-+[\p{L}\p{N}_]+)*/u.source;

/** Matches every word. It suits a caller that knows which names it wants. */
export const ANY_WORD: RegExp = new RegExp(
  `(?:(?!skills?:)(?<plugin>${HYPHENATED_WORD}):)?(?<name>${HYPHENATED_WORD})`,
  "gu",
);

/** After a word, this suggests a skill: a hyphen, "skill", or the path of a skill's file. */
const NAME_CLUE = /-[a-z]|[`*]+ skill|\/(?:SKILL|scripts|references)/;

/** Matches only the words that look like a skill's name, and is much faster than `ANY_WORD`. */
export const LIKELY_NAME: RegExp = sequence([
  /(?:[`*/]|the )/,
  new RegExp(`(?=[a-z\\d]{1,41}(?:${NAME_CLUE.source}))`),
  /(?<name>[a-z][a-z\d]{0,40}(?:-[a-z\d]{1,40}){0,7})/,
  /(?![\w-]|:\w)/,
], "g");

/** Finds the wanted matches of one of the two patterns above, except in file names and URLs. */
export function findNameMentions(
  text: string,
  pattern: RegExp,
  isWanted: (name: string, plugin?: string) => boolean,
): NameMention[] {
  return findMatches(text, pattern).flatMap((match) => {
    const { name, plugin } = match.groups!;
    if (!isWanted(name, plugin)) return [];
    const length = plugin ? `${plugin}:${name}`.length : name.length;
    const offset = match.index + match[0].length - length;
    const { before, after } = sentenceAround(text, offset, length);
    const form = detectForm(before, after);
    return form ? { name, plugin, form, offset, length, before, after } : [];
  });
}

/** Returns undefined for a word that is part of a file name, another path or a URL. */
function detectForm(before: string, after: string): NameForm | undefined {
  if (/^\.\w/.test(after)) return undefined;
  if (/skills[\\/]$/.test(before) || /^[\\/]SKILL\.md/.test(after)) {
    return "path";
  }
  if (/^[\\/]/.test(after)) return undefined;
  if (isCalledSkill(before, after)) return "named";
  if (/(?:^|[\s`"'(*[])[/$]$/.test(before)) return "call";
  if (/[\\/.@-]$/.test(before)) return undefined;
  const isMarked = /(?:`|\*\*)$/.test(before) && /^(?:`|\*\*|:)/.test(after);
  return isMarked ? "marked" : "plain";
}

const FUNCTION_WORD =
  /as?|an|is|in|of|and|or|for|to|the|this|that|per|with|from|by/;
/** Up to two other words may come before "skill", as in "**x-y** technique skill". */
const SKILL_AFTER = sequence([
  /^[`*"']{1,3} /,
  new RegExp(`(?:(?!(?:${FUNCTION_WORD.source}) )[a-z]{3,15} ){0,2}`),
  /[Ss]kill\b/,
]);

/** A key or a tool, such as `skills:`, `skill_name=` or `Skill(`. */
const SKILL_KEY = /\bskill(?:[_-]?name)?s?["']?[:=(][ {]*/;
const EARLIER_LIST_ITEMS = /(?:["'[]*[\w-]+["']?[,:] *)*/;
const SKILL_NOUN = anyOf(
  /\bskills?|Skill tool with/,
  /навык[а-я]*|скилл?[а-я]*/,
);
const SKILL_BEFORE = [
  sequence([SKILL_KEY, EARLIER_LIST_ITEMS, /["'[`]*$/], "i"),
  sequence([SKILL_NOUN, /\s+[`"'*«]+\/?$/], "i"),
  /(?:--skill[ =]|skillcat show )$/,
];

/** Whether the words beside a name say that it is a skill. */
function isCalledSkill(before: string, after: string): boolean {
  if (SKILL_AFTER.test(after)) return true;
  if (/^ skill\b/.test(after) && /\b(?:the|use) $/i.test(before)) return true;
  return SKILL_BEFORE.some((words) => words.test(before));
}
