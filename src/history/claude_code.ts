import { isNotice } from "../harnesses/harness.ts";
import { listAt, textAt, valueAt } from "../text/mapping.ts";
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

export const CLAUDE_CODE_READER: Reader = {
  folders: ["projects"],
  companions:
    /^[^/]+\/(?:memory|[^/]+\/(?:tool-results|session-memory|workflows))$|(?:\.meta\.json|sessions-index\.json|journal\.jsonl)$/,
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
  start: () => (row) => ({
    id: idWithTime(row, "uuid"),
    cwd: textAt(row, "cwd"),
    session: textAt(row, "sessionId"),
    events: rawEventsIn(row),
  }),
  effectOf: (row) =>
    valueAt(row, "isSidechain")
      ? undefined
      : { id: textAt(row, "uuid"), changes: changesIn(row) },
  dropsUnanswered: true,
};

/** Only a prompt or a start can leave the branch. Parallel tool calls fork too, and all stay. */
function changesIn(row: unknown): Change[] {
  const type = textAt(row, "type");
  if (type === "assistant") return [{ kind: "answer" }];
  if (textAt(row, "subtype") === "compact_boundary") return [{ kind: "loss" }];
  if (type === "user") {
    const isResult = listAt(row, "message", "content").some((part) =>
      textAt(part, "type") === "tool_result"
    );
    return isResult ? [] : branchFrom(row, "parentUuid");
  }
  const isStart = textAt(row, "attachment", "hookEvent") === "SessionStart";
  const branch = isStart ? branchFrom(row, "parentUuid") : [];
  const text = hookTextIn(row);
  return text
    ? [...branch, { kind: "text", text, needsNoAnswer: isStart }]
    : branch;
}

function hookTextIn(row: unknown): string {
  return textAt(row, "attachment", "type") === "hook_additional_context"
    ? textIn(valueAt(row, "attachment", "content"))
    : "";
}

function rawEventsIn(row: unknown): RawEvent[] {
  const type = textAt(row, "type");
  if (type === "attachment") return hookEventsIn(hookTextIn(row));
  if ((type !== "user" && type !== "assistant") || valueAt(row, "isMeta")) {
    return [];
  }
  const parts = partsAt(row, "message", "content");
  const calls = parts.flatMap((part) => {
    const at = (key: string) => valueAt(part, key);
    if (at("type") === "tool_use") {
      return toolCall(part, ["id", "name", "input"]);
    }
    if (at("type") !== "tool_result") return [];
    const output = textIn(at("content"));
    const code = Number(/^Exit code (\d+)/.exec(output)?.[1]);
    return toolResult(
      at("tool_use_id"),
      at("is_error") && (code || true),
      output,
    );
  });
  const text = textIn(parts);
  if (type === "assistant" || calls.length > 0 || isNotice(text)) return calls;
  return [
    // A subagent's prompt is written by its parent, and no hook sees it.
    { kind: "prompt", text: valueAt(row, "isSidechain") ? "" : text },
    ...typedSkillIn(
      text,
      /^(?=<command-)[^]{0,300}?<command-name>\/?([^<]+)<\/command-name>/,
    ),
  ];
}
