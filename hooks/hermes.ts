// The command hook for Hermes Agent. Written from its source; not run.
import { HERMES } from "../src/harnesses/hermes.ts";
import { runHook } from "../src/hook/run.ts";

runHook(HERMES);
