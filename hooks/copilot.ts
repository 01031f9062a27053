// The command hook for Copilot CLI.
import { COPILOT } from "../src/harnesses/copilot.ts";
import { runHook } from "../src/hook/run.ts";

runHook(COPILOT);
