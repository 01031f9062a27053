/** The start of a sentence that says when to use a skill. */
const WHEN =
  /(?<=[.!?;,:—–-] )(?:(?:also |always |only |must )?(?:use|invoke|apply|activate|trigger|load)[sd]? (?:\S+ ){0,3}?(?:when|for|if|to|on|before|after)|when|triggers?\b|this skill should be used|использ[уо]|примен[яи]|вызыва|когда|триггер)|(?<=[。；！] ?)(?:当|适用|使用场景|触发)/i;

/** The words with which a sentence says no more than "use this when". */
const FILLER =
  /^(?:(?:also |always |only |you must )?(?:use|invoke|apply|activate|trigger|load)[sd]? (?:this |it )?(?:skill )?|this skill (?:should|must|can) be used )?(?:when(?:ever)?|if) (?:the |a )?(?:users?|someone|you|asked)(?: explicitly| also)?(?: (?:is |are )?(?:wants?|needs?|asks?|asking|requests?|mentions?|says?|would like|trying))?(?: (?:help with|to|for|about)(?= ))?(?<=wants?|needs?|asks?|asking|requests?|mentions?|says?|like|with|to|for|about) |^используй(?:те)?,? когда (?:пользовател[ьюи] )?(?:просит|хочет|нужно) /i;
const PREAMBLE =
  /^(?:this skill (?:should be used to |helps (?:you |users )?(?:to )?|(?=\w+s ))|use this skill to |a (?:comprehensive )?skill (?:for|to|that) )/i;

/** How far past the mark a cut may go to reach the end of a word. */
const REACH = 40;
/** With fewer characters than this, neither half of a split would mean anything. */
const MIN_SPLIT = 64;

/**
 * Keeps about `length` characters of a description, and no fewer. Filler goes
 * first. Half of the rest goes to the part that says when to use the skill, if
 * that would be lost.
 */
export function shorten(description: string, length: number): string {
  if (description.length <= length) return description;
  const filler = FILLER.exec(description)?.[0];
  const rest = description.slice(
    (filler ?? PREAMBLE.exec(description)?.[0])?.length,
  );
  if (rest.length <= length) return description;
  const when = filler || length < MIN_SPLIT ? -1 : rest.search(WHEN);
  if (when <= length / 2) return startOf(rest, length);
  const use = startOf(
    rest.slice(when).replace(
      FILLER,
      (words) => /^[a-z]/i.test(words) ? "When: " : "Когда: ",
    ),
    length / 2,
  );
  const what = rest.slice(0, when).trimEnd();
  const short = `${
    startOf(what, Math.max(length - use.length + 1, length / 3))
  } ${use}`;
  return short.length < length ? startOf(rest, length) : short;
}

function startOf(text: string, length: number): string {
  let end = boundary(text, Math.ceil(length));
  // "Plans the…" says no more than "Plans…".
  for (
    let more = 3;
    more > 0 && DANGLING.test(text.slice(end - 6, end));
    more--
  ) end = boundary(text, end + 1);
  return end >= text.length - 3 ? text : `${text.slice(0, end)}…`;
}

const DANGLING =
  / (?:an?|the|to|of|for|and|or|with|in|on|when|и|в|на|для|когда)$/;

/** The first end of a word from `at` on or, failing that, of a character. */
function boundary(text: string, at: number): number {
  const gap = text.slice(at, at + REACH).search(/ |[\u4e00-\u9fff]|$/);
  if (gap < REACH) return at + gap;
  const { index, segment } = new Intl.Segmenter("en").segment(text)
    .containing(at - 1)!;
  return index + segment.length;
}
