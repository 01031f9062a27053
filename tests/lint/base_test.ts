import assert from "node:assert/strict";
import fs from "node:fs";
import { join, relative } from "node:path";
import process from "node:process";
import { test } from "node:test";
import { lint } from "../../mod.ts";
import {
  cli,
  commitAll,
  exec,
  git,
  put,
  ROOT,
  rules,
  skill,
  snapshot,
  tree,
} from "../support.ts";

const AT = ".agents/skills";
const SHIP = "How to ship a build to the servers";
const page = (name, body, more = "", text = SHIP) => ({
  [`${AT}/${name}/SKILL.md`]: skill(name, text, more, body),
});
const code = (name) => `export const ${name} = 1;\n`.repeat(20);
const repository = (files) => commitAll(tree(files));
const since = (cwd, base = "HEAD", more = {}) =>
  lint(undefined, { cwd, base, ...more });
const told = (cwd, report = since(cwd)) =>
  report.diagnostics.map(({ path, line, message }) =>
    `${relative(cwd, path).replace(`${AT}/`, "")}:${line} ${message}`
  );
const remove = (cwd, path) => fs.rmSync(join(cwd, path), { recursive: true });
function move(cwd, from, to) {
  fs.mkdirSync(join(cwd, to, ".."), { recursive: true });
  fs.renameSync(join(cwd, from), join(cwd, to));
}

test("only new findings are reported, and a renamed skill's old ones are not new", () => {
  const body = "See [a](references/a.md).\n";
  const cwd = repository(page("deploy", body));
  assert.deepEqual([rules(since(cwd)), since(cwd).base.known], [[], 1]);
  remove(cwd, `${AT}/deploy`);
  put(cwd, page("ship", `${body}[b](references/b.md)\n`));
  const report = since(cwd);
  assert.deepEqual(told(cwd, report), [
    "ship/SKILL.md:6 references/b.md is not in the skill",
  ]);
  assert.deepEqual(report.base.renamed, [{ from: "deploy", to: "ship" }]);
  assert.deepEqual(lint(`${cwd}/${AT}/ship`, { base: "HEAD" }).base.known, 1);
});

test("a moved path is reported however it is written, though nothing is staged", () => {
  const written = [
    "Open `src/old/db.ts`.",
    "Open src/old/db.ts.",
    "    deno run ./src/old/db.ts --now",
    "Open src\\old\\db.ts:12",
    "Run $ROOT/src/old/db.ts or not",
    "Import `@/old/db`",
    "打开src/old/db.ts文件",
    "See https://example.com/me/app/blob/main/src/old/db.ts#L1",
  ];
  const others = [
    "All of src/old/**/*.ts",
    "Read `my docs/план.md`",
    "Read app/[id]/page.tsx",
    "Not lib/src/old/db.ts, src/old/db.tsx, page.tsx or the old app",
    "The name db.ts is still right",
    "It was moved from src/old/db.ts",
  ];
  const cwd = repository({
    ...page("deploy", "See [it](references/a.md).\n"),
    [`${AT}/deploy/references/a.md`]: [...written, ...others].join("\r\n"),
    "src/old/db.ts": code("db"),
    "my docs/план.md": "План\n",
    "app/[id]/page.tsx": code("page"),
    "app/page.tsx": code("home"),
  });
  move(cwd, "src/old", "src/store");
  remove(cwd, "my docs");
  remove(cwd, "app/[id]");
  assert.deepEqual(
    told(cwd),
    [
      ...written.map(() => "src/old/db.ts was moved to src/store/db.ts"),
      "src/old was moved to src/store",
      "my docs/план.md was deleted",
      "app/[id]/page.tsx was deleted",
    ].map((text, at) => `deploy/references/a.md:${at + 1} ${text}`),
  );
  const severities = { "path-gone": "off" };
  assert.deepEqual(rules(since(cwd, "HEAD", { severities })), []);
});

test("a mention that another rule reports is reported once, with the new path", () => {
  const cwd = repository({
    ...page("deploy", "See [it](references/a.md).\n"),
    ...page(
      "other",
      "Open a/b.ts\n",
      "metadata:\n  skillcat-ignore: path-gone\n",
      "Fills PDF forms in",
    ),
    [`${AT}/deploy/references/a.md`]: code("a"),
    "a/b.ts": "",
  });
  move(cwd, `${AT}/deploy/references/a.md`, "docs/a.md");
  remove(cwd, "a");
  const report = since(cwd);
  assert.deepEqual(rules(report), ["file-missing"]);
  assert.match(report.diagnostics[0].hint, /was moved to docs\/a\.md/);
});

test("each file that still names a renamed skill is told, but no changelog or everyday word", () => {
  const cwd = repository({
    ...page("deploy", code("steps")),
    ...page("test", "Then run /deploy.\n", "", "Runs the tests of a package"),
    ".claude/skills": { link: `../${AT}` },
    "AGENTS.md":
      "Use the `deploy` skill.\nWe deploy on Fridays, with `deploy`: POST /deploy.\nRead .claude/skills/deploy/SKILL.md\n",
    ".claude/agents/ops.md":
      "---\nskills:\n  - deploy\ntags:\n  - deploy\n---\n",
    ".github/workflows/a.yml": `deploy:\n  run: sh ${AT}/deploy/SKILL.md\n`,
    "skillcat.json": '{ "triggers": { "deploy": { "phrases": ["go live"] } } }',
    "CHANGELOG.md": "Add the `deploy` skill\n",
    "src/routes.ts": 'app.post("/deploy");\n',
  });
  remove(cwd, `${AT}/deploy`);
  put(cwd, page("ship", code("steps")));
  const { diagnostics } = since(cwd);
  assert.deepEqual(told(cwd, { diagnostics }).map((one) => one.split(" ")[0]), [
    "test/SKILL.md:5",
    ".claude/agents/ops.md:3",
    ".github/workflows/a.yml:2",
    "AGENTS.md:1",
    "AGENTS.md:3",
    "skillcat.json:1",
  ]);
  for (const { message, hint } of diagnostics) {
    assert.match(message + hint, /ship/);
  }
});

test("on a branch that is behind, what others changed is not reported", () => {
  const cwd = repository(page("deploy", "Open lib/new.ts and [a](a/b.md).\n"));
  git(cwd, "checkout", "-qb", "theirs");
  put(cwd, { "lib/new.ts": "", [`${AT}/deploy/a/b.md`]: "Text" });
  commitAll(cwd);
  git(cwd, "checkout", "-q", "-");
  const { diagnostics, base } = since(cwd, "theirs");
  assert.deepEqual([diagnostics, base.known, base.changed], [[], 1, []]);
});

test("every format works, and Markdown sums the change up as text", () => {
  const cwd = repository({
    ...page("deploy", "Open lib/a.ts\n"),
    ...page("forms", "Steps\n", "", "Fills PDF forms in"),
    "lib/a.ts": "",
    "skillcat.json": '{ "lint": { "maxWarnings": 9 } }',
  });
  remove(cwd, "lib");
  remove(cwd, `${AT}/forms`);
  put(cwd, {
    ...page("deploy", "Then open lib/a.ts\n"),
    ...page(
      "release",
      code("a"),
      "triggers: ship a build\n",
      "Tags builds for the servers | [x](y) *now*",
    ),
  });
  const run = (...flags) => cli(["lint", "--base", "HEAD", ...flags], { cwd });
  for (const format of ["text", "json", "sarif", "github"]) {
    const { code, stdout, stderr } = run("--format", format);
    assert.equal(code, 1);
    assert.match(stdout, /lib\/a\.ts was deleted/);
    assert.match(stderr, /lint\.maxWarnings does not cover new ones/);
  }
  const { code: status, stdout } = run("--format=markdown", "--max-warnings=9");
  assert.equal(status, 0);
  assert.match(stdout, /1 added, 1 removed, 0 renamed and 1 changed/);
  const bytes = fs.statSync(
    join(tree({ a: cli(["render"], { cwd }).stdout.trimEnd() }), "a"),
  ).size;
  assert.match(
    stdout,
    new RegExp(`from \\d+ to (${bytes}|${bytes + 1}) bytes`),
  );
  assert.match(
    stdout,
    /servers \\\| \\\[x\\\]\(y\) \\\*now\\\* \| deploy \(\d+%\)/,
  );
  assert.match(
    stdout,
    /\| release \| phrase \| ship a build \| deploy \(100%\)/,
  );
});

test("a clone's configuration runs nothing, and no byte of the clone changes", () => {
  const [marks, TMPDIR, outside] = [tree(), tree(), tree({ "a.md": "Text" })];
  const cwd = repository({
    ...page("deploy", "Open lib/a.ts\n"),
    ...page("old", "Steps\n", "", "Fills PDF forms in"),
    [`${AT}/deploy/out`]: { link: outside },
    ".gitattributes": "* filter=x diff=x\n",
    "AGENTS.md": "Run /old\n",
    "lib/a.ts": code("a"),
  });
  put(cwd, { ".git/mark": `#!/bin/sh\ntouch ${marks}/ran\n` });
  const mark = `${cwd}/.git/mark`;
  fs.chmodSync(mark, 0o755);
  for (const hook of ["post-index-change", "post-checkout"]) {
    put(cwd, { [`.git/hooks/${hook}`]: { link: mark } });
  }
  const keys =
    "core.fsmonitor filter.x.clean filter.x.smudge diff.x.textconv diff.external core.pager";
  for (const key of keys.split(" ")) git(cwd, "config", key, mark);
  move(cwd, "lib", "src");
  remove(cwd, `${AT}/old`);
  fs.utimesSync(`${cwd}/AGENTS.md`, 1, 1);
  const state = () =>
    Object.keys(snapshot(cwd)).map((name) => [
      name,
      fs.readFileSync(join(cwd, name), "hex"),
      fs.statSync(join(cwd, name)).mtimeMs,
    ]);
  const before = state();
  // A git hook has the index in its environment.
  const env = { TMPDIR, GIT_INDEX_FILE: `${cwd}/.git/index` };
  const allow = ["-R", "-E", "--allow-run", `--allow-write=${TMPDIR}`];
  const { stdout, stderr } = cli(["lint", "--base=HEAD"], { cwd, env, allow });
  assert.match(stdout, /moved to src\/a\.ts[^]*"old" was removed/, stderr);
  assert.deepEqual(state(), before);
  assert.deepEqual([marks, TMPDIR, outside].map((at) => fs.readdirSync(at)), [
    [],
    [],
    ["a.md"],
  ]);
  git(cwd, "status");
  assert.deepEqual(fs.readdirSync(marks), ["ran"]);
});

test("the copy of the base holds no link that leads out of it", () => {
  const outside = tree({ "SKILL.md": skill("outside", SHIP) });
  const cwd = repository({
    ...page("deploy", "Steps\n"),
    [`${AT}/outside`]: { link: outside },
    [`${AT}/deploy/top`]: { link: "../../.." },
    [`${AT}/deploy/above`]: { link: "top/.." },
  });
  const seen = [];
  const check = ({ name, path }) => {
    const isLinked = fs.existsSync(join(path, "../above"));
    if (!path.startsWith(cwd)) seen.push([name, isLinked]);
    return [];
  };
  remove(cwd, `${AT}/deploy/above`);
  since(cwd, "HEAD", { rules: [{ id: "spy", severity: "info", check }] });
  assert.deepEqual(seen, [["deploy", false]]);
});

test("what cannot be compared exits 2 with the remedy", () => {
  const cwd = repository(page("deploy", "Steps\n"));
  put(cwd, page("deploy", "More steps\n"));
  commitAll(cwd);
  git(cwd, "config", "uploadpack.allowFilter", "true");
  const clone = (flag) => {
    const folder = tree();
    git(folder, "clone", "-q", flag, `file://${cwd}`, ".");
    return { cwd: folder };
  };
  const gitless = tree();
  for (
    const [base, options, remedy] of [
      ["nowhere", { cwd }, /no commit "nowhere". Correct the name/],
      [`--output=${cwd}/made`, { cwd }, /no commit/],
      ["HEAD~", clone("--depth=1"), /shallow.*fetch-depth: 0/],
      ["HEAD~", clone("--filter=blob:none"), /partial clone/],
      ["HEAD", { cwd: tree(page("a", "Steps")) }, /needs a git repository/],
      ["HEAD", { cwd, env: { PATH: gitless } }, /needs git\. Install it/],
    ]
  ) {
    const { code, stderr } = cli(["lint", `--base=${base}`], options);
    assert.match(stderr, remedy);
    assert.equal(code, 2);
  }
  assert.ok(!fs.existsSync(`${cwd}/made`));
});

test("a change that mends the settings can be compared", () => {
  const cwd = repository({
    ...page("deploy", "Steps\n"),
    "skillcat.json": "{",
  });
  put(cwd, { "skillcat.json": "{}" });
  assert.deepEqual(rules(since(cwd)), []);
});

test("a move is the same whether it is unstaged, staged or committed", () => {
  const cwd = repository({
    ...page("deploy", "Open lib/a.ts\n"),
    "lib/a.ts": code("a"),
  });
  const base = git(cwd, "rev-parse", "HEAD").trim();
  const expected = ["deploy/SKILL.md:5 lib/a.ts was moved to lib/b.ts"];
  move(cwd, "lib/a.ts", "lib/b.ts");
  assert.deepEqual(told(cwd), expected);
  git(cwd, "add", "-A");
  assert.deepEqual(told(cwd), expected);
  commitAll(cwd);
  assert.deepEqual(told(cwd, since(cwd, base)), expected);
  assert.deepEqual(told(cwd), []);
  const cli = [`${ROOT}/dist/cli.js`, "lint", "--base", base];
  assert.match(
    exec("node", [...cli, "--max-warnings=1"], { cwd, env: process.env }),
    /moved to lib\/b\.ts/,
  );
});

test("old findings about the project's files stay old, and new ones are new", () => {
  const cwd = repository({
    ...page(
      "deploy",
      "Open `src/db/lost.ts`, [a](../../../docs/API.md#calls) and [b](../../../docs/API.md#lost).\n",
    ),
    "src/db/client.ts": "",
    "docs/API.md": "# Calls\n",
  });
  const before = lint(undefined, { cwd }).diagnostics.length;
  assert.ok(before > 0);
  assert.deepEqual([told(cwd), since(cwd).base.known], [[], before]);
  put(cwd, page("deploy", "Open `src/db/lost.ts` and `src/db/other.ts`.\n"));
  assert.match(told(cwd).join("\n"), /^.*src\/db\/other\.ts.*$/);
});

test("the base is linted with all its files, even those that a partial clone lacks", () => {
  const files = Array.from({ length: 12 }, (_, at) => `src/db/part${at}.ts`);
  const body = [...files, "src/db/lost.ts"].map((path) => `Open \`${path}\`\n`);
  const origin = repository({
    ...page("deploy", body.join("")),
    ...Object.fromEntries(files.map((path) => [path, path])),
  });
  put(origin, { [files[0]]: "Changed" });
  commitAll(origin);
  git(origin, "config", "uploadpack.allowFilter", "true");
  const partial = tree();
  git(partial, "clone", "-q", "--filter=blob:none", `file://${origin}`, ".");
  for (const cwd of [origin, partial]) {
    const { diagnostics, base } = since(cwd, "HEAD~");
    assert.deepEqual([diagnostics, base.known], [[], 1]);
  }
});

test("a project may be in a subfolder, in a worktree, or new", () => {
  const inApp = (files, app) =>
    Object.fromEntries(
      Object.entries({ ...files, "skillcat.json": "{}" }).map((
        [name, text],
      ) => [`apps/${app}/${name}`, text]),
    );
  const main = repository({
    ...page("outer", "Steps\n"),
    "AGENTS.md": "Use the `outer` skill.\n",
    ...inApp({
      ...page("deploy", "Open lib/a.ts and [a](references/a.md)\n"),
      "lib/a.ts": code("a"),
      "deep/er/b.ts": "",
    }, "web"),
  });
  const linked = join(tree(), "linked");
  git(main, "worktree", "add", "-q", linked);
  for (const top of [linked, main]) {
    const cwd = `${top}/apps/web`;
    assert.deepEqual(told(cwd), []);
    move(cwd, "lib", "src");
    for (const from of [cwd, `${cwd}/deep/er`, `${cwd}/src`]) {
      assert.deepEqual(told(cwd, since(from)), [
        "deploy/SKILL.md:5 apps/web/lib/a.ts was moved to apps/web/src/a.ts",
      ]);
    }
  }
  put(main, inApp(page("fresh", code("fresh")), "new"));
  const { added, removed } = since(`${main}/apps/new`).base;
  assert.deepEqual([added, removed], [["fresh"], []]);
});

test("a skills directory may be named in any way", () => {
  const cwd = repository({
    "kit/deploy/SKILL.md": skill("deploy", SHIP, "", "[a](references/a.md)\n"),
  });
  const alias = join(tree({ alias: { link: cwd } }), "alias");
  for (
    const [args, options] of [
      [["kit/deploy/SKILL.md"], { cwd }],
      [["--recursive", "."], { cwd }],
      [[`${alias}/kit`], {}],
      [[], { cwd, env: { SKILLS_DIR: `${cwd}/kit` } }],
    ]
  ) {
    const { stdout, stderr } = cli(["lint", "--base=HEAD", ...args], options);
    assert.match(
      stdout,
      /no new findings.*\n.*1 finding that/,
      stdout + stderr,
    );
  }
});

test("odd names are followed", () => {
  const names = ["-n.ts", ":(top)a.ts", "a*.ts", 'it"s é.ts', "a\tb.ts"];
  const cwd = repository({
    ...page("deploy", names.map((name) => `Open \`lib/${name}\`\n`).join("")),
    ...Object.fromEntries(names.map((name, at) => [`lib/${name}`, code(at)])),
    [`${AT}/deploy/line\nbreak.txt`]: "",
  });
  for (const name of names) move(cwd, `lib/${name}`, name);
  put(cwd, { "lib/stays.ts": "" });
  assert.deepEqual(
    told(cwd),
    names.map((name, at) =>
      `deploy/SKILL.md:${at + 5} lib/${name} was moved to ${name}`
    ),
  );
});

test("what git does to files on checkout is not the change's doing", () => {
  const origin = tree({
    ...page("deploy", "Run `scripts/a.sh`, then open lib/a.ts\n"),
    [`${AT}/deploy/scripts/a.sh`]: "#!/bin/sh\necho a\n",
    [`${AT}/alias`]: { link: "deploy" },
    "lib/a.ts": "a\n\n\n\n",
  });
  fs.chmodSync(`${origin}/${AT}/deploy/scripts/a.sh`, 0o755);
  commitAll(origin);
  for (const setting of ["core.autocrlf=true", "core.symlinks=false"]) {
    const cwd = tree();
    git(cwd, "clone", "-q", "-c", setting, origin, ".");
    move(cwd, "lib", "src");
    const report = since(cwd);
    assert.deepEqual(told(cwd, report), [
      "deploy/SKILL.md:5 lib/a.ts was moved to src/a.ts",
    ]);
    assert.deepEqual([report.base.known > 0, report.base.changed], [true, []]);
  }
});

test("no tracked text is passed over for its name, its encoding or .gitignore", () => {
  const call = "Use the `deploy` skill.\n";
  const cwd = repository({
    ...page("deploy", "Steps\n"),
    ...page("changelog", call, "", "Writes the entry for a release"),
    [`${AT}/changelog/CHANGELOG.md`]: call,
    [`${AT}/changelog/scripts/a.sh`]: "",
    ".claude/agents/release-notes.md": call,
    "AGENTS.md": Buffer.from(`Café\n${call}`, "latin1"),
    "CLAUDE.md": { link: "AGENTS.md" },
    "Makefile": `a:\n\tsh ${AT}/changelog/scripts/a.sh\n`,
    "docs/a.md": "Check the previously built image with the `deploy` skill\n",
    "local/notes.md": call,
    "picture.png": `\0${call}`,
  });
  put(cwd, { ".gitignore": "local\n", "local/mine.md": call });
  remove(cwd, `${AT}/deploy`);
  remove(cwd, `${AT}/changelog/scripts`);
  assert.deepEqual(told(cwd).map((one) => one.split(" ")[0]), [
    "changelog/SKILL.md:5",
    ".claude/agents/release-notes.md:1",
    "AGENTS.md:2",
    "Makefile:2",
    "docs/a.md:1",
    "local/notes.md:1",
  ]);
});

test("in Markdown, a finding has its new path, and names and descriptions stay text", () => {
  const cwd = repository({
    ...page("deploy", "See [it](references/a.md).\n"),
    [`${AT}/deploy/references/a.md`]: code("a"),
  });
  move(cwd, `${AT}/deploy/references/a.md`, "docs/a.md");
  put(
    cwd,
    page("a|<b>", "Steps\n", "", '"<img src=x> $a$\\n# ![a](b) \\e[2J"'),
  );
  const { stdout } = cli(["lint", "--base=HEAD", "--format=markdown"], { cwd });
  assert.match(stdout, /was moved to docs\/a\.md/);
  assert.match(stdout, /^\| a\\\|&lt;b> \| added \|$/m);
  assert.match(stdout, /&lt;img src=x> /);
  assert.doesNotMatch(stdout, /<|^# |(?<!\\)[$[]/m);
  assert.ok(!stdout.includes("\x1b"));
});

test("--max-warnings counts the new warnings beside a baseline or a base", () => {
  const cwd = repository(page("deploy", "[a](references/a.md)\n"));
  const run = (...flags) =>
    cli(["lint", "--rule=file-missing=warning", ...flags], { cwd }).code;
  const limits = (...flags) =>
    ["0", "1"].map((limit) => run("--max-warnings", limit, ...flags));
  const baseline = `--baseline=${tree()}/known.json`;
  run(baseline, "--update-baseline");
  const ways = [baseline, "--base=HEAD"];
  for (const way of ways) assert.deepEqual(limits(way), [0, 0]);
  put(cwd, page("deploy", "[a](references/a.md) [b](references/b.md)\n"));
  for (const way of ways) {
    assert.deepEqual([run(way), ...limits(way)], [1, 1, 0]);
  }
});

test("a skill's name and its folder are each followed on their own", () => {
  const uses = [
    "Run /kit:push-it now",
    "Run `/push-it` now",
    `Open ${AT}/push-it/SKILL.md`,
    "Run .claude/skills/push-it/notes/a.txt",
  ];
  const after = (name, change) => {
    const cwd = repository({
      [`${AT}/push-it/SKILL.md`]: skill(name, SHIP, "", code("steps")),
      [`${AT}/push-it/notes/a.txt`]: "",
      ...page("forms", "[a](references/a.md)\n", "", "Fills PDF forms in"),
      [`${AT}/forms/references/a.md`]: uses.join("\n"),
      ".claude/skills": { link: `../${AT}` },
      "skillcat.json": '{ "recursive": true }',
    });
    change(cwd);
    return since(cwd).diagnostics.filter(({ path }) => path.endsWith("/a.md"))
      .map(({ line, rule }) => `${line} ${rule}`);
  };
  const calls = ["1 skill-gone", "2 skill-gone"];
  const paths = ["3 skill-missing", "4 path-gone"];
  const moveTo = (to) => (cwd) => move(cwd, `${AT}/push-it`, `${AT}/${to}`);
  assert.deepEqual(after("push-it", moveTo("git/push-it")), paths);
  assert.deepEqual(after("kit:push", moveTo("push")), [...calls, ...paths]);
  const rename = (cwd) =>
    put(cwd, { [`${AT}/push-it/SKILL.md`]: skill("ship", SHIP) });
  assert.deepEqual(after("push-it", rename), calls);
});

test("a name in plain prose counts only when nobody would write it as words", () => {
  const names = ["review", "code-review", "end-to-end", "acme-test-api"];
  const cwd = repository({
    ...Object.assign({}, ...names.map((name) => page(name, "Steps\n"))),
    ...page("forms", "Set the state to `review`.\n", "", "Fills PDF forms in"),
    "AGENTS.md": names.map((name) => `Then comes ${name} for all.\n`).join(""),
  });
  for (const name of names) remove(cwd, `${AT}/${name}`);
  assert.deepEqual(told(cwd), [
    'AGENTS.md:4 The skill "acme-test-api" was removed',
  ]);
});

test("a file name that several deleted files had is no citation", () => {
  const cwd = repository({
    ...page("deploy", "Write a `plan.md`, and read `notes.md`.\n"),
    "specs/a/plan.md": "",
    "specs/b/plan.md": "",
    "specs/b/notes.md": "",
  });
  remove(cwd, "specs");
  assert.deepEqual(told(cwd), [
    "deploy/SKILL.md:5 specs/b/notes.md was deleted",
  ]);
});
