import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { put, run, skill, tree } from "./support.ts";

const TIDY = skill("tidy", "How to tidy");

function project(skills = {}) {
  const [cwd, HOME] = [tree(), tree()];
  put(`${cwd}/.agents/skills`, { "tidy/SKILL.md": TIDY, ...skills });
  const skillcat = (...args) =>
    run("dist/cli.js", args, { cwd, env: { HOME } });
  return { cwd, HOME, skillcat };
}

test("a healthy set-up exits 0 and shows where it looked", () => {
  const { cwd, skillcat } = project({ "README.md": TIDY, "notes.md": "Text" });
  const { code, stdout } = skillcat("doctor");
  assert.equal(code, 0);
  assert.ok(stdout.includes(`${cwd}/.agents/skills: 1 skill`));
  assert.ok(stdout.includes(`${cwd}/.claude/skills: not there`));
  assert.match(stdout, /claude-code: not installed/);
  assert.equal(skillcat("doctor", tree()).code, 1);
});

for (
  const [path, remedy] of [
    ["a/skill.md", /Rename it to SKILL.md/],
    ["a/SKILL.MD", /Rename it to SKILL.md/],
    ["a/SKILL.md.txt", /Rename it to SKILL.md/],
    ["loose.md", /Rename it to loose\/SKILL.md/],
    ["data/explain/SKILL.md", /too deep[^]*--recursive/],
    ["twin/SKILL.md", /shadowed by .*tidy\/SKILL.md/],
  ]
) {
  test(`${path} is named, with its remedy`, () => {
    const { code, stdout } = project({ [path]: TIDY }).skillcat("doctor");
    assert.equal(code, 1);
    assert.ok(stdout.includes(`FIX .agents/skills/${path}`));
    assert.match(stdout, remedy);
  });
}

test("what is hidden, overridden, excluded or cut is told, and is no failure", () => {
  const { HOME, skillcat } = project({
    "manual/SKILL.md": skill("manual", "x", "disable-model-invocation: true\n"),
    "wordy/SKILL.md": skill("wordy", "word ".repeat(200)),
  });
  put(HOME, { ".claude/skills/tidy/SKILL.md": TIDY });
  skillcat("install", "pi", "--exclude=t*");
  const { code, stdout } = skillcat("doctor", "--budget=700");
  assert.equal(code, 0);
  assert.match(
    stdout,
    /shadowed[^]*manual is hidden[^]*Shortened \(1\): wordy/,
  );
  assert.match(stdout, /Not listed with these \(1\): tidy/);
});

test("broken settings and a second installation need fixing", () => {
  const { cwd, skillcat } = project();
  skillcat("install", "pi");
  skillcat("install", "pi", "--user");
  put(cwd, { ".qwen/settings.json": "{\n\n,}" });
  const { code, stdout } = skillcat("doctor");
  assert.equal(code, 1);
  assert.match(stdout, /FIX qwen: .*line 3[^]*FIX pi: installed twice/);
});

test("no command from the settings is run", () => {
  const { cwd, skillcat } = project();
  const command = "touch ran; bun /skillcat/hooks/codex-1.mjs";
  put(cwd, {
    ".codex/hooks.json": JSON.stringify({ hooks: { X: [{ command }] } }),
  });
  assert.match(skillcat("doctor").stdout, /FIX codex/);
  assert.ok(!fs.existsSync(`${cwd}/ran`));
});
