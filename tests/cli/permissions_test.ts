// One-off checks and audits on Deno, with no permission but to read.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  cli,
  commitAll,
  injected,
  IS_DENO,
  listedIn,
  ROOT,
  run,
  skillsAt,
  tree,
} from "../support.ts";

const cwd = commitAll(tree(skillsAt(".agents/skills/deploy")));
const env = { HOME: tree(skillsAt(".agents/skills/private")) };
const readOnly = { cwd, env, allow: ["--allow-read"] };
const NOTE =
  "Without --allow-env, personal directories, SKILLS_DIR and TICKETS_DIR are left out.\n";

test("with every permission, personal skills are listed and nothing is noted", () => {
  const { stdout, stderr } = cli(["render"], { cwd, env });
  assert.deepEqual(listedIn(stdout), ["deploy", "private"]);
  assert.equal(stderr, "");
});

if (IS_DENO) {
  const commands = ["lint", "list", "render", "show deploy", "search deploy"];
  for (const args of commands.map((line) => line.split(" "))) {
    test(`${args[0]} needs only --allow-read, and says once what it left out`, () => {
      const { code, stdout, stderr } = cli(args, readOnly);
      assert.equal(stderr, NOTE);
      assert.equal(code, 0);
      assert.equal(stdout, cli(args, { cwd }).stdout);
    });
  }

  test("the permission may be for the project alone", () => {
    const allow = [`--allow-read=${cwd}`];
    for (const name of ["lint", "list", "render"]) {
      const { code, stdout } = cli([name], { cwd, env, allow });
      assert.equal(code, 0, name);
      assert.match(stdout, /deploy|1 skill/, name);
    }
  });

  test("a command that writes to a default place says so too", () => {
    const allow = ["--allow-read", "--allow-write"];
    for (
      const args of [["new", "a", "--description=A"], ["ticket", "add", "A"]]
    ) {
      const { code, stderr } = cli(args, { cwd: commitAll(tree()), allow });
      assert.deepEqual([code, stderr], [0, NOTE]);
    }
  });

  test("a named directory leaves nothing out, so nothing is noted", () => {
    assert.equal(cli(["render", ".agents/skills"], readOnly).stderr, "");
  });

  test("a hook with --allow-read sends the project's skills, and warns", () => {
    const result = run("hooks/claude-code.ts", [], readOnly);
    assert.deepEqual(listedIn(injected(result)), ["deploy"]);
    assert.equal(result.stderr, `skillcat: ${NOTE}`);
  });

  test("a bare scan() and lint() need only --allow-read, and print nothing", () => {
    const folder = tree({
      "audit.js": `import { lint, scan } from "${ROOT}/dist/mod.js";
        console.log(scan().skills.map(({ name }) => name).join(), lint().checked);`,
    });
    assert.deepEqual(run(`${folder}/audit.js`, [], readOnly), {
      code: 0,
      stdout: "deploy 1\n",
      stderr: "",
    });
  });
}
