// Reads Qwen Code's transcripts.
import { isNotice } from "../../harnesses/harness.ts";
import { textAt, valueAt } from "../../text/mapping.ts";
import {
  type Change,
  findHookEvents,
  findTypedSkill,
  joinParts,
  joinPartsAndResponses,
  type RawEvent,
  type Reader,
  readIdWithTime,
  readParent,
  requireParts,
  toCallEvent,
  toResultEvent,
} from "../reader.ts";

export const QWEN_READER: Reader = {
  folders: ["projects"],
  files: /^[^/]+\/(?:chats|subagents)\/.*\.jsonl$/,
  otherFiles: [
    /^[^/]+\/(?!chats$|subagents$)[^/]+$/,
    /\.(?:meta|runtime)\.json$/,
  ],
  needsNoPrompt: (row) => textAt(row, "type") === "system",
  tools: {
    run_shell_command: ["command", "command"],
    read_file: ["read", "file_path"],
    skill: ["skill", "skill"],
    write_file: ["edit", "file_path"],
    edit: ["edit", "file_path"],
    notebook_edit: ["edit", "notebook_path"],
  },
  start: () => (row) => ({
    id: readIdWithTime(row, "uuid"),
    cwd: textAt(row, "cwd"),
    session: textAt(row, "sessionId"),
    events: readQwenEvents(row),
  }),
  effectOf: (row) => ({
    id: textAt(row, "uuid"),
    changes: readQwenChanges(row),
  }),
  dropsUnanswered: true,
};

function readQwenChanges(row: unknown): Change[] {
  const [type, subtype] = [textAt(row, "type"), textAt(row, "subtype")];
  if (type === "assistant") return [{ kind: "answer" }];
  if (subtype === "chat_compression") return [{ kind: "loss" }];
  if (subtype === "rewind") return readParent(row, "parentUuid");
  if (type !== "user" && type !== "tool_result") return [];
  const branch = type === "user" ? readParent(row, "parentUuid") : [];
  const text = joinPartsAndResponses(valueAt(row, "message", "parts"));
  return [...branch, { kind: "text", text }];
}

function readQwenEvents(row: unknown): RawEvent[] {
  const type = textAt(row, "type") ?? "";
  if (!["user", "assistant", "tool_result"].includes(type)) return [];
  const parts = requireParts(row, "message", "parts");
  if (type === "user") {
    const text = joinParts(parts);
    if (isNotice(text)) return [];
    // A typed skill is replaced with its body, and only the displayed text has its name.
    const isSkill = text.startsWith("Base directory for this skill");
    const typed = isSkill && textAt(row, "systemPayload", "displayText");
    return [
      { kind: "prompt", text },
      ...findTypedSkill(typed || "", /^\/(\S+)/),
      ...findHookEvents(text),
    ];
  }
  const result = valueAt(row, "toolCallResult");
  const outcome = valueAt(result, "resultDisplay", "exitCode") ||
    textAt(result, "status") === "error";
  const calls = parts.flatMap((part): RawEvent | [] => {
    const call = valueAt(part, "functionCall");
    if (call) return toCallEvent(call, ["id", "name", "args"]);
    const response = valueAt(part, "functionResponse");
    if (!response) return [];
    const output = textAt(result, "resultDisplay", "output") ??
      textAt(response, "response", "error") ?? "";
    return toResultEvent(valueAt(response, "id"), outcome, output);
  });
  if (type === "assistant") return calls;
  return [...calls, ...findHookEvents(joinPartsAndResponses(parts))];
}
