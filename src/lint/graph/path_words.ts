// Finds the words of a text that look like paths.
import { matchesIn } from "../../text/matches.ts";
import type { Link } from "./links.ts";

/** Where a path stands in its page. */
export interface Span {
  written: string;
  offset: number;
  length: number;
  isLink: boolean;
}

const MAX_LENGTH = 300;
/** A letter, or a sign that paths, variables and globs have. */
const IN_PATH = /[\w~$@{}<>*%+./\\\xc0-\u1fff\u3041-\ud7ff-]/;
/** What makes a word a path: a slash before a name, or an extension at its end. */
const SIGN = /[/\\][\w\xc0-\u1fff\u3041-\ud7ff]|\.[a-z]\w{0,5}(?![\w/\\(-])/;
/** From that sign to the end of the word. */
const TAIL = new RegExp(`(?:${SIGN.source})${IN_PATH.source}*`, "g");
/** The marks of bold text, and the full stop of a sentence. */
const PUNCTUATION = /^\*\*(?=\w)|(?<=\w)\*\*\.?$|\.$/g;

/** Leaves out the words that are part of one of the `links`. */
export function pathWordsIn(text: string, links: Link[]): Span[] {
  const inLink = new Uint8Array(text.length);
  for (const { offset, length } of links) {
    inLink.fill(1, offset, offset + length);
  }
  return matchesIn(text, TAIL).flatMap(({ 0: tail, index }) => {
    const end = index + tail.length;
    let start = index;
    while (start > 0 && IN_PATH.test(text[start - 1])) start--;
    if (end - start > MAX_LENGTH || inLink.subarray(start, end).includes(1)) {
      return [];
    }
    // After a colon comes the rest of a URL, except in `C:\a` and `${A:-$B}`.
    if (text[start - 1] === ":" && !text.startsWith("-$", start)) {
      const around = text.slice(Math.max(0, start - 3), start + 1);
      if (!/\b[A-Z]:\\/.test(around)) return [];
      start -= "C:".length;
    }
    const word = text.slice(start, end);
    const written = word.replace(PUNCTUATION, "");
    const offset = start + word.indexOf(written);
    return { written, offset, length: written.length, isLink: false };
  });
}
