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
 * The matches of a sticky pattern that starts `lead` characters before a `sign`.
 * A fixed text is found many times faster.
 */
export function matchesAt(
  text: string,
  sign: string,
  pattern: RegExp,
  lead = 0,
): RegExpExecArray[] {
  const matches = [];
  for (let at = lead; (at = text.indexOf(sign, at)) >= 0; at++) {
    const match = matchAt(text, at - lead, pattern);
    if (!match) continue;
    matches.push(match);
    at = pattern.lastIndex - 1;
  }
  return matches;
}
