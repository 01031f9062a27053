// What the hook sends again as a harness's transcript changes, and what it does not.
import assert from "node:assert/strict";
import fs from "node:fs";
import process from "node:process";
import { test } from "node:test";
import fc from "fast-check";
import pi from "../../hooks/pi.ts";
import { render, scan } from "../../mod.ts";
import { HARNESSES } from "../../src/harnesses/all.ts";
import { parsePayload } from "../../src/hook/read_call.ts";
import { respondInProcess } from "../../src/hook/run.ts";
import { listedIn, put, SEEDED, skill, tree } from "../support.ts";
import { Chat, WITH_TRANSCRIPTS } from "./chat.ts";

const SKILLS = ".agents/skills";
const POINTER = /^1\. deploy/m;
const OPEN = `cat ${SKILLS}/deploy/SKILL.md`;

function project(settings = {}) {
  return tree({
    "skillcat.json": JSON.stringify({
      onChange: true,
      suggest: true,
      triggers: { deploy: { phrases: ["go live"], commands: ["git push"] } },
      ...settings,
    }),
    [`${SKILLS}/deploy/SKILL.md`]: skill("deploy", "Ships <a> -> b & c"),
  });
}

const addZoo = (cwd) =>
  put(cwd, { [`${SKILLS}/zoo/SKILL.md`]: skill("zoo", "Feeds giraffes") });
const removeSkill = (cwd, name) =>
  fs.rmSync(`${cwd}/${SKILLS}/${name}`, { recursive: true });
const heldCatalogues = ({ texts }) =>
  texts.filter((text) => text.startsWith("Skills")).map(listedIn);
const heldPointers = ({ texts }) => texts.filter((text) => POINTER.test(text));

/** Runs the hook in this process, because a property test makes too many calls to start one for each. */
function chatInProcess(name, cwd) {
  const harness = HARNESSES[name];
  const hook = (payload) =>
    respondInProcess(parsePayload(harness, payload), harness);
  return new Chat(name, cwd, { HOME: process.env.HOME, hook });
}

for (const name of WITH_TRANSCRIPTS) {
  for (const outcome of ["cancelled", "blocked"]) {
    test(`${name}: after a ${outcome} prompt, the model has one catalogue and one pointer`, () => {
      const chat = new Chat(name, project());
      chat.say("now go live", outcome);
      chat.say("now go live");
      chat.say("now go live");
      assert.deepEqual(heldCatalogues(chat), [["deploy"]]);
      assert.equal(heldPointers(chat).length, 1);
    });
  }

  test(`${name}: a rewind brings back what it took, and nothing else`, () => {
    const chat = new Chat(name, project());
    chat.say();
    chat.say("now go live");
    chat.rewind(1);
    // Claude Code records a rewind only with the prompt that follows it.
    if (name === "claude-code") chat.say();
    chat.say("now go live");
    assert.deepEqual(heldCatalogues(chat), [["deploy"]]);
    assert.equal(heldPointers(chat).length, 1);
  });

  test(`${name}: a fork gets nothing that it has inherited`, () => {
    const chat = new Chat(name, project());
    chat.say("now go live");
    chat.fork();
    assert.equal(chat.say("now go live"), "");
  });

  test(`${name}: after a compaction that only the transcript shows, the next tool call brings the catalogue`, () => {
    const chat = new Chat(name, project());
    chat.say("now go live");
    chat.compact({ callsHook: false });
    assert.match(chat.run("git push"), /^Skills[^]*^1\. deploy/m);
    assert.deepEqual([chat.run("git status"), chat.say("go live")], ["", ""]);
  });

  test(`${name}: a skill that the transcript shows opened gets no pointer, unless that failed`, () => {
    const chat = new Chat(name, project());
    chat.say();
    chat.run(OPEN, { callsHook: false });
    assert.equal(chat.say("now go live"), "");
    chat.compact();
    chat.say();
    chat.run(OPEN, { callsHook: false, fails: true });
    assert.match(chat.say("now go live"), POINTER);
  });

  test(`${name}: whatever happens, the model's last catalogue is the current one, and no copy of the one before`, () => {
    const step = fc.constantFrom(
      ...["answered", "answered", "cancelled", "blocked"],
      ...["rewind", "fork", "compact", "run", "change"],
    );
    const steps = fc.array(fc.tuple(step, fc.nat()), {
      minLength: 8,
      maxLength: 20,
    });
    fc.assert(
      fc.property(steps, (steps) => {
        const cwd = project();
        const chat = chatInProcess(name, cwd);
        const hasZoo = () => fs.existsSync(`${cwd}/${SKILLS}/zoo`);
        let isRewindUnrecorded = false;
        for (const [step, number] of steps) {
          const turns = chat.turns.length;
          if (step === "change") {
            hasZoo() ? removeSkill(cwd, "zoo") : addZoo(cwd);
          } else if (step === "compact") chat.compact();
          else if (step === "fork") chat.fork();
          else if (step === "rewind" && turns > 0) {
            chat.rewind(number % turns);
            if (name === "claude-code") isRewindUnrecorded = true;
          } else if (step === "cancelled" || step === "blocked") {
            chat.say("hi", step);
          } else {
            if (isRewindUnrecorded) chat.say();
            chat.say();
            if (step === "run") chat.run("ls");
            const [before, last] = [-2, -1].map((at) =>
              heldCatalogues(chat).at(at)
            );
            assert.deepEqual(last, hasZoo() ? ["deploy", "zoo"] : ["deploy"]);
            if (name !== "claude-code") assert.notDeepEqual(last, before);
            isRewindUnrecorded = false;
          }
        }
      }),
      { ...SEEDED, numRuns: 25 },
    );
  });
}

test("Codex tells of a compaction after the resume that it came before, and gets one catalogue", () => {
  const chat = new Chat("codex", project());
  chat.say();
  chat.compact({ callsHook: false });
  chat.start("resume");
  chat.start("compact");
  chat.say();
  assert.deepEqual(heldCatalogues(chat), [["deploy"]]);
});

for (const name of ["claude-code", "codex"]) {
  test(`${name}: a compaction right after a resume, or after another, brings one catalogue`, () => {
    const chat = new Chat(name, project());
    chat.say();
    assert.equal(chat.start("resume"), "");
    chat.compact();
    chat.say();
    assert.deepEqual(heldCatalogues(chat), [["deploy"]]);
    chat.compact();
    chat.compact();
    assert.deepEqual(heldCatalogues(chat), [["deploy"]]);
  });
}

test("a catalogue that is changed back is sent again, also in a fork", () => {
  const cwd = project();
  const chat = new Chat("qwen", cwd);
  chat.say();
  addZoo(cwd);
  chat.say();
  removeSkill(cwd, "zoo");
  chat.fork();
  assert.deepEqual(listedIn(chat.say()), ["deploy"]);
});

test("a fork knows a cut catalogue, and guesses at what that left out", () => {
  const cwd = project({ budget: 2000 });
  for (let n = 0; n < 200; n++) {
    put(cwd, {
      [`${SKILLS}/s${n}/SKILL.md`]: skill(`s${n}`, "Keeps a ledger"),
    });
  }
  addZoo(cwd);
  const chat = new Chat("copilot", cwd);
  assert.match(chat.say("now go live"), /left out[^]*^1\. deploy/m);
  chat.fork();
  assert.match(chat.say("feed the giraffes"), /^These skills.*\n1\. zoo/);
});

test("the model is told once that the last skill is gone, and again if that was cancelled", () => {
  const cwd = project();
  const chat = new Chat("claude-code", cwd);
  chat.say();
  removeSkill(cwd, "deploy");
  assert.match(chat.say("hi", "cancelled"), /now empty/);
  assert.match(chat.say(), /now empty/);
  assert.equal(chat.say(), "");
  assert.equal(new Chat("claude-code", cwd).say(), "");
  addZoo(cwd);
  assert.deepEqual(listedIn(chat.say()), ["zoo"]);
});

test("a skill that has moved brings the catalogue again", () => {
  const cwd = project();
  const chat = new Chat("qwen", cwd);
  chat.say();
  fs.renameSync(`${cwd}/.agents`, `${cwd}/.claude`);
  assert.match(chat.say(), /^Skills \(.*\.claude/);
});

test("a changed catalogue waits for a prompt", () => {
  const cwd = project();
  const chat = new Chat("qwen", cwd);
  chat.say();
  addZoo(cwd);
  assert.equal(chat.run("ls"), "");
  assert.deepEqual(listedIn(chat.say()), ["deploy", "zoo"]);
});

test("rows that have been read are not read again", () => {
  const chat = new Chat("codex", project());
  chat.say();
  chat.log({ type: "event_msg", payload: { text: "x".repeat(500) } });
  chat.say();
  const text = fs.readFileSync(chat.path, "utf8");
  fs.writeFileSync(chat.path, text.replace("Skills", "Broken"));
  assert.equal(chat.say(), "");
});

test("a file that was cut back and has grown past its old end is read anew", () => {
  const chat = new Chat("copilot", project());
  chat.say();
  chat.say();
  chat.rewind(0);
  chat.log({ type: "session.info", data: { message: "x".repeat(5000) } });
  chat.log({ type: "session.info" });
  assert.match(chat.say(), /^Skills/);
});

test("a file with another end is read anew, even where a row ends at the old size", () => {
  const chat = new Chat("codex", project());
  const hook = () =>
    chat.hook({
      cwd: chat.cwd,
      session_id: chat.id,
      transcript_path: chat.path,
    });
  chat.say();
  chat.log({ type: "event_msg", payload: { text: "old end" } });
  assert.equal(hook(), "");
  const text = fs.readFileSync(chat.path, "utf8");
  const other = text.replace("Skills", "Broken").replace("old end", "new end");
  fs.writeFileSync(chat.path, other);
  assert.match(hook(), /^Skills/);
});

test("what lies more than 32 MiB back counts as lost", () => {
  const chat = new Chat("codex", project());
  const padding = `${" ".repeat(1024 * 1024)}\n`;
  chat.say();
  fs.appendFileSync(chat.path, padding.repeat(31));
  assert.equal(chat.say(), "");
  fs.appendFileSync(chat.path, padding.repeat(33));
  assert.match(chat.say(), /^Skills/);
});

test("a rewind far back in Claude Code keeps what came before its target", () => {
  const chat = new Chat("claude-code", project());
  chat.say();
  chat.say();
  chat.log(...Array(40).fill({ type: "system" }));
  chat.say();
  chat.rewind(1);
  assert.deepEqual([chat.say(), chat.say()], ["", ""]);
});

test("what a subagent was sent or has lost does not count for its parent", () => {
  const chat = new Chat("copilot", project());
  const text = chat.say("hi", "blocked");
  const data = { content: "", transformedContent: text };
  chat.log({ type: "user.message", agentId: "a", data });
  assert.match(chat.say(), /^Skills/);
  chat.log({ type: "session.compaction_complete", agentId: "a" });
  assert.equal(chat.say(), "");
});

test("what Copilot CLI gets while it compacts outlasts that compaction", () => {
  const chat = new Chat("copilot", project());
  const data = { compactionAttemptId: "c" };
  chat.say();
  chat.log({ type: "session.compaction_start", data });
  assert.match(chat.run("ls"), /^Skills/);
  chat.log({ type: "session.compaction_complete", data });
  assert.deepEqual([chat.run("ls"), chat.say()], ["", ""]);
});

test("a transcript that is missing or in another format brings the catalogue on each turn", () => {
  const cwd = project();
  const chat = new Chat("claude-code", cwd);
  const catalogue = render(scan(`${cwd}/${SKILLS}`));
  for (
    const spoil of [fs.rmSync, (path) => fs.writeFileSync(path, "<xml>\n")]
  ) {
    chat.say();
    spoil(chat.path);
    const payload = { cwd, session_id: chat.id, transcript_path: chat.path };
    for (const _turn of [1, 2]) assert.equal(chat.hook(payload), catalogue);
    fs.writeFileSync(chat.path, "");
  }
});

test("in pi, a pointer comes again once the conversation has left its branch", () => {
  const [cwd, path] = [project(), `${tree()}/session.jsonl`];
  const on = {};
  pi({ on: (event, handler) => on[event] = handler });
  const sessionManager = {
    getSessionId: () => "p",
    getSessionFile: () => path,
  };
  const log = (id, parentId, row) =>
    fs.appendFileSync(path, `${JSON.stringify({ id, parentId, ...row })}\n`);
  const user = { type: "message", message: { role: "user", content: "" } };
  const say = () =>
    on.before_agent_start({ systemPrompt: "", prompt: "now go live" }, {
      cwd,
      sessionManager,
    }).message?.content;
  log("a", null, user);
  log("b", "a", { type: "custom_message", content: say() });
  assert.equal(say(), undefined);
  log("c", "a", user);
  assert.match(say(), POINTER);
});

test("claude-code: a pointer is not repeated when the transcript's first rows come late", () => {
  const cwd = project({ triggers: { deploy: { commands: ["make ship"] } } });
  const chat = new Chat("claude-code", cwd);
  chat.say();
  const rows = fs.readFileSync(chat.path);
  fs.writeFileSync(chat.path, "");
  const afterCommand = () =>
    chat.hook({
      cwd,
      session_id: chat.id,
      transcript_path: chat.path,
      hook_event_name: "PostToolUse",
      tool_name: "Bash",
      tool_input: { command: "make ship" },
    });
  assert.match(afterCommand(), /^1\. deploy/m);
  fs.writeFileSync(chat.path, rows);
  assert.match(afterCommand(), /^Skill: deploy$/m);
});
