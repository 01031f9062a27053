// Reads Qwen Code's transcripts.
import { isTaskNotification } from "../../harnesses/harness.ts";
import { getString, getValue } from "../../text/data.ts";
import {
  findHookEvents,
  findTypedSkill,
  type HistoryChange,
  joinParts,
  joinPartsAndResponses,
  type RawEvent,
  readIdWithTime,
  readParent,
  requireParts,
  toCallEvent,
  toResultEvent,
  type TranscriptReader,
} from "./reader.ts";

export const QWEN_READER: TranscriptReader = {
  folders: ["projects"],
  files: /^[^/]+\/(?:chats|subagents)\/.*\.jsonl$/,
  otherFiles: [
    /^[^/]+\/(?!chats$|subagents$)[^/]+$/,
    /\.(?:meta|runtime)\.json$/,
  ],
  needsNoPrompt: (row) => getString(row, "type") === "system",
  tools: {
    run_shell_command: ["command", "command"],
    read_file: ["read", "file_path"],
    skill: ["skill", "skill"],
    write_file: ["edit", "file_path"],
    edit: ["edit", "file_path"],
    notebook_edit: ["edit", "notebook_path"],
  },
  createRowParser: () => (row) => ({
    id: readIdWithTime(row, "uuid"),
    cwd: getString(row, "cwd"),
    session: getString(row, "sessionId"),
    events: readQwenEvents(row),
  }),
  readEffect: (row) => ({
    id: getString(row, "uuid"),
    changes: readQwenChanges(row),
  }),
  dropsUnanswered: true,
};

function readQwenChanges(row: unknown): HistoryChange[] {
  const [type, subtype] = [getString(row, "type"), getString(row, "subtype")];
  if (type === "assistant") return [{ kind: "answer" }];
  if (subtype === "chat_compression") return [{ kind: "loss" }];
  if (subtype === "rewind") return readParent(row, "parentUuid");
  if (type !== "user" && type !== "tool_result") return [];
  const branch = type === "user" ? readParent(row, "parentUuid") : [];
  const text = joinPartsAndResponses(getValue(row, "message", "parts"));
  return [...branch, { kind: "text", text }];
}

function readQwenEvents(row: unknown): RawEvent[] {
  const type = getString(row, "type") ?? "";
  if (!["user", "assistant", "tool_result"].includes(type)) return [];
  const parts = requireParts(row, "message", "parts");
  if (type === "user") {
    const text = joinParts(parts);
    if (isTaskNotification(text)) return [];
    // A typed skill is replaced with its body, and only the displayed text has its name.
    const isSkill = text.startsWith("Base directory for this skill");
    const typed = isSkill && getString(row, "systemPayload", "displayText");
    return [
      { kind: "prompt", text },
      ...findTypedSkill(typed || "", /^\/(\S+)/),
      ...findHookEvents(text),
    ];
  }
  const result = getValue(row, "toolCallResult");
  const outcome = getValue(result, "resultDisplay", "exitCode") ||
    getString(result, "status") === "error";
  const calls = parts.flatMap((part): RawEvent | [] => {
    const call = getValue(part, "functionCall");
    if (call) return toCallEvent(call, ["id", "name", "args"]);
    const response = getValue(part, "functionResponse");
    if (!response) return [];
    const output = getString(result, "resultDisplay", "output") ??
      getString(response, "response", "error") ?? "";
    return toResultEvent(getValue(response, "id"), outcome, output);
  });
  if (type === "assistant") return calls;
  return [...calls, ...findHookEvents(joinPartsAndResponses(parts))];
}
