import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import {
  commitAll,
  read,
  ROOT,
  run,
  skillsAt,
  snapshot,
  tree,
} from "../support.ts";

const SKILL = "skills/filing-tickets/SKILL.md";
const HOW_TO_ADD = /"skillcat ticket init" adds/;

function setUp(files = {}, env = {}) {
  const cwd = commitAll(tree(files));
  const skillcat = (...args) => run("dist/cli.js", args, { cwd, env });
  const init = (...flags) => skillcat("init", "codex", ...flags).stdout;
  const copies = () =>
    Object.keys(snapshot(cwd)).filter((name) =>
      name.includes("filing-tickets")
    );
  return { cwd, skillcat, init, copies };
}

test("a first init adds the skill, which is to be committed and passes lint", () => {
  const { cwd, skillcat, init, copies } = setUp();
  assert.match(init("--dry-run"), /^\+name: filing-tickets$/m);
  assert.deepEqual(copies(), []);
  const stdout = init();
  assert.match(
    stdout,
    /git add .* \.agents\/skills\/filing-tickets\/SKILL\.md/,
  );
  assert.doesNotMatch(stdout + init(), HOW_TO_ADD);
  assert.equal(read(cwd, ".agents", SKILL), read(ROOT, ".agents", SKILL));
  assert.match(skillcat("lint", "--strict").stdout, /no findings/);
});

test("--no-tickets leaves it out, and a later init only says how to add it", () => {
  const { init, copies } = setUp();
  assert.doesNotMatch(init("--no-tickets"), HOW_TO_ADD);
  assert.match(init(), HOW_TO_ADD);
  assert.deepEqual(copies(), []);
});

test("the skill names the folder in which the commands look", () => {
  for (
    const [files, path, folder] of [
      [skillsAt(".claude/skills/a"), `.claude/${SKILL}`, ".claude/tickets"],
      [skillsAt("skills/a"), `.agents/${SKILL}`, ".agents/tickets"],
      [
        { "skillcat.json": '{"tickets":"$&/t","lang":"ru"}' },
        `.agents/${SKILL}`,
        "$&/t",
      ],
      [
        { "skillcat.json": '{"dirs":["kit/skills"]}' },
        `kit/${SKILL}`,
        "kit/tickets",
      ],
    ]
  ) {
    const { cwd, skillcat, init, copies } = setUp(files);
    init();
    assert.deepEqual(copies(), [path]);
    assert.ok(read(cwd, path).includes(`\`${folder}\``), folder);
    skillcat("ticket", "add", "x");
    assert.equal(fs.readdirSync(`${cwd}/${folder}`).length, 1);
  }
});

test("tickets stay beside .claude/skills when .agents/skills is made later", () => {
  const { skillcat } = setUp({
    ...skillsAt(".claude/skills/a", ".agents/skills/b"),
    ".claude/tickets/old.md": "---\nhits: 1\n---\n",
  });
  assert.match(skillcat("ticket", "add", "old").stdout, /^Raised old/);
});

test("a project's own copy is kept, and no second one is added", () => {
  for (const path of [`.claude/${SKILL}`, SKILL]) {
    const folder = path.replace("/SKILL.md", "");
    const { init, copies } = setUp(skillsAt(".agents/skills/a", folder));
    init();
    assert.deepEqual(copies(), [path]);
  }
});

test("the user's variables and personal skills play no part", () => {
  const HOME = tree(skillsAt(".agents/skills/filing-tickets"));
  const { cwd, init } = setUp({}, {
    HOME,
    SKILLS_DIR: tree(),
    TICKETS_DIR: tree(),
  });
  init();
  assert.equal(read(cwd, ".agents", SKILL), read(ROOT, ".agents", SKILL));
});

test("where a link leads the skills out of the project, init says so and does the rest", () => {
  const outside = tree();
  const { init } = setUp({ ".agents/skills": { link: outside } });
  assert.match(
    init(),
    /Wrote \.codex[^]*No skill for tickets was added.*a link leads it out/,
  );
  assert.deepEqual(snapshot(outside), {});
});
