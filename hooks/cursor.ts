// The session-start hook for Cursor. Written from its documentation; not run.
import { CURSOR } from "../src/harnesses/cursor.ts";
import { runHook } from "../src/hook/run.ts";

runHook(CURSOR);
