// Reads Gemini CLI's transcripts.
import {
  basename,
  child,
  dirname,
  resolve,
  upwardFrom,
} from "../../host/paths.ts";
import { sha256 } from "../../host/sha256.ts";
import { readWhole } from "../../skills/read.ts";
import { readJsonc } from "../../text/jsonc.ts";
import { listAt, textAt, valueAt } from "../../text/mapping.ts";
import {
  type Change,
  findHookEvents,
  joinParts,
  joinPartsAndResponses,
  type ParsedRow,
  type RawEvent,
  type Reader,
  readResponseText,
  requireParts,
  toCallEvent,
  toResultEvent,
} from "../reader.ts";

export const GEMINI_READER: Reader = {
  folders: ["tmp"],
  files: /^[^/]+\/chats\/.*\.jsonl?$/,
  otherFiles: [/^[^/]+\/(?!chats(?:\/|$))/, /^[^/]+\.\w+$/],
  needsNoPrompt(row) {
    const isMetadata = ["$set", "$patch", "projectHash"]
      .some((key) => valueAt(row, key) !== undefined);
    return (isMetadata && !valueAt(row, "messages")) ||
      ["info", "warning", "error"].includes(textAt(row, "type") ?? "") ||
      isSessionContext(row);
  },
  findCwd(path, roots) {
    const chats = upwardFrom(path).find((one) => basename(one) === "chats")!;
    const folder = dirname(chats);
    const named = readWhole(child(folder, ".project_root")).text?.trim();
    if (named) return named;
    // Older versions name the folder by a hash of the project's path.
    const name = basename(folder);
    if (/^[\da-f]{64}$/.test(name)) {
      return roots?.find((root) => sha256(root) === name) ?? folder;
    }
    const { text = "" } = readWhole(resolve(folder, "../../projects.json"));
    const projects = valueAt(readJsonc(text), "projects") ?? {};
    return Object.entries(projects).find(([, other]) => other === name)?.[0];
  },
  tools: {
    run_shell_command: ["command", "command"],
    read_file: ["read", "file_path"],
    activate_skill: ["skill", "name"],
    write_file: ["edit", "file_path"],
    replace: ["edit", "file_path"],
  },
  start: (path) => (row) => readGeminiRow(row, path),
  effectOf: (row) => ({
    id: textAt(row, "id"),
    changes: readGeminiChanges(row),
  }),
};

/** A row whose key starts with `$` edits the history. An unknown one may have done anything. */
function readGeminiChanges(row: unknown): Change[] {
  if (textAt(row, "type") === "user") {
    return [{
      kind: "text",
      text: joinPartsAndResponses(valueAt(row, "content")),
    }];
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

function readGeminiRow(row: unknown, path: string): ParsedRow | undefined {
  const own = textAt(row, "sessionId");
  if (own) {
    // A subagent's file lies in a folder that is named after its parent.
    const folder = basename(dirname(path));
    const session = folder === "chats" ? own : folder;
    return { events: [], session, lineage: { own } };
  }
  const type = textAt(row, "type");
  if (type === "gemini") {
    return { events: listAt(row, "toolCalls").flatMap(readGeminiCall) };
  }
  if (type !== "user" || isSessionContext(row)) return undefined;
  const id = textAt(row, "id");
  const parts = requireParts(row, "content");
  if (parts.some((part) => valueAt(part, "functionResponse"))) {
    return { id, events: findHookEvents(joinPartsAndResponses(parts)) };
  }
  const text = joinParts(parts);
  return { id, events: [{ kind: "prompt", text }, ...findHookEvents(text)] };
}

function isSessionContext(row: unknown): boolean {
  return joinParts(valueAt(row, "content")).startsWith("<session_context>");
}

const OUTPUT_PREAMBLE =
  /^(?:<untrusted_context>\n)?(?:(?:Command|Directory): .*\n)*Output: /;

/** Gemini CLI writes a message again as each of its calls ends, so unfinished calls are skipped. */
function readGeminiCall(call: unknown): RawEvent[] {
  const status = textAt(call, "status");
  if (status !== "success" && status !== "error") return [];
  const event = toCallEvent(call, ["id", "name", "args"]);
  // Older versions call a file's path `absolute_path`.
  const path = textAt(event.input, "absolute_path");
  if (path) event.input = { file_path: path };
  const text = readResponseText(listAt(call, "result")[0]);
  const code = event.tool === "run_shell_command" &&
    /^Exit Code: (\d+)/m.exec(text.slice(-300))?.[1];
  const outcome = Number(code) || status === "error";
  const output = text.replace(OUTPUT_PREAMBLE, "");
  return [event, toResultEvent(textAt(call, "id"), outcome, output)];
}
