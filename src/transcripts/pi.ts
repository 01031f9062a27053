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

export const PI_READER: Reader = {
  folder: "sessions",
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
  read(row) {
    const type = textAt(row, "type");
    if (type === "session") {
      return { steps: [], cwd: textAt(row, "cwd"), session: textAt(row, "id") };
    }
    const id = stamped(row, "id");
    if (type === "custom_message") {
      return { id, steps: suggestionsIn(textIn(valueAt(row, "content"))) };
    }
    if (type === "message") {
      return { id, steps: stepsIn(valueAt(row, "message")) };
    }
  },
};

function stepsIn(message: unknown): Step[] {
  const at = (key: string) => valueAt(message, key);
  switch (at("role")) {
    case "user":
      return [
        { kind: "prompt" },
        ...typedIn(textIn(at("content")), /^<skill name="([^"]+)"/),
      ];
    case "assistant":
      return partsAt(message, "content").filter((part) =>
        textAt(part, "type") === "toolCall"
      )
        .map((part) =>
          toolCall(
            valueAt(part, "id"),
            valueAt(part, "name"),
            valueAt(part, "arguments"),
          )
        );
    case "toolResult":
      return [
        toolResult(at("toolCallId"), at("isError"), textIn(at("content"))),
      ];
  }
  return [];
}
