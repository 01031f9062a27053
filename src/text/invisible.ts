// Characters that a model reads and a person does not see.
import { matchesIn } from "./matches.ts";

const INVISIBLE =
  "\\0-\\x08\\x0e-\\x1f\\u200b-\\u200f\\u202a-\\u202e\\u2060-\\u2064\\u2066-\\u2069\\u3164\\ufe00-\\ufe0f\\ufeff";
/** One class is three times faster to search for than the whole pattern. */
const START = new RegExp(`[${INVISIBLE}\\udb40]`);
/** The surrogate pairs are the tag characters and the further variation selectors. */
const RUN = new RegExp(`(?:[${INVISIBLE}]|\\udb40[\\udc00-\\uddef])+`, "g");

/** The runs of invisible characters, except those that spell an emoji or a word. */
export function invisibleRuns(text: string): { run: string; index: number }[] {
  if (!START.test(text)) return [];
  return matchesIn(text, RUN)
    .filter(({ 0: run, index }) => !isSpelling(run, text, index))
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
