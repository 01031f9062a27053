// The command hook for Codex.
import { CODEX } from "../src/harnesses/codex.ts";
import { runHook } from "../src/hook/run.ts";

runHook(CODEX);
