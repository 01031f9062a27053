// The command hook for Hermes Agent. It follows that program's source, and is untested.
import { HERMES } from "../src/harnesses/hermes.ts";
import { runHook } from "../src/hook/run.ts";

runHook(HERMES);
