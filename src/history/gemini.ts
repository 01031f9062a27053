import {
  basename,
  child,
  dirname,
  resolve,
  upwardFrom,
} from "../host/paths.ts";
import { sha256 } from "../host/sha256.ts";
import { readWhole } from "../skills/read.ts";
import { readJsonc } from "../text/jsonc.ts";
import { listAt, textAt, valueAt } from "../text/mapping.ts";
import {
  type Change,
  hookEventsIn,
  partsAt,
  type RawEvent,
  type Reader,
  textIn,
  textWithResults,
  toolCall,
  toolResult,
} from "./reader.ts";

export const GEMINI_READER: Reader = {
  folders: ["tmp"],
  companions: /^[^/]+\/(?!chats(?:\/|$))|^[^/]+\.\w+$/,
  files: /^[^/]+\/chats\/.*\.jsonl?$/,
  isIdle: (row) =>
    ["$set", "$patch", "projectHash"].some((key) =>
      valueAt(row, key) !== undefined && !valueAt(row, "messages")
    ) ||
    /^(?:info|warning|error)$/.test(textAt(row, "type") ?? "") ||
    isContext(row),
  cwdOf(path, roots) {
    const folder = dirname(
      upwardFrom(path).find((folder) => basename(folder) === "chats")!,
    );
    const named = readWhole(child(folder, ".project_root")).text?.trim();
    if (named) return named;
    // Older versions name the folder by a hash of the project's path.
    if (/^[\da-f]{64}$/.test(basename(folder))) {
      return roots?.find((root) => sha256(root) === basename(folder)) ?? folder;
    }
    const projects = valueAt(
      readJsonc(readWhole(resolve(folder, "../../projects.json")).text ?? ""),
      "projects",
    );
    return Object.entries(projects ?? {}).find(([, name]) =>
      name === basename(folder)
    )?.[0];
  },
  tools: {
    run_shell_command: ["command", "command"],
    read_file: ["read", "file_path"],
    activate_skill: ["skill", "name"],
    write_file: ["edit", "file_path"],
    replace: ["edit", "file_path"],
  },
  start: (path) => (row) => {
    const own = textAt(row, "sessionId");
    // A subagent's file lies in a folder that is named after its parent.
    const folder = basename(dirname(path));
    if (own) {
      return {
        events: [],
        session: folder === "chats" ? own : folder,
        family: { own },
      };
    }
    if (textAt(row, "type") === "gemini") {
      return { events: listAt(row, "toolCalls").flatMap(rawEventsOf) };
    }
    if (textAt(row, "type") !== "user" || isContext(row)) return undefined;
    const parts = partsAt(row, "content");
    if (parts.some((part) => valueAt(part, "functionResponse"))) {
      const events = hookEventsIn(textWithResults(parts));
      return { id: textAt(row, "id"), events };
    }
    const text = textIn(parts);
    return {
      id: textAt(row, "id"),
      events: [{ kind: "prompt", text }, ...hookEventsIn(text)],
    };
  },
  effectOf: (row) => ({ id: textAt(row, "id"), changes: changesIn(row) }),
};

/** A row whose key starts with `$` edits the history. One that we do not know may do anything. */
function changesIn(row: unknown): Change[] {
  if (textAt(row, "type") === "user") {
    return [{ kind: "text", text: textWithResults(valueAt(row, "content")) }];
  }
  const [key = ""] = Object.keys(row ?? {});
  const edit = valueAt(row, key);
  if (key === "$rewindTo") return [{ kind: "rewind", row: String(edit) }];
  if (key === "$patch") {
    return [{ kind: "removal", rows: listAt(edit, "removeIds").map(String) }];
  }
  const isHarmless = !key.startsWith("$") ||
    (key === "$set" && !valueAt(edit, "messages"));
  return isHarmless ? [] : [{ kind: "loss" }];
}

function isContext(row: unknown): boolean {
  return textIn(valueAt(row, "content")).startsWith("<session_context>");
}

/** Gemini CLI writes a message again as each of its calls ends, so unfinished calls are skipped. */
function rawEventsOf(call: unknown): RawEvent[] {
  const [id, status] = [textAt(call, "id"), textAt(call, "status")];
  if (status !== "success" && status !== "error") return [];
  const response = valueAt(
    listAt(call, "result")[0],
    "functionResponse",
    "response",
  );
  const text = textAt(response, "output") ?? textAt(response, "error") ?? "";
  const code = textAt(call, "name") === "run_shell_command" &&
    /^Exit Code: (\d+)/m.exec(text.slice(-300))?.[1];
  const output = text.replace(
    /^(?:<untrusted_context>\n)?(?:(?:Command|Directory): .*\n)*Output: /,
    "",
  );
  // Older versions call a file's path `absolute_path`.
  const file_path = textAt(call, "args", "absolute_path");
  const renamed = file_path && { ...call as object, args: { file_path } };
  return [
    toolCall(renamed || call, ["id", "name", "args"]),
    toolResult(id, Number(code) || status === "error", output),
  ];
}
