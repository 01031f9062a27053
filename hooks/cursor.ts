// The session-start hook for Cursor. Written from its documentation; not run.
import { runHook } from "../src/harness/hook.ts";

await runHook("cursor");
