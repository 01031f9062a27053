// The reader of each harness whose transcripts can be read.
import type { HarnessName } from "../harnesses/harness.ts";
import type { Reader } from "./reader.ts";
import { CLAUDE_CODE_READER } from "./readers/claude_code.ts";
import { CODEX_READER } from "./readers/codex.ts";
import { COPILOT_READER } from "./readers/copilot.ts";
import { GEMINI_READER } from "./readers/gemini.ts";
import { PI_READER } from "./readers/pi.ts";
import { QWEN_READER } from "./readers/qwen.ts";

export const READERS: Partial<Record<HarnessName, Reader>> = {
  "claude-code": CLAUDE_CODE_READER,
  "codex": CODEX_READER,
  "gemini": GEMINI_READER,
  "qwen": QWEN_READER,
  "copilot": COPILOT_READER,
  "pi": PI_READER,
};
