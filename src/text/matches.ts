/**
 * Lists the matches of a global pattern, which must never match an empty text.
 * It is faster than `matchAll`, which copies the pattern on each call.
 */
export function matchesIn(text: string, pattern: RegExp): RegExpExecArray[] {
  const matches = [];
  pattern.lastIndex = 0;
  for (let match; (match = pattern.exec(text));) matches.push(match);
  return matches;
}
