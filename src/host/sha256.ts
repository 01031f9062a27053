/** Hashes a text, in hexadecimal. This uses Node's module, because the web API is asynchronous. */
export function sha256(text: string): string {
  return globalThis.process.getBuiltinModule("node:crypto").createHash("sha256")
    .update(text).digest("hex");
}
