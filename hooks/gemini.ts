// The command hook for Gemini CLI.
import { runHook } from "../src/harness/hook.ts";

await runHook("gemini");
