// The command hook for Claude Code.
import { CLAUDE_CODE } from "../src/harnesses/claude_code.ts";
import { runHook } from "../src/hook/run.ts";

runHook(CLAUDE_CODE);
