// `suggest` and `eval` say what the project's hook would do.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { evaluate } from "../../mod.ts";
import { cli, injected, put, run, skill, tree } from "../support.ts";

const SKILLS_DIR = ".agents/skills";
const PROMPT = "roll back the release in production";

function project(settings) {
  return tree({
    [`${SKILLS_DIR}/deploy/SKILL.md`]: skill(
      "deploy",
      `How to roll back a release in production. ${
        "Mind the gap. ".repeat(20)
      }`,
    ),
    [`${SKILLS_DIR}/deploy/evals/triggers.json`]: JSON.stringify([
      { query: PROMPT, should_trigger: true },
    ]),
    [`${SKILLS_DIR}/prose/SKILL.md`]: skill(
      "prose",
      "Our style",
      'paths: "*.md"\n',
    ),
    "helm/values.yaml": "",
    "skillcat.json": JSON.stringify({
      triggers: { deploy: { files: ["helm/**"], commands: ["helm diff"] } },
      ...settings,
    }),
  });
}

function listDue(cwd, ...args) {
  const { stdout } = cli(["suggest", ...args, "--format=json"], { cwd });
  return JSON.parse(stdout).suggestions
    .map(({ skill, reason, trigger }) => ({
      name: skill.name,
      reason,
      trigger,
    }));
}
const GUESS = { name: "deploy", reason: "guess", trigger: undefined };

test("--file and --command say what would fire, and run nothing", () => {
  const cwd = project();
  assert.deepEqual(listDue(`${cwd}/helm`, "--file", "new.md"), [
    { name: "deploy", reason: "file", trigger: "helm/**" },
    { name: "prose", reason: "file", trigger: "*.md" },
  ]);
  const line = "touch ran && rtk helm -n web diff upgrade | tee a.md";
  assert.deepEqual(listDue(cwd, "--command", line), [
    { name: "deploy", reason: "command", trigger: "helm diff" },
    { name: "prose", reason: "file", trigger: "*.md" },
  ]);
  assert.equal(fs.existsSync(`${cwd}/ran`), false);
  assert.equal(
    cli(["suggest", "--file", "helm/a.yaml", SKILLS_DIR], { cwd }).stdout,
    `1. deploy: "helm/a.yaml" matches "helm/**"\n   ${SKILLS_DIR}/deploy/SKILL.md\n`,
  );
});

test("a trial says why nothing fires, or why a read would not", () => {
  const cwd = project();
  const tried = (...args) => cli(["suggest", ...args], { cwd });
  const none = tried("--command", "helm list");
  assert.deepEqual([none.code, none.stdout], [0, ""]);
  assert.match(none.stderr, /No trigger fires/);
  assert.match(tried("--file", "../a.md").stderr, /outside the project/);
  assert.match(
    tried("--file", `${SKILLS_DIR}/deploy/a.md`).stderr,
    /editing it fires the trigger, but reading it does not/,
  );
  assert.equal(
    tried("--file", "a.go", "--skill", "deploy").stdout,
    'deploy is not due. It has the files "helm/**"; and the commands "helm diff".\n',
  );
  assert.match(
    tried("--file", "a.md", "--explain").stdout,
    /^deploy is not due.*\nprose is due: "a.md" matches/,
  );
  assert.equal(tried().code, 2);
});

test("with --harness, a trial prints what that hook sends", () => {
  const cwd = project({ suggest: true });
  const input = JSON.stringify({
    cwd,
    session_id: "s",
    hook_event_name: "PostToolUse",
    tool_name: "Bash",
    tool_input: { command: "helm diff" },
  });
  const tried = (name) =>
    cli(["suggest", "--command", "helm diff", "--harness", name], { cwd });
  const sent = injected(run("hooks/codex.ts", [], { input }));
  assert.match(sent, /^1\. deploy/m);
  assert.equal(tried("codex").stdout, sent);
  assert.match(tried("cursor").stderr, /Cursor runs no hook after a tool call/);
});

test("a skill in a harness's own directory can be tried once it has triggers", () => {
  const cwd = project();
  put(cwd, {
    ".github/skills/sql/SKILL.md": skill("sql", "Queries", 'paths: "*.sql"\n'),
  });
  assert.deepEqual(listDue(cwd, "--file", "a.sql"), [{
    name: "sql",
    reason: "file",
    trigger: "*.sql",
  }]);
});

test("suggest and eval follow the project's guess, and a flag beats it", () => {
  for (
    const [settings, isGuessed] of [
      [{}, true],
      [{ suggest: true }, false],
      [{ guess: "unseen" }, false],
      [{ guess: "unseen", budget: 330, header: "" }, true],
      [{ guess: "none" }, false],
      [{ suggest: true, guess: "all" }, true],
    ]
  ) {
    const cwd = project(settings);
    const note = JSON.stringify(settings);
    assert.deepEqual(listDue(cwd, PROMPT), isGuessed ? [GUESS] : [], note);
    assert.equal(evaluate([], { cwd }).recall, Number(isGuessed), note);
    assert.deepEqual(listDue(cwd, PROMPT, "--guess=all"), [GUESS]);
  }
});

test("after init, eval fails the prompts at which the hook is silent, and says why", () => {
  const cwd = project();
  cli(["init", "codex"], { cwd });
  assert.match(
    cli(["eval"], { cwd }).stdout,
    /Recall: 0\.0%[^]*"guess" is "unseen".*--guess all/,
  );
});
