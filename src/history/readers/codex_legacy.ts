// Reads Codex up to 0.145, and later versions in their "legacy" history mode. These
// write no completed items: a command is a tool call, with its exit code in the result's text.
import { getList, getString, getValue } from "../../text/data.ts";
import { quoteForShell } from "../../text/shell_quote.ts";
import {
  type CodexScript,
  parseCodexScript,
  readScriptEvents,
  tryParseCollection,
} from "./codex_script.ts";
import {
  type CallEvent,
  joinParts,
  type ParsedRow,
  type RawEvent,
  toResultEvent,
} from "./reader.ts";

export function isLegacyCodex(meta: unknown): boolean {
  const mode = getString(meta, "history_mode");
  const minor = /^0\.(\d+)/.exec(getString(meta, "cli_version") ?? "")?.[1];
  return mode ? mode === "legacy" : Number(minor) <= 145;
}

/** Returns the command line without the shell that Codex wraps it in. */
export function argvToShellLine(words: string[]): string {
  const isWrapped = words.length === 1 ||
    /^-(?:l?c|command)$/i.test(words.at(-2) ?? "");
  return isWrapped ? words.at(-1)! : words.map(quoteForShell).join(" ");
}

const STATUS_AND_OUTPUT = /^([^]*?)\nOutput:\n?([^]*)/;

/** Reads the prompts and tool calls of one transcript. */
export class LegacyCodexParser {
  /** Prompts have no id. A fork repeats them in the same order, so their number serves as one. */
  prompts = 0;
  /** The commands that outlived their call, by the session id that the model polls. */
  readonly #running = new Map<string, { id: string; output: string }>();
  /** The session id that each polling call asks about. */
  readonly #polls = new Map<string, string>();
  /** The unfinished scripts, by their call's id or, once they outlive the call, their cell's. */
  readonly #scripts = new Map<string, CodexScript>();

  read(payload: unknown): ParsedRow | undefined {
    const type = getString(payload, "type") ?? "";
    const id = getString(payload, "call_id") ?? "";
    if (type === "user_message") {
      const text = getString(payload, "message") ?? "";
      const events: RawEvent[] = [{ kind: "prompt", text }];
      return { id: `${++this.prompts} ${text}`, events };
    }
    if (type === "function_call" || type === "custom_tool_call") {
      const script = this.#findScript(type, payload);
      if (!script) return { id, events: [this.#readCall(id, payload)] };
      this.#scripts.set(id, script);
      return undefined;
    }
    const output = getValue(payload, "output");
    if (type.endsWith("_output") && this.#scripts.has(id)) {
      return { id, events: this.#readScriptOutput(id, output) };
    }
    if (/^(?:function|custom_tool)_call_output$/.test(type)) {
      return { id, events: this.#readCallOutput(id, joinParts(output)) };
    }
  }

  /** Returns the script that a call starts or waits for. */
  #findScript(type: string, call: unknown): CodexScript | undefined {
    const tool = getString(call, "name");
    if (type === "custom_tool_call" && tool === "exec") {
      return parseCodexScript(getString(call, "input") ?? "");
    }
    if (type === "function_call" && tool === "wait") {
      const input = tryParseCollection(getString(call, "arguments") ?? "");
      return this.#scripts.get(`cell ${getValue(input, "cell_id")}`);
    }
  }

  #readCall(id: string, call: unknown): CallEvent {
    const tool = getString(call, "name") ?? "";
    let input = getString(call, "input") ??
      tryParseCollection(getString(call, "arguments") ?? "");
    if (tool === "write_stdin") {
      this.#polls.set(id, String(getValue(input, "session_id")));
    }
    const words = getValue(input, "command");
    const cmd = Array.isArray(words) && argvToShellLine(words.map(String));
    if (cmd) input = { ...input as object, cmd };
    return { kind: "call", id, tool, input };
  }

  #readScriptOutput(id: string, output: unknown): RawEvent[] {
    const script = this.#scripts.get(id)!;
    this.#scripts.delete(id);
    const parts = typeof output === "string" ? [output] : getList(output);
    const [first = "", ...rest] = parts.map((part) => joinParts([part]));
    const [, status = "", body = first] = STATUS_AND_OUTPUT.exec(first) ?? [];
    if (body) script.printed.push(body);
    script.printed.push(...rest);
    const cell = /^Script running with cell ID (\S+)/.exec(status)?.[1];
    if (!cell) {
      return readScriptEvents(script, status.startsWith("Script failed"));
    }
    this.#scripts.set(`cell ${cell}`, script);
    return [];
  }

  #readCallOutput(id: string, text: string): RawEvent[] {
    const json = tryParseCollection(text);
    const match = json ? null : STATUS_AND_OUTPUT.exec(text);
    const [, status = "", body = text] = match ?? [];
    const polled = this.#polls.get(id) ?? "";
    const earlier = this.#running.get(polled);
    this.#running.delete(polled);
    // A poll itself succeeds. Its output belongs to the command that it asks about.
    const events = earlier ? [toResultEvent(id, false, "")] : [];
    const command = earlier ?? { id, output: "" };
    command.output += getString(json, "output") ?? body;
    const session = /^Process running with session ID (\d+)/m.exec(status)?.[1];
    if (session) {
      this.#running.set(session, command);
      return events;
    }
    const code = getValue(json, "metadata", "exit_code") ??
      /^(?:Process exited with code|Exit code:) (-?\d+)/m.exec(status)?.[1];
    // With no exit code, the call was refused or aborted.
    const outcome = code === undefined || Number(code);
    return [...events, toResultEvent(command.id, outcome, command.output)];
  }
}
