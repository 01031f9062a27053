import assert from "node:assert/strict";
import { test } from "node:test";
import { scan } from "../../mod.ts";
import { cli, injected, rules, run, skill, tree } from "../support.ts";

const ui = (dir, text = `From ${dir}`) => ({
  [`${dir}/skills/ui/SKILL.md`]: skill("ui", text),
});

function hook(name, cwd, { HOME = tree(), args = [], prompt = "hi" } = {}) {
  return run(`hooks/${name}.ts`, args, {
    input: JSON.stringify({ cwd, prompt }),
    env: { HOME },
  });
}
/** The folders from which the catalogue's `ui` skills come. */
const listedCopies = (result) =>
  injected(result).match(/(?<=^- ui: From ).*/gm);

test("each harness gets the copy that it would load, with no warning", () => {
  const dirs = [".agents", ".claude", ".github", ".qwen", ".gemini"];
  const cwd = tree(Object.assign({}, ...dirs.map((dir) => ui(dir))));
  for (
    const [name, dir] of [
      ["claude-code", ".claude"],
      ["codex", ".agents"],
      ["copilot", ".github"],
      ["gemini", ".agents"],
      ["qwen", ".qwen"],
      ["hermes", ".agents"],
    ]
  ) {
    const result = hook(name, cwd);
    assert.deepEqual([listedCopies(result), result.stderr], [[dir], ""], name);
  }
});

test("a pointer leads to the harness's own copy, by the triggers in the settings", () => {
  const cwd = tree({
    ...ui(".agents"),
    ...ui(".claude"),
    "skillcat.json":
      '{"suggest":true,"dirs":[".agents/skills"],"triggers":{"ui":{"phrases":["new button"]}}}',
  });
  assert.match(
    injected(hook("claude-code", cwd, { prompt: "add a new button" })),
    /^1\. ui: From \.claude \(.*\.claude\/skills\/ui\/SKILL\.md\)$/m,
  );
});

test("a directory that is named, or ignored, is not overruled by a copy", () => {
  const cwd = tree({ ...ui(".agents"), ...ui(".claude") });
  for (const args of [[".agents/skills"], ["--ignore=.claude/**"]]) {
    assert.deepEqual(listedCopies(hook("claude-code", cwd, { args })), [
      ".agents",
    ]);
  }
});

test("personal skills can be copies of each other, but not of a project's", () => {
  const HOME = tree({ ...ui(".agents", "From home"), ...ui(".claude") });
  assert.deepEqual(listedCopies(hook("claude-code", tree(), { HOME })), [
    ".claude",
  ]);
  const cwd = tree(ui(".agents"));
  assert.deepEqual(listedCopies(hook("claude-code", cwd, { HOME })), [
    ".agents",
  ]);
});

test("equal copies are one skill and no fault, however they were saved", () => {
  const text = skill("ui", "Builds screens");
  const cwd = tree({
    ".agents/skills/ui/SKILL.md": text,
    ".claude/skills/ui/SKILL.md": `\ufeff${text.replaceAll("\n", "\r\n")}\r\n`,
  });
  assert.deepEqual(rules(scan([], { cwd })), []);
  for (
    const args of [["render"], ["list"], ["list", "--harness=copilot"], [
      "doctor",
    ]]
  ) {
    const { stdout, stderr } = cli(args, { cwd });
    assert.equal(stderr, "");
    assert.doesNotMatch(stdout, /shadowed|No hook reads|2 skills/);
  }
});

test("a copy whose body differs gets one warning", () => {
  const cwd = tree({
    ".agents/skills/ui/SKILL.md": skill("ui", "Builds screens"),
    ".claude/skills/ui/SKILL.md": skill("ui", "Builds screens", "", "Newer"),
  });
  const [warning, ...more] = scan([], { cwd }).diagnostics;
  assert.deepEqual([warning.rule, more], ["copies-differ", []]);
});

test("equal skills of one name in one directory are duplicates, not copies", () => {
  const text = skill("ui", "Builds screens");
  const cwd = tree({
    ".agents/skills/ui/SKILL.md": text,
    ".agents/skills/ui-backup/SKILL.md": text,
  });
  assert.deepEqual(rules(scan([], { cwd })), ["duplicate-name"]);
});
