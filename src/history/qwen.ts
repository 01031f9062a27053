import { isNotice } from "../harnesses/harness.ts";
import { textAt, valueAt } from "../text/mapping.ts";
import {
  branchFrom,
  type Change,
  hookEventsIn,
  idWithTime,
  partsAt,
  type RawEvent,
  type Reader,
  textIn,
  textWithResults,
  toolCall,
  toolResult,
  typedSkillIn,
} from "./reader.ts";

export const QWEN_READER: Reader = {
  folders: ["projects"],
  companions: /^[^/]+\/(?!chats$|subagents$)[^/]+$|\.(?:meta|runtime)\.json$/,
  files: /^[^/]+\/(?:chats|subagents)\/.*\.jsonl$/,
  isIdle: (row) => textAt(row, "type") === "system",
  tools: {
    run_shell_command: ["command", "command"],
    read_file: ["read", "file_path"],
    skill: ["skill", "skill"],
    write_file: ["edit", "file_path"],
    edit: ["edit", "file_path"],
    notebook_edit: ["edit", "notebook_path"],
  },
  start: () => (row) => ({
    id: idWithTime(row, "uuid"),
    cwd: textAt(row, "cwd"),
    session: textAt(row, "sessionId"),
    events: /^(?:user|assistant|tool_result)$/.test(textAt(row, "type") ?? "")
      ? rawEventsIn(row)
      : [],
  }),
  effectOf: (row) => ({ id: textAt(row, "uuid"), changes: changesIn(row) }),
  dropsUnanswered: true,
};

function changesIn(row: unknown): Change[] {
  const [type, subtype] = [textAt(row, "type"), textAt(row, "subtype")];
  if (type === "assistant") return [{ kind: "answer" }];
  if (subtype === "chat_compression") return [{ kind: "loss" }];
  if (subtype === "rewind") return branchFrom(row, "parentUuid");
  if (type !== "user" && type !== "tool_result") return [];
  const branch = type === "user" ? branchFrom(row, "parentUuid") : [];
  const text = textWithResults(valueAt(row, "message", "parts"));
  return [...branch, { kind: "text", text }];
}

function rawEventsIn(row: unknown): RawEvent[] {
  const parts = partsAt(row, "message", "parts");
  if (textAt(row, "type") === "user") {
    const text = textIn(parts);
    if (isNotice(text)) return [];
    const typed = text.startsWith("Base directory for this skill")
      ? textAt(row, "systemPayload", "displayText")
      : "";
    return [
      { kind: "prompt", text },
      ...typedSkillIn(typed ?? "", /^\/(\S+)/),
      ...hookEventsIn(text),
    ];
  }
  const outcome = valueAt(row, "toolCallResult");
  const failed = valueAt(outcome, "resultDisplay", "exitCode") ||
    textAt(outcome, "status") === "error";
  const calls = parts.flatMap((part) => {
    const call = valueAt(part, "functionCall");
    if (call) return toolCall(call, ["id", "name", "args"]);
    const response = valueAt(part, "functionResponse");
    const output = textAt(outcome, "resultDisplay", "output") ??
      textAt(response, "response", "error") ?? "";
    return response ? toolResult(valueAt(response, "id"), failed, output) : [];
  });
  const isResult = textAt(row, "type") === "tool_result";
  return isResult ? [...calls, ...hookEventsIn(textWithResults(parts))] : calls;
}
