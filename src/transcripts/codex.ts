// Most of its models call tools from JavaScript, so calls are read from the
// items that it completes, which are the same either way.
import { fromFileUrl } from "../host/paths.ts";
import { textAt, valueAt } from "../text/mapping.ts";
import { shellWord } from "../text/shell.ts";
import {
  partsAt,
  type Reader,
  type Row,
  type Step,
  suggestionsIn,
  textIn,
  typedIn,
} from "./reader.ts";

export const CODEX_READER: Reader = {
  folder: "sessions",
  files: /(?:^|\/)rollout-[^/]*\.jsonl$/,
  skips:
    /^[^[]{0,99}"type":"response_item","payload":\{"type":"(?:\w+_output|reasoning)"/,
  isIdle: (row) =>
    /^(?:session_meta|turn_context|world_state)$/.test(
      textAt(row, "type") ?? "",
    ) ||
    /^(?:developer|thread_settings_applied|task_started)$/.test(
      textAt(row, "payload", "role") ?? textAt(row, "payload", "type") ?? "",
    ),
  tools: {},
  read(row) {
    const payload = valueAt(row, "payload");
    if (textAt(row, "type") === "session_meta") return metaOf(payload);
    const item = textAt(payload, "type") === "item_completed" &&
      valueAt(payload, "item");
    if (item) return { id: textAt(item, "id"), steps: stepsOf(item) };
    const text = textIn(valueAt(payload, "content"));
    const role = textAt(payload, "role");
    if (role === "developer") {
      return { id: textAt(payload, "id"), steps: suggestionsIn(text) };
    }
    if (role === "user") {
      return {
        id: textAt(payload, "id"),
        steps: typedIn(text, /^<skill>\n<name>([^<]+)/),
      };
    }
  },
};

function metaOf(meta: unknown): Row {
  const own = textAt(meta, "id") ?? "";
  const spawner = textAt(meta, "parent_thread_id") ??
    textAt(meta, "source", "subagent", "thread_spawn", "parent_thread_id");
  const session = textAt(meta, "session_id");
  return {
    steps: [],
    cwd: textAt(meta, "cwd"),
    session: (session !== own && session) || spawner || own,
    family: { own, parent: textAt(meta, "forked_from_id") ?? spawner },
  };
}

function stepsOf(item: unknown): Step[] {
  const type = textAt(item, "type");
  if (type === "UserMessage") return [{ kind: "prompt" }];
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
  const isWrapped = words.length === 1 ||
    /^-(?:l?c|command)$/i.test(words.at(-2) ?? "");
  const place = textAt(item, "cwd");
  const failed = textAt(item, "status") !== "completed" ||
    Boolean(valueAt(item, "exit_code"));
  const cwd = place?.startsWith("file:") ? fromFileUrl(new URL(place)) : place;
  const command = isWrapped ? words.at(-1)! : words.map(shellWord).join(" ");
  return [{
    kind: "command",
    command,
    cwd,
    failed,
    output: textAt(item, "aggregated_output") ?? "",
  }];
}
