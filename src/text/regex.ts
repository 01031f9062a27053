// Builds long regular expressions from short ones, whose flags are dropped, and lists matches.

/** Matches what any one of the parts matches. */
export function anyOf(...parts: RegExp[]): RegExp {
  return new RegExp(`(?:${parts.map(({ source }) => source).join("|")})`);
}

/** Matches the parts one after another. A part must have no `|` outside a group. */
export function sequence(parts: RegExp[], flags = ""): RegExp {
  return new RegExp(parts.map(({ source }) => source).join(""), flags);
}

/**
 * Lists the matches of a global pattern, which must never match an empty text.
 * It is faster than `matchAll`, which copies the pattern on each call.
 */
export function findMatches(text: string, pattern: RegExp): RegExpExecArray[] {
  const matches = [];
  pattern.lastIndex = 0;
  for (let match; (match = pattern.exec(text));) matches.push(match);
  return matches;
}
