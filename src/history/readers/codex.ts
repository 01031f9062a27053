// Reads Codex's transcripts. Most of its models call tools from JavaScript, which
// is hard to read, so this uses the rows for completed items, which all models have.
import { child, fromFileUrl, resolve } from "../../host/paths.ts";
import { tryListFolder } from "../../host/read.ts";
import { textAt, valueAt } from "../../text/mapping.ts";
import {
  type Change,
  findHookEvents,
  findTypedSkill,
  joinParts,
  type ParsedRow,
  type RawEvent,
  type Reader,
  requireParts,
} from "../reader.ts";
import {
  isLegacyCodex,
  LegacyCodexParser,
  unwrapShell,
} from "./codex_legacy.ts";

export const CODEX_READER: Reader = {
  folders: ["sessions", "archived_sessions"],
  files: /(?:^|\/)rollout-[^/]*\.jsonl$/,
  skips: /^[^[]{0,99}"type":"response_item","payload":\{"type":"reasoning"/,
  needsNoPrompt(row) {
    const type = textAt(row, "type") ?? "";
    const payload = valueAt(row, "payload");
    const kind = textAt(payload, "role") ?? textAt(payload, "type") ?? "";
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
  start() {
    let legacy: LegacyCodexParser | undefined;
    let hasHeader = false;
    return (row) => {
      const payload = valueAt(row, "payload");
      if (textAt(row, "type") === "session_meta") {
        // A fork repeats its parent's header after its own.
        if (!hasHeader && isLegacyCodex(payload)) {
          legacy = new LegacyCodexParser();
        }
        hasHeader = true;
        return readCodexHeader(payload);
      }
      const isItem = !legacy && textAt(payload, "type") === "item_completed";
      const item = isItem && valueAt(payload, "item");
      if (item) return { id: textAt(item, "id"), events: readCodexItem(item) };
      const role = textAt(payload, "role");
      if (role !== "developer" && role !== "user") return legacy?.read(payload);
      const text = joinParts(valueAt(payload, "content"));
      return {
        id: textAt(payload, "id") ?? (legacy && `${legacy.prompts}: ${text}`),
        events: role === "user"
          ? findTypedSkill(text, /^<skill>\n<name>([^<]+)/)
          : findHookEvents(text),
      };
    };
  },
  effectOf: (row, path) => ({ changes: readCodexChanges(row, path) }),
};

function readCodexChanges(row: unknown, path: string): Change[] {
  const payload = valueAt(row, "payload");
  const type = textAt(row, "type");
  const isRollback = textAt(payload, "type") === "thread_rolled_back";
  if (type === "compacted" || isRollback) return [{ kind: "loss" }];
  if (textAt(payload, "role") === "developer") {
    return [{ kind: "text", text: joinParts(valueAt(payload, "content")) }];
  }
  if (type !== "session_meta") return [];
  // A fork or a rewind starts a new file, which names the part of the old one that is kept.
  const thread = textAt(payload, "history_base", "thread_id");
  const base = thread && findThread(resolve(path, "../../../.."), thread);
  const size = Number(valueAt(payload, "history_base", "end_byte_offset"));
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
  const own = textAt(meta, "id") ?? "";
  const spawner = textAt(meta, "parent_thread_id") ??
    textAt(meta, "source", "subagent", "thread_spawn", "parent_thread_id");
  const session = textAt(meta, "session_id");
  return {
    events: [],
    cwd: textAt(meta, "cwd"),
    repository: textAt(meta, "git", "repository_url"),
    session: (session !== own && session) || spawner || own,
    lineage: { own, parent: textAt(meta, "forked_from_id") ?? spawner },
  };
}

function readCodexItem(item: unknown): RawEvent[] {
  const type = textAt(item, "type");
  if (type === "UserMessage") {
    return [{ kind: "prompt", text: joinParts(valueAt(item, "content")) }];
  }
  if (type === "FileChange") {
    const paths = Object.keys(valueAt(item, "changes") ?? {});
    if (paths.length === 0) paths.push("");
    return paths.map((path) => ({ kind: "edit", path }));
  }
  if (type !== "CommandExecution") return [];
  const words = requireParts(item, "command").map((word) => joinParts([word]));
  const cwd = textAt(item, "cwd");
  const code = valueAt(item, "exit_code");
  return [{
    kind: "command",
    command: unwrapShell(words),
    cwd: cwd?.startsWith("file:") ? fromFileUrl(new URL(cwd)) : cwd,
    failed: textAt(item, "status") !== "completed" || Boolean(code),
    exitCode: typeof code === "number" ? code : undefined,
    output: textAt(item, "aggregated_output") ?? "",
  }];
}
