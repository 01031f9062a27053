// Reads Claude Code's transcripts.
import { isTaskNotification } from "../../harnesses/harness.ts";
import { getList, getString, getValue } from "../../text/data.ts";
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

export const CLAUDE_CODE_READER: TranscriptReader = {
  folders: ["projects"],
  files: /^[^/]+\/(?:[^/]+\/subagents\/(?:.*\/)?agent-)?[^/]+\.jsonl$/,
  otherFiles: [MEMORY_FOLDER, SESSION_FOLDER, INDEX_FILE],
  skips: /^\{"type":"(?:api-request|call-started|queue-operation)/,
  needsNoPrompt: (row) =>
    getValue(row, "isMeta") === true ||
    BOOKKEEPING_TYPE.test(getString(row, "type") ?? ""),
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
  createRowParser: () => (row) => ({
    id: readIdWithTime(row, "uuid"),
    cwd: getString(row, "cwd"),
    session: getString(row, "sessionId"),
    events: readClaudeEvents(row),
  }),
  readEffect(row) {
    if (getValue(row, "isSidechain")) return undefined;
    return { id: getString(row, "uuid"), changes: readClaudeChanges(row) };
  },
  dropsUnanswered: true,
};

/** Only a prompt or a start can leave the branch. Parallel tool calls fork too, but all are kept. */
function readClaudeChanges(row: unknown): HistoryChange[] {
  const type = getString(row, "type");
  if (type === "assistant") return [{ kind: "answer" }];
  if (getString(row, "subtype") === "compact_boundary") {
    return [{ kind: "loss" }];
  }
  if (type === "user") {
    const isResult = getList(row, "message", "content")
      .some((part) => getString(part, "type") === "tool_result");
    return isResult ? [] : readParent(row, "parentUuid");
  }
  const isStart = getString(row, "attachment", "hookEvent") === "SessionStart";
  const changes = isStart ? readParent(row, "parentUuid") : [];
  const text = readHookAttachment(row);
  if (text) changes.push({ kind: "text", text, needsNoAnswer: isStart });
  return changes;
}

function readHookAttachment(row: unknown): string {
  const attachment = getValue(row, "attachment");
  if (getString(attachment, "type") !== "hook_additional_context") return "";
  return joinParts(getValue(attachment, "content"));
}

function readClaudeEvents(row: unknown): RawEvent[] {
  const type = getString(row, "type");
  if (type === "attachment") return findHookEvents(readHookAttachment(row));
  const isMessage = type === "user" || type === "assistant";
  if (!isMessage || getValue(row, "isMeta")) return [];
  const parts = requireParts(row, "message", "content");
  const calls = parts.flatMap((part): RawEvent | [] => {
    const type = getValue(part, "type");
    if (type === "tool_use") return toCallEvent(part, ["id", "name", "input"]);
    if (type !== "tool_result") return [];
    const output = joinParts(getValue(part, "content"));
    const code = Number(/^Exit code (\d+)/.exec(output)?.[1]);
    const outcome = getValue(part, "is_error") && (code || true);
    return toResultEvent(getValue(part, "tool_use_id"), outcome, output);
  });
  const text = joinParts(parts);
  if (type === "assistant" || calls.length > 0 || isTaskNotification(text)) {
    return calls;
  }
  return [
    // A subagent's prompt is written by its parent, and no hook sees it.
    { kind: "prompt", text: getValue(row, "isSidechain") ? "" : text },
    ...findTypedSkill(text, SLASH_COMMAND_TAG),
  ];
}
