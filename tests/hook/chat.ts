// Simulates a conversation in each harness. It calls the hook, writes the rows of
// the transcript, and keeps the texts of ours that the model would get.
import fs from "node:fs";
import { basename, dirname } from "node:path";
import { injected, run, tree } from "../support.ts";

const toolResponse = (id, output) => ({
  functionResponse: { id, response: { output } },
});
const escaped = (text) => text.replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const codexItem = (item) => ({
  type: "event_msg",
  payload: { type: "item_completed", item },
});
const codexText = (text) => ({
  type: "response_item",
  payload: { type: "message", role: "developer", content: [{ text }] },
});
const claudeText = (text, hookEvent) => ({
  type: "attachment",
  attachment: { type: "hook_additional_context", content: [text], hookEvent },
});

/** Each harness's rows. `keeps` says whether a `cancelled` or `blocked` prompt leaves our text in the history. */
const FORMATS = {
  "claude-code": {
    keeps: [],
    link: (id, parent) => ({ uuid: id, parentUuid: parent }),
    prompt: (content, text) => [
      { type: "user", message: { content } },
      claudeText(text, "UserPromptSubmit"),
    ],
    answer: { type: "assistant", message: { content: [] } },
    start: (text) => claudeText(text, "SessionStart"),
    call: (id, command) => ({
      type: "assistant",
      message: {
        content: [{ type: "tool_use", id, name: "Bash", input: { command } }],
      },
    }),
    result: (id, _command, text, is_error) => [
      {
        type: "user",
        message: {
          content: [{ type: "tool_result", tool_use_id: id, is_error }],
        },
      },
      claudeText(text, "PostToolUse"),
    ],
    compaction: () => ({ type: "system", subtype: "compact_boundary" }),
  },
  "codex": {
    keeps: ["cancelled", "blocked"],
    prompt: (prompt, text) => [
      codexItem({ type: "UserMessage", content: [{ text: prompt }] }),
      codexText(text),
    ],
    answer: codexItem({ type: "AgentMessage" }),
    start: codexText,
    call: () => ({ type: "response_item", payload: {} }),
    result: (_id, command, text, failed) => [
      codexItem({
        type: "CommandExecution",
        command: [command],
        status: failed ? "failed" : "completed",
      }),
      codexText(text),
    ],
    compaction: () => ({ type: "compacted" }),
  },
  "copilot": {
    keeps: ["cancelled"],
    link: (id) => ({ id }),
    prompt: (content, text) => [{
      type: "user.message",
      data: { content, transformedContent: `${content}\n\n${text}` },
    }],
    answer: { type: "assistant.message" },
    call: (toolCallId, command) => ({
      type: "tool.execution_start",
      data: { toolCallId, toolName: "bash", arguments: { command } },
    }),
    result: (toolCallId, _command, text, failed) => [{
      type: "tool.execution_complete",
      data: {
        toolCallId,
        success: !failed,
        result: { content: `ok\n${text}` },
      },
    }],
    compaction: () => ({ type: "session.compaction_complete" }),
  },
  "gemini": {
    keeps: [],
    link: (id) => ({ id }),
    prompt: (prompt, text) => [{
      type: "user",
      content: [{ text: prompt }, {
        text: `<hook_context>${escaped(text)}</hook_context>`,
      }],
    }],
    answer: { type: "gemini" },
    call: () => ({ type: "gemini" }),
    result: (id, command, text, failed) => [
      {
        type: "gemini",
        toolCalls: [{
          id,
          name: "run_shell_command",
          args: { command },
          status: failed ? "error" : "success",
        }],
      },
      { type: "user", content: [toolResponse(id, `ok\n${escaped(text)}`)] },
    ],
    compaction: (removeIds) => ({ $patch: { removeIds } }),
  },
  "qwen": {
    keeps: [],
    link: (id, parent) => ({ uuid: id, parentUuid: parent }),
    prompt: (prompt, text) => [{
      type: "user",
      message: { parts: [{ text: prompt }, { text: escaped(text) }] },
    }],
    answer: { type: "assistant", message: { parts: [] } },
    call: (id, command) => ({
      type: "assistant",
      message: {
        parts: [{
          functionCall: { id, name: "run_shell_command", args: { command } },
        }],
      },
    }),
    result: (id, _command, text, failed) => [{
      type: "tool_result",
      message: { parts: [toolResponse(id, `ok\n${escaped(text)}`)] },
      toolCallResult: { status: failed ? "error" : "success" },
    }],
    compaction: () => ({ type: "system", subtype: "chat_compression" }),
  },
};

export const WITH_TRANSCRIPTS = Object.keys(FORMATS);

let ids = 0;
const newId = () => `id${++ids}`;

export class Chat {
  /** Our texts in the model's history, the oldest first. */
  texts = [];
  /** For each prompt that a rewind can go back to, the state before it. */
  turns = [];
  #leaf = null;
  #rowIds = [];

  /** `hook` gets a payload and returns the text. By default it runs the harness's script. */
  constructor(name, cwd, { HOME = tree(), hook } = {}) {
    Object.assign(this, { name, cwd, HOME, format: FORMATS[name] });
    this.hook = hook ?? ((payload) =>
      injected(run(`hooks/${name}.ts`, [], {
        input: JSON.stringify(payload),
        env: { HOME },
      })));
    this.id = newId();
    this.#openFile(this.id);
  }

  /** The prompt is `answered`, `cancelled` or `blocked`. Returns what the hook added. */
  say(prompt = "hi", outcome = "answered") {
    const before = this.#state();
    const text = this.#call({ prompt });
    const isKept = outcome === "answered" ||
      this.format.keeps.includes(outcome);
    if (outcome === "blocked" && !isKept) return text;
    this.log(...this.format.prompt(prompt, text));
    if (outcome === "answered") this.log(this.format.answer);
    if (isKept) {
      this.texts.push(text);
      this.turns.push(before);
    } else if (this.name !== "qwen") this.#goBackTo(before);
    return text;
  }

  /** Runs a shell command within the last turn. With `callsHook: false`, no hook runs after it. */
  run(command, { fails = false, callsHook = true } = {}) {
    const id = newId();
    this.log(this.format.call(id, command));
    const payload = this.name === "copilot"
      ? { toolName: "bash", toolArgs: { command } }
      : {
        hook_event_name: this.name === "gemini" ? "AfterTool" : "PostToolUse",
        tool_name: this.format.start ? "Bash" : "run_shell_command",
        tool_input: { command },
      };
    const text = callsHook ? this.#call(payload) : "";
    this.log(...this.format.result(id, command, text, fails));
    this.log(this.format.answer);
    this.texts.push(text);
    return text;
  }

  /** Takes back the prompt with that index, and all after it. */
  rewind(turn) {
    this.#goBackTo(this.turns.splice(turn)[0]);
  }

  /** With `callsHook: false`, only the transcript shows the compaction. */
  compact({ callsHook = true } = {}) {
    const { name, format } = this;
    const event = name === "copilot"
      ? { trigger: "auto" }
      : { hook_event_name: "SessionStart", source: "compact" };
    // Claude Code writes the row after its hook has run.
    const isLate = name === "claude-code";
    if (!isLate) this.log(format.compaction(this.#rowIds));
    const text = callsHook && name !== "gemini" ? this.#call(event) : "";
    if (isLate) this.log(format.compaction());
    if (text) this.log(format.start(text));
    [this.texts, this.turns] = [[text], []];
  }

  /** Tells the hook of a start, such as `resume`, and returns what it added. */
  start(source) {
    const text = this.#call({ hook_event_name: "SessionStart", source });
    if (text) this.log(this.format.start(text));
    this.texts.push(text);
    return text;
  }

  fork() {
    const { path } = this;
    this.id = newId();
    if (this.name === "codex") return this.#inherit(this.#state(), this.id);
    this.#openFile(this.id);
    fs.copyFileSync(path, this.path);
  }

  log(...rows) {
    for (const row of rows) {
      const isEdit = Object.keys(row)[0].startsWith("$");
      const link = !isEdit && this.format.link?.(newId(), this.#leaf);
      if (link) this.#rowIds.push(this.#leaf = link.id ?? link.uuid);
      fs.appendFileSync(this.path, `${JSON.stringify({ ...row, ...link })}\n`);
    }
  }

  #state() {
    const { path, texts } = this;
    const size = fs.statSync(path).size;
    const rows = this.#rowIds.length;
    return { path, size, rows, leaf: this.#leaf, texts: [...texts] };
  }

  #goBackTo(state) {
    [this.texts, this.#leaf] = [state.texts, state.leaf];
    if (this.name === "copilot") fs.truncateSync(this.path, state.size);
    if (this.name === "codex") this.#inherit(state, newId());
    if (this.name === "qwen") this.log({ type: "system", subtype: "rewind" });
    if (this.name === "gemini") {
      this.log({ $rewindTo: this.#rowIds[state.rows] });
    }
  }

  #inherit({ path, size }, id) {
    this.#openFile(id);
    const thread_id = basename(path, ".jsonl").replace("rollout-", "");
    const history_base = { thread_id, end_byte_offset: size };
    this.log({ type: "session_meta", payload: { history_base } });
  }

  #openFile(id) {
    this.path = this.name === "copilot"
      ? `${this.HOME}/.copilot/session-state/${id}/events.jsonl`
      : `${this.HOME}/sessions/2026/01/02/rollout-${id}.jsonl`;
    fs.mkdirSync(dirname(this.path), { recursive: true });
    fs.writeFileSync(this.path, "");
  }

  #call(payload) {
    const conversation = this.name === "copilot"
      ? { sessionId: this.id }
      : { session_id: this.id, transcript_path: this.path };
    return this.hook({ cwd: this.cwd, ...conversation, ...payload });
  }
}
