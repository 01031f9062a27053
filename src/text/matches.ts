/** The matches of a global pattern that is never empty. `matchAll` copies the pattern each time. */
export function matchesIn(text: string, pattern: RegExp): RegExpExecArray[] {
  const matches = [];
  pattern.lastIndex = 0;
  for (let match; (match = pattern.exec(text));) matches.push(match);
  return matches;
}

/** The matches of a sticky pattern at each `sign`. A fixed text is found many times faster. */
export function matchesAt(
  text: string,
  sign: string,
  pattern: RegExp,
): RegExpExecArray[] {
  const matches = [];
  for (let at = text.indexOf(sign); at >= 0; at = text.indexOf(sign, at + 1)) {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (match) matches.push(match);
  }
  return matches;
}
