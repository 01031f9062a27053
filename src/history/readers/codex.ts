// Reads Codex's transcripts. Most of its models call tools from JavaScript, which
// is hard to read, so this uses the rows for completed items, which all models have.
import { child, fromFileUrl, resolve } from "../../host/paths.ts";
import { tryListFolder } from "../../host/read.ts";
import { getString, getValue } from "../../text/data.ts";
import {
  argvToShellLine,
  isLegacyCodex,
  LegacyCodexParser,
} from "./codex_legacy.ts";
import {
  findHookEvents,
  findTypedSkill,
  type HistoryChange,
  joinParts,
  type ParsedRow,
  type RawEvent,
  requireParts,
  type TranscriptReader,
} from "./reader.ts";

export const CODEX_READER: TranscriptReader = {
  folders: ["sessions", "archived_sessions"],
  files: /(?:^|\/)rollout-[^/]*\.jsonl$/,
  skips: /^[^[]{0,99}"type":"response_item","payload":\{"type":"reasoning"/,
  needsNoPrompt(row) {
    const type = getString(row, "type") ?? "";
    const payload = getValue(row, "payload");
    const kind = getString(payload, "role") ?? getString(payload, "type") ?? "";
    return ["session_meta", "turn_context", "world_state"].includes(type) ||
      ["developer", "thread_settings_applied", "task_started"].includes(kind);
  },
  // Only the legacy format has tool calls.
  tools: {
    exec_command: ["command", "cmd"],
    shell_command: ["command", "command"],
    shell: ["command", "cmd"],
    apply_patch: ["edit", "path"],
  },
  createRowParser() {
    let legacy: LegacyCodexParser | undefined;
    let hasHeader = false;
    return (row) => {
      const payload = getValue(row, "payload");
      if (getString(row, "type") === "session_meta") {
        // A fork repeats its parent's header after its own.
        if (!hasHeader && isLegacyCodex(payload)) {
          legacy = new LegacyCodexParser();
        }
        hasHeader = true;
        return readCodexHeader(payload);
      }
      const isItem = !legacy && getString(payload, "type") === "item_completed";
      const item = isItem && getValue(payload, "item");
      if (item) {
        return { id: getString(item, "id"), events: readCodexItem(item) };
      }
      const role = getString(payload, "role");
      if (role !== "developer" && role !== "user") return legacy?.read(payload);
      const text = joinParts(getValue(payload, "content"));
      return {
        id: getString(payload, "id") ??
          (legacy && `${legacy.prompts}: ${text}`),
        events: role === "user"
          ? findTypedSkill(text, /^<skill>\n<name>([^<]+)/)
          : findHookEvents(text),
      };
    };
  },
  readEffect: (row, path) => ({ changes: readCodexChanges(row, path) }),
};

function readCodexChanges(row: unknown, path: string): HistoryChange[] {
  const payload = getValue(row, "payload");
  const type = getString(row, "type");
  const isRollback = getString(payload, "type") === "thread_rolled_back";
  if (type === "compacted" || isRollback) return [{ kind: "loss" }];
  if (getString(payload, "role") === "developer") {
    return [{ kind: "text", text: joinParts(getValue(payload, "content")) }];
  }
  if (type !== "session_meta") return [];
  // A fork or a rewind starts a new file, which names the part of the old one that is kept.
  const thread = getString(payload, "history_base", "thread_id");
  const base = thread && findThread(resolve(path, "../../../.."), thread);
  const size = Number(getValue(payload, "history_base", "end_byte_offset"));
  return base ? [{ kind: "base", path: base, size }] : [];
}

/** Searches the folders by year, month and day, the latest first. */
function findThread(folder: string, id: string, depth = 0): string | undefined {
  for (const { name, kind } of tryListFolder(folder).reverse()) {
    const path = child(folder, name);
    if (kind === "file" && name.endsWith(`${id}.jsonl`)) return path;
    const isDate = kind === "folder" && depth < 3 && /^\d+$/.test(name);
    const found = isDate && findThread(path, id, depth + 1);
    if (found) return found;
  }
}

function readCodexHeader(meta: unknown): ParsedRow {
  const own = getString(meta, "id") ?? "";
  const spawner = getString(meta, "parent_thread_id") ??
    getString(meta, "source", "subagent", "thread_spawn", "parent_thread_id");
  const session = getString(meta, "session_id");
  return {
    events: [],
    cwd: getString(meta, "cwd"),
    repository: getString(meta, "git", "repository_url"),
    session: (session !== own && session) || spawner || own,
    lineage: { own, parent: getString(meta, "forked_from_id") ?? spawner },
  };
}

function readCodexItem(item: unknown): RawEvent[] {
  const type = getString(item, "type");
  if (type === "UserMessage") {
    return [{ kind: "prompt", text: joinParts(getValue(item, "content")) }];
  }
  if (type === "FileChange") {
    const paths = Object.keys(getValue(item, "changes") ?? {});
    if (paths.length === 0) paths.push("");
    return paths.map((path) => ({ kind: "edit", path }));
  }
  if (type !== "CommandExecution") return [];
  const words = requireParts(item, "command").map((word) => joinParts([word]));
  const cwd = getString(item, "cwd");
  const code = getValue(item, "exit_code");
  return [{
    kind: "command",
    command: argvToShellLine(words),
    cwd: cwd?.startsWith("file:") ? fromFileUrl(new URL(cwd)) : cwd,
    failed: getString(item, "status") !== "completed" || Boolean(code),
    exitCode: typeof code === "number" ? code : undefined,
    output: getString(item, "aggregated_output") ?? "",
  }];
}
