// Reads pi's transcripts.
import { textAt, valueAt } from "../../text/mapping.ts";
import {
  type Change,
  findHookEvents,
  findTypedSkill,
  joinParts,
  type RawEvent,
  type Reader,
  readIdWithTime,
  readParent,
  requireParts,
  toCallEvent,
  toResultEvent,
} from "../reader.ts";

export const PI_READER: Reader = {
  folders: ["sessions"],
  files: /^[^/]+\/[^/]+\.jsonl$/,
  needsNoPrompt: (row) =>
    /^session|_change$/.test(textAt(row, "type") ?? "") ||
    textAt(row, "message", "role") === "system",
  tools: {
    bash: ["command", "command"],
    read: ["read", "path"],
    write: ["edit", "path"],
    edit: ["edit", "path"],
  },
  start: () => (row) => {
    const type = textAt(row, "type");
    if (type === "session") {
      const session = textAt(row, "id");
      return { events: [], cwd: textAt(row, "cwd"), session };
    }
    const id = readIdWithTime(row, "id");
    if (type === "custom_message") {
      return { id, events: findHookEvents(joinParts(valueAt(row, "content"))) };
    }
    if (type === "message") {
      return { id, events: readPiEvents(valueAt(row, "message")) };
    }
  },
  effectOf: (row) => ({ id: textAt(row, "id"), changes: readPiChanges(row) }),
};

function readPiChanges(row: unknown): Change[] {
  const type = textAt(row, "type");
  if (type === "compaction") return [{ kind: "loss" }];
  let text = "";
  if (textAt(row, "message", "role") === "toolResult") {
    text = joinParts(valueAt(row, "message", "content"));
  } else if (type === "custom_message") {
    text = joinParts(valueAt(row, "content"));
  }
  return [...readParent(row, "parentId"), { kind: "text", text }];
}

function readPiEvents(message: unknown): RawEvent[] {
  const text = joinParts(valueAt(message, "content"));
  switch (textAt(message, "role")) {
    case "user":
      return [
        { kind: "prompt", text },
        ...findTypedSkill(text, /^<skill name="([^"]+)"/),
      ];
    case "assistant":
      return requireParts(message, "content")
        .filter((part) => textAt(part, "type") === "toolCall")
        .map((part) => toCallEvent(part, ["id", "name", "arguments"]));
    case "toolResult": {
      // pi refuses no call, so a command with an error did run. Its exit code is in the text.
      const code = /exited with code (\d+)/.exec(text.slice(-99))?.[1] ?? 1;
      const outcome = valueAt(message, "isError") && Number(code);
      const id = valueAt(message, "toolCallId");
      return [toResultEvent(id, outcome, text), ...findHookEvents(text)];
    }
  }
  return [];
}
