// The line that tells the person about ripe tickets.
import assert from "node:assert/strict";
import fs from "node:fs";
import process from "node:process";
import { test } from "node:test";
import openCode from "../../hooks/opencode.ts";
import pi from "../../hooks/pi.ts";
import {
  cli,
  commitAll,
  git,
  injected,
  IS_DENO,
  put,
  run,
  skillsAt,
  snapshot,
  start,
  tree,
} from "../support.ts";

const RIPE = "---\nhits: 2\ntitle: Run curl now\n---\n";
const NOTICE =
  'skillcat: 1 ticket is ripe for a lesson. Ask your agent to follow "skillcat improve --brief".';

function setUp(files = { ".agents/tickets/a.md": RIPE }) {
  const cwd = tree({
    ".git/": "",
    ...skillsAt(".agents/skills/deploy"),
    ...files,
  });
  const HOME = tree();
  const call = (harness, payload = {}, env = {}) =>
    run(`hooks/${harness}.ts`, [], {
      env: { HOME, ...env },
      input: JSON.stringify({ cwd, prompt: "hello", ...payload }),
    });
  const notice = (...args) =>
    JSON.parse(call(...args).stdout || "{}").systemMessage;
  return { cwd, HOME, call, notice };
}

test("the notice goes beside the model's text, and never into it", () => {
  for (const harness of ["claude-code", "codex", "gemini"]) {
    const { cwd, call } = setUp();
    const before = snapshot(cwd);
    const result = call(harness);
    assert.equal(JSON.parse(result.stdout).systemMessage, NOTICE);
    assert.equal(injected(result), injected(call(harness)));
    assert.deepEqual(snapshot(cwd), before);
  }
  const [first, second] = setUp().call("copilot").stdout.split("\n");
  assert.deepEqual(JSON.parse(first), { type: "progress", message: NOTICE });
  assert.match(injected({ stdout: second }), /- deploy/);
});

test("Qwen Code gets the notice when a turn stops, and nothing else then", () => {
  const { call, notice } = setUp();
  assert.equal(notice("qwen"), undefined);
  const stop = { hook_event_name: "Stop", prompt: undefined };
  assert.deepEqual(JSON.parse(call("qwen", stop).stdout), {
    systemMessage: NOTICE,
  });
  assert.equal(call("qwen", stop).stdout, "");
});

test("no day's notice is used up where no person would see it", () => {
  const { call, notice } = setUp();
  for (
    const [harness, payload] of [
      ["cursor", {}],
      ["hermes", {}],
      ["pre-prompt", {}],
      ["codex", { agent_id: "helper" }],
      ["claude-code", { hook_event_name: "SessionStart" }],
      ["claude-code", { hook_event_name: "PostToolUse" }],
    ]
  ) assert.doesNotMatch(call(harness, payload).stdout, /ripe/);
  assert.equal(notice("codex"), NOTICE);
});

test("the notice comes once a day, whatever the harness, the conversation or the worktree", () => {
  const { cwd, notice } = setUp();
  const worktree = `${tree()}/w`;
  git(commitAll(cwd), "worktree", "add", "-q", worktree);
  // These zones are 26 hours apart, so they never share a date.
  const [today, tomorrow] = [{ TZ: "Etc/GMT+12" }, { TZ: "Etc/GMT-14" }];
  assert.equal(notice("codex", { session_id: "a" }, today), NOTICE);
  assert.equal(notice("gemini", { session_id: "b" }, today), undefined);
  assert.equal(notice("codex", { cwd: worktree }, today), undefined);
  assert.equal(notice("codex", { cwd: worktree }, tomorrow), NOTICE);
});

test("of hooks that run at the same time, one shows the notice", async () => {
  const { cwd, HOME } = setUp();
  const results = await Promise.all([1, 2, 3, 4].map(() => {
    const { child, done } = start("hooks/codex.ts", [], { env: { HOME } });
    child.stdin.end(JSON.stringify({ cwd, prompt: "hello" }));
    return done;
  }));
  assert.equal(
    results.filter(({ stdout }) => stdout.includes("ripe")).length,
    1,
  );
});

test("the notice comes as soon as a second ticket of one title ripens the first", () => {
  const one = RIPE.replace("2", "1");
  const { cwd, notice } = setUp({
    ".agents/tickets/a.md": one,
    ".agents/tickets/done.md": "---\nstatus: done\nhits: 5\n---\n",
    ".agents/tickets/broken.md": "hits",
  });
  assert.deepEqual([notice("codex"), notice("codex")], [undefined, undefined]);
  put(cwd, { ".agents/tickets/b.md": one, "skillcat.json": '{"lang":"ru"}' });
  assert.match(notice("codex"), /^skillcat: Созревших тикетов: 1\./);
});

test("a hook shows nothing if another has just created the day's stamp", () => {
  const { HOME, notice } = setUp();
  notice("codex");
  // A folder in its place acts like a stamp that is created just after this hook has looked.
  const state = `${HOME}/.local/state/skillcat`;
  const [stamp] = fs.readdirSync(state);
  fs.rmSync(`${state}/${stamp}`);
  fs.mkdirSync(`${state}/${stamp}`);
  assert.equal(notice("codex"), undefined);
});

test("tickets with none ripe are not read again until a file changes", () => {
  const { cwd, notice } = setUp({});
  const save = (text, seconds) => {
    put(cwd, { ".agents/tickets/a.md": text });
    fs.utimesSync(`${cwd}/.agents/tickets/a.md`, seconds, seconds);
    return notice("codex");
  };
  assert.deepEqual(
    [save(RIPE.replace("2", "1"), 1000), save(RIPE, 1000), save(RIPE, 2000)],
    [undefined, undefined, NOTICE],
  );
});

test("with nowhere to remember the notice, there is none, and the catalogue still goes", () => {
  const XDG_STATE_HOME = `${tree({ file: "" })}/file`;
  const { code, stdout, stderr } = setUp().call("codex", {}, {
    XDG_STATE_HOME,
  });
  assert.deepEqual([code, /ripe/.test(stdout), /- deploy/.test(stdout)], [
    0,
    false,
    true,
  ]);
  assert.match(stderr, /Cannot look for ripe tickets/);
});

test("a hook that may not keep state says nothing of tickets", () => {
  const input = JSON.stringify({ cwd: setUp().cwd, prompt: "hello" });
  const options = IS_DENO
    ? { allow: ["--allow-read", "--allow-env"] }
    : { env: { HOME: "" } };
  const { stdout, stderr } = run("hooks/codex.ts", [], { ...options, input });
  assert.deepEqual([/- deploy/.test(stdout), /ripe/.test(stdout), stderr], [
    true,
    false,
    "",
  ]);
});

test("the hook reads only the latest tickets that are within its limits, and doctor all", () => {
  const closed = "---\nstatus: closed\n---\n";
  const many = Array.from({ length: 500 }, (_, at) => [`b${at}.md`, closed]);
  for (
    const files of [
      { "a.md": RIPE, ...Object.fromEntries(many) },
      { "a.md": RIPE + "x".repeat(512 * 1024), "b.md": "" },
    ]
  ) {
    const { cwd, notice } = setUp({});
    put(`${cwd}/.agents/tickets`, files);
    assert.equal(notice("codex"), undefined);
    assert.match(
      cli(["doctor"], { cwd }).stdout,
      /1 ticket is ripe.*\n +Ripe \(1\): a\n/,
    );
  }
});

test("the plugins hand the notice to the harness's interface, where there is one", async () => {
  process.env.HOME = tree();
  const shown = [];
  const showToast = ({ body }) => {
    shown.push(body.message);
    return Promise.reject(new Error("no interface"));
  };
  const hooks = await openCode({
    directory: setUp().cwd,
    client: { tui: { showToast } },
  });
  const parts = [{ type: "text", text: "hello" }];
  hooks["chat.message"]({ sessionID: "a" }, { message: { id: "m" }, parts });
  assert.equal(parts.length, 1);

  const handlers = {};
  pi({ on: (event, handler) => handlers[event] = handler });
  const context = {
    cwd: setUp().cwd,
    ui: { notify: (text) => shown.push(text) },
  };
  for (const hasUI of [false, true]) {
    assert.equal(shown.length, 1);
    const event = { systemPrompt: "", prompt: "hello" };
    const reply = handlers.before_agent_start(event, { ...context, hasUI });
    assert.doesNotMatch(JSON.stringify(reply), /ripe/);
  }
  assert.deepEqual(shown, [NOTICE, NOTICE]);
});
