import assert from "node:assert/strict";
import process from "node:process";
import { test } from "node:test";
import { usage } from "../../mod.ts";
import { cli, commitAll, git, put, skill, skillsAt, tree } from "../support.ts";
import { converse, edits, prompt, READ, reads, runs } from "../transcripts.ts";

const triggers = {
  golang: { files: ["src/**/*.go"] },
  markdown: { files: ["**/*.md"] },
  commits: { commands: ["git commit"] },
  deploy: { phrases: ["cut a release", "ship the build"] },
};

function setUp() {
  const HOME = process.env.HOME = tree();
  const cwd = tree({
    ...skillsAt(
      ...Object.keys(triggers).map((name) => `.agents/skills/${name}`),
    ),
    "skillcat.json": JSON.stringify({ triggers }),
  });
  const counts = (options) =>
    usage([], { cwd, ...options }).skills.filter(({ due }) => due > 0)
      .map(({ name, due, missed }) => ({ name, due, missed }))
      .sort((a, b) => a.name.localeCompare(b.name));
  return { HOME, cwd, counts };
}

for (const harness of READ) {
  test(`${harness}: phrases, files and commands make a skill due, once in a conversation`, () => {
    const { HOME, cwd, counts } = setUp();
    converse(HOME, harness, cwd, [
      prompt("Please cut the release now"),
      edits(`${cwd}/src/a.go`),
      edits(`${cwd}/src/b.go`),
      reads(`${cwd}/.agents/skills/golang/SKILL.md`),
      runs("git add . && git commit -m x"),
    ]);
    converse(HOME, harness, `${cwd}/src`, [prompt(), reads(`${cwd}/src/a.go`)]);
    converse(HOME, harness, cwd, [prompt(), runs("cd src && cat a.go")]);
    converse(HOME, harness, cwd, [
      prompt("Don't cut a release"),
      reads("/elsewhere/README.md"),
      runs("echo git commit"),
    ]);
    assert.deepEqual(counts(), [{ name: "commits", due: 1, missed: 1 }, {
      name: "deploy",
      due: 1,
      missed: 1,
    }, { name: "golang", due: 3, missed: 2 }]);
  });
}

test("globs start at a worktree's root, and another project has only personal skills", () => {
  const { HOME, cwd, counts } = setUp();
  git(commitAll(cwd), "worktree", "add", "-q", "trees/one");
  put(HOME, {
    ".agents/skills/mine/SKILL.md": skill("mine", "Mine", "paths: src/*.go\n"),
  });
  for (const folder of [`${cwd}/trees/one`, tree()]) {
    converse(HOME, "claude-code", folder, [
      prompt("cut a release"),
      edits(`${folder}/src/a.go`),
    ]);
  }
  assert.deepEqual(counts({ allProjects: true }), [
    { name: "deploy", due: 1, missed: 1 },
    { name: "golang", due: 1, missed: 1 },
    { name: "mine", due: 2, missed: 2 },
  ]);
});

test("a phrase that fires on over a tenth of prompts is reported, without any prompt's text", () => {
  const { HOME, cwd } = setUp();
  converse(
    HOME,
    "claude-code",
    cwd,
    [
      ...Array(2).fill("PRIVATE: cut a release, and ship the build"),
      "PRIVATE: ship the build",
      ...Array(17).fill("PRIVATE words"),
    ].map((text) => prompt(text)),
  );
  const [text, json] = ["text", "json"].map((format) =>
    cli(["usage", "--format", format], { cwd, env: { HOME } })
  );
  assert.deepEqual(JSON.parse(json.stdout).broadPhrases, [
    { skill: "deploy", phrase: "ship the build", prompts: 3 },
  ]);
  assert.match(text.stdout, /DUE +MISSED[^]*deploy: "ship the build", on 3/);
  assert.doesNotMatch(JSON.stringify([text, json]), /PRIVATE/);
});
