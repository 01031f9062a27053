// The command hook for Gemini CLI.
import { GEMINI } from "../src/harnesses/gemini.ts";
import { runHook } from "../src/hook/run.ts";

runHook(GEMINI);
