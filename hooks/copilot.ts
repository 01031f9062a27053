// The command hook for Copilot CLI.
import { runHook } from "../src/harness/hook.ts";

await runHook("copilot");
