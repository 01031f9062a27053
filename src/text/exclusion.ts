// Finds the clauses of a description that say what its skill is not for.
import { findMatches } from "./regex.ts";

const DO_NOT = /(?:[Dd]o (?:not|NOT)|DO NOT|[Dd]on['’]t|[Nn]ever)/.source;
const USE_IT =
  /(?:use|USE|trigger|TRIGGER|invoke)(?: this| it)?(?: skill)?/.source;
const OPENERS = [
  `${DO_NOT} ${USE_IT}:? (?:for|FOR|when|WHEN|to|on|if)`,
  "\\b(?:[Nn]ot|NOT) (?:for|FOR)",
  "[Нн]е (?:используй(?:те)?|использовать) (?:для|когда|при)",
  "不适用于|不要用于",
];
const REST_OF_SENTENCE = /(?:[^.;。；]|\.\w)*/.source;
const EXCLUSION = new RegExp(
  `(?:${OPENERS.join("|")})(?![a-zа-я])(${REST_OF_SENTENCE})`,
  "g",
);
/** A part of each opener. It is a faster first test, as a hook reads every description on each prompt. */
const OPENER_FRAGMENT =
  /(?:ot|OT|['’]t|ever) (?:[uU][sS]|[fF][oO]|[tT][rR]|inv)|е использ|用于/;

/** Each match runs to the end of its sentence, and its group is what the clause rules out. */
export function findExclusions(description: string): RegExpExecArray[] {
  if (!OPENER_FRAGMENT.test(description)) return [];
  return findMatches(description, EXCLUSION);
}
