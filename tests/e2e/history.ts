// How each harness blocks a prompt, rewinds and forks without a terminal.
import assert from "node:assert/strict";
import fs from "node:fs";
import { put, read } from "../support.ts";
import { DRIVERS } from "./drivers.ts";

const BLOCKER =
  `grep -q blocked-prompt && echo '{"decision":"block","reason":"no"}'; exit 0`;

/** Adds the blocking hook to the settings in the home folder. */
const blockIn = (file, event) => ({ HOME }) => {
  const path = `${HOME}/${file}`;
  const settings = fs.existsSync(path) ? JSON.parse(read(path)) : {};
  const hooks = {
    [event]: [{ hooks: [{ type: "command", command: BLOCKER }] }],
  };
  put(HOME, { [file]: JSON.stringify({ ...settings, hooks }) });
};

/** Each sets up another hook, which blocks any prompt with `blocked-prompt` in it. */
export const BLOCKERS = {
  "claude-code": blockIn(".claude/settings.json", "UserPromptSubmit"),
  "codex": blockIn(".codex/hooks.json", "UserPromptSubmit"),
  "gemini": blockIn(".gemini/settings.json", "BeforeAgent"),
  "qwen": blockIn(".qwen/settings.json", "UserPromptSubmit"),
  "copilot": ({ HOME }) =>
    put(HOME, {
      ".copilot/hooks/block.json": JSON.stringify({
        version: 1,
        hooks: { userPromptSubmitted: [{ type: "command", bash: BLOCKER }] },
      }),
    }),
  "opencode": ({ HOME }) =>
    put(HOME, {
      ".config/opencode/plugins/block.ts": `export default async () => ({
        async "chat.message"(_, { parts }) {
          if (JSON.stringify(parts).includes("blocked-prompt")) throw new Error("no");
        },
      });`,
    }),
  "pi": ({ HOME }) =>
    put(HOME, {
      ".pi/agent/extensions/block.ts": `export default (pi) =>
        pi.on("input", ({ text }) => text.includes("blocked-prompt") ? { action: "handled" } : undefined);`,
    }),
};

/** The rows of the only transcript below a folder of the home. */
function rowsIn({ HOME }, folder) {
  const files = fs.readdirSync(`${HOME}/${folder}`, { recursive: true })
    .filter((name) => name.endsWith(".jsonl"));
  assert.equal(files.length, 1);
  return read(HOME, folder, files[0]).trim().split("\n").map((line) =>
    JSON.parse(line)
  );
}

const asLine = (json) => `${json}\n`;
const withHeader = (json) => `Content-Length: ${json.length}\r\n\r\n${json}`;

/** Sends requests to a harness's server, each once the last is answered, and returns the last result. */
async function ask(child, frame, ...requests) {
  const input = child.stdin.getWriter();
  const output = child.stdout.pipeThrough(new TextDecoderStream()).getReader();
  let [text, reply] = ["", undefined];
  for (const [at, [method, params]] of requests.entries()) {
    const id = `r${at}`;
    const json = JSON.stringify({ jsonrpc: "2.0", id, method, params });
    await input.write(new TextEncoder().encode(frame(json)));
    while (!(reply = messagesIn(text).find((message) => message.id === id))) {
      const { value, done } = await output.read();
      assert.ok(!done, `no answer to ${method}`);
      text += value;
    }
    assert.equal(reply.error, undefined);
  }
  await input.close();
  while (!(await output.read()).done);
  await child.status;
  return reply.result;
}

function messagesIn(text) {
  return text.split(/\r?\n|Content-Length: \d+/).flatMap((line) => {
    try {
      return JSON.parse(line);
    } catch {
      return [];
    }
  });
}

const askCopilot = (at, ...requests) =>
  ask(at.open("--headless", "--stdio"), withHeader, ...requests);

/** Each takes back the first prompt and all after it, and returns the options of the next turn. */
export const REWINDS = {
  "claude-code"(at) {
    const { sessionId, parentUuid } = rowsIn(at, ".claude/projects")
      .find(({ type }) => type === "user");
    const flags = ["--resume", sessionId, "--resume-session-at", parentUuid];
    return { isNew: true, flags };
  },
  async codex(at, prompt) {
    const rows = rowsIn(at, ".codex/sessions");
    const threadId = rows[0].payload.id;
    const beforeTurnId =
      rows.find(({ payload }) => payload.turn_id).payload.turn_id;
    await ask(
      at.open("app-server"),
      asLine,
      ["initialize", {
        clientInfo: { name: "test", version: "1" },
        capabilities: { experimentalApi: true },
      }],
      ["thread/resume", { threadId }],
      ["thread/revert", { threadId, beforeTurnId }],
    );
    const command = DRIVERS.codex.command("").slice(0, -1);
    return { command: [...command, "resume", threadId, prompt] };
  },
  async copilot(at) {
    const rows = rowsIn(at, ".copilot/session-state");
    const { sessionId } = rows[0].data;
    const eventId = rows.find(({ type }) => type === "user.message").id;
    await askCopilot(
      at,
      ["session.resume", { sessionId }],
      ["session.history.truncate", { sessionId, eventId }],
    );
    return { isNew: true, flags: [`--resume=${sessionId}`] };
  },
  async qwen(at) {
    const [{ sessionId }] = rowsIn(at, ".qwen/projects");
    await ask(
      at.open("--acp"),
      asLine,
      ["initialize", { protocolVersion: 1, clientCapabilities: {} }],
      ["session/load", { sessionId, cwd: at.project, mcpServers: [] }],
      ["rewindSession", { sessionId, targetTurnIndex: 0, rewindFiles: false }],
    );
    return {};
  },
  async opencode(at) {
    const server = at.open("serve", "--hostname=127.0.0.1", "--port=4711");
    const output = server.stdout.pipeThrough(new TextDecoderStream())
      .getReader();
    while (!(await output.read()).value.includes("listening"));
    const call = async (path, body) => {
      const response = await fetch(`http://127.0.0.1:4711/session${path}`, {
        method: body ? "POST" : "GET",
        headers: { "content-type": "application/json" },
        body: JSON.stringify(body),
      });
      return response.json();
    };
    const [{ id }] = await call("");
    const [{ info }] = await call(`/${id}/message`);
    await call(`/${id}/revert`, { messageID: info.id });
    server.kill();
    await Promise.all([output.cancel(), server.stdin.close(), server.status]);
    return {};
  },
};

/** Each returns the options of a turn that goes on in a fork. */
export const FORKS = {
  "claude-code": () => ({ flags: ["--fork-session"] }),
  "qwen": () => ({ flags: ["--fork-session"] }),
  "opencode": () => ({ flags: ["--fork"] }),
  pi(at) {
    const [{ id }] = rowsIn(at, ".pi/agent/sessions");
    return { isNew: true, flags: ["--fork", id] };
  },
  codex(at, prompt) {
    const [{ payload: { id } }] = rowsIn(at, ".codex/sessions");
    const command = DRIVERS.codex.command("").slice(0, -1);
    return { command: [...command, "fork", id, prompt] };
  },
  async copilot(at) {
    const [{ data: { sessionId } }] = rowsIn(at, ".copilot/session-state");
    const fork = await askCopilot(at, ["sessions.fork", { sessionId }]);
    return { isNew: true, flags: [`--resume=${fork.sessionId}`] };
  },
};
