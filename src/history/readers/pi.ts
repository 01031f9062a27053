// Reads pi's transcripts.
import { getString, getValue } from "../../text/data.ts";
import {
  findHookEvents,
  findTypedSkill,
  type HistoryChange,
  joinParts,
  type RawEvent,
  readIdWithTime,
  readParent,
  requireParts,
  toCallEvent,
  toResultEvent,
  type TranscriptReader,
} from "./reader.ts";

export const PI_READER: TranscriptReader = {
  folders: ["sessions"],
  files: /^[^/]+\/[^/]+\.jsonl$/,
  needsNoPrompt: (row) =>
    /^session|_change$/.test(getString(row, "type") ?? "") ||
    getString(row, "message", "role") === "system",
  tools: {
    bash: ["command", "command"],
    read: ["read", "path"],
    write: ["edit", "path"],
    edit: ["edit", "path"],
  },
  createRowParser: () => (row) => {
    const type = getString(row, "type");
    if (type === "session") {
      const session = getString(row, "id");
      return { events: [], cwd: getString(row, "cwd"), session };
    }
    const id = readIdWithTime(row, "id");
    if (type === "custom_message") {
      return {
        id,
        events: findHookEvents(joinParts(getValue(row, "content"))),
      };
    }
    if (type === "message") {
      return { id, events: readPiEvents(getValue(row, "message")) };
    }
  },
  readEffect: (row) => ({
    id: getString(row, "id"),
    changes: readPiChanges(row),
  }),
};

function readPiChanges(row: unknown): HistoryChange[] {
  const type = getString(row, "type");
  if (type === "compaction") return [{ kind: "loss" }];
  let text = "";
  if (getString(row, "message", "role") === "toolResult") {
    text = joinParts(getValue(row, "message", "content"));
  } else if (type === "custom_message") {
    text = joinParts(getValue(row, "content"));
  }
  return [...readParent(row, "parentId"), { kind: "text", text }];
}

function readPiEvents(message: unknown): RawEvent[] {
  const text = joinParts(getValue(message, "content"));
  switch (getString(message, "role")) {
    case "user":
      return [
        { kind: "prompt", text },
        ...findTypedSkill(text, /^<skill name="([^"]+)"/),
      ];
    case "assistant":
      return requireParts(message, "content")
        .filter((part) => getString(part, "type") === "toolCall")
        .map((part) => toCallEvent(part, ["id", "name", "arguments"]));
    case "toolResult": {
      // pi refuses no call, so a command with an error did run. Its exit code is in the text.
      const code = /exited with code (\d+)/.exec(text.slice(-99))?.[1] ?? 1;
      const outcome = getValue(message, "isError") && Number(code);
      const id = getValue(message, "toolCallId");
      return [toResultEvent(id, outcome, text), ...findHookEvents(text)];
    }
  }
  return [];
}
