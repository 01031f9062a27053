/** The matches of a global pattern that is never empty. `matchAll` copies the pattern each time. */
export function matchesIn(text: string, pattern: RegExp): RegExpExecArray[] {
  const matches = [];
  pattern.lastIndex = 0;
  for (let match; (match = pattern.exec(text));) matches.push(match);
  return matches;
}

/** The match of a sticky pattern at an offset. */
export function matchAt(
  text: string,
  offset: number,
  pattern: RegExp,
): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

/**
 * The matches of a sticky pattern that starts with `sign`. For a pattern that
 * looks behind, this is two to five times faster on Bun than a global search.
 */
export function matchesAt(
  text: string,
  sign: string,
  pattern: RegExp,
): RegExpExecArray[] {
  const matches = [];
  for (let at = 0; (at = text.indexOf(sign, at)) >= 0; at++) {
    const match = matchAt(text, at, pattern);
    if (!match) continue;
    matches.push(match);
    at = pattern.lastIndex - 1;
  }
  return matches;
}
