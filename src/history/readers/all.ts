// The reader of each harness whose transcripts can be read.
import type { HarnessName } from "../../harnesses/harness.ts";
import { CLAUDE_CODE_READER } from "./claude_code.ts";
import { CODEX_READER } from "./codex.ts";
import { COPILOT_READER } from "./copilot.ts";
import { GEMINI_READER } from "./gemini.ts";
import { PI_READER } from "./pi.ts";
import { QWEN_READER } from "./qwen.ts";
import type { TranscriptReader } from "./reader.ts";

export const READERS: Partial<Record<HarnessName, TranscriptReader>> = {
  "claude-code": CLAUDE_CODE_READER,
  "codex": CODEX_READER,
  "gemini": GEMINI_READER,
  "qwen": QWEN_READER,
  "copilot": COPILOT_READER,
  "pi": PI_READER,
};
