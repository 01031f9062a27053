// Several set-ups in one harness, and the faults that must not cost a catalogue.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import fs from "node:fs";
import process from "node:process";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import pi from "../../hooks/pi.ts";
import {
  injected,
  listedIn,
  put,
  run,
  skillsAt,
  start,
  tree,
} from "../support.ts";
import { bin, commandsIn, fire, ROLL_BACK, team } from "../team.ts";
import { Chat } from "./chat.ts";

const FILES = [".claude/settings.local.json", ".claude/settings.json"];

/** A personal and a committed hook in Claude Code. */
function pair(initFlags = [], installFlags = []) {
  const { root, HOME, skillcat } = team(skillsAt("kit/extra"));
  put(root, { "skillcat.json": '{"dirs":[".agents/skills"]}' });
  skillcat("init", "--no-tickets", "claude-code", ...initFlags);
  skillcat("install", "claude-code", ...installFlags);
  const commands = FILES.map((file) => commandsIn(`${root}/${file}`)[0]);
  const env = { HOME, CLAUDE_PROJECT_DIR: root };
  const hook = (payload) =>
    commands.map((command) => fire(command, root, env, payload)).join("");
  const chat = new Chat("claude-code", root, { HOME, hook });
  return { root, env, skillcat, commands, chat };
}

test("two set-ups with one text send it once, and once again after a blocked prompt", () => {
  const { chat, skillcat } = pair();
  for (const outcome of ["blocked", "answered"]) {
    const text = chat.say(ROLL_BACK, outcome);
    assert.deepEqual(listedIn(text), ["deploy"]);
    assert.equal(text.match(/^1\. deploy/gm).length, 1);
  }
  assert.equal(chat.say(), "");
  assert.equal(chat.say("use the deploy skill").match(/^1\./gm).length, 1);
  assert.match(skillcat("doctor").stdout, /the model gets it once/);
});

test("two set-ups that send on every turn send one catalogue a turn", () => {
  const { chat } = pair(["--every-turn"]);
  for (const _turn of [1, 2]) {
    assert.deepEqual(listedIn(chat.say()), ["deploy"]);
  }
});

test("of two set-ups that run at the same time, one sends", async () => {
  const { root, env, commands } = pair();
  for (const session_id of ["a", "b", "c"]) {
    const outputs = await Promise.all(commands.map((command) => {
      const child = spawn("/bin/sh", ["-c", command], {
        cwd: root,
        env: { ...env, PATH: bin },
      });
      child.stdin.end(JSON.stringify({ session_id, cwd: root, prompt: "hi" }));
      return new Response(child.stdout).text();
    }));
    const text = outputs.map((stdout) => injected({ stdout })).join("");
    assert.deepEqual(listedIn(text), ["deploy"]);
  }
});

test("two set-ups with different texts both send, once, and doctor names them", () => {
  const { chat, skillcat } = pair([], ["--no-settings", "--on-change", "kit"]);
  assert.deepEqual(listedIn(chat.say()), ["extra", "deploy"]);
  assert.equal(chat.say(), "");
  assert.match(
    skillcat("doctor").stdout,
    /settings\.local\.json and \.claude\/settings\.json send different catalogues/,
  );
});

test("two extensions put one catalogue into pi's system prompt", () => {
  const cwd = tree(skillsAt(".agents/skills/deploy"));
  let systemPrompt = "Base";
  for (const script of ["personal", "committed"]) {
    const on = {};
    pi({ on: (event, handler) => on[event] = handler }, { script });
    ({ systemPrompt } = on.before_agent_start({ systemPrompt }, { cwd }));
  }
  assert.deepEqual(listedIn(systemPrompt), ["deploy"]);
});

/** Copilot CLI with no transcript, so that only its event tells of a compaction. */
function withEventsOnly() {
  const HOME = tree();
  const cwd = tree({
    "skillcat.json": '{"onChange":true}',
    ...skillsAt(".agents/skills/deploy"),
  });
  const call = (payload, options) =>
    run("hooks/copilot.ts", [], {
      input: JSON.stringify({ sessionId: "s", cwd, ...payload }),
      env: { HOME },
      ...options,
    });
  const say = () => listedIn(injected(call({ prompt: "hi" })));
  assert.deepEqual([say(), say()], [["deploy"], []]);
  return { HOME, cwd, call, say };
}

test("a compaction counts while the settings have conflict markers", () => {
  const { cwd, call, say } = withEventsOnly();
  put(cwd, { "skillcat.json": "<<<<<<< ours\n" });
  call({ trigger: "auto" });
  put(cwd, { "skillcat.json": '{"onChange":true}' });
  assert.deepEqual(say(), ["deploy"]);
});

test("a compaction counts while the agent is in another project", () => {
  const { call, say } = withEventsOnly();
  call({ trigger: "auto", cwd: tree({ "skillcat.json": "{}" }) });
  assert.deepEqual(say(), ["deploy"]);
});

test("a compaction counts while nothing can be written", () => {
  const { call, say } = withEventsOnly();
  const wrap = ["sh", "-c", 'trap "" XFSZ; ulimit -f 0; exec "$@"', "sh"];
  const { code, stderr } = call({ trigger: "auto" }, { wrap });
  assert.deepEqual([code, say()], [0, ["deploy"]]);
  assert.match(stderr, /Cannot remember/);
});

test("the lock of a killed hook does not delay a later one", () => {
  const { HOME, call } = withEventsOnly();
  const folder = `${HOME}/.local/state/skillcat`;
  const lock = `${folder}/${fs.readdirSync(folder)[0]}.lock`;
  fs.writeFileSync(lock, "");
  fs.utimesSync(lock, 1, 1);
  assert.deepEqual(call({ prompt: "hi" }), { code: 0, stdout: "", stderr: "" });
  assert.equal(fs.existsSync(lock), false);
});

test("input that came while the hook was stalled for 2 s is read", async () => {
  const cwd = tree(skillsAt(".agents/skills/deploy"));
  const { child, done } = start("hooks/codex.ts", [], { cwd });
  await setTimeout(1000);
  process.kill(child.pid, "SIGSTOP");
  child.stdin.end('{"hook_event_name":"PostToolUse","tool_name":"Bash"}');
  await setTimeout(2500);
  process.kill(child.pid, "SIGCONT");
  assert.deepEqual(await done, { code: 0, stdout: "", stderr: "" });
});
