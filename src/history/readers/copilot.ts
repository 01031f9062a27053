// Reads Copilot CLI's transcripts.
import { getString, getValue } from "../../text/data.ts";
import {
  findHookEvents,
  type HistoryChange,
  type RawEvent,
  readIdWithTime,
  toCallEvent,
  toResultEvent,
  type TranscriptReader,
} from "./reader.ts";

export const COPILOT_READER: TranscriptReader = {
  folders: ["session-state"],
  files: /^[^/]+(?:\/events)?\.jsonl$/,
  otherFiles: [/^\./, /^[^/]+\/(?!events\.)/],
  skips: /^\{"type":"(?:hook|assistant|system)\./,
  needsNoPrompt: (row) =>
    /^(?:session|hook|system)\./.test(getString(row, "type") ?? ""),
  tools: {
    bash: ["command", "command"],
    powershell: ["command", "command"],
    view: ["read", "path"],
    create: ["edit", "path"],
    edit: ["edit", "path"],
    apply_patch: ["edit", "path"],
    skill: ["request", "skill"],
  },
  createRowParser: () => (row) => ({
    id: readIdWithTime(row, "id"),
    cwd: getString(row, "data", "context", "cwd"),
    session: getString(row, "data", "sessionId"),
    events: readCopilotEvents(row),
  }),
  readEffect: (row) =>
    getValue(row, "agentId") ? undefined : { changes: readCopilotChanges(row) },
};

/** A rewind truncates the file, so no row records one. */
function readCopilotChanges(row: unknown): HistoryChange[] {
  const data = getValue(row, "data");
  switch (getString(row, "type")) {
    case "user.message":
      return [{
        kind: "text",
        text: getString(data, "transformedContent") ?? "",
      }];
    case "tool.execution_complete":
      return [{
        kind: "text",
        text: getString(data, "result", "content") ?? "",
      }];
    // It compacts in the background, and keeps the rows that come in the meantime.
    case "session.compaction_start":
    case "session.compaction_complete":
      if (getValue(data, "success") === false) return [];
      return [{ kind: "loss", id: getString(data, "compactionAttemptId") }];
  }
  return [];
}

function readCopilotEvents(row: unknown): RawEvent[] {
  const data = getValue(row, "data");
  switch (getString(row, "type")) {
    case "user.message":
      return [
        { kind: "prompt", text: getString(data, "content") ?? "" },
        ...findHookEvents(getString(data, "transformedContent") ?? ""),
      ];
    case "skill.invoked":
      return [{
        kind: "skill",
        name: getString(data, "name"),
        path: getString(data, "path"),
        isTyped: getString(data, "trigger") === "user-invoked",
      }];
    case "tool.execution_start":
      return [toCallEvent(data, ["toolCallId", "toolName", "arguments"])];
    case "tool.execution_complete": {
      const output = getString(data, "result", "content") ??
        getString(data, "error", "message") ?? "";
      // Older versions give the exit code only at the end of the text.
      const code = getValue(data, "shellExecution", "exitCode") ??
        /with exit code (\d+)>?\s*$/.exec(output.slice(-99))?.[1];
      const outcome = Number(code) || getValue(data, "success") === false;
      const id = getValue(data, "toolCallId");
      return [toResultEvent(id, outcome, output), ...findHookEvents(output)];
    }
  }
  return [];
}
