// The command hook for Codex.
import { runHook } from "../src/harness/hook.ts";

await runHook("codex");
