// Most Codex models call tools from JavaScript, where the calls are hard to read.
// The rows for completed items are the same for every model, so we read those.
import { child, fromFileUrl, resolve } from "../host/paths.ts";
import { tryListFolder } from "../host/read.ts";
import { textAt, valueAt } from "../text/mapping.ts";
import {
  commandLineOf,
  isLegacy,
  LEGACY_TOOLS,
  LegacyRows,
} from "./codex_legacy.ts";
import {
  type Change,
  hookEventsIn,
  partsAt,
  type RawEvent,
  type Reader,
  type Row,
  textIn,
  typedSkillIn,
} from "./reader.ts";

export const CODEX_READER: Reader = {
  folders: ["sessions", "archived_sessions"],
  files: /(?:^|\/)rollout-[^/]*\.jsonl$/,
  skips: /^[^[]{0,99}"type":"response_item","payload":\{"type":"reasoning"/,
  isIdle: (row) =>
    /^(?:session_meta|turn_context|world_state)$/.test(
      textAt(row, "type") ?? "",
    ) ||
    /^(?:developer|thread_settings_applied|task_started)$/.test(
      textAt(row, "payload", "role") ?? textAt(row, "payload", "type") ?? "",
    ),
  tools: LEGACY_TOOLS,
  start() {
    let legacy: LegacyRows | undefined;
    let hasHeader = false;
    return (row) => {
      const payload = valueAt(row, "payload");
      if (textAt(row, "type") === "session_meta") {
        // A fork repeats its parent's header after its own.
        if (!hasHeader && isLegacy(payload)) legacy = new LegacyRows();
        hasHeader = true;
        return headerRow(payload);
      }
      const item = !legacy && textAt(payload, "type") === "item_completed" &&
        valueAt(payload, "item");
      if (item) return { id: textAt(item, "id"), events: rawEventsOf(item) };
      const role = textAt(payload, "role");
      if (role !== "developer" && role !== "user") return legacy?.read(payload);
      const text = textIn(valueAt(payload, "content"));
      return {
        id: textAt(payload, "id") ?? (legacy && `${legacy.prompts}: ${text}`),
        events: role === "user"
          ? typedSkillIn(text, /^<skill>\n<name>([^<]+)/)
          : hookEventsIn(text),
      };
    };
  },
  effectOf: (row, path) => ({ changes: changesIn(row, path) }),
};

function changesIn(row: unknown, path: string): Change[] {
  const payload = valueAt(row, "payload");
  const type = textAt(row, "type");
  if (
    type === "compacted" || textAt(payload, "type") === "thread_rolled_back"
  ) {
    return [{ kind: "loss" }];
  }
  if (textAt(payload, "role") === "developer") {
    return [{ kind: "text", text: textIn(valueAt(payload, "content")) }];
  }
  // A fork or a rewind starts a new file, which names the part of the old one that stays.
  const thread = type === "session_meta" &&
    textAt(payload, "history_base", "thread_id");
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

function headerRow(meta: unknown): Row {
  const own = textAt(meta, "id") ?? "";
  const spawner = textAt(meta, "parent_thread_id") ??
    textAt(meta, "source", "subagent", "thread_spawn", "parent_thread_id");
  const session = textAt(meta, "session_id");
  return {
    events: [],
    cwd: textAt(meta, "cwd"),
    repository: textAt(meta, "git", "repository_url"),
    session: (session !== own && session) || spawner || own,
    family: { own, parent: textAt(meta, "forked_from_id") ?? spawner },
  };
}

function rawEventsOf(item: unknown): RawEvent[] {
  const type = textAt(item, "type");
  if (type === "UserMessage") {
    return [{ kind: "prompt", text: textIn(valueAt(item, "content")) }];
  }
  if (type === "FileChange") {
    const paths = Object.keys(valueAt(item, "changes") ?? {});
    return (paths.length > 0 ? paths : [""]).map((path) => ({
      kind: "edit",
      path,
    }));
  }
  if (type !== "CommandExecution") return [];
  const words = partsAt(item, "command").map((word) =>
    textAt(word) ?? textIn([word])
  );
  const place = textAt(item, "cwd");
  const code = valueAt(item, "exit_code");
  const exitCode = typeof code === "number" ? code : undefined;
  const failed = textAt(item, "status") !== "completed" || Boolean(code);
  const cwd = place?.startsWith("file:") ? fromFileUrl(new URL(place)) : place;
  const command = commandLineOf(words);
  const output = textAt(item, "aggregated_output") ?? "";
  return [{ kind: "command", command, cwd, failed, exitCode, output }];
}
