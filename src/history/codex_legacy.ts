// Codex up to 0.145, and later in its "legacy" history mode, writes no completed
// items. A command is a tool's call, and the exit code is in the result's text.
import { listAt, textAt, valueAt } from "../text/mapping.ts";
import { shellWord } from "../text/shell.ts";
import {
  parsedOrNothing,
  readScript,
  type Script,
  scriptEvents,
} from "./codex_script.ts";
import {
  type RawEvent,
  type Reader,
  type Row,
  textIn,
  toolResult,
} from "./reader.ts";

export const LEGACY_TOOLS: Reader["tools"] = {
  exec_command: ["command", "cmd"],
  shell_command: ["command", "command"],
  shell: ["command", "cmd"],
  apply_patch: ["edit", "path"],
};

export function isLegacy(meta: unknown): boolean {
  const mode = textAt(meta, "history_mode");
  const minor = /^0\.(\d+)/.exec(textAt(meta, "cli_version") ?? "")?.[1];
  return mode ? mode === "legacy" : Number(minor) <= 145;
}

/** The command line, without the shell that Codex wraps it in. */
export function commandLineOf(words: string[]): string {
  const isWrapped = words.length === 1 ||
    /^-(?:l?c|command)$/i.test(words.at(-2) ?? "");
  return isWrapped ? words.at(-1)! : words.map(shellWord).join(" ");
}

const HEAD_AND_BODY = /^([^]*?)\nOutput:\n?([^]*)/;

/** Reads the prompts and calls of one transcript. */
export class LegacyRows {
  /** Prompts have no id, but a fork repeats them in the same order. */
  prompts = 0;
  /** The commands that outlived their call, by the number that the model polls. */
  readonly #running = new Map<string, { id: string; output: string }>();
  /** For each call that polls, that number. */
  readonly #polls = new Map<string, string>();
  /** The scripts that have not ended, by their call's id or, once they outlive it, their cell's. */
  readonly #scripts = new Map<string, { script: Script; printed: string[] }>();

  read(payload: unknown): Row | undefined {
    const type = textAt(payload, "type") ?? "";
    const id = textAt(payload, "call_id") ?? "";
    if (type === "user_message") {
      const text = textAt(payload, "message") ?? "";
      const events: RawEvent[] = [{ kind: "prompt", text }];
      return { id: `${++this.prompts} ${text}`, events };
    }
    if (type === "custom_tool_call" && textAt(payload, "name") === "exec") {
      const script = readScript(textAt(payload, "input") ?? "");
      this.#scripts.set(id, { script, printed: [] });
      return undefined;
    }
    if (type.endsWith("_output") && this.#scripts.has(id)) {
      return {
        id,
        events: this.#scriptResults(id, valueAt(payload, "output")),
      };
    }
    if (type === "function_call" && textAt(payload, "name") === "wait") {
      const input = parsedOrNothing(textAt(payload, "arguments") ?? "");
      const running = this.#scripts.get(`cell ${valueAt(input, "cell_id")}`);
      if (running) {
        this.#scripts.set(id, running);
        return undefined;
      }
    }
    if (/^(?:function|custom_tool)_call$/.test(type)) {
      return { id, events: [this.#callOf(id, payload)] };
    }
    if (/^(?:function|custom_tool)_call_output$/.test(type)) {
      const text = textIn(valueAt(payload, "output"));
      return { id, events: this.#resultsOf(id, text) };
    }
  }

  #callOf(id: string, payload: unknown): RawEvent {
    const tool = textAt(payload, "name") ?? "";
    const input = textAt(payload, "input") ??
      parsedOrNothing(textAt(payload, "arguments") ?? "");
    if (tool === "write_stdin") {
      this.#polls.set(id, String(valueAt(input, "session_id")));
    }
    const words = valueAt(input, "command");
    const cmd = Array.isArray(words) && commandLineOf(words.map(String));
    const call = { kind: "call", id, tool, input } as const;
    return cmd ? { ...call, input: { ...input as object, cmd } } : call;
  }

  #scriptResults(id: string, output: unknown): RawEvent[] {
    const running = this.#scripts.get(id)!;
    this.#scripts.delete(id);
    const parts = typeof output === "string" ? [output] : listAt(output);
    const [first = "", ...rest] = parts.map((part) => textIn([part]));
    const [, head = "", body = first] = HEAD_AND_BODY.exec(first) ?? [];
    running.printed.push(...body ? [body] : [], ...rest);
    const cell = /^Script running with cell ID (\S+)/.exec(head)?.[1];
    if (cell) {
      this.#scripts.set(`cell ${cell}`, running);
      return [];
    }
    const hasFailed = head.startsWith("Script failed");
    return scriptEvents(running.script, running.printed, hasFailed);
  }

  #resultsOf(id: string, text: string): RawEvent[] {
    const json = parsedOrNothing(text);
    const [, head = "", body = text] = HEAD_AND_BODY.exec(json ? "" : text) ??
      [];
    const code = valueAt(json, "metadata", "exit_code") ??
      /^(?:Process exited with code|Exit code:) (-?\d+)/m.exec(head)?.[1];
    const polled = this.#polls.get(id) ?? "";
    const earlier = this.#running.get(polled);
    this.#running.delete(polled);
    const own = earlier ? [toolResult(id, false, "")] : [];
    const command = {
      id: earlier?.id ?? id,
      output: (earlier?.output ?? "") + (textAt(json, "output") ?? body),
    };
    const running = /^Process running with session ID (\d+)/m.exec(head)?.[1];
    if (running) {
      this.#running.set(running, command);
      return own;
    }
    // With no exit code, the call was refused or aborted.
    const outcome = code === undefined || Number(code);
    return [...own, toolResult(command.id, outcome, command.output)];
  }
}
