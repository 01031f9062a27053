// Reads Copilot CLI's transcripts.
import { textAt, valueAt } from "../../text/mapping.ts";
import {
  type Change,
  findHookEvents,
  type RawEvent,
  type Reader,
  readIdWithTime,
  toCallEvent,
  toResultEvent,
} from "../reader.ts";

export const COPILOT_READER: Reader = {
  folders: ["session-state"],
  files: /^[^/]+(?:\/events)?\.jsonl$/,
  otherFiles: [/^\./, /^[^/]+\/(?!events\.)/],
  skips: /^\{"type":"(?:hook|assistant|system)\./,
  needsNoPrompt: (row) =>
    /^(?:session|hook|system)\./.test(textAt(row, "type") ?? ""),
  tools: {
    bash: ["command", "command"],
    powershell: ["command", "command"],
    view: ["read", "path"],
    create: ["edit", "path"],
    edit: ["edit", "path"],
    apply_patch: ["edit", "path"],
    skill: ["request", "skill"],
  },
  start: () => (row) => ({
    id: readIdWithTime(row, "id"),
    cwd: textAt(row, "data", "context", "cwd"),
    session: textAt(row, "data", "sessionId"),
    events: readCopilotEvents(row),
  }),
  effectOf: (row) =>
    valueAt(row, "agentId") ? undefined : { changes: readCopilotChanges(row) },
};

/** A rewind truncates the file, so no row records one. */
function readCopilotChanges(row: unknown): Change[] {
  const data = valueAt(row, "data");
  switch (textAt(row, "type")) {
    case "user.message":
      return [{ kind: "text", text: textAt(data, "transformedContent") ?? "" }];
    case "tool.execution_complete":
      return [{ kind: "text", text: textAt(data, "result", "content") ?? "" }];
    // It compacts in the background, and keeps the rows that come in the meantime.
    case "session.compaction_start":
    case "session.compaction_complete":
      if (valueAt(data, "success") === false) return [];
      return [{ kind: "loss", id: textAt(data, "compactionAttemptId") }];
  }
  return [];
}

function readCopilotEvents(row: unknown): RawEvent[] {
  const data = valueAt(row, "data");
  switch (textAt(row, "type")) {
    case "user.message":
      return [
        { kind: "prompt", text: textAt(data, "content") ?? "" },
        ...findHookEvents(textAt(data, "transformedContent") ?? ""),
      ];
    case "skill.invoked":
      return [{
        kind: "skill",
        name: textAt(data, "name"),
        path: textAt(data, "path"),
        isTyped: textAt(data, "trigger") === "user-invoked",
      }];
    case "tool.execution_start":
      return [toCallEvent(data, ["toolCallId", "toolName", "arguments"])];
    case "tool.execution_complete": {
      const output = textAt(data, "result", "content") ??
        textAt(data, "error", "message") ?? "";
      // Older versions give the exit code only at the end of the text.
      const code = valueAt(data, "shellExecution", "exitCode") ??
        /with exit code (\d+)>?\s*$/.exec(output.slice(-99))?.[1];
      const outcome = Number(code) || valueAt(data, "success") === false;
      const id = valueAt(data, "toolCallId");
      return [toResultEvent(id, outcome, output), ...findHookEvents(output)];
    }
  }
  return [];
}
