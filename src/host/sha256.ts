/** In hexadecimal. The web API for it is asynchronous. */
export function sha256(text: string): string {
  return globalThis.process.getBuiltinModule("node:crypto").createHash("sha256")
    .update(text).digest("hex");
}
