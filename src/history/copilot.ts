import { textAt, valueAt } from "../text/mapping.ts";
import {
  type Change,
  hookEventsIn,
  idWithTime,
  type RawEvent,
  type Reader,
  toolCall,
  toolResult,
} from "./reader.ts";

export const COPILOT_READER: Reader = {
  folders: ["session-state"],
  companions: /^\.|^[^/]+\/(?!events\.)/,
  files: /^[^/]+(?:\/events)?\.jsonl$/,
  skips: /^\{"type":"(?:hook|assistant|system)\./,
  isIdle: (row) => /^(?:session|hook|system)\./.test(textAt(row, "type") ?? ""),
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
    id: idWithTime(row, "id"),
    cwd: textAt(row, "data", "context", "cwd"),
    session: textAt(row, "data", "sessionId"),
    events: rawEventsIn(textAt(row, "type"), valueAt(row, "data")),
  }),
  effectOf: (row) =>
    valueAt(row, "agentId")
      ? undefined
      : { changes: changesIn(textAt(row, "type"), valueAt(row, "data")) },
};

/** A rewind cuts the file back, so no row tells of one. */
function changesIn(type: string | undefined, data: unknown): Change[] {
  switch (type) {
    case "user.message":
      return [{ kind: "text", text: textAt(data, "transformedContent") ?? "" }];
    case "tool.execution_complete":
      return [{ kind: "text", text: textAt(data, "result", "content") ?? "" }];
    // It compacts in the background, and keeps what comes in the meantime.
    case "session.compaction_start":
    case "session.compaction_complete":
      return valueAt(data, "success") === false
        ? []
        : [{ kind: "loss", id: textAt(data, "compactionAttemptId") }];
  }
  return [];
}

function rawEventsIn(type: string | undefined, data: unknown): RawEvent[] {
  const id = valueAt(data, "toolCallId");
  switch (type) {
    case "user.message":
      return [
        { kind: "prompt", text: textAt(data, "content") ?? "" },
        ...hookEventsIn(textAt(data, "transformedContent") ?? ""),
      ];
    case "skill.invoked":
      return [{
        kind: "skill",
        name: textAt(data, "name"),
        path: textAt(data, "path"),
        isTyped: textAt(data, "trigger") === "user-invoked",
      }];
    case "tool.execution_start":
      return [toolCall(data, ["toolCallId", "toolName", "arguments"])];
    case "tool.execution_complete": {
      const output = textAt(data, "result", "content") ??
        textAt(data, "error", "message") ?? "";
      // Older versions give the exit code only at the end of the text.
      const code = valueAt(data, "shellExecution", "exitCode") ??
        /with exit code (\d+)>?\s*$/.exec(output.slice(-99))?.[1];
      const outcome = Number(code) || valueAt(data, "success") === false;
      return [toolResult(id, outcome, output), ...hookEventsIn(output)];
    }
  }
  return [];
}
