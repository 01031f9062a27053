// Writes small transcripts as each harness does, from one list of steps.
import { join } from "node:path";
import { put } from "./support.ts";

export const prompt = (text = "PRIVATE words") => ({ prompt: text });
export const suggests = (name) => ({
  hint:
    `These skills may fit this request. If one does, read its SKILL.md first; ignore the rest.\n1. ${name}: x (/x/SKILL.md)\n`,
});
export const reads = (path) => ({ tool: "read", value: path });
export const invokes = (name) => ({ tool: "skill", value: name });
export const edits = (path) => ({ tool: "edit", value: path });
export const runs = (command, output = "", code = 0) => ({
  tool: "run",
  value: command,
  output,
  code,
});
export const fails = (command, output) => runs(command, output, 1);

const dashed = (cwd) => cwd.replace(/\W/g, "-");
const callOf = (names, { tool, value }) => ({
  name: names[tool][0],
  input: { [names[tool][1]]: value },
});

// Each format gives its file's path, its first rows, and the rows of one step.
// `at` has the step's id and time.
const FORMATS = {
  "claude-code": {
    file: ({ cwd, id }) => `.claude/projects/${dashed(cwd)}/${id}.jsonl`,
    head: () => [{ type: "queue-operation" }],
    rows(step, at, { cwd, id }) {
      const row = (type, content, part) => ({
        type,
        message: { content },
        uuid: at.id + part,
        timestamp: at.time,
        cwd,
        sessionId: id,
      });
      if (step.prompt) return [row("user", step.prompt, "")];
      if (step.hint) {
        return [{
          ...row("attachment", "", ""),
          attachment: { type: "hook_additional_context", content: [step.hint] },
        }];
      }
      const call = callOf({
        read: ["Read", "file_path"],
        skill: ["Skill", "skill"],
        edit: ["Edit", "file_path"],
        run: ["Bash", "command"],
      }, step);
      const content = `${step.code ? `Exit code ${step.code}\n` : ""}${
        step.output ?? ""
      }`;
      return [
        row("assistant", [{ type: "tool_use", id: at.id, ...call }], "a"),
        row("user", [{
          type: "tool_result",
          tool_use_id: at.id,
          is_error: step.code > 0,
          content,
        }], "b"),
      ];
    },
  },
  "codex": {
    file: ({ id }) =>
      `.codex/sessions/2026/01/02/rollout-2026-01-02T03-04-05-${id}.jsonl`,
    head: (
      { cwd, id, time, from },
    ) => [{
      timestamp: time,
      type: "session_meta",
      payload: { id, cwd, forked_from_id: from },
    }],
    rows(step, { id, time: timestamp }) {
      const message = (
        role,
        text,
      ) => [{
        timestamp,
        type: "response_item",
        payload: { type: "message", id, role, content: [{ text }] },
      }];
      const item = (
        item,
      ) => [{
        timestamp,
        type: "event_msg",
        payload: { type: "item_completed", item: { id, ...item } },
      }];
      if (step.prompt) {
        return item({ type: "UserMessage", content: [{ text: step.prompt }] });
      }
      if (step.hint) return message("developer", step.hint);
      if (step.tool === "skill") {
        return message("user", `<skill>\n<name>${step.value}</name>`);
      }
      if (step.tool === "edit") {
        return item({ type: "FileChange", changes: { [step.value]: {} } });
      }
      const command = [
        "/bin/bash",
        "-lc",
        step.tool === "read" ? `sed -n '1,200p' '${step.value}'` : step.value,
      ];
      return item({
        type: "CommandExecution",
        command,
        status: step.code ? "failed" : "completed",
        exit_code: step.code ?? 0,
        aggregated_output: step.output,
      });
    },
  },
  "gemini": {
    file: ({ cwd, id }) =>
      `.gemini/tmp/${dashed(cwd).slice(1)}/chats/session-${id}.jsonl`,
    beside: ({ cwd }) => ({
      [`.gemini/tmp/${dashed(cwd).slice(1)}/.project_root`]: cwd,
    }),
    head: ({ id, from }) => [{ sessionId: from ?? id, projectHash: "0" }],
    rows(step, { id, time: timestamp }, _, next) {
      if (step.prompt) {
        return [{
          id,
          timestamp,
          type: "user",
          content: [{ text: step.prompt }, { text: next?.hint ?? "" }],
        }];
      }
      if (step.hint) return [];
      const { name, input } = callOf({
        read: ["read_file", "file_path"],
        skill: ["activate_skill", "name"],
        edit: ["replace", "file_path"],
        run: ["run_shell_command", "command"],
      }, step);
      const output = `<untrusted_context>\nOutput: ${step.output}\n${
        step.code ? `Exit Code: ${step.code}\n` : ""
      }</untrusted_context>`;
      return ["scheduled", "success", "success"].map((status) => (
        {
          id,
          timestamp,
          type: "gemini",
          toolCalls: [{
            id,
            name,
            args: input,
            status,
            result: [{ functionResponse: { response: { output } } }],
          }],
        }
      ));
    },
  },
  "qwen": {
    file: ({ cwd, id }) => `.qwen/projects/${dashed(cwd)}/chats/${id}.jsonl`,
    head: () => [],
    rows(step, at, { cwd, id }, next) {
      const row = (type, part) => ({
        uuid: at.id + type,
        sessionId: id,
        timestamp: at.time,
        type,
        cwd,
        message: { parts: [part].flat() },
      });
      if (step.prompt) {
        return [
          row("user", [{ text: step.prompt }, { text: next?.hint ?? "" }]),
        ];
      }
      if (step.hint) return [];
      const { name, input } = callOf({
        read: ["read_file", "file_path"],
        skill: ["skill", "skill"],
        edit: ["edit", "file_path"],
        run: ["run_shell_command", "command"],
      }, step);
      return [
        row("assistant", { functionCall: { id: at.id, name, args: input } }),
        {
          ...row("tool_result", { functionResponse: { id: at.id } }),
          toolCallResult: {
            resultDisplay: { exitCode: step.code, output: step.output },
          },
        },
      ];
    },
  },
  "copilot": {
    file: ({ id }) => `.copilot/session-state/${id}/events.jsonl`,
    head: (
      { cwd, id },
    ) => [{ type: "session.start", data: { sessionId: id, context: { cwd } } }],
    rows(step, { id, time: timestamp }, _, next) {
      const row = (type, data) => ({
        type,
        data: { toolCallId: id, ...data },
        id: id + type,
        timestamp,
      });
      if (step.prompt) {
        return [
          row("user.message", {
            content: step.prompt,
            transformedContent: next?.hint,
          }),
        ];
      }
      if (step.hint) return [];
      if (step.tool === "skill") {
        return [row("skill.invoked", { name: step.value })];
      }
      const { name, input } = callOf({
        read: ["view", "path"],
        edit: ["edit", "path"],
        run: ["bash", "command"],
      }, step);
      return [
        row("tool.execution_start", { toolName: name, arguments: input }),
        row("tool.execution_complete", {
          success: true,
          shellExecution: { exitCode: step.code },
          result: { content: step.output },
        }),
      ];
    },
  },
  "pi": {
    file: ({ cwd, id }) => `.pi/agent/sessions/-${dashed(cwd)}--/${id}.jsonl`,
    head: (
      { cwd, id, time },
    ) => [{ type: "session", id, cwd, timestamp: time }],
    rows(step, { id, time: timestamp }) {
      const row = (role, content, more) => ({
        type: "message",
        id: id + role,
        timestamp,
        message: { role, content: [content], ...more },
      });
      if (step.hint) {
        return [{ type: "custom_message", id, timestamp, content: step.hint }];
      }
      if (step.prompt || step.tool === "skill") {
        return [
          row("user", {
            text: step.prompt ?? `<skill name="${step.value}" location="x">`,
          }),
        ];
      }
      const { name, input } = callOf({
        read: ["read", "path"],
        edit: ["edit", "path"],
        run: ["bash", "command"],
      }, step);
      return [
        row("assistant", { type: "toolCall", id, name, arguments: input }),
        row("toolResult", { text: step.output }, {
          toolCallId: id,
          isError: step.code > 0,
        }),
      ];
    },
  },
};

/** The harnesses whose transcripts skillcat reads. */
export const READ = Object.keys(FORMATS);

let count = 0;

/** Writes a conversation under `HOME`. With `from` it is a fork, whose first steps are copies. */
export function converse(
  HOME,
  harness,
  cwd,
  steps,
  { id = `c${++count}`, from, start = Date.UTC(2026, 0, 2) } = {},
) {
  const format = FORMATS[harness];
  const meta = { cwd, id, from, time: new Date(start).toISOString() };
  const rows = steps.flatMap((step, at) =>
    format.rows(
      step,
      {
        id: `${from ?? id}-${at}`,
        time: new Date(start + at * 1000).toISOString(),
      },
      meta,
      steps[at + 1],
    )
  );
  const text = [...format.head(meta), ...rows].map((row) =>
    `${JSON.stringify(row)}\n`
  ).join("");
  put(HOME, { [format.file(meta)]: text, ...format.beside?.(meta) });
  return join(HOME, format.file(meta));
}
