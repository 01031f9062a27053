// Looks for many rare things in one pass over a text, in place of a pass for each.
import { matchAt } from "./matches.ts";

/** A text, and the offsets in it that are worth a closer look. */
export interface Sifted {
  text: string;
  offsets: number[];
}

/**
 * Returns a search for `words`, of three characters or more and in any letter
 * case, and for `ranges`, each a first and a last UTF-16 unit. It goes by a hash
 * of a word's start, so it also finds a few other places.
 */
export function sieve(
  words: string[],
  ranges: string[],
): (text: string) => Sifted {
  const hashes = new Uint8Array(0x8000);
  for (const word of words) {
    hashes[[0, 1, 2].map((at) => word.charCodeAt(at)).reduce(rolled, 0)] = 1;
  }
  const units = new Uint8Array(0x10000);
  for (const range of ranges) {
    units.fill(1, range.charCodeAt(0), range.charCodeAt(1) + 1);
  }
  return (text) => {
    const offsets = [];
    for (let at = 0; (at = nextHit(text, at, hashes, units)) >= 0; at++) {
      offsets.push(units[text.charCodeAt(at)] ? at : at - 2);
    }
    return { text, offsets };
  };
}

/** On Bun, the loop takes a quarter less time in a function that does nothing else. */
function nextHit(
  text: string,
  from: number,
  hashes: Uint8Array,
  units: Uint8Array,
): number {
  for (let at = Math.max(0, from - 2), hash = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    hash = rolled(hash, unit);
    if (hashes[hash] | units[unit] && at >= from) return at;
  }
  return -1;
}

/** Five bits of each of the last three units. Those are alike for `A` and `a`. */
function rolled(hash: number, unit: number): number {
  return (hash << 5 | unit & 31) & 0x7fff;
}

/** The matches of a sticky pattern that starts with something that was sifted for. */
export function matchesAmong(
  { text, offsets }: Sifted,
  pattern: RegExp,
): RegExpExecArray[] {
  const matches = [];
  let end = 0;
  for (const offset of offsets) {
    const match = offset >= end && matchAt(text, offset, pattern);
    if (!match) continue;
    matches.push(match);
    end = pattern.lastIndex;
  }
  return matches;
}
