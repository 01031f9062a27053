// Builds long regular expressions from short ones. The flags of the parts are dropped.

/** Matches what any one of the parts matches. */
export function anyOf(...parts: RegExp[]): RegExp {
  return new RegExp(`(?:${parts.map(({ source }) => source).join("|")})`);
}

/** Matches the parts one after another. A part must have no `|` outside a group. */
export function sequence(parts: RegExp[], flags = ""): RegExp {
  return new RegExp(parts.map(({ source }) => source).join(""), flags);
}
