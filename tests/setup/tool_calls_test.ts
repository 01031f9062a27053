// The entries for tool calls, which every set-up has from its first run.
import assert from "node:assert/strict";
import { test } from "node:test";
import { put, read, ROOT, run, skill } from "../support.ts";
import { commandsIn, fire, team } from "../team.ts";

const SHARED = ".claude/settings.json";
const LOCAL = ".claude/settings.local.json";
const settings = (more) => ({ "skillcat.json": JSON.stringify(more) });
const ON_GO = {
  suggest: true,
  guess: "unseen",
  triggers: { deploy: { files: ["**/*.go"], commands: ["make ship"] } },
};
const hooksIn = (...path) => JSON.parse(read(...path)).hooks;

for (const [command, file] of [["init", SHARED], ["install", LOCAL]]) {
  test(`after one ${command}, a new trigger needs no second run`, () => {
    const theirs = { hooks: [{ type: "command", command: "fmt" }] };
    const { root, HOME, skillcat } = team({
      [file]: JSON.stringify({ hooks: { PostToolUse: [theirs] } }, null, 2),
      ".agents/skills/deploy/SKILL.md": skill("deploy", "Ships a release"),
    });
    assert.doesNotMatch(skillcat(command, "claude-code").stdout, / again/);
    put(root, settings(ON_GO));
    assert.equal(skillcat("doctor").code, 0);
    const [first, ours] = hooksIn(root, file).PostToolUse;
    assert.deepEqual(first, theirs);
    assert.match(ours.matcher, /\bEdit\b/);
    const text = fire(ours.hooks[0].command, root, { HOME }, {
      hook_event_name: "PostToolUse",
      tool_name: "Edit",
      tool_input: { file_path: `${root}/main.go` },
    });
    assert.match(text, /^1\. deploy/m);
    assert.match(skillcat(command, "claude-code").stdout, /^Already/);
  });
}

test("each harness that has an event for failed calls gets an entry for it", () => {
  const { root, skillcat } = team();
  skillcat("init", "claude-code", "codex", "copilot", "gemini", "qwen");
  const toolEvents = (...path) =>
    Object.keys(hooksIn(...path)).filter((event) => /tool/i.test(event));
  const both = ["PostToolUse", "PostToolUseFailure"];
  assert.deepEqual(toolEvents(root, SHARED), both);
  assert.deepEqual(toolEvents(root, ".qwen/settings.json"), both);
  assert.deepEqual(toolEvents(root, ".codex/hooks.json"), ["PostToolUse"]);
  assert.deepEqual(toolEvents(root, ".gemini/settings.json"), ["AfterTool"]);
  assert.deepEqual(toolEvents(root, ".github/hooks/skillcat-shared.json"), [
    "postToolUse",
    "postToolUseFailure",
  ]);
  const plugin = [ROOT, "dist/plugin/skillcat/hooks/hooks.json"];
  assert.deepEqual(toolEvents(...plugin), both);
  assert.match(hooksIn(...plugin).PostToolUse[0].matcher, /Edit.*apply_patch/);
  assert.ok(hooksIn(ROOT, "dist/gemini-extension/hooks/hooks.json").AfterTool);
});

test("a failed command is answered under its own event, and a failed read opens no skill", () => {
  const { root, HOME } = team(settings(ON_GO));
  const fail = (tool_name, tool_input) => {
    const input = JSON.stringify({
      session_id: "s",
      cwd: root,
      hook_event_name: "PostToolUseFailure",
      tool_name,
      tool_input,
    });
    return run("hooks/claude-code.ts", [], { input, env: { HOME } }).stdout;
  };
  const file_path = `${root}/.agents/skills/deploy/SKILL.md`;
  assert.equal(fail("Read", { file_path }), "");
  assert.equal(fail("Skill", { skill: "deploy" }), "");
  const reply = JSON.parse(fail("Bash", { command: "make ship" }));
  assert.equal(reply.hookSpecificOutput.hookEventName, "PostToolUseFailure");
  assert.match(reply.hookSpecificOutput.additionalContext, /^1\. deploy/m);
  assert.match(fail("Bash", { command: "make ship" }), /BODY-TEXT/);
});

test("init keeps the project's guess, and install leaves it to the settings", () => {
  const { root, skillcat } = team();
  const guessAfterInit = (own) => {
    put(root, settings(own));
    skillcat("init", "codex");
    return JSON.parse(read(root, "skillcat.json")).guess;
  };
  assert.equal(guessAfterInit({}), "unseen");
  assert.equal(guessAfterInit({ suggest: true, guess: "all" }), "all");

  const guessAfterInstall = (...flags) => {
    skillcat("install", "claude-code", ...flags);
    return /--guess=(\w+)/.exec(commandsIn(`${root}/${LOCAL}`)[0])?.[1];
  };
  assert.equal(guessAfterInstall(), undefined);
  assert.equal(guessAfterInstall("--guess=none"), "none");
});
