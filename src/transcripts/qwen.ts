import { isNotice } from "../harnesses/harness.ts";
import { textAt, valueAt } from "../text/mapping.ts";
import {
  partsAt,
  type Reader,
  stamped,
  type Step,
  suggestionsIn,
  textIn,
  toolCall,
  toolResult,
  typedIn,
} from "./reader.ts";

export const QWEN_READER: Reader = {
  folder: "projects",
  files: /^[^/]+\/(?:chats|subagents)\/.*\.jsonl$/,
  isIdle: (row) => textAt(row, "type") === "system",
  tools: {
    run_shell_command: ["command", "command"],
    read_file: ["read", "file_path"],
    skill: ["skill", "skill"],
    write_file: ["edit", "file_path"],
    edit: ["edit", "file_path"],
  },
  read: (row) => ({
    id: stamped(row, "uuid"),
    cwd: textAt(row, "cwd"),
    session: textAt(row, "sessionId"),
    steps: /^(?:user|assistant|tool_result)$/.test(textAt(row, "type") ?? "")
      ? stepsIn(row)
      : [],
  }),
};

function stepsIn(row: unknown): Step[] {
  const parts = partsAt(row, "message", "parts");
  if (textAt(row, "type") === "user") {
    const text = textIn(parts);
    if (isNotice(text)) return [];
    const typed = text.startsWith("Base directory for this skill")
      ? textAt(row, "systemPayload", "displayText")
      : "";
    return [
      { kind: "prompt" },
      ...typedIn(typed ?? "", /^\/(\S+)/),
      ...suggestionsIn(text),
    ];
  }
  const outcome = valueAt(row, "toolCallResult");
  const failed = textAt(outcome, "status") === "error" ||
    valueAt(outcome, "resultDisplay", "exitCode");
  return parts.flatMap((part) => {
    const [call, response] = [
      valueAt(part, "functionCall"),
      valueAt(part, "functionResponse"),
    ];
    if (call) {
      return toolCall(
        valueAt(call, "id"),
        valueAt(call, "name"),
        valueAt(call, "args"),
      );
    }
    const output = textAt(outcome, "resultDisplay", "output") ??
      textAt(response, "response", "error") ?? "";
    return response ? toolResult(valueAt(response, "id"), failed, output) : [];
  });
}
