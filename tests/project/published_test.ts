import assert from "node:assert/strict";
import { test } from "node:test";
import { evaluate, scan, search } from "../../mod.ts";
import {
  cli,
  injected,
  names,
  put,
  run,
  skill,
  skillsAt,
  tree,
} from "../support.ts";

const json = (args, cwd) =>
  JSON.parse(cli([...args, "--format=json"], { cwd }).stdout);

const PLUGINS = {
  ...skillsAt(
    "plugins/a/skills/review",
    "plugins/b/skills/review",
    "tests/fixtures/odd",
  ),
  "plugins/c/skills/zoo/SKILL.md": skill("zoo", "Feeds zebras and giraffes"),
  "plugins/c/skills/zoo/evals/triggers.json":
    '[{ "query": "feed the zebras and giraffes", "should_trigger": true }]',
};

for (
  const [title, files, expected] of [
    ["skills/", skillsAt("skills/a", "skills/group/b"), ["a", "b"]],
    ["the top", skillsAt("a", "b", "examples/c"), ["a", "b"]],
    ["a repository that is one skill", { "SKILL.md": skill("one", "Is all") }, [
      "one",
    ]],
    [
      "an application with plugins",
      skillsAt(".agents/skills/own", "plugins/a/skills/a", "src/prompts/b"),
      ["own", "a"],
    ],
    [
      "linked copies",
      {
        ...skillsAt("kit/skills/a"),
        ".codex/skills/a": { link: "../../kit/skills/a" },
      },
      ["a"],
    ],
  ]
) {
  test(`list finds what lint finds in ${title}`, () => {
    const cwd = `${tree(skillsAt("neighbour"))}/repository`;
    put(cwd, files);
    const { skills } = json(["list"], cwd);
    assert.deepEqual(names({ skills }), expected);
    assert.ok(skills.every(({ path }) => !path.includes(".codex")));
    assert.equal(json(["lint"], cwd).checked, expected.length);
  });
}

test("with no settings, the commands find plugins' skills", () => {
  const cwd = tree(PLUGINS);
  const list = cli(["list"], { cwd });
  assert.match(list.stdout, /Total: 2 skills, 1 shadowed/);
  assert.match(list.stderr, /^Hooks miss 3 of these.*\n$/);
  assert.match(cli(["show", "zoo"], { cwd }).stdout, /BODY-TEXT/);
  assert.equal(json(["search", "zebras"], cwd).results[0].name, "zoo");
  assert.match(
    cli(["suggest", "feed the zebras and giraffes"], { cwd }).stdout,
    /^1\. zoo/,
  );
  assert.equal(json(["eval"], cwd).recall, 1);
  assert.equal(evaluate([], { cwd }).recall, 1);
  assert.equal(search("zebras", [], { cwd }).results.length, 1);
});

test("scan and hooks do not search for plugins' skills", () => {
  const cwd = tree(PLUGINS);
  assert.deepEqual(scan([], { cwd }).skills, []);
  assert.deepEqual(json(["list", "--harness=pi"], cwd).skills, []);
  const input = JSON.stringify({ cwd, prompt: "hi" });
  assert.equal(injected(run("hooks/claude-code.ts", [], { cwd, input })), "");
});

test("dirs, a named directory and ignore still decide", () => {
  const cwd = tree(PLUGINS);
  assert.deepEqual(names(json(["list", "plugins/c/skills"], cwd)), ["zoo"]);
  assert.deepEqual(names(json(["list", "--ignore=plugins/c"], cwd)), [
    "review",
  ]);
  put(cwd, { "skillcat.json": '{ "dirs": ["plugins/c/skills"] }' });
  assert.deepEqual(names(json(["list"], cwd)), ["zoo"]);
});

test("show takes plugin:name, for a plugin that is installed or published", () => {
  const [cwd, HOME] = [tree(PLUGINS), tree(skillsAt("kit/skills/review"))];
  put(HOME, {
    ".claude/plugins/installed_plugins.json": JSON.stringify({
      plugins: { "kit@shop": [{ scope: "user", installPath: `${HOME}/kit` }] },
    }),
    ".claude/settings.json": '{ "enabledPlugins": { "kit@shop": true } }',
  });
  const skillcat = (...args) => cli(args, { cwd, env: { HOME } });
  assert.ok(
    names(JSON.parse(skillcat("usage", "--format=json").stdout)).includes(
      "kit:review",
    ),
  );
  for (
    const [name, folder] of [
      ["kit:review", `${HOME}/kit`],
      ["a:review", `${cwd}/plugins/a`],
      ["b:review", `${cwd}/plugins/b`],
    ]
  ) {
    const { stdout } = skillcat("show", name);
    assert.ok(stdout.includes(`Skill: ${folder}/skills/review/SKILL.md`), name);
  }
  const { code, stderr } = skillcat("show", "kit:reveiw");
  assert.equal(code, 1);
  assert.match(stderr, /Did you mean "kit:review"/);
});
