// Characters that a model reads and a person does not see.
import { escapeUnit } from "./escape.ts";
import { matchesAmong, type Sifted } from "./sieve.ts";

/** The first and the last of each range. */
const RANGES = [
  "\0\x08",
  "\x0e\x1f",
  "\u200b\u200f",
  "\u202a\u202e",
  "\u2060\u2064",
  "\u2066\u2069",
  "\u3164\u3164",
  "\ufe00\ufe0f",
  "\ufeff\ufeff",
];
/** The first unit of the tags, and of the further variation selectors. */
const TAG = "\udb40";

const UNITS = RANGES.map((range) => [...range].map(escapeUnit).join("-")).join(
  "",
);
const RUN = new RegExp(`(?:[${UNITS}]|${TAG}[\\udc00-\\uddef])+`, "y");

/** What to sift for. */
export const INVISIBLE_RANGES: string[] = [...RANGES, TAG + TAG];

/** The runs that are no spelling, each with its offset. */
export function invisibleRuns(
  sifted: Sifted,
): { run: string; index: number }[] {
  return matchesAmong(sifted, RUN)
    .filter(({ 0: run, index }) => !isSpelling(run, sifted.text, index))
    .map(({ 0: run, index }) => ({ run, index }));
}

/** Whether the run is how emoji, or a script other than Latin or Cyrillic, is spelled. */
function isSpelling(run: string, text: string, index: number): boolean {
  const before = text.slice(Math.max(0, index - 2), index);
  const around = before +
    text.slice(index + run.length, index + run.length + 2);
  if (index === 0 && run === "\ufeff") return true;
  if (/^[\ufe00-\ufe0f]$|^\ufe0f\u200d$/.test(run)) return true;
  if (before === "🏴") {
    return /^[\u{e0030}-\u{e007a}]{3,7}\u{e007f}$/u.test(run);
  }
  if (/^[\u{e0100}-\u{e01ef}]$/u.test(run)) {
    return /\p{Script=Han}$/u.test(before);
  }
  if (/^[\u200e\u200f\u2066-\u2069]{1,2}$/.test(run)) {
    return /[\u0590-\u08ff]/.test(
      text.slice(Math.max(0, index - 80), index + 80),
    );
  }
  return /^[\u200b-\u200d]$/.test(run) &&
    /[\u0590-\u109f\u1780-\u18af]|\p{Extended_Pictographic}|\p{Emoji_Modifier}/u
      .test(around);
}
