// Shortens a description, and keeps the parts that help an agent choose the skill.
import { findExclusions } from "../text/exclusion.ts";

const USE_VERB = "(?:use|invoke|apply|activate|trigger|load)[sd]?";
/** As in "Always use this skill for". */
const USE_FOR = `(?:also |always |only |must )?${USE_VERB} (?:\\S+ ){0,3}?` +
  "(?:when|for|if|to|on|before|after)";
const ENGLISH_WHEN = `${USE_FOR}|when|triggers?\\b|this skill should be used`;
const RUSSIAN_WHEN = "использ[уо]|примен[яи]|вызыва|когда|триггер";
const CHINESE_WHEN = "当|适用|使用场景|触发";
/** Finds the start of a clause that says when to use a skill. */
const WHEN_CLAUSE = new RegExp(
  `(?<=[.!?;,:—–-] )(?:${ENGLISH_WHEN}|${RUSSIAN_WHEN})` +
    `|(?<=[。；！] ?)(?:${CHINESE_WHEN})`,
  "i",
);

// Filler is a phrase such as "Use this skill / when the user / wants / to". Each
// part has its own pattern, because one for all would take a hook 2 ms to compile.
const FILLER_USE = new RegExp(
  `^(?:(?:also |always |only |you must )?${USE_VERB} (?:this |it )?(?:skill )?` +
    "|this skill (?:should|must|can) be used )",
);
const PERSON = "(?:the |a )?(?:users?|someone|you|asked)(?: explicitly| also)?";
const FILLER_WHEN = new RegExp(`^(?:when(?:ever)?|if) ${PERSON} `);
const WANT_VERB =
  "wants?|needs?|asks?|asking|requests?|mentions?|says?|would like|trying(?= to )";
const FILLER_WANTS = new RegExp(`^(?:is |are )?(?:${WANT_VERB}) `);
const FILLER_TO = /^(?:help with|to|for|about) /;
const RUSSIAN_FILLER =
  /^используй(?:те)?,? когда (?:пользовател[ьюи] )?(?:просит|хочет|нужно) /;

/** As in "This skill helps you", or "This skill" before a verb such as "builds". */
const THIS_SKILL =
  "this skill (?:should be used to |helps (?:you |users )?(?:to )?|(?=\\w+s ))";
const A_SKILL_FOR = "a (?:comprehensive )?skill (?:for|to|that) ";
/** Matches the words that come before what a skill does. */
const PREAMBLE = new RegExp(
  `^(?:${THIS_SKILL}|use this skill to |${A_SKILL_FOR})`,
  "i",
);

/** A cut text does not end on such a word: "Plans the…" says no more than "Plans…". */
const DANGLING_WORD =
  / (?:an?|the|to|of|for|and|or|with|in|on|when|и|в|на|для|когда)$/;
/** A word ends at a space, at a Chinese character, or with the text. */
const WORD_END = /[ \u4e00-\u9fff]|$/;

/** A cut may go this far past its length to reach the end of a word. */
const MAX_WORD_OVERRUN = 40;
/** With fewer characters than these, two or three parts would be too short to mean anything. */
const MIN_FOR_TWO_PARTS = 64;
const MIN_FOR_THREE_PARTS = 100;

/**
 * Keeps about `length` characters of a description, and no fewer. Filler is dropped
 * first. Half of the length goes to the clause that says when to use the skill, if
 * that would be lost, and a third to a clause that says when not to.
 */
export function shorten(description: string, length: number): string {
  if (description.length <= length) return description;
  const short = shortenKeepingWhen(description, length);
  if (length < MIN_FOR_THREE_PARTS) return short;
  const [found] = findExclusions(description);
  if (!found || found.index < length / 2) return short;
  const exclusion = cutAtWord(found[0], length / 3);
  if (short.includes(exclusion.replace(/…$/, ""))) return short;
  const before = description.slice(0, found.index).trimEnd();
  const start = shortenKeepingWhen(before, length - exclusion.length);
  const both = `${start} ${exclusion}`;
  return both.length < length ? short : both;
}

function shortenKeepingWhen(description: string, length: number): string {
  if (description.length <= length) return description;
  const filler = measureFiller(description);
  const rest = description.slice(filler || measureMatch(PREAMBLE, description));
  if (rest.length <= length) return description;
  // A description that starts with filler says when to use the skill right there.
  if (filler || length < MIN_FOR_TWO_PARTS) return cutAtWord(rest, length);
  const whenStart = rest.search(WHEN_CLAUSE);
  if (whenStart <= length / 2) return cutAtWord(rest, length);

  const when = cutAtWord(labelWhenClause(rest.slice(whenStart)), length / 2);
  const whatLength = Math.max(length - when.length + 1, length / 3);
  const what = cutAtWord(rest.slice(0, whenStart).trimEnd(), whatLength);
  const both = `${what} ${when}`;
  return both.length < length ? cutAtWord(rest, length) : both;
}

/** Replaces a clause's filler, if it has any, with a one-word label. */
function labelWhenClause(clause: string): string {
  const filler = measureFiller(clause);
  if (filler === 0) return clause;
  return (/^[a-z]/i.test(clause) ? "When: " : "Когда: ") + clause.slice(filler);
}

/** Returns the length of the opening words that say no more than "use this when". */
function measureFiller(sentence: string): number {
  const text = sentence.slice(0, 120).toLowerCase();
  if (text[0] === "и") return measureMatch(RUSSIAN_FILLER, text);
  const afterUse = measureMatch(FILLER_USE, text);
  const afterWhen = afterUse + measureMatch(FILLER_WHEN, text.slice(afterUse));
  if (afterWhen === afterUse) return 0;
  let end = afterWhen + measureMatch(FILLER_WANTS, text.slice(afterWhen));
  end += measureMatch(FILLER_TO, text.slice(end));
  // "When the user" is filler only if "wants" or "to" follows it.
  return end > afterWhen ? end : 0;
}

function measureMatch(pattern: RegExp, text: string): number {
  return pattern.exec(text)?.[0].length ?? 0;
}

function cutAtWord(text: string, length: number): string {
  let end = findWordEnd(text, Math.ceil(length));
  for (let added = 0; added < 3; added++) {
    if (!DANGLING_WORD.test(text.slice(end - 6, end))) break;
    end = findWordEnd(text, end + 1);
  }
  return end >= text.length - 3 ? text : `${text.slice(0, end)}…`;
}

/** Finds the next end of a word or, if that is too far, the end of the character at `from`. */
function findWordEnd(text: string, from: number): number {
  const gap = text.slice(from, from + MAX_WORD_OVERRUN).search(WORD_END);
  if (gap < MAX_WORD_OVERRUN) return from + gap;
  const { index, segment } = new Intl.Segmenter("en").segment(text)
    .containing(from - 1)!;
  return index + segment.length;
}
