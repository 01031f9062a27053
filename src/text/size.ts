// Measures a text in bytes, tokens or code points.

const encoder = new TextEncoder();
/** Encoding into one reused buffer saves an allocation for each short text. */
const scratch = new Uint8Array(64 * 1024);

/** Returns the size of a text in UTF-8. */
export function byteLength(text: string): number {
  return text.length * 3 <= scratch.length
    ? encoder.encodeInto(text, scratch).written
    : encoder.encode(text).length;
}

/** Estimates a number of tokens, at the usual four bytes each. */
export function estimateTokens(bytes: number): number {
  return Math.ceil(bytes / 4);
}

export function countCodePoints(text: string): number {
  return text.replace(/[\ud800-\udbff][\udc00-\udfff]/g, " ").length;
}
