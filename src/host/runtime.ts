/** The `Deno` namespace, or undefined on Bun and Node. */
export const deno: typeof Deno | undefined = globalThis.Deno;

/**
 * `node:fs`, for use only where {@linkcode deno} is undefined. On Deno, the
 * first touch of `process` or of a `node:` module doubles the start-up time.
 */
export const fs: typeof import("node:fs") = deno
  ? undefined!
  : globalThis.process.getBuiltinModule("node:fs");

export const isWindows: boolean = deno
  ? deno.build.os === "windows"
  : globalThis.process.platform === "win32";

/**
 * For a process that ends within a blink. Bun then compiles to machine code only
 * what is 30 times hotter than usual; the rest would not earn its compiling back.
 */
export function expectShortRun(): void {
  type Bun = { unsafe?: { setJITPolicy?(scale: number): void } };
  (globalThis as { Bun?: Bun }).Bun?.unsafe?.setJITPolicy?.(30);
}

/** The POSIX name of a failed call's cause, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return (error as { code?: string } | undefined)?.code;
}

/** A failure in words. The runtime's own words name the path. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The cause of a failure, for a message that names the path itself. */
export function reasonOf(error: unknown): string {
  return codeOf(error) === "EACCES" ? "permission denied" : messageOf(error);
}

const grantedWhole: Record<string, boolean> = {};

/** Whether Deno grants a permission without asking. True on other runtimes. */
export function isAllowed(permission: Deno.PermissionDescriptor): boolean {
  if (!deno) return true;
  const isGranted = (asked: Deno.PermissionDescriptor) =>
    deno.permissions.querySync(asked).state === "granted";
  const { name } = permission;
  grantedWhole[name] ??= isGranted({ name });
  return grantedWhole[name] || isGranted(permission);
}
