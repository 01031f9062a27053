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
  toolCall,
  toolResult,
  typedSkillIn,
} from "./reader.ts";

export const PI_READER: Reader = {
  folders: ["sessions"],
  files: /^[^/]+\/[^/]+\.jsonl$/,
  isIdle: (row) =>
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
      return {
        events: [],
        cwd: textAt(row, "cwd"),
        session: textAt(row, "id"),
      };
    }
    const id = idWithTime(row, "id");
    if (type === "custom_message") {
      return { id, events: hookEventsIn(textIn(valueAt(row, "content"))) };
    }
    if (type === "message") {
      return { id, events: rawEventsIn(valueAt(row, "message")) };
    }
  },
  effectOf: (row) => ({ id: textAt(row, "id"), changes: changesIn(row) }),
};

function changesIn(row: unknown): Change[] {
  const type = textAt(row, "type");
  if (type === "compaction") return [{ kind: "loss" }];
  const isResult = textAt(row, "message", "role") === "toolResult";
  const content = isResult
    ? valueAt(row, "message", "content")
    : type === "custom_message" && valueAt(row, "content");
  const text = textIn(content);
  return [...branchFrom(row, "parentId"), { kind: "text", text }];
}

function rawEventsIn(message: unknown): RawEvent[] {
  const at = (key: string) => valueAt(message, key);
  switch (at("role")) {
    case "user":
      return [
        { kind: "prompt", text: textIn(at("content")) },
        ...typedSkillIn(textIn(at("content")), /^<skill name="([^"]+)"/),
      ];
    case "assistant":
      return partsAt(message, "content")
        .filter((part) => textAt(part, "type") === "toolCall")
        .map((part) => toolCall(part, ["id", "name", "arguments"]));
    case "toolResult": {
      const output = textIn(at("content"));
      // pi refuses no call, so a command with an error has run. Its code is in the text.
      const code = /exited with code (\d+)/.exec(output.slice(-99))?.[1] ?? 1;
      const outcome = at("isError") && Number(code);
      const result = toolResult(at("toolCallId"), outcome, output);
      return [result, ...hookEventsIn(output)];
    }
  }
  return [];
}
