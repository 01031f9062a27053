// The command hook for Hermes Agent. Written from its source; not run.
import { runHook } from "../src/harness/hook.ts";

await runHook("hermes");
