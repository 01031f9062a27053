import {
  basename,
  child,
  dirname,
  resolve,
  upwardFrom,
} from "../host/paths.ts";
import { readWhole } from "../skills/read.ts";
import { readJsonc } from "../text/jsonc.ts";
import { listAt, textAt, valueAt } from "../text/mapping.ts";
import {
  partsAt,
  type Reader,
  type Step,
  suggestionsIn,
  textIn,
  toolCall,
  toolResult,
} from "./reader.ts";

export const GEMINI_READER: Reader = {
  folder: "tmp",
  files: /^[^/]+\/chats\/.*\.jsonl?$/,
  skips: /^\{"\$patch"/,
  isIdle: (row) =>
    ["$set", "projectHash"].some((key) =>
      valueAt(row, key) !== undefined && !valueAt(row, "messages")
    ) ||
    /^(?:info|warning|error)$/.test(textAt(row, "type") ?? "") ||
    isContext(row),
  cwdOf(path) {
    const folder = dirname(
      upwardFrom(path).find((folder) => basename(folder) === "chats")!,
    );
    const named = readWhole(child(folder, ".project_root")).text?.trim();
    if (named) return named;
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
  read(row, path) {
    const own = textAt(row, "sessionId");
    // A subagent's file lies in a folder that is named after its parent.
    const folder = basename(dirname(path));
    if (own) {
      return {
        steps: [],
        session: folder === "chats" ? own : folder,
        family: { own },
      };
    }
    if (textAt(row, "type") === "gemini") {
      return { steps: listAt(row, "toolCalls").flatMap(stepsOf) };
    }
    if (textAt(row, "type") !== "user" || isContext(row)) return undefined;
    const parts = partsAt(row, "content");
    if (parts.some((part) => valueAt(part, "functionResponse"))) {
      return undefined;
    }
    const text = textIn(parts);
    return {
      id: textAt(row, "id"),
      steps: [{ kind: "prompt" }, ...suggestionsIn(text)],
    };
  },
};

function isContext(row: unknown): boolean {
  return textIn(valueAt(row, "content")).startsWith("<session_context>");
}

/** A message is written again as each of its calls ends. */
function stepsOf(call: unknown): Step[] {
  const [id, status] = [textAt(call, "id"), textAt(call, "status")];
  if (status !== "success" && status !== "error") return [];
  const response = valueAt(
    listAt(call, "result")[0],
    "functionResponse",
    "response",
  );
  const text = textAt(response, "output") ?? textAt(response, "error") ?? "";
  const failed = status === "error" ||
    (textAt(call, "name") === "run_shell_command" &&
      /^Exit Code: [1-9]/m.test(text.slice(-300)));
  const output = text.replace(
    /^(?:<untrusted_context>\n)?(?:(?:Command|Directory): .*\n)*Output: /,
    "",
  );
  return [
    toolCall(id, valueAt(call, "name"), valueAt(call, "args")),
    toolResult(id, failed, output),
  ];
}
