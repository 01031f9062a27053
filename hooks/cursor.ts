// The session-start hook for Cursor. It follows the documentation, and is untested.
import { CURSOR } from "../src/harnesses/cursor.ts";
import { runHook } from "../src/hook/run.ts";

runHook(CURSOR);
