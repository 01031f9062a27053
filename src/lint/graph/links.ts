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
  /(?<=(?:^|\n) {0,3}\[[^^\]\n][^\]\n]{0,99})\]: {1,9}(\S{1,300})(?= {1,9}["'(]|\n|$)/y;
const IN_TAG =
  /="(?<=src="|href=")(?<=<(?:img|a)\s[^<>\n]{0,300}?=")([^"\n]{1,300})"/y;

const SIGNS = [["](", INLINE], ["]: ", DEFINED], ['="', IN_TAG]] as const;

/** In code too, where link syntax is only an example. */
export function linksIn(text: string): Link[] {
  const links: Link[] = [];
  for (const [sign, pattern] of SIGNS) {
    for (const match of matchesAt(text, sign, pattern)) {
      const target = match[1] ?? match[2];
      if (/^[a-z][\w+.-]*:|^\/\/|^www\.|\0/i.test(target)) continue;
      const [path, anchor = ""] = target.split("#", 2);
      const offset = text.indexOf(target, match.index + sign.length);
      links.push({
        path: decoded(path.split("?")[0]),
        anchor: decoded(anchor),
        offset,
        length: target.length,
      });
    }
  }
  return links.sort((a, b) => a.offset - b.offset);
}

function decoded(target: string): string {
  if (!/[%\\]/.test(target)) return target;
  const text = target.replace(/\\(?=[_() ])/g, "");
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // A percent sign that escapes nothing.
  }
}
