// With --on-change, the catalogue is sent only when the conversation lacks it.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import {
  put,
  run,
  skill,
  skillsDir,
  start,
  tree,
  UNPRIVILEGED,
} from "../support.ts";

/** Returns a function that calls the hook and gives the text it injects. */
function conversation(name, dir, HOME = tree(), args = []) {
  const say = (input) => {
    const { code, stdout } = run(`hooks/${name}.ts`, [
      dir,
      "--on-change",
      ...args,
    ], {
      input: JSON.stringify({
        session_id: "../../one",
        prompt: "hi",
        ...input,
      }),
      env: { HOME },
      ...UNPRIVILEGED,
    });
    assert.equal(code, 0);
    const output = JSON.parse(stdout || "{}");
    return (output.hookSpecificOutput ?? output).additionalContext ?? "";
  };
  return Object.assign(say, { state: `${HOME}/.local/state/skillcat` });
}

const small = () => skillsDir({ deploy: "How to ship" });
const sessionStart = (source) => ({ hook_event_name: "SessionStart", source });
const SENT = /^Skills .*\n- deploy: How to ship\n/;

test("the catalogue goes at the start and after compaction or clearing", () => {
  const say = conversation("claude-code", small());
  for (const source of ["startup", "compact", "clear"]) {
    assert.match(say(sessionStart(source)), SENT);
    assert.equal(say(), "");
  }
  assert.equal(say(sessionStart("resume")), "");
  assert.match(say({ session_id: "two" }), SENT);
  assert.match(say({ hook_event_name: "SubagentStart", agent_id: "a" }), SENT);
  assert.equal(say(), "");
});

test("the catalogue goes again when a skill changes, but not its body", () => {
  const dir = small();
  const say = conversation("codex", dir);
  assert.match(say(), SENT);
  put(dir, {
    "deploy/SKILL.md": skill("deploy", "How to ship", "", "New body"),
  });
  assert.equal(say(), "");
  put(dir, { "new/SKILL.md": skill("new", "Just added") });
  assert.match(say(), /- deploy.*\n- new: Just added/);
  assert.equal(say(), "");
});

test("in Copilot CLI, a compaction brings it back on the next prompt", () => {
  const say = conversation("copilot", small());
  const id = { session_id: undefined, sessionId: "one" };
  assert.match(say(id), SENT);
  assert.equal(say(id), "");
  assert.equal(say({ ...id, prompt: undefined, trigger: "auto" }), "");
  assert.match(say({ ...id, agentId: "helper" }), SENT);
  assert.match(say(id), SENT);
});

test("over budget, a prompt gets only the lines that it needs and has not had", () => {
  const dir = skillsDir({
    zoo: "Feeds the giraffes",
    ...Object.fromEntries(
      Array.from({ length: 99 }, (_, at) => [`s${at}`, "Keeps the ledger"]),
    ),
  });
  const say = conversation("codex", dir, tree(), ["--budget=700"]);
  assert.doesNotMatch(say(), /zoo/);
  assert.equal(say({ prompt: "thanks for the help" }), "");
  assert.equal(
    say({ prompt: "feed a giraffe" }),
    `More skills (${dir})\n- zoo: Feeds the giraffes\n`,
  );
  assert.equal(say({ prompt: "feed a giraffe" }), "");
});

test("the catalogue is sent when the memory is damaged", () => {
  const say = conversation("claude-code", small());
  say();
  const file = `${say.state}/${fs.readdirSync(say.state)[0]}`;
  for (const damage of ["{", "null", '{"described":1}']) {
    fs.writeFileSync(file, damage);
    assert.match(say(), SENT);
  }
});

test("the catalogue is sent when the memory cannot be written", () => {
  const say = conversation("claude-code", small());
  say();
  fs.chmodSync(say.state, 0o500);
  assert.match(say(), SENT);
  fs.chmodSync(say.state, 0o700);
});

test("the catalogue is sent on every turn of a conversation that has no id", () => {
  const say = conversation("claude-code", small());
  for (const _turn of [1, 2]) {
    assert.match(say({ session_id: undefined }), SENT);
  }
});

test("in Gemini CLI, the catalogue is sent on every turn that has no transcript", () => {
  const gemini = conversation("gemini", small());
  for (
    const transcript_path of [undefined, undefined, tree(), "/none", "/none"]
  ) {
    assert.match(gemini({ transcript_path }), SENT);
  }
});

/** Like `conversation`, with the transcript that Gemini CLI keeps. */
function inGemini(dir = small()) {
  const say = conversation("gemini", dir);
  const transcript_path = `${tree({ "chat.jsonl": "{}\n" })}/chat.jsonl`;
  fs.chmodSync(transcript_path.replace(/[^/]*$/, ""), 0o755);
  const log = (row) =>
    fs.appendFileSync(transcript_path, `${JSON.stringify(row)}\n`);
  let turns = 0;
  const nextTurnSendsCatalogue = () => {
    const text = say({ transcript_path });
    const context = text
      ? [{ text: `<hook_context>${text}</hook_context>` }]
      : [];
    log({
      id: `m${++turns}`,
      type: "user",
      content: [{ text: "hi" }, ...context],
    });
    return SENT.test(text);
  };
  return {
    nextTurnSendsCatalogue,
    log,
    say: () => say({ transcript_path }),
    transcript_path,
  };
}

test("in Gemini CLI, the catalogue goes again once the transcript shows it gone", () => {
  const dir = small();
  const { nextTurnSendsCatalogue, log } = inGemini(dir);
  assert.equal(nextTurnSendsCatalogue(), true);
  assert.equal(nextTurnSendsCatalogue(), false);
  log({ $set: { lastUpdated: "now" } });
  log({ $patch: { removeIds: ["m2"], orderIds: ["m1"] } });
  log({
    id: "t",
    type: "gemini",
    content: '{"$rewindTo":"m1"}'.repeat(150_000),
  });
  assert.equal(nextTurnSendsCatalogue(), false);
  log({ $patch: { removeIds: ["m1"] } });
  assert.equal(nextTurnSendsCatalogue(), true);
  assert.equal(nextTurnSendsCatalogue(), false);

  // After a change, it is the newer copy that must stay.
  put(dir, { "new/SKILL.md": skill("new", "Just added") });
  assert.equal(nextTurnSendsCatalogue(), true);
  log({ $patch: { removeIds: ["m4"] } });
  assert.equal(nextTurnSendsCatalogue(), false);
  log({ $patch: { removeIds: ["m6"] } });
  assert.equal(nextTurnSendsCatalogue(), true);
});

test("in Gemini CLI, a transcript that cannot be followed brings the catalogue", () => {
  const { nextTurnSendsCatalogue, log, say, transcript_path } = inGemini();
  // The prompt that had it was blocked, and never reached the history.
  assert.match(say(), SENT);
  assert.equal(nextTurnSendsCatalogue(), true);
  for (
    const spoil of [
      () => log({ $rewindTo: "m1" }),
      () => log({ $set: { messages: [] } }),
      () => log({ $unheardOf: true }),
      () => fs.appendFileSync(transcript_path, '{"$patch":{"remo\n'),
      () => log({ id: "t", content: "x".repeat(34e6) }),
      () => fs.truncateSync(transcript_path, 3),
    ]
  ) {
    assert.equal(nextTurnSendsCatalogue(), false);
    spoil();
    assert.equal(nextTurnSendsCatalogue(), true, String(spoil));
  }
});

test("state is private, apart for parallel conversations, and pruned", async () => {
  const [dir, HOME] = [small(), tree()];
  const say = conversation("codex", dir, HOME);
  await Promise.all([1, 2, 3, 4, 5, 6].map((id) => {
    const { child, done } = start("hooks/codex.ts", [dir, "--on-change"], {
      env: { HOME },
    });
    child.stdin.end(
      JSON.stringify({ session_id: `s${id}`, prompt: "private" }),
    );
    return done;
  }));
  const files = fs.readdirSync(say.state).map((name) => `${say.state}/${name}`);
  assert.equal(files.length, 6);
  assert.equal(fs.statSync(say.state).mode & 0o777, 0o700);
  assert.equal(fs.statSync(files[0]).mode & 0o777, 0o600);
  assert.doesNotMatch(fs.readFileSync(files[0], "utf8"), /private/);
  assert.equal(say({ session_id: "s4" }), "");
  for (const file of files.slice(1)) fs.utimesSync(file, 1, 1);
  say();
  assert.equal(fs.readdirSync(say.state).length, 2);
});

test("in Qwen Code, where a resume loses the start's text, the prompt carries it", () => {
  const say = conversation("qwen", small());
  for (const source of ["startup", "compact"]) {
    assert.equal(say(sessionStart(source)), "");
    assert.match(say(), SENT);
    assert.equal(say(), "");
  }
});

test("two hooks with different arguments keep their memories apart", () => {
  const HOME = tree();
  const hooks = [small(), skillsDir({ pdf: "Fills forms" })].map((dir) =>
    conversation("codex", dir, HOME)
  );
  for (const say of hooks) assert.match(say(), /^Skills/);
  for (const say of hooks) assert.equal(say(), "");
});
