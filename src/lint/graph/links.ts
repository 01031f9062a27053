// The links of a page that lead to files, or to places in them.
import { matchesAt } from "../../text/matches.ts";

export interface Link {
  /** As it is meant, with no escapes; empty for the page itself. */
  path: string;
  anchor: string;
  /** Of the target as written. */
  offset: number;
  length: number;
}

const INLINE =
  /\]\( {0,9}(?:<([^<>\n]{1,300})>|((?:[^\s()]|\([^\s()]{0,99}\)){1,300}))(?: {1,9}["'(][^\n]{0,300}?)? {0,9}\)/y;
const DEFINED =
  /\]: (?<=(?:^|\n) {0,3}\[[^^\]\n][^\]\n]{0,99}\]: ) {0,8}(\S{1,300})(?= {1,9}["'(]|\n|$)/y;
const IN_TAG =
  /="(?<=src="|href=")(?<=<(?:img|a)\s[^<>\n]{0,300}?=")([^"\n]{1,300})"/y;

/** Includes link syntax in code, where it is only an example. */
export function linksIn(text: string): Link[] {
  const matches = [
    ...matchesAt(text, "](", INLINE),
    ...matchesAt(text, "]: ", DEFINED),
    ...matchesAt(text, '="', IN_TAG),
  ];
  return matches.flatMap((match) => {
    const target = match[1] ?? match[2];
    if (/^[a-z][\w+.-]*:|^\/\/|^www\.|\0/i.test(target)) return [];
    const [path, anchor = ""] = target.split("#", 2);
    return {
      path: decode(path.split("?")[0]),
      anchor: decode(anchor),
      // Each form opens with two characters of punctuation.
      offset: text.indexOf(target, match.index + 2),
      length: target.length,
    };
  }).sort((a, b) => a.offset - b.offset);
}

function decode(target: string): string {
  return decodePercents(target.replace(/\\(?=[_() ])/g, ""));
}

export function decodePercents(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // A percent sign that escapes nothing.
  }
}
