// How to run one headless turn of each harness against the mock model.
import process from "node:process";
import { put, read, ROOT, shellWord } from "../support.ts";

export const CACHE = `${ROOT}/.cache/e2e`;
const MODULES = `${CACHE}/node_modules`;
const PLATFORM = `linux-${process.arch}`;

const QUIET = {
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  general: { enableAutoUpdate: false },
};

// `runtime` runs the installed hook; `home` gives files for the temporary HOME;
// `fullContext` is a token count that makes the next turn compact; `subagent`
// is a tool call that starts one.
export const DRIVERS = {
  "claude-code": {
    npm: "@anthropic-ai/claude-code",
    runtime: "deno",
    command: (prompt, resume) => [
      `${MODULES}/@anthropic-ai/claude-code-${PLATFORM}/claude`,
      ...resume ? ["--continue"] : [],
      ...["-p", prompt],
    ],
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "dummy",
      DISABLE_TELEMETRY: "1",
      DISABLE_AUTOUPDATER: "1",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    }),
    fullContext: 990_000,
    subagent: (prompt) => ({
      name: "Agent",
      input: { description: "Help", prompt, subagent_type: "general-purpose" },
    }),
  },
  "codex": {
    npm: "@openai/codex",
    runtime: "bun",
    command: (prompt, resume) => [
      ...[`${MODULES}/.bin/codex`, "exec", "--dangerously-bypass-hook-trust"],
      ...resume ? ["resume", "--last"] : [],
      prompt,
    ],
    env: () => ({ MOCK_KEY: "dummy" }),
    home: (url, project) => ({
      ".codex/config.toml": `model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.apps = false
model_providers.mock = { name = "mock", base_url = "${url}/v1", env_key = "MOCK_KEY", wire_api = "responses" }
projects.${JSON.stringify(project)}.trust_level = "trusted"
`,
    }),
    fullContext: 270_000,
    subagent: (message) => ({
      name: "spawn_agent",
      namespace: "multi_agent_v1",
      input: { message },
    }),
    // Its subagent runs beside the turn, which must not end first.
    wait: { name: "exec_command", input: { cmd: "sleep 2" } },
  },
  "copilot": {
    npm: "@github/copilot",
    runtime: "node",
    command: (prompt, resume) => [
      `${MODULES}/.bin/copilot`,
      ...resume ? ["--continue"] : [],
      ...["-s", "-p", prompt],
    ],
    env: (url) => ({
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: "dummy",
      COPILOT_MODEL: "gpt-4.1",
      COPILOT_ALLOW_ALL: "true",
      XDG_CACHE_HOME: `${CACHE}/unpacked`,
    }),
    subagent: (prompt) => ({
      name: "task",
      input: {
        name: "help",
        description: "Help",
        prompt,
        agent_type: "general-purpose",
      },
    }),
  },
  "gemini": {
    npm: "@google/gemini-cli",
    runtime: "deno",
    command: (prompt, resume) => [
      ...[`${MODULES}/.bin/gemini`, "-m", "gemini-2.5-pro", "-p", prompt],
      ...resume ? ["--resume", "latest"] : [],
    ],
    env: (url) => ({
      GEMINI_API_KEY: "dummy",
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_CLI_TRUST_WORKSPACE: "true",
      GEMINI_CLI_NO_RELAUNCH: "true",
    }),
    home: () => ({
      ".gemini/settings.json": JSON.stringify({
        ...QUIET,
        security: { auth: { selectedType: "gemini-api-key" } },
      }),
    }),
  },
  "qwen": {
    npm: "@qwen-code/qwen-code",
    runtime: "bun",
    command: (prompt, resume) => [
      ...[`${MODULES}/.bin/qwen`, "-p", prompt],
      ...resume ? ["--continue"] : [],
    ],
    env: (url) => ({
      OPENAI_API_KEY: "dummy",
      OPENAI_BASE_URL: `${url}/v1`,
      OPENAI_MODEL: "mock",
      BASH_ENV: "$HOME/.linger",
    }),
    home: () => ({
      // On a busy machine, Qwen Code can lose the output of a command that exits at once.
      ".linger": "trap 'sleep 0.5' EXIT\n",
      // Qwen Code gives a hook's text only to a subagent that asks for it.
      ".qwen/agents/helper.md":
        "---\nname: helper\ndescription: Helps\n---\n${hook_context}\n",
      ".qwen/settings.json": JSON.stringify({
        ...QUIET,
        security: { auth: { selectedType: "openai" } },
        tools: { approvalMode: "default" },
        permissions: { allow: ["Agent"] },
        memory: {
          enableManagedAutoMemory: false,
          enableManagedAutoDream: false,
        },
      }),
    }),
    subagent: (prompt) => ({
      name: "agent",
      input: {
        description: "Help",
        prompt,
        subagent_type: "helper",
        run_in_background: false,
      },
    }),
  },
  "opencode": {
    npm: "opencode-ai",
    command: (prompt, resume) => [
      ...[
        `${MODULES}/opencode-${PLATFORM}/bin/opencode`,
        "run",
        "--title",
        "t",
      ],
      ...resume ? ["-c"] : [],
      prompt,
    ],
    env: () => ({
      npm_config_offline: "true",
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
    }),
    home: (url) => ({
      ".config/opencode/opencode.json": JSON.stringify({
        model: "mock/m",
        autoupdate: false,
        share: "disabled",
        provider: {
          mock: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: `${url}/v1`, apiKey: "dummy" },
            models: { m: {} },
          },
        },
      }),
    }),
    subagent: (prompt) => ({
      name: "task",
      input: { description: "Help", prompt, subagent_type: "general" },
    }),
  },
  "pi": {
    npm: "@earendil-works/pi-coding-agent",
    command: (prompt, resume) => [
      ...[
        `${MODULES}/.bin/pi`,
        "--provider",
        "mock",
        "--model",
        "m",
        "--approve",
      ],
      ...resume ? ["-c"] : [],
      ...["-p", prompt],
    ],
    env: () => ({ PI_OFFLINE: "1", PI_TELEMETRY: "0" }),
    home: (url) => ({
      ".pi/agent/models.json": JSON.stringify({
        providers: {
          mock: {
            baseUrl: `${url}/v1`,
            api: "openai-completions",
            apiKey: "dummy",
            models: [{ id: "m" }],
          },
        },
      }),
    }),
  },
};

const shell = (name, more) => (command) => ({
  name,
  input: { command, ...more },
});
const reader = (name, key) => (path) => ({ name, input: { [key]: path } });

/** Tool calls that run a command and read a file, and the flags that allow them. */
export const TOOLS = {
  "claude-code": {
    run: shell("Bash"),
    read: reader("Read", "file_path"),
    flags: ["--allowedTools", "Bash,Read"],
  },
  // Its default models call tools from JavaScript.
  "codex": {
    run: (cmd) => ({
      name: "exec",
      input: `text(await tools.exec_command(${JSON.stringify({ cmd })}))`,
    }),
    read: (path) => TOOLS.codex.run(`cat ${shellWord(path)}`),
    prepare(HOME) {
      const config = read(HOME, ".codex/config.toml").replace(
        'model = "gpt-5.5"',
        'sandbox_mode = "danger-full-access"',
      );
      put(HOME, { ".codex/config.toml": config });
    },
  },
  "copilot": {
    run: shell("bash", { description: "Run" }),
    read: reader("view", "path"),
  },
  "gemini": {
    run: shell("run_shell_command"),
    read: reader("read_file", "file_path"),
    flags: ["--approval-mode", "yolo"],
  },
  "qwen": {
    run: shell("run_shell_command", { is_background: false }),
    read: reader("read_file", "file_path"),
    flags: ["--approval-mode", "yolo"],
  },
  "pi": { run: shell("bash"), read: reader("read", "path") },
};

const writer = (name, path, text) => (file) => ({
  name,
  input: { [path]: file, [text]: "package main\n" },
});

/** A tool call that writes a new file, and the flags that allow it. */
export const WRITES = {
  "claude-code": {
    write: writer("Write", "file_path", "content"),
    flags: ["--allowedTools", "Write"],
  },
  "codex": {
    write: (file) => ({
      name: "apply_patch",
      input:
        `*** Begin Patch\n*** Add File: ${file}\n+package main\n*** End Patch\n`,
    }),
    flags: ["-c", 'sandbox_mode="danger-full-access"'],
  },
  "copilot": { write: writer("create", "path", "file_text") },
  "gemini": {
    write: writer("write_file", "file_path", "content"),
    flags: ["--approval-mode", "yolo"],
  },
  "qwen": {
    write: writer("write_file", "file_path", "content"),
    flags: ["--approval-mode", "yolo"],
  },
  "opencode": { write: writer("write", "filePath", "content") },
  "pi": { write: writer("write", "path", "content") },
};

/** The arguments that start a harness in its terminal interface, with a first prompt. */
export const TERMINALS = {
  "claude-code"(prompt, { HOME, project }) {
    const state = {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: ["dummy"] },
      projects: { [project]: { hasTrustDialogAccepted: true } },
    };
    put(HOME, { ".claude.json": JSON.stringify(state) });
    return [prompt];
  },
  codex(prompt, { HOME }) {
    // With an older model, it first offers a newer one.
    TOOLS.codex.prepare(HOME);
    return ["--dangerously-bypass-hook-trust", prompt];
  },
  "copilot": (prompt) => ["-i", prompt],
  "gemini": (prompt) => ["-m", "gemini-2.5-pro", "-i", prompt],
  "qwen": (prompt) => ["-i", prompt],
  "opencode": (prompt) => ["--prompt", prompt],
  "pi": (prompt) => ["--provider", "mock", "--model", "m", "--approve", prompt],
};

/** A call of each harness's own tool for skills. */
export const SKILL_TOOLS = {
  "claude-code": reader("Skill", "skill"),
  "copilot": reader("skill", "skill"),
  "gemini": reader("activate_skill", "name"),
  "qwen": reader("skill", "skill"),
};
