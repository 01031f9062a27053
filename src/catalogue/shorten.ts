import { exclusionsIn } from "../text/exclusion.ts";

/** The start of a sentence that says when to use a skill. */
const WHEN =
  /(?<=[.!?;,:—–-] )(?:(also |always |only |must )?(?:use|invoke|apply|activate|trigger|load)[sd]? (\S+ ){0,3}?(?:when|for|if|to|on|before|after)|when|triggers?\b|this skill should be used|использ[уо]|примен[яи]|вызыва|когда|триггер)|(?<=[。；！] ?)(?:当|适用|使用场景|触发)/i;

/** "Use this skill", before the words that say when. */
const USE =
  /^(?:(?:also |always |only |you must )?(?:use|invoke|apply|activate|trigger|load)[sd]? (?:this |it )?(?:skill )?|this skill (?:should|must|can) be used )/;
/** "When the user". */
const WHO =
  /^(?:when(?:ever)?|if) (?:the |a )?(?:users?|someone|you|asked)(?: explicitly| also)? /;
/** "Wants", and "to". One of the two must follow. */
const WISH =
  /^(?:is |are )?(?:wants?|needs?|asks?|asking|requests?|mentions?|says?|would like|trying(?= to )) /;
const LINK = /^(?:help with|to|for|about) /;
const RUSSIAN =
  /^используй(?:те)?,? когда (?:пользовател[ьюи] )?(?:просит|хочет|нужно) /;
/** "This skill helps you", before what it does. */
const PREAMBLE =
  /^(?:this skill (?:should be used to |helps (?:you |users )?(?:to )?|(?=\w+s ))|use this skill to |a (?:comprehensive )?skill (?:for|to|that) )/i;

/** How far past the mark a cut may go to reach the end of a word. */
const REACH = 40;
/** With fewer characters than this, neither half of a split would mean anything. */
const MIN_SPLIT = 64;
/** Likewise for three parts. */
const MIN_THIRDS = 100;

/**
 * Keeps about `length` characters of a description, and no fewer. Filler goes
 * first. Half of the rest goes to the part that says when to use the skill, if
 * that would be lost, and a third to a clause that says when not to.
 */
export function shorten(description: string, length: number): string {
  if (description.length <= length) return description;
  const short = withWhen(description, length);
  const [found] = length < MIN_THIRDS ? [] : exclusionsIn(description);
  if (!found || found.index < length / 2) return short;
  const ban = startOf(found[0], length / 3);
  if (short.includes(ban.replace(/…$/, ""))) return short;
  const before = description.slice(0, found.index).trimEnd();
  const both = `${withWhen(before, length - ban.length)} ${ban}`;
  return both.length < length ? short : both;
}

function withWhen(description: string, length: number): string {
  if (description.length <= length) return description;
  const filler = fillerIn(description);
  const rest = description.slice(filler || lengthOf(PREAMBLE, description));
  if (rest.length <= length) return description;
  const when = filler || length < MIN_SPLIT ? -1 : rest.search(WHEN);
  if (when <= length / 2) return startOf(rest, length);
  const skipped = fillerIn(rest.slice(when));
  const label = /^[a-z]/i.test(rest[when]) ? "When: " : "Когда: ";
  const use = startOf(
    (skipped ? label : "") + rest.slice(when + skipped),
    length / 2,
  );
  const what = rest.slice(0, when).trimEnd();
  const short = `${
    startOf(what, Math.max(length - use.length + 1, length / 3))
  } ${use}`;
  return short.length < length ? startOf(rest, length) : short;
}

/**
 * The length of the words with which a sentence says no more than "use this
 * when". One pattern for them all would take a hook 2 ms to compile.
 */
function fillerIn(sentence: string): number {
  const text = sentence.slice(0, 120).toLowerCase();
  if (text[0] === "и") return lengthOf(RUSSIAN, text);
  const use = lengthOf(USE, text);
  const who = use + lengthOf(WHO, text.slice(use));
  if (who === use) return 0;
  const wish = who + lengthOf(WISH, text.slice(who));
  const end = wish + lengthOf(LINK, text.slice(wish));
  return end > who ? end : 0;
}

function lengthOf(start: RegExp, text: string): number {
  return start.exec(text)?.[0].length ?? 0;
}

function startOf(text: string, length: number): string {
  let end = wordEnd(text, Math.ceil(length));
  // "Plans the…" says no more than "Plans…".
  for (let added = 0; added < 3; added++) {
    if (!DANGLING.test(text.slice(end - 6, end))) break;
    end = wordEnd(text, end + 1);
  }
  return end >= text.length - 3 ? text : `${text.slice(0, end)}…`;
}

const DANGLING =
  / (?:an?|the|to|of|for|and|or|with|in|on|when|и|в|на|для|когда)$/;

/** The first end of a word from `at` on or, failing that, of a character. */
function wordEnd(text: string, at: number): number {
  const gap = text.slice(at, at + REACH).search(/ |[\u4e00-\u9fff]|$/);
  if (gap < REACH) return at + gap;
  const { index, segment } = new Intl.Segmenter("en").segment(text)
    .containing(at - 1)!;
  return index + segment.length;
}
