// The command hook for Claude Code.
import { runHook } from "../src/harness/hook.ts";

await runHook("claude-code");
