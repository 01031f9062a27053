import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fs from "node:fs";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import openCode from "../../hooks/opencode.ts";
import pi from "../../hooks/pi.ts";
import { render, scan } from "../../mod.ts";
import {
  cli,
  put,
  run,
  skill,
  skillsDir,
  start,
  tree,
  UNPRIVILEGED,
} from "../support.ts";

const cwd = skillsDir(
  { deploy: 'Ship "it" C:\\x — сборка 😀' },
  ".agents/skills/",
);
const dir = `${cwd}/.agents/skills`;
const TEXT = render(scan(dir));

const hook = (name, input, args = [], options = {}) =>
  run(`hooks/${name}.ts`, args, { input: JSON.stringify(input), ...options });
const hookSpecificOutput = (hookEventName, additionalContext = TEXT) => (
  { hookSpecificOutput: { hookEventName, additionalContext } }
);
const readContext = ({ stdout }) =>
  JSON.parse(stdout).hookSpecificOutput.additionalContext;
const makePayload = (hook_event_name, prompt = "hi") => ({
  hook_event_name,
  cwd,
  prompt,
});

const likeClaudeCode = (event) => ({
  input: (prompt) => makePayload(event, prompt),
  output: (text) => hookSpecificOutput(event, text),
});

/** For each harness, the input that it gives with a prompt and the output that it expects with a text. */
const CONTRACTS = {
  "claude-code": likeClaudeCode("UserPromptSubmit"),
  "codex": likeClaudeCode("UserPromptSubmit"),
  "qwen": likeClaudeCode("UserPromptSubmit"),
  "gemini": likeClaudeCode("BeforeAgent"),
  "copilot": {
    input: (prompt) => ({ sessionId: "s", cwd, prompt }),
    output: (text) => ({ additionalContext: text }),
  },
  "hermes": {
    input: (prompt) => ({
      hook_event_name: "pre_llm_call",
      cwd,
      extra: { user_message: prompt },
    }),
    output: (text) => ({ context: text }),
  },
  "cursor": {
    input: () => ({ hook_event_name: "sessionStart", workspace_roots: [cwd] }),
    output: (text) => ({ additional_context: text }),
  },
};

const big = skillsDir({
  zoo: "Feeds giraffes",
  ...Object.fromEntries(
    Array.from(
      { length: 90 },
      (_, at) => [`s${at}`, "Ведёт журнал. ".repeat(9)],
    ),
  ),
});

for (const [name, { input, output }] of Object.entries(CONTRACTS)) {
  test(`${name} gets its envelope, in ASCII, for the directory it reports`, () => {
    const HOME = tree();
    const result = hook(name, input("hi"), [], { env: { HOME } });
    assert.deepEqual(JSON.parse(result.stdout), output(TEXT));
    assert.match(result.stdout, /^[ -~]+\n$/);
    assert.deepEqual([result.code, result.stderr, fs.readdirSync(HOME)], [
      0,
      "",
      [],
    ]);
    const viaCli = cli(["hook", name], { input: JSON.stringify(input("hi")) });
    assert.deepEqual(viaCli, result);
    assert.equal(hook(name, input("hi"), [tree()]).stdout, "");
  });

  if (name === "claude-code") continue;
  test(`${name} gets at most 10,000 bytes, ranked by its prompt`, () => {
    const prompt = name === "cursor" ? undefined : "журнал s77";
    const text = render(scan(big), { budget: 10_000, prompt });
    assert.deepEqual(
      JSON.parse(hook(name, input(prompt), [big]).stdout),
      output(text),
    );
  });
}

test("a catalogue just over the cap is shortened by us, whatever --budget says", () => {
  for (const word of ["abc ", "я "]) {
    const one = skillsDir({ a: "x" });
    const room = 10_001 - Buffer.byteLength(render(scan(one)));
    const words = word.repeat(room / Buffer.byteLength(word));
    put(one, { "a/SKILL.md": skill("a", `${words}xxxx`) });
    const text = readContext(hook("codex", {}, [one, "--budget=20000"]));
    assert.ok(
      Buffer.byteLength(text) <= 10_000 && text.includes("1 shortened"),
    );
  }
});

test("subagents and a new start get the catalogue under their own event", () => {
  for (const event of ["SubagentStart", "SessionStart"]) {
    const { stdout } = hook("claude-code", { hook_event_name: event, cwd });
    assert.deepEqual(JSON.parse(stdout), hookSpecificOutput(event));
  }
});

test("calls that need no second copy get none", () => {
  const claude = makePayload("UserPromptSubmit");
  for (
    const [name, input] of [
      ["qwen", makePayload("UserPromptSubmit", "")],
      ["claude-code", { ...claude, timestamp: "2026-12-25T17:21:56.892Z" }],
      ["claude-code", { ...claude, cursor_version: "3.20" }],
      ["copilot", { sessionId: "s", cwd, trigger: "auto" }],
    ]
  ) assert.deepEqual(hook(name, input), { code: 0, stdout: "", stderr: "" });
});

test("empty, broken or oversized input still gives the catalogue", () => {
  const huge = JSON.stringify({ prompt: "x".repeat(17 * 2 ** 20) });
  for (
    const input of ["", "{", "null", "[{}]", '{"cwd":7,"prompt":{}}', huge]
  ) {
    const result = run("hooks/claude-code.ts", [], { input, cwd });
    assert.deepEqual([result.code, readContext(result)], [0, TEXT]);
  }
});

test("no failure gives an exit code, and each has its reason on stderr", () => {
  const locked = tree();
  fs.chmodSync(locked, 0);
  for (
    const [result, reason] of [
      [hook("gemini", {}, ["--nope"]), /Unknown flag/],
      [hook("gemini", {}, [dir, "--budget=9"]), /too small/],
      [hook("gemini", {}, [locked], UNPRIVILEGED), /permission denied/],
      [hook("gemini", makePayload("BeforeTool")), /not for BeforeTool/],
      [cli(["hook", "gemini", "--nope"]), /Unknown flag/],
      [cli(["hook", "gemni"]), /Did you mean "gemini"/],
      [cli(["hook"]), /HARNESS must be one of/],
    ]
  ) {
    assert.deepEqual([result.code, result.stdout], [0, ""]);
    assert.match(result.stderr, reason);
  }
  fs.chmodSync(locked, 0o700);
});

test("late input in pieces is used, though the pipe never closes", async () => {
  const { child, done } = start("hooks/codex.ts", []);
  const json = Buffer.from(JSON.stringify({ prompt: "{}я", cwd }));
  for (
    const piece of [
      json.subarray(0, 13),
      json.subarray(13, 14),
      json.subarray(14),
    ]
  ) {
    await setTimeout(300);
    child.stdin.write(piece);
  }
  const result = await done;
  assert.deepEqual([readContext(result), result.stderr], [TEXT, ""]);
});

test("when no input ever comes, the catalogue goes without it", async () => {
  const result = await start("hooks/codex.ts", [dir]).done;
  assert.deepEqual([result.code, readContext(result)], [0, TEXT]);
  assert.match(result.stderr, /did not arrive/);
});

test("--skip-native leaves out what the harness describes by itself", () => {
  const project = tree({
    ".agents/skills/shared/SKILL.md": skill("shared", "x"),
    ".agents/skills/linked/SKILL.md": skill("linked", "x"),
    ".agents/skills/colon/SKILL.md": skill("colon", "Use when: x"),
    ".claude/skills/linked": { link: "../../.agents/skills/linked" },
    ".claude/skills/own/SKILL.md": skill("own", "x"),
  });
  const listed = (name) =>
    hook(name, { cwd: project }, ["--skip-native"]).stdout.match(
      /(?<=\\n- )\w+/g,
    );
  assert.deepEqual(listed("claude-code"), ["colon", "shared"]);
  assert.deepEqual(listed("gemini"), ["colon", "own"]);
  assert.deepEqual(listed("codex"), ["colon", "linked", "shared", "own"]);
});

test("the OpenCode plugin appends to the system prompt, and never throws", async () => {
  const call = async (system, args) => {
    const plugin = await openCode({ directory: cwd }, { args });
    await plugin["experimental.chat.system.transform"]({}, { system });
    return system;
  };
  const args = [".agents/skills"];
  assert.deepEqual(await call(["Base", "More"], args), [
    `Base\n\n${TEXT}`,
    "More",
  ]);
  assert.deepEqual(await call([], args), [TEXT]);
  assert.deepEqual(await call(["Base"], ["--nope"]), ["Base"]);
  const title = ["You are a title generator."];
  assert.deepEqual(await call([...title], args), title);
});

test("the pi extension adds the same text whatever the prompt", () => {
  const handlers = {};
  const args = [big, "--budget=900"];
  pi({ on: (event, handler) => handlers[event] = handler }, { args });
  assert.deepEqual(
    handlers.before_agent_start({ systemPrompt: "Base", prompt: "giraffes" }, {
      cwd,
    }),
    { systemPrompt: `Base\n\n${render(scan(big), { budget: 900 })}` },
  );
});

test("Claude Code's cap counts UTF-16 units, and --budget still counts bytes", () => {
  const sent = (...args) =>
    readContext(hook("claude-code", { prompt: "журнал s77" }, [big, ...args]));
  assert.ok(sent().length > 9500 && sent().length <= 10_000);
  assert.match(sent(), /- s77: (Ведёт журнал\. ?){9}\n/);
  for (const budget of [9000, 12_000, 30_000]) {
    const text = sent(`--budget=${budget}`);
    assert.ok(Buffer.byteLength(text) <= budget && text.length <= 10_000);
    assert.ok(Buffer.byteLength(text) > Math.min(budget, 16_000) * 0.9);
  }
});

test("a Codex subagent gets the catalogue at its start, and not again with its prompt", () => {
  const call = (event) =>
    hook("codex", { ...makePayload(event), agent_id: "a" });
  assert.equal(readContext(call("SubagentStart")), TEXT);
  assert.equal(call("UserPromptSubmit").stdout, "");
});

test("Cursor gets the skills of every root of its workspace", () => {
  const other = skillsDir(
    { pdf: "Fills forms", deploy: "Second" },
    ".agents/skills/",
  );
  const { stdout } = hook("cursor", { workspace_roots: [cwd, other] });
  assert.equal(
    JSON.parse(stdout).additional_context,
    `${TEXT}Skills (${other}/.agents/skills)\n- pdf: Fills forms\n`,
  );
});
