// Finds the transcripts of each harness.
import type { HarnessName } from "../harnesses/harness.ts";
import { basename, child, relative, upwardFrom } from "../host/paths.ts";
import { listFolder, stat } from "../host/read.ts";
import { reasonOf } from "../host/runtime.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { CLAUDE_CODE_READER } from "./claude_code.ts";
import { CODEX_READER } from "./codex.ts";
import { COPILOT_READER } from "./copilot.ts";
import { GEMINI_READER } from "./gemini.ts";
import { PI_READER } from "./pi.ts";
import { QWEN_READER } from "./qwen.ts";
import type { Reader } from "./reader.ts";

export const READERS: Partial<Record<HarnessName, Reader>> = {
  "claude-code": CLAUDE_CODE_READER,
  "codex": CODEX_READER,
  "gemini": GEMINI_READER,
  "qwen": QWEN_READER,
  "copilot": COPILOT_READER,
  "pi": PI_READER,
};

const MAX_LEVELS = 7;

export interface Transcript {
  harness: HarnessName;
  path: string;
  size: number;
  created: number;
  modified: number;
}

export function transcriptsIn(
  harness: HarnessName,
  home: string,
  diagnostics: Diagnostic[],
): Transcript[] {
  const { folder, files } = READERS[harness]!;
  const top = child(home, folder);
  const below = (path: string, depth: number): Transcript[] => {
    try {
      const info = stat(path);
      if (info?.kind === "file" && files.test(relative(top, path))) {
        return [{ ...info, harness, path }];
      }
      if (info?.kind !== "folder" || depth === MAX_LEVELS) return [];
      return listFolder(path).flatMap(({ name }) =>
        below(child(path, name), depth + 1)
      );
    } catch (error) {
      diagnostics.push(notUnderstood(path, reasonOf(error)));
      return [];
    }
  };
  return below(top, 0);
}

/** Some harnesses name a transcript's folder after the project's path, with dashes. */
export function isFiledElsewhere(path: string, roots: string[]): boolean {
  const bare = (text: string) =>
    text.toLowerCase().replace(/[^a-z\d]/g, "").slice(0, 100);
  const folder = upwardFrom(path).slice(1, 4).map((path) => basename(path))
    .find((name) => /^-|^[a-z]--/i.test(name));
  return folder !== undefined &&
    !roots.some((root) => bare(folder).startsWith(bare(root)));
}

export function notUnderstood(path: string, reason: string): Diagnostic {
  return {
    rule: "transcript-unreadable",
    severity: "warning",
    path,
    line: 1,
    message: `Not understood, or not all of it: ${reason}`,
    hint:
      "What happened in it may be missing here. The harness may have changed its format.",
  };
}

export function countNotUnderstood(diagnostics: Diagnostic[]): number {
  return diagnostics.filter(({ rule }) => rule === "transcript-unreadable")
    .length;
}

export const NOT_READ =
  "The transcripts of OpenCode, Cursor and Hermes Agent are not read.";
