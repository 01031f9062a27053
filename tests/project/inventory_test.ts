// `list`, `search` and `show` know every skill that some agent can find.
import assert from "node:assert/strict";
import { test } from "node:test";
import { listedIn, put, skill, skillsAt } from "../support.ts";
import { DEPLOY, team } from "../team.ts";

const SHIP = Object.values(DEPLOY)[0];

/** A project with skills in several harnesses' directories and in two plugins. */
function withNativeSkills(files) {
  const at = team({
    ...skillsAt(".gemini/skills/gem"),
    ".qwen/skills/deploy/SKILL.md": SHIP,
    ...files,
  });
  const installed = (name) => [{ installPath: `${at.HOME}/plugins/${name}` }];
  put(at.HOME, {
    ...skillsAt(".codex/skills/cod", "plugins/old/skills/dusty"),
    "plugins/kit/skills/pdf/SKILL.md": skill("pdf", "Fills forms"),
    ".claude/plugins/installed_plugins.json": JSON.stringify({
      plugins: { "kit@m": installed("kit"), "old@m": installed("old") },
    }),
    ".claude/settings.json": '{"enabledPlugins":{"kit@m":true}}',
  });
  const json = (...args) =>
    JSON.parse(at.skillcat(...args, "--format=json").stdout);
  return { ...at, json };
}

test("list has the harnesses' and plugins' skills once each, with their sources", () => {
  const { root, HOME, json, skillcat } = withNativeSkills();
  const { skills } = json("list");
  assert.deepEqual(
    skills.map(({ name, listedBy, source }) => [name, listedBy, source]),
    [
      ["deploy", "skillcat", `${root}/.agents/skills`],
      ["kit:pdf", "harness", "Claude Code plugin kit"],
      ["cod", "harness", `${HOME}/.codex/skills`],
      ["gem", "harness", `${root}/.gemini/skills`],
      ["old:dusty", "none", "Claude Code plugin old"],
    ],
  );
  const { stdout } = skillcat("list");
  assert.match(stdout, /^kit:pdf +harness .* Claude Code plugin kit +Fills/m);
  assert.match(stdout, /Total: 4 skills, 1 off/);
  assert.match(
    skillcat("list", "--format=markdown").stdout,
    /\| gem .*\| harness *\| \.gemini\/skills/,
  );
});

test("the catalogue and its cost leave out the harnesses' and plugins' skills", () => {
  const { json, skillcat } = withNativeSkills();
  const { costs } = json("list");
  const catalogue = skillcat("render").stdout;
  assert.deepEqual(listedIn(catalogue), ["deploy"]);
  assert.equal(costs.bytes, new TextEncoder().encode(catalogue).length);
});

test("search and show find them too, and say where they come from", () => {
  const { json, skillcat } = withNativeSkills();
  assert.deepEqual(
    json("search", "fills forms").results.map((
      { name, source },
    ) => [name, source]),
    [["kit:pdf", "Claude Code plugin kit"]],
  );
  assert.match(
    skillcat("search", "forms").stdout,
    /\(Claude Code plugin kit\)/,
  );
  assert.deepEqual(json("search", "dusty").results, []);
  assert.match(
    skillcat("show", "kit:pdf").stdout,
    /^Source: Claude Code plugin kit$/m,
  );
  assert.match(skillcat("show", "old:dusty").stdout, /^Off: enabledPlugins/m);
});

test("named directories, and the settings' filters, leave them out", () => {
  const { json, skillcat } = withNativeSkills({
    "skillcat.json": '{"exclude":["kit:*","old:*"],"ignore":[".gemini/**"]}',
  });
  const names = (...args) =>
    json("list", ...args).skills.map(({ name }) => name);
  assert.deepEqual(names(), ["deploy", "cod"]);
  assert.deepEqual(names(".agents/skills"), ["deploy"]);
  assert.deepEqual(json("search", "cod", ".agents/skills").results, []);
  assert.equal(skillcat("show", "cod", ".agents/skills").code, 1);
});

test("a list of plugins that cannot be read gets a warning", () => {
  const { HOME, skillcat } = withNativeSkills();
  put(HOME, { ".claude/plugins/installed_plugins.json": "{," });
  const { code, stderr } = skillcat("list");
  assert.equal(code, 0);
  assert.match(stderr, /installed_plugins.json/);
});

test("list says whether the catalogue is sent once or on each turn", () => {
  const { json, skillcat } = withNativeSkills();
  const said = () => [
    json("list").costs.paid,
    ...skillcat("list").stdout.match(/^.*(?=: \d+ bytes)/gm),
  ];
  assert.deepEqual(said(), ["per-turn", "Per turn"]);
  skillcat("install", "codex");
  assert.deepEqual(said(), ["once", "Once per conversation"]);
  skillcat("install", "qwen", "--every-turn");
  skillcat("install", "hermes", "--user");
  assert.deepEqual(said(), [
    "per-turn",
    "Once per conversation in Codex",
    "Per turn in Qwen Code, Hermes Agent",
  ]);
  assert.match(skillcat("list", "--harness=qwen").stdout, /, on each turn\n/);
});

test("list --harness says what skipNative would save", () => {
  const { skillcat } = team(skillsAt(".claude/skills/own"));
  const list = (...flags) =>
    skillcat("list", "--harness=claude-code", ...flags).stdout;
  const bytes = (text) => Number(/Claude Code: (\d+)/.exec(text)[1]);
  const [before, after] = [list(), list("--skip-native")];
  assert.ok(
    before.includes(`would save ${bytes(before) - bytes(after)} bytes`),
  );
  assert.doesNotMatch(after, /would save/);
});
