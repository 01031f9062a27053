// Reads Gemini CLI's transcripts.
import {
  basename,
  child,
  dirname,
  folderAndParents,
  resolve,
} from "../../host/paths.ts";
import { sha256 } from "../../host/runtime.ts";
import { tryReadTextFile } from "../../skills/read.ts";
import { getList, getString, getValue, readJsonc } from "../../text/data.ts";
import {
  findHookEvents,
  type HistoryChange,
  joinParts,
  joinPartsAndResponses,
  type ParsedRow,
  type RawEvent,
  readResponseText,
  requireParts,
  toCallEvent,
  toResultEvent,
  type TranscriptReader,
} from "./reader.ts";

export const GEMINI_READER: TranscriptReader = {
  folders: ["tmp"],
  files: /^[^/]+\/chats\/.*\.jsonl?$/,
  otherFiles: [/^[^/]+\/(?!chats(?:\/|$))/, /^[^/]+\.\w+$/],
  needsNoPrompt(row) {
    const isMetadata = ["$set", "$patch", "projectHash"]
      .some((key) => getValue(row, key) !== undefined);
    return (isMetadata && !getValue(row, "messages")) ||
      ["info", "warning", "error"].includes(getString(row, "type") ?? "") ||
      isSessionContext(row);
  },
  findCwd(path, roots) {
    const chats = folderAndParents(path).find((one) =>
      basename(one) === "chats"
    )!;
    const folder = dirname(chats);
    const named = tryReadTextFile(child(folder, ".project_root")).text?.trim();
    if (named) return named;
    // Older versions name the folder by a hash of the project's path.
    const name = basename(folder);
    if (/^[\da-f]{64}$/.test(name)) {
      return roots?.find((root) => sha256(root) === name) ?? folder;
    }
    const { text = "" } = tryReadTextFile(
      resolve(folder, "../../projects.json"),
    );
    const projects = getValue(readJsonc(text), "projects") ?? {};
    return Object.entries(projects).find(([, other]) => other === name)?.[0];
  },
  tools: {
    run_shell_command: ["command", "command"],
    read_file: ["read", "file_path"],
    activate_skill: ["skill", "name"],
    write_file: ["edit", "file_path"],
    replace: ["edit", "file_path"],
  },
  createRowParser: (path) => (row) => readGeminiRow(row, path),
  readEffect: (row) => ({
    id: getString(row, "id"),
    changes: readGeminiChanges(row),
  }),
};

/** A row whose key starts with `$` edits the history. An unknown one may have done anything. */
function readGeminiChanges(row: unknown): HistoryChange[] {
  if (getString(row, "type") === "user") {
    return [{
      kind: "text",
      text: joinPartsAndResponses(getValue(row, "content")),
    }];
  }
  const [key = ""] = Object.keys(row ?? {});
  const edit = getValue(row, key);
  if (key === "$rewindTo") return [{ kind: "rewind", row: String(edit) }];
  if (key === "$patch") {
    return [{ kind: "removal", rows: getList(edit, "removeIds").map(String) }];
  }
  const isHarmless = !key.startsWith("$") ||
    (key === "$set" && !getValue(edit, "messages"));
  return isHarmless ? [] : [{ kind: "loss" }];
}

function readGeminiRow(row: unknown, path: string): ParsedRow | undefined {
  const own = getString(row, "sessionId");
  if (own) {
    // A subagent's file lies in a folder that is named after its parent.
    const folder = basename(dirname(path));
    const session = folder === "chats" ? own : folder;
    return { events: [], session, lineage: { own } };
  }
  const type = getString(row, "type");
  if (type === "gemini") {
    return { events: getList(row, "toolCalls").flatMap(readGeminiCall) };
  }
  if (type !== "user" || isSessionContext(row)) return undefined;
  const id = getString(row, "id");
  const parts = requireParts(row, "content");
  if (parts.some((part) => getValue(part, "functionResponse"))) {
    return { id, events: findHookEvents(joinPartsAndResponses(parts)) };
  }
  const text = joinParts(parts);
  return { id, events: [{ kind: "prompt", text }, ...findHookEvents(text)] };
}

function isSessionContext(row: unknown): boolean {
  return joinParts(getValue(row, "content")).startsWith("<session_context>");
}

const OUTPUT_PREAMBLE =
  /^(?:<untrusted_context>\n)?(?:(?:Command|Directory): .*\n)*Output: /;

/** Gemini CLI writes a message again as each of its calls ends, so unfinished calls are skipped. */
function readGeminiCall(call: unknown): RawEvent[] {
  const status = getString(call, "status");
  if (status !== "success" && status !== "error") return [];
  const event = toCallEvent(call, ["id", "name", "args"]);
  // Older versions call a file's path `absolute_path`.
  const path = getString(event.input, "absolute_path");
  if (path) event.input = { file_path: path };
  const text = readResponseText(getList(call, "result")[0]);
  const code = event.tool === "run_shell_command" &&
    /^Exit Code: (\d+)/m.exec(text.slice(-300))?.[1];
  const outcome = Number(code) || status === "error";
  const output = text.replace(OUTPUT_PREAMBLE, "");
  return [event, toResultEvent(getString(call, "id"), outcome, output)];
}
