/** The matches of a sticky pattern, tried only where the faster `start` finds something. */
export function matchesAt(
  text: string,
  start: RegExp,
  pattern: RegExp,
): RegExpExecArray[] {
  const matches = [];
  start.lastIndex = 0;
  for (let found; (found = start.exec(text));) {
    pattern.lastIndex = found.index;
    const match = pattern.exec(text);
    if (!match) continue;
    matches.push(match);
    start.lastIndex = pattern.lastIndex;
  }
  return matches;
}
