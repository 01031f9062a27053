/** The start of a sentence that says when to use a skill. */
const WHEN =
  /(?<=[.!?;,:—–-] )(?:(?:also |always |only |must )?(?:use|invoke|apply|activate|trigger|load)[sd]? (?:\S+ ){0,3}?(?:when|for|if|to|on|before|after)|when|triggers?\b|this skill should be used|использ[уо]|примен[яи]|вызыва|когда|триггер)|(?<=[。；！] ?)(?:当|适用|使用场景|触发)/i;

/** How far past the mark a cut may go to reach the end of a word. */
const REACH = 40;

/**
 * Keeps about `length` characters of a description, and no fewer. Half of them
 * go to the part that says when to use the skill, if it would be lost.
 */
export function shorten(description: string, length: number): string {
  if (description.length <= length) return description;
  const when = description.search(WHEN);
  if (when <= length / 2) return startOf(description, length);
  const use = startOf(description.slice(when), length / 2);
  const what = description.slice(0, when).trimEnd();
  return `${
    startOf(what, Math.max(length - use.length + 1, length / 3))
  } ${use}`;
}

function startOf(text: string, length: number): string {
  const end = boundary(text, Math.ceil(length));
  return end >= text.length - 3 ? text : `${text.slice(0, end)}…`;
}

/** The first end of a word from `at` on or, failing that, of a character. */
function boundary(text: string, at: number): number {
  const gap = text.slice(at, at + REACH).search(/ |[\u4e00-\u9fff]|$/);
  if (gap < REACH) return at + gap;
  const { index, segment } = new Intl.Segmenter("en").segment(text)
    .containing(at - 1)!;
  return index + segment.length;
}
