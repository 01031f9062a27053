import { textAt, valueAt } from "../text/mapping.ts";
import {
  type Reader,
  stamped,
  type Step,
  suggestionsIn,
  toolCall,
  toolResult,
} from "./reader.ts";

export const COPILOT_READER: Reader = {
  folder: "session-state",
  files: /^[^/]+\/events\.jsonl$/,
  skips: /^\{"type":"(?:hook|assistant|system)\./,
  isIdle: (row) => /^(?:session|hook|system)\./.test(textAt(row, "type") ?? ""),
  tools: {
    bash: ["command", "command"],
    powershell: ["command", "command"],
    view: ["read", "path"],
    create: ["edit", "path"],
    edit: ["edit", "path"],
    apply_patch: ["edit", "path"],
  },
  read: (row) => ({
    id: stamped(row, "id"),
    cwd: textAt(row, "data", "context", "cwd"),
    session: textAt(row, "data", "sessionId"),
    steps: stepsIn(textAt(row, "type"), valueAt(row, "data")),
  }),
};

function stepsIn(type: string | undefined, data: unknown): Step[] {
  const id = valueAt(data, "toolCallId");
  switch (type) {
    case "user.message":
      return [
        { kind: "prompt" },
        ...suggestionsIn(textAt(data, "transformedContent") ?? ""),
      ];
    case "skill.invoked":
      return [{
        kind: "skill",
        name: textAt(data, "name"),
        path: textAt(data, "path"),
        isTyped: textAt(data, "trigger") === "user-invoked",
      }];
    case "tool.execution_start":
      return [
        toolCall(id, valueAt(data, "toolName"), valueAt(data, "arguments")),
      ];
    case "tool.execution_complete": {
      const failed = valueAt(data, "success") === false ||
        valueAt(data, "shellExecution", "exitCode");
      return [toolResult(id, failed, textAt(data, "result", "content") ?? "")];
    }
  }
  return [];
}
