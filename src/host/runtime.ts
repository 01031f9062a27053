// Tells which runtime and system this is, and reads their errors and permissions.

/** The `Deno` namespace, or undefined on Bun and Node. */
export const deno: typeof Deno | undefined = globalThis.Deno;

interface BunGlobal {
  gc(isFull: boolean): void;
  stdin: { stream(): AsyncIterable<Uint8Array> };
  unsafe?: { setJITPolicy?(scale: number): void };
}

/** The `Bun` namespace, or undefined on Deno and Node. */
export const bun: BunGlobal | undefined =
  (globalThis as { Bun?: BunGlobal }).Bun;

/**
 * `node:fs`, for use only where {@linkcode deno} is undefined. On Deno, the
 * first touch of `process` or of a `node:` module doubles the start-up time.
 */
export const fs: typeof import("node:fs") = deno
  ? undefined!
  : globalThis.process.getBuiltinModule("node:fs");

/** The operating system, such as `linux`, `darwin` or `windows`. */
export const SYSTEM: string = deno
  ? deno.build.os
  : globalThis.process.platform.replace("win32", "windows");

export const isWindows: boolean = SYSTEM === "windows";

/**
 * Makes Bun wait 30 times longer before it compiles a function to machine code.
 * In a process as short as a hook, compiling costs more time than it saves.
 */
export function expectShortRun(): void {
  bun?.unsafe?.setJITPolicy?.(30);
}

/** The POSIX name of a failed call's cause, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return (error as { code?: string } | undefined)?.code;
}

/** An error's message. For a failed file call, it includes the path. */
export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The cause of a failure, for a message that names the path itself. */
export function errorReason(error: unknown): string {
  return errorCode(error) === "EACCES"
    ? "permission denied"
    : errorMessage(error);
}

/** For each kind of permission, whether it is granted without any limit. */
const isFullyGranted: Record<string, boolean> = {};

/** Whether Deno grants a permission without asking. True on other runtimes. */
export function isAllowed(permission: Deno.PermissionDescriptor): boolean {
  if (!deno) return true;
  const isGranted = (asked: Deno.PermissionDescriptor) =>
    deno.permissions.querySync(asked).state === "granted";
  const { name } = permission;
  isFullyGranted[name] ??= isGranted({ name });
  return isFullyGranted[name] || isGranted(permission);
}

/** Hashes a text, in hexadecimal. This uses Node's module, because the web API is asynchronous. */
export function sha256(text: string): string {
  return globalThis.process.getBuiltinModule("node:crypto").createHash("sha256")
    .update(text).digest("hex");
}
