// The command hook for Qwen Code.
import { runHook } from "../src/harness/hook.ts";

await runHook("qwen");
