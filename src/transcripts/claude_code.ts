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

export const CLAUDE_CODE_READER: Reader = {
  folder: "projects",
  files: /^[^/]+\/(?:[^/]+\/subagents\/(?:.*\/)?agent-)?[^/]+\.jsonl$/,
  skips: /^\{"type":"(?:api-request|call-started|queue-operation)/,
  isIdle: (row) =>
    valueAt(row, "isMeta") === true ||
    /^(?:summary|system|attachment|file-history-.*|.*mode|.*title|agent-.*|last-prompt|atis-latch|tools-used|cost-state|api-request.*|call-started|queue-operation)$/
      .test(textAt(row, "type") ?? ""),
  tools: {
    Bash: ["command", "command"],
    PowerShell: ["command", "command"],
    Read: ["read", "file_path"],
    Skill: ["skill", "skill"],
    Edit: ["edit", "file_path"],
    MultiEdit: ["edit", "file_path"],
    Write: ["edit", "file_path"],
    NotebookEdit: ["edit", "notebook_path"],
  },
  read: (row) => ({
    id: stamped(row, "uuid"),
    cwd: textAt(row, "cwd"),
    session: textAt(row, "sessionId"),
    steps: stepsIn(row),
  }),
};

function stepsIn(row: unknown): Step[] {
  const type = textAt(row, "type");
  if (type === "attachment") {
    const isHooks =
      textAt(row, "attachment", "type") === "hook_additional_context";
    return isHooks
      ? suggestionsIn(textIn(valueAt(row, "attachment", "content")))
      : [];
  }
  if ((type !== "user" && type !== "assistant") || valueAt(row, "isMeta")) {
    return [];
  }
  const parts = partsAt(row, "message", "content");
  const calls = parts.flatMap((part) => {
    const at = (key: string) => valueAt(part, key);
    if (at("type") === "tool_use") {
      return toolCall(at("id"), at("name"), at("input"));
    }
    return at("type") === "tool_result"
      ? toolResult(at("tool_use_id"), at("is_error"), textIn(at("content")))
      : [];
  });
  const text = textIn(parts);
  if (type === "assistant" || calls.length > 0 || isNotice(text)) return calls;
  return [
    { kind: "prompt" },
    ...typedIn(
      text,
      /^(?=<command-)[^]{0,300}?<command-name>\/?([^<]+)<\/command-name>/,
    ),
  ];
}
