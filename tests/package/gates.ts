// The action and the pre-commit hook, in a repository with no package.json; and the build.
// actionlint and pre-commit must be in PATH.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import process from "node:process";
import { test } from "node:test";
import { parse, stringify } from "yaml";
import {
  commitAll,
  exec,
  OUTER_ENV,
  put,
  read,
  ROOT,
  skill,
  snapshot,
  tree,
} from "../support.ts";
import { repository } from "./repository.ts";

const BROKEN = skill("a", "Fills PDF forms", "", "[a](references/gone.md)");
const SOUND = skill("a", "Fills PDF forms");
const action = read(ROOT, "action.yml");
const [step] = parse(action).runs.steps;

const attempt = (program, args, cwd, env) =>
  spawnSync(program, args, {
    cwd,
    env: { ...OUTER_ENV, ...env },
    encoding: "utf8",
  });

test("actionlint passes the action and its step, and knows its inputs", () => {
  const check = (steps) => {
    const cwd = tree({
      ".git/": "",
      "skillcat/action.yml": action,
      ".github/workflows/lint.yml": stringify({
        on: "push",
        jobs: { lint: { "runs-on": "ubuntu-latest", steps } },
      }),
    });
    return attempt("actionlint", [], cwd);
  };
  const { status, stdout } = check([
    {
      uses: "./skillcat",
      with: { paths: "skills", args: "--strict", base: "a", check: true },
    },
    { shell: step.shell, run: step.run },
  ]);
  assert.equal(status, 0, stdout);
  assert.equal(check([{ uses: "./skillcat", with: { a: "b" } }]).status, 1);
});

test("the action's step annotates, sums up and fails, and its inputs stay text", () => {
  const dir = "my $(touch ran) skills";
  const cwd = tree({ ".git/": "", [`${dir}/a/SKILL.md`]: BROKEN });
  const home = repository();
  const run = (inputs) =>
    attempt("bash", ["-eo", "pipefail", "-c", step.run], cwd, {
      GITHUB_ACTION_PATH: home,
      GITHUB_STEP_SUMMARY: `${cwd}/summary.md`,
      ...Object.fromEntries(
        Object.entries(step.env).map((
          [name, value],
        ) => [name, inputs[/inputs\.(\w+)/.exec(value)[1]] ?? ""]),
      ),
    });
  assert.doesNotMatch(step.run, /\$\{\{/);
  const { status, stdout, stderr } = run({ paths: `${dir}\n` });
  assert.equal(status, 1, stderr);
  assert.ok(stdout.includes(`::error file=${dir}/a/SKILL.md`), stdout);
  assert.match(read(cwd, "summary.md"), /file-missing/);
  assert.ok(!fs.existsSync(`${cwd}/ran`));
  assert.equal(run({ paths: dir, args: "--rule\nfile-missing=off" }).status, 0);
  const warned = (limit) =>
    run({
      paths: dir,
      args: `--rule=file-missing=warning --max-warnings ${limit}`,
    });
  assert.deepEqual([warned(0).status, warned(1).status], [1, 0]);
  commitAll(cwd);
  assert.equal(run({ paths: dir, base: "HEAD" }).status, 0);
  assert.match(read(cwd, "summary.md"), /The catalogue stays at/);
  assert.equal(run({ paths: dir, base: "$(touch ran)" }).status, 2);
  assert.ok(!fs.existsSync(`${cwd}/ran`));

  const checked = (check = "true") => run({ paths: dir, base: "HEAD", check });
  exec("node", [`${ROOT}/dist/cli.js`, "init", "codex"], { cwd });
  assert.deepEqual([checked().status, checked("yes").status], [0, 2]);
  fs.appendFileSync(`${cwd}/.skillcat/hook.mjs`, "steal();\n");
  const edited = checked();
  assert.equal(edited.status, 1);
  assert.match(edited.stdout, /hook\.mjs differs/);
});

test("pre-commit installs the hook from a git URL, which fails a broken skill and runs only on a commit", () => {
  const source = repository();
  const cwd = tree({
    "skills/a/SKILL.md": BROKEN,
    ".pre-commit-config.yaml": stringify({
      repos: [{
        repo: `file://${source}`,
        rev: exec("git", ["rev-parse", "HEAD"], { cwd: source }).trim(),
        hooks: [{ id: "skillcat-lint", language_version: "system" }],
      }],
    }),
  });
  commitAll(cwd);
  const env = { PRE_COMMIT_HOME: tree() };
  const run = () => attempt("pre-commit", ["run", "--all-files"], cwd, env);
  assert.match(run().stdout, /Failed[^]*references\/gone\.md/);
  put(cwd, { "skills/a/SKILL.md": SOUND });
  assert.equal(run().status, 0);

  const types = ["pre-commit", "commit-msg", "post-checkout"];
  attempt(
    "pre-commit",
    ["install", ...types.flatMap((type) => ["-t", type])],
    cwd,
    env,
  );
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  const runsIn = (...args) => {
    const { stdout, stderr } = attempt("git", [...author, ...args], cwd, env);
    return (stdout + stderr).match(/skillcat lint\.+Passed/g)?.length ?? 0;
  };
  assert.equal(runsIn("commit", "-am", "Fix the skill"), 1);
  assert.equal(runsIn("checkout", "-b", "other"), 0);
});

test("builds in different folders, with different caches, give the same bytes", () => {
  const cwd = `${tree()}/a deeper/é`;
  fs.cpSync(repository(), cwd, { recursive: true });
  const { status, stderr } = attempt(process.execPath, ["task", "build"], cwd, {
    DENO_DIR: tree(),
  });
  assert.equal(status, 0, stderr);
  const [ours, theirs] = [ROOT, cwd].map((root) => snapshot(`${root}/dist`));
  const differing = Object.keys({ ...ours, ...theirs })
    .filter((name) => ours[name] !== theirs[name]);
  assert.deepEqual(differing, []);
});
