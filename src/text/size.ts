const encoder = new TextEncoder();

const scratch = new Uint8Array(64 * 1024);

/** Size in UTF-8. */
export function byteLength(text: string): number {
  return text.length * 3 <= scratch.length
    ? encoder.encodeInto(text, scratch).written
    : encoder.encode(text).length;
}

/** A rough token count, at the usual four bytes each. */
export function estimateTokens(bytes: number): number {
  return Math.ceil(bytes / 4);
}

export function codePoints(text: string): number {
  return text.replace(/[\ud800-\udbff][\udc00-\udfff]/g, " ").length;
}
