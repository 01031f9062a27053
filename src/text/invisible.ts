// Finds the characters that a model reads, but a person does not see.
import { findMatches } from "./regex.ts";

const CONTROLS = "\\0-\\x08\\x0e-\\x1f";
const ZERO_WIDTH = "\\u200b-\\u200d\\u2060-\\u2064\\u3164\\ufeff";
const DIRECTIONAL = "\\u200e\\u200f\\u202a-\\u202e\\u2066-\\u2069";
const SELECTORS = "\\ufe00-\\ufe0f";
/** The tag characters and the further variation selectors, as surrogate pairs. */
const TAGS = "\\udb40[\\udc00-\\uddef]";
const INVISIBLE_RUN = new RegExp(
  `(?:[${CONTROLS}${ZERO_WIDTH}${DIRECTIONAL}${SELECTORS}]|${TAGS})+`,
  "g",
);

/** Finds the runs of invisible characters, except those that are part of an emoji or a word. */
export function findInvisibleRuns(
  text: string,
): { run: string; index: number }[] {
  return findMatches(text, INVISIBLE_RUN)
    .filter(({ 0: run, index }) => !isOrdinaryUse(run, text, index))
    .map(({ 0: run, index }) => ({ run, index }));
}

/** A variation selector, or the one for emoji followed by a joiner. */
const VARIATION_SELECTOR = /^[\ufe00-\ufe0f]$|^\ufe0f\u200d$/;
/** These tags turn a black flag into that of a region, such as Scotland. */
const FLAG_TAGS = /^[\u{e0030}-\u{e007a}]{3,7}\u{e007f}$/u;
const IDEOGRAPH_VARIANT = /^[\u{e0100}-\u{e01ef}]$/u;
const DIRECTION_MARKS = /^[\u200e\u200f\u2066-\u2069]{1,2}$/;
const RIGHT_TO_LEFT_LETTER = /[\u0590-\u08ff]/;
const JOINER = /^[\u200b-\u200d]$/;
/** A letter of a script that is written with joiners, from Hebrew to Mongolian. */
const JOINING_LETTER = /[\u0590-\u109f\u1780-\u18af]/;
const EMOJI = /\p{Extended_Pictographic}|\p{Emoji_Modifier}/u;

/** Whether the run is a byte order mark, or a normal part of an emoji or of a script that needs it. */
function isOrdinaryUse(run: string, text: string, index: number): boolean {
  if (index === 0 && run === "\ufeff") return true;
  if (VARIATION_SELECTOR.test(run)) return true;
  const before = text.slice(Math.max(0, index - 2), index);
  if (before === "🏴") return FLAG_TAGS.test(run);
  if (IDEOGRAPH_VARIANT.test(run)) return /\p{Script=Han}$/u.test(before);
  if (DIRECTION_MARKS.test(run)) {
    const nearby = text.slice(Math.max(0, index - 80), index + 80);
    return RIGHT_TO_LEFT_LETTER.test(nearby);
  }
  const end = index + run.length;
  const around = before + text.slice(end, end + 2);
  return JOINER.test(run) &&
    (JOINING_LETTER.test(around) || EMOJI.test(around));
}
