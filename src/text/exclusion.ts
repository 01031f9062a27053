import { matchesIn } from "./matches.ts";

/** To the end of its sentence. The group is what it rules out. */
const EXCLUSION =
  /(?:(?:[Dd]o (?:not|NOT)|DO NOT|[Dd]on['’]t|[Nn]ever) (?:use|USE|trigger|TRIGGER|invoke)(?: this| it)?(?: skill)?:? (?:for|FOR|when|WHEN|to|on|if)|\b(?:[Nn]ot|NOT) (?:for|FOR)|[Нн]е (?:используй(?:те)?|использовать) (?:для|когда|при)|不适用于|不要用于)(?![a-zа-я])((?:[^.;。；]|\.\w)*)/g;
/** Few descriptions have one of these, and a hook looks through all on each prompt. */
const HINT =
  /(?:ot|OT|['’]t|ever) (?:[uU][sS]|[fF][oO]|[tT][rR]|inv)|е использ|用于/;

/** The clauses of a description that say what its skill is not for. */
export function exclusionsIn(description: string): RegExpExecArray[] {
  return HINT.test(description) ? matchesIn(description, EXCLUSION) : [];
}
