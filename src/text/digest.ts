/** Hashes a text to 64 bits, to tell texts apart. It is not meant for security. */
export function digest(text: string): string {
  let a = 0x811c9dc5;
  let b = text.length;
  for (let at = 0; at < text.length; at++) {
    a = Math.imul(a ^ text.charCodeAt(at), 0x01000193);
    b = Math.imul(b ^ a ^ (b >>> 15), 0x2c1b3c6d);
  }
  const format = (half: number) => (half >>> 0).toString(36).padStart(7, "0");
  return format(a) + format(b);
}
