import assert from "node:assert/strict";
import { test } from "node:test";
import { put, read, ROOT, skill } from "../support.ts";
import { commandsIn, fire, team } from "../team.ts";

const SHARED = ".claude/settings.json";
const LOCAL = ".claude/settings.local.json";
const settings = (more) => ({ "skillcat.json": JSON.stringify(more) });
const ON_GO = { triggers: { deploy: { files: ["**/*.go"] } } };
const hooksIn = (...path) => JSON.parse(read(...path)).hooks;
const hasEntry = (...path) => "PostToolUse" in hooksIn(...path);
const withPaths = (dir) => ({
  [`${dir}/go/SKILL.md`]: skill("go", "Rules for Go", 'paths: ["**/*.go"]\n'),
});

test("init adds the entry with the first trigger, and takes it out with the last", () => {
  const theirs = { hooks: [{ type: "command", command: "fmt" }] };
  const { root, HOME, skillcat } = team({
    [SHARED]: JSON.stringify({ hooks: { PostToolUse: [theirs] } }, null, 2),
    ".agents/skills/deploy/SKILL.md": skill("deploy", "Ships a release"),
  });
  assert.match(
    skillcat("init").stdout,
    /1 skill has none. "skillcat triggers" drafts them.*\n$/,
  );
  const before = read(root, SHARED);
  assert.deepEqual(hooksIn(root, SHARED).PostToolUse, [theirs]);

  put(root, settings({ suggest: true, ...ON_GO }));
  const { code, stdout } = skillcat("doctor");
  assert.equal(code, 1);
  assert.match(stdout, /no entry for PostToolUse.*"skillcat init claude-code"/);
  assert.doesNotMatch(skillcat("init").stdout, /skillcat triggers/);
  assert.equal(skillcat("doctor").code, 0);
  const [first, ours] = hooksIn(root, SHARED).PostToolUse;
  assert.deepEqual(first, theirs);
  assert.match(ours.matcher, /\bEdit\b/);
  const text = fire(ours.hooks[0].command, root, { HOME }, {
    hook_event_name: "PostToolUse",
    tool_name: "Edit",
    tool_input: { file_path: `${root}/main.go` },
  });
  assert.match(text, /^1\. deploy/m);

  for (const idle of [{ suggest: true }, { suggest: false, ...ON_GO }]) {
    put(root, settings(idle));
    skillcat("init");
    assert.equal(read(root, SHARED), before);
  }
});

test("init sees the triggers in the directories that it has just added", () => {
  const { root, skillcat } = team(withPaths("kit"));
  skillcat("init", "claude-code");
  assert.ok(hasEntry(root, SHARED));
});

test("paths that the harness acts on itself need no entry", () => {
  const { root, skillcat } = team(withPaths(".claude/skills"));
  skillcat("init", "claude-code", "codex");
  assert.ok(!hasEntry(root, SHARED));
  assert.ok(hasEntry(root, ".codex/hooks.json"));
});

test("a personal skill changes what install writes, and not what init does", () => {
  const { root, HOME, skillcat } = team();
  put(HOME, withPaths(".agents/skills"));
  skillcat("init", "claude-code");
  assert.ok(!hasEntry(root, SHARED));
  assert.match(skillcat("doctor").stdout, /not the project's, so run/);
  skillcat("install", "claude-code", "--suggest");
  assert.ok(hasEntry(root, LOCAL));
  assert.doesNotMatch(skillcat("doctor").stdout, /no entry/);
});

test("the user's entry outlives an install from a project that has no trigger", () => {
  const { root, HOME, skillcat } = team();
  const install = (...flags) => {
    skillcat("install", "claude-code", ...flags);
    return flags.includes("--user")
      ? hasEntry(HOME, SHARED)
      : hasEntry(root, LOCAL);
  };
  const both = () => [install("--suggest"), install("--suggest", "--user")];
  assert.deepEqual(both(), [false, false]);
  put(root, settings(ON_GO));
  assert.deepEqual([install(), install("--user")], [false, false]);
  assert.deepEqual(both(), [true, true]);
  put(root, settings({}));
  assert.deepEqual(both(), [false, true]);
  assert.equal(install("--user"), false);
});

test("the plugins always have the entry", () => {
  const plugin = hooksIn(ROOT, "dist/plugin/skillcat/hooks/hooks.json");
  assert.match(plugin.PostToolUse[0].matcher, /\bEdit\b.*\bapply_patch\b/);
  assert.ok(hooksIn(ROOT, "dist/gemini-extension/hooks/hooks.json").AfterTool);
});

test("where only a tool call can bring a lost catalogue back, the entry needs no trigger", () => {
  const { root, skillcat } = team();
  skillcat("init", "copilot", "gemini", "qwen");
  assert.ok(hooksIn(root, ".github/hooks/skillcat-shared.json").postToolUse);
  assert.ok(hooksIn(root, ".gemini/settings.json").AfterTool);
  assert.ok(hooksIn(root, ".qwen/settings.json").PostToolUse);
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
  assert.equal(guessAfterInstall("--suggest"), undefined);
  assert.equal(guessAfterInstall("--suggest", "--guess=none"), "none");
});

test("doctor says when an old copy of the hook refuses the new keys", () => {
  const { root, skillcat } = team();
  skillcat("init", "claude-code");
  put(root, { ".skillcat/hook.mjs": "// @bun skillcat 0.2.3\n" });
  assert.match(
    skillcat("doctor").stdout,
    /FIX .skillcat\/hook.mjs .*ignores skillcat.json/,
  );
});
