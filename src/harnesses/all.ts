// Lists every harness. A hook for one harness imports only that one, and not this file.
import { CLAUDE_CODE } from "./claude_code.ts";
import { CODEX } from "./codex.ts";
import { COPILOT } from "./copilot.ts";
import { CURSOR } from "./cursor.ts";
import { GEMINI } from "./gemini.ts";
import type { Harness, HarnessName } from "./harness.ts";
import { HERMES } from "./hermes.ts";
import { OPENCODE } from "./opencode.ts";
import { PI } from "./pi.ts";
import { QWEN } from "./qwen.ts";

export const HARNESSES: Record<HarnessName, Harness> = {
  "claude-code": CLAUDE_CODE,
  "codex": CODEX,
  "copilot": COPILOT,
  "gemini": GEMINI,
  "qwen": QWEN,
  "opencode": OPENCODE,
  "pi": PI,
  "cursor": CURSOR,
  "hermes": HERMES,
};

/** The skills directories that some harness reads in a project, from its root. */
export const NATIVE_DIRS: string[] = [
  ...new Set(Object.values(HARNESSES).flatMap(({ native }) => native.project)),
];
