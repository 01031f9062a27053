// The command hook for Codex.
import { CODEX } from "../src/harnesses/codex.ts";
import { runHook } from "../src/hook/hook.ts";

runHook(CODEX);
