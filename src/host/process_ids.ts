// Tells whether the process that left a lock or a temporary file is still running.
import { deno, errorCode, isAllowed } from "./runtime.ts";

export function processId(): number {
  return deno ? deno.pid : globalThis.process.pid;
}

/** True only when it is certain that no process has this id. */
export function isGone(pid: number): boolean {
  if (!isAllowed({ name: "run" })) return false;
  try {
    globalThis.process.kill(pid, 0);
    return false;
  } catch (error) {
    return errorCode(error) === "ESRCH";
  }
}
