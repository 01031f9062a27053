// Reads Claude Code's transcripts.
import { isNotice } from "../../harnesses/harness.ts";
import { listAt, textAt, valueAt } from "../../text/mapping.ts";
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

const MEMORY_FOLDER = /^[^/]+\/memory$/;
const SESSION_FOLDER =
  /^[^/]+\/[^/]+\/(?:tool-results|session-memory|workflows)$/;
const INDEX_FILE = /(?:\.meta\.json|sessions-index\.json|journal\.jsonl)$/;

const BOOKKEEPING_TYPES = [
  "summary|system|attachment|last-prompt|atis-latch|tools-used|cost-state",
  "file-history-.*|.*mode|.*title|agent-.*",
  "api-request.*|call-started|queue-operation",
];
const BOOKKEEPING_TYPE = new RegExp(`^(?:${BOOKKEEPING_TYPES.join("|")})$`);

const SLASH_COMMAND_TAG =
  /^(?=<command-)[^]{0,300}?<command-name>\/?([^<]+)<\/command-name>/;

export const CLAUDE_CODE_READER: Reader = {
  folders: ["projects"],
  files: /^[^/]+\/(?:[^/]+\/subagents\/(?:.*\/)?agent-)?[^/]+\.jsonl$/,
  otherFiles: [MEMORY_FOLDER, SESSION_FOLDER, INDEX_FILE],
  skips: /^\{"type":"(?:api-request|call-started|queue-operation)/,
  needsNoPrompt: (row) =>
    valueAt(row, "isMeta") === true ||
    BOOKKEEPING_TYPE.test(textAt(row, "type") ?? ""),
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
    id: readIdWithTime(row, "uuid"),
    cwd: textAt(row, "cwd"),
    session: textAt(row, "sessionId"),
    events: readClaudeEvents(row),
  }),
  effectOf(row) {
    if (valueAt(row, "isSidechain")) return undefined;
    return { id: textAt(row, "uuid"), changes: readClaudeChanges(row) };
  },
  dropsUnanswered: true,
};

/** Only a prompt or a start can leave the branch. Parallel tool calls fork too, but all are kept. */
function readClaudeChanges(row: unknown): Change[] {
  const type = textAt(row, "type");
  if (type === "assistant") return [{ kind: "answer" }];
  if (textAt(row, "subtype") === "compact_boundary") return [{ kind: "loss" }];
  if (type === "user") {
    const isResult = listAt(row, "message", "content")
      .some((part) => textAt(part, "type") === "tool_result");
    return isResult ? [] : readParent(row, "parentUuid");
  }
  const isStart = textAt(row, "attachment", "hookEvent") === "SessionStart";
  const changes = isStart ? readParent(row, "parentUuid") : [];
  const text = readHookAttachment(row);
  if (text) changes.push({ kind: "text", text, needsNoAnswer: isStart });
  return changes;
}

function readHookAttachment(row: unknown): string {
  const attachment = valueAt(row, "attachment");
  if (textAt(attachment, "type") !== "hook_additional_context") return "";
  return joinParts(valueAt(attachment, "content"));
}

function readClaudeEvents(row: unknown): RawEvent[] {
  const type = textAt(row, "type");
  if (type === "attachment") return findHookEvents(readHookAttachment(row));
  const isMessage = type === "user" || type === "assistant";
  if (!isMessage || valueAt(row, "isMeta")) return [];
  const parts = requireParts(row, "message", "content");
  const calls = parts.flatMap((part): RawEvent | [] => {
    const type = valueAt(part, "type");
    if (type === "tool_use") return toCallEvent(part, ["id", "name", "input"]);
    if (type !== "tool_result") return [];
    const output = joinParts(valueAt(part, "content"));
    const code = Number(/^Exit code (\d+)/.exec(output)?.[1]);
    const outcome = valueAt(part, "is_error") && (code || true);
    return toResultEvent(valueAt(part, "tool_use_id"), outcome, output);
  });
  const text = joinParts(parts);
  if (type === "assistant" || calls.length > 0 || isNotice(text)) return calls;
  return [
    // A subagent's prompt is written by its parent, and no hook sees it.
    { kind: "prompt", text: valueAt(row, "isSidechain") ? "" : text },
    ...findTypedSkill(text, SLASH_COMMAND_TAG),
  ];
}
