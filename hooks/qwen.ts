// The command hook for Qwen Code.
import { QWEN } from "../src/harnesses/qwen.ts";
import { runHook } from "../src/hook/run.ts";

runHook(QWEN);
