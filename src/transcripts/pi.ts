import { textAt, valueAt } from "../text/mapping.ts";
import {
  idWithTime,
  partsAt,
  type RawEvent,
  type Reader,
  suggestionsIn,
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
      return { id, events: suggestionsIn(textIn(valueAt(row, "content"))) };
    }
    if (type === "message") {
      return { id, events: rawEventsIn(valueAt(row, "message")) };
    }
  },
};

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
    case "toolResult":
      return [
        toolResult(at("toolCallId"), at("isError"), textIn(at("content"))),
      ];
  }
  return [];
}
