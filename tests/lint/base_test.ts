// `lint --base` reports only what a change has caused.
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

const SKILLS = ".agents/skills";
const SHIP = "How to ship a build to the servers";
/** The files of one skill, for `tree` or `put`. */
const skillFiles = (name, body, more = "", text = SHIP) => ({
  [`${SKILLS}/${name}/SKILL.md`]: skill(name, text, more, body),
});
/** Enough text for git to recognise the file after a move. */
const code = (name) => `export const ${name} = 1;\n`.repeat(20);
const repository = (files) => commitAll(tree(files));
const lintSince = (cwd, base = "HEAD", more = {}) =>
  lint(undefined, { cwd, base, ...more });
/** Each new diagnostic as `FILE:LINE MESSAGE`. */
const newFindings = (cwd, report = lintSince(cwd)) =>
  report.diagnostics.map(({ path, line, message }) =>
    `${relative(cwd, path).replace(`${SKILLS}/`, "")}:${line} ${message}`
  );
const remove = (cwd, path) => fs.rmSync(join(cwd, path), { recursive: true });
function move(cwd, from, to) {
  fs.mkdirSync(join(cwd, to, ".."), { recursive: true });
  fs.renameSync(join(cwd, from), join(cwd, to));
}

test("only new findings are reported, and a renamed skill's old ones are not new", () => {
  const body = "See [a](references/a.md).\n";
  const cwd = repository(skillFiles("deploy", body));
  assert.deepEqual(rules(lintSince(cwd)), []);
  assert.equal(lintSince(cwd).base.known, 1);
  remove(cwd, `${SKILLS}/deploy`);
  put(cwd, skillFiles("ship", `${body}[b](references/b.md)\n`));
  const report = lintSince(cwd);
  assert.deepEqual(newFindings(cwd, report), [
    "ship/SKILL.md:6 references/b.md is not in the skill",
  ]);
  assert.deepEqual(report.base.renamed, [{ from: "deploy", to: "ship" }]);
  assert.deepEqual(
    lint(`${cwd}/${SKILLS}/ship`, { base: "HEAD" }).base.known,
    1,
  );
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
    ...skillFiles("deploy", "See [it](references/a.md).\n"),
    [`${SKILLS}/deploy/references/a.md`]: [...written, ...others].join("\r\n"),
    "src/old/db.ts": code("db"),
    "my docs/план.md": "План\n",
    "app/[id]/page.tsx": code("page"),
    "app/page.tsx": code("home"),
  });
  move(cwd, "src/old", "src/store");
  remove(cwd, "my docs");
  remove(cwd, "app/[id]");
  assert.deepEqual(
    newFindings(cwd),
    [
      ...written.map(() => "src/old/db.ts was moved to src/store/db.ts"),
      "src/old was moved to src/store",
      "my docs/план.md was deleted",
      "app/[id]/page.tsx was deleted",
    ].map((text, at) => `deploy/references/a.md:${at + 1} ${text}`),
  );
  const severities = { "path-gone": "off" };
  assert.deepEqual(rules(lintSince(cwd, "HEAD", { severities })), []);
});

test("a mention that another rule reports is reported once, with the new path", () => {
  const cwd = repository({
    ...skillFiles("deploy", "See [it](references/a.md).\n"),
    ...skillFiles(
      "other",
      "Open a/b.ts\n",
      "metadata:\n  skillcat-ignore: path-gone\n",
      "Fills PDF forms in",
    ),
    [`${SKILLS}/deploy/references/a.md`]: code("a"),
    "a/b.ts": "",
  });
  move(cwd, `${SKILLS}/deploy/references/a.md`, "docs/a.md");
  remove(cwd, "a");
  const report = lintSince(cwd);
  assert.deepEqual(rules(report), ["file-missing"]);
  assert.match(report.diagnostics[0].hint, /was moved to docs\/a\.md/);
});

test("each file that still names a renamed skill is reported, except for changelogs and everyday words", () => {
  const cwd = repository({
    ...skillFiles("deploy", code("steps")),
    ...skillFiles(
      "test",
      "Then run /deploy.\n",
      "",
      "Runs the tests of a package",
    ),
    ".claude/skills": { link: `../${SKILLS}` },
    "AGENTS.md":
      "Use the `deploy` skill.\nWe deploy on Fridays, with `deploy`: POST /deploy.\nRead .claude/skills/deploy/SKILL.md\n",
    ".claude/agents/ops.md":
      "---\nskills:\n  - deploy\ntags:\n  - deploy\n---\n",
    ".github/workflows/a.yml": `deploy:\n  run: sh ${SKILLS}/deploy/SKILL.md\n`,
    "skillcat.json": '{ "triggers": { "deploy": { "phrases": ["go live"] } } }',
    "CHANGELOG.md": "Add the `deploy` skill\n",
    "src/routes.ts": 'app.post("/deploy");\n',
  });
  remove(cwd, `${SKILLS}/deploy`);
  put(cwd, skillFiles("ship", code("steps")));
  const { diagnostics } = lintSince(cwd);
  assert.deepEqual(
    newFindings(cwd, { diagnostics }).map((one) => one.split(" ")[0]),
    [
      "test/SKILL.md:5",
      ".claude/agents/ops.md:3",
      ".github/workflows/a.yml:2",
      "AGENTS.md:1",
      "AGENTS.md:3",
      "skillcat.json:1",
    ],
  );
  for (const { message, hint } of diagnostics) {
    assert.match(message + hint, /ship/);
  }
});

test("on a branch that is behind, what others changed is not reported", () => {
  const cwd = repository(
    skillFiles("deploy", "Open lib/new.ts and [a](a/b.md).\n"),
  );
  git(cwd, "checkout", "-qb", "theirs");
  put(cwd, { "lib/new.ts": "", [`${SKILLS}/deploy/a/b.md`]: "Text" });
  commitAll(cwd);
  git(cwd, "checkout", "-q", "-");
  const { diagnostics, base } = lintSince(cwd, "theirs");
  assert.deepEqual(diagnostics, []);
  assert.equal(base.known, 1);
  assert.deepEqual(base.changed, []);
});

test("every format works, and Markdown sums the change up as text", () => {
  const cwd = repository({
    ...skillFiles("deploy", "Open lib/a.ts\n"),
    ...skillFiles("forms", "Steps\n", "", "Fills PDF forms in"),
    "lib/a.ts": "",
    "skillcat.json": '{ "lint": { "maxWarnings": 9 } }',
  });
  remove(cwd, "lib");
  remove(cwd, `${SKILLS}/forms`);
  put(cwd, {
    ...skillFiles("deploy", "Then open lib/a.ts\n"),
    ...skillFiles(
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
    ...skillFiles("deploy", "Open lib/a.ts\n"),
    ...skillFiles("old", "Steps\n", "", "Fills PDF forms in"),
    [`${SKILLS}/deploy/out`]: { link: outside },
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
  remove(cwd, `${SKILLS}/old`);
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
    ...skillFiles("deploy", "Steps\n"),
    [`${SKILLS}/outside`]: { link: outside },
    [`${SKILLS}/deploy/top`]: { link: "../../.." },
    [`${SKILLS}/deploy/above`]: { link: "top/.." },
  });
  const seen = [];
  const check = ({ name, path }) => {
    const isLinked = fs.existsSync(join(path, "../above"));
    if (!path.startsWith(cwd)) seen.push([name, isLinked]);
    return [];
  };
  remove(cwd, `${SKILLS}/deploy/above`);
  lintSince(cwd, "HEAD", { rules: [{ id: "spy", severity: "info", check }] });
  assert.deepEqual(seen, [["deploy", false]]);
});

test("a base that cannot be compared exits 2 and says what to do", () => {
  const cwd = repository(skillFiles("deploy", "Steps\n"));
  put(cwd, skillFiles("deploy", "More steps\n"));
  commitAll(cwd);
  git(cwd, "config", "uploadpack.allowFilter", "true");
  const clone = (flag) => {
    const folder = tree();
    git(folder, "clone", "-q", flag, `file://${cwd}`, ".");
    return { cwd: folder };
  };
  const gitless = tree();
  for (
    const [base, options, advice] of [
      ["nowhere", { cwd }, /no commit "nowhere". Correct the name/],
      [`--output=${cwd}/made`, { cwd }, /no commit/],
      ["HEAD~", clone("--depth=1"), /shallow.*fetch-depth: 0/],
      ["HEAD~", clone("--filter=blob:none"), /partial clone/],
      [
        "HEAD",
        { cwd: tree(skillFiles("a", "Steps")) },
        /needs a git repository/,
      ],
      ["HEAD", { cwd, env: { PATH: gitless } }, /needs git\. Install it/],
    ]
  ) {
    const { code, stderr } = cli(["lint", `--base=${base}`], options);
    assert.match(stderr, advice);
    assert.equal(code, 2);
  }
  assert.ok(!fs.existsSync(`${cwd}/made`));
});

test("a change that fixes the settings can be compared", () => {
  const cwd = repository({
    ...skillFiles("deploy", "Steps\n"),
    "skillcat.json": "{",
  });
  put(cwd, { "skillcat.json": "{}" });
  assert.deepEqual(rules(lintSince(cwd)), []);
});

test("a move is the same whether it is unstaged, staged or committed", () => {
  const cwd = repository({
    ...skillFiles("deploy", "Open lib/a.ts\n"),
    "lib/a.ts": code("a"),
  });
  const base = git(cwd, "rev-parse", "HEAD").trim();
  const expected = ["deploy/SKILL.md:5 lib/a.ts was moved to lib/b.ts"];
  move(cwd, "lib/a.ts", "lib/b.ts");
  assert.deepEqual(newFindings(cwd), expected);
  git(cwd, "add", "-A");
  assert.deepEqual(newFindings(cwd), expected);
  commitAll(cwd);
  assert.deepEqual(newFindings(cwd, lintSince(cwd, base)), expected);
  assert.deepEqual(newFindings(cwd), []);
  const cli = [`${ROOT}/dist/cli.js`, "lint", "--base", base];
  assert.match(
    exec("node", [...cli, "--max-warnings=1"], { cwd, env: process.env }),
    /moved to lib\/b\.ts/,
  );
});

test("old findings about the project's files stay old, and new ones are new", () => {
  const cwd = repository({
    ...skillFiles(
      "deploy",
      "Open `src/db/lost.ts`, [a](../../../docs/API.md#calls) and [b](../../../docs/API.md#lost).\n",
    ),
    "src/db/client.ts": "",
    "docs/API.md": "# Calls\n",
  });
  const before = lint(undefined, { cwd }).diagnostics.length;
  assert.ok(before > 0);
  assert.deepEqual(newFindings(cwd), []);
  assert.equal(lintSince(cwd).base.known, before);
  put(
    cwd,
    skillFiles("deploy", "Open `src/db/lost.ts` and `src/db/other.ts`.\n"),
  );
  assert.match(newFindings(cwd).join("\n"), /^.*src\/db\/other\.ts.*$/);
});

test("the base is linted with all its files, even those that a partial clone lacks", () => {
  const files = Array.from({ length: 12 }, (_, at) => `src/db/part${at}.ts`);
  const body = [...files, "src/db/lost.ts"].map((path) => `Open \`${path}\`\n`);
  const origin = repository({
    ...skillFiles("deploy", body.join("")),
    ...Object.fromEntries(files.map((path) => [path, path])),
  });
  put(origin, { [files[0]]: "Changed" });
  commitAll(origin);
  git(origin, "config", "uploadpack.allowFilter", "true");
  const partial = tree();
  git(partial, "clone", "-q", "--filter=blob:none", `file://${origin}`, ".");
  for (const cwd of [origin, partial]) {
    const { diagnostics, base } = lintSince(cwd, "HEAD~");
    assert.deepEqual(diagnostics, []);
    assert.equal(base.known, 1);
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
    ...skillFiles("outer", "Steps\n"),
    "AGENTS.md": "Use the `outer` skill.\n",
    ...inApp({
      ...skillFiles("deploy", "Open lib/a.ts and [a](references/a.md)\n"),
      "lib/a.ts": code("a"),
      "deep/er/b.ts": "",
    }, "web"),
  });
  const linked = join(tree(), "linked");
  git(main, "worktree", "add", "-q", linked);
  for (const top of [linked, main]) {
    const cwd = `${top}/apps/web`;
    assert.deepEqual(newFindings(cwd), []);
    move(cwd, "lib", "src");
    for (const from of [cwd, `${cwd}/deep/er`, `${cwd}/src`]) {
      assert.deepEqual(newFindings(cwd, lintSince(from)), [
        "deploy/SKILL.md:5 apps/web/lib/a.ts was moved to apps/web/src/a.ts",
      ]);
    }
  }
  put(main, inApp(skillFiles("fresh", code("fresh")), "new"));
  const { added, removed } = lintSince(`${main}/apps/new`).base;
  assert.deepEqual({ added, removed }, { added: ["fresh"], removed: [] });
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

test("moves of files with unusual names are followed", () => {
  const names = ["-n.ts", ":(top)a.ts", "a*.ts", 'it"s é.ts', "a\tb.ts"];
  const cwd = repository({
    ...skillFiles(
      "deploy",
      names.map((name) => `Open \`lib/${name}\`\n`).join(""),
    ),
    ...Object.fromEntries(names.map((name, at) => [`lib/${name}`, code(at)])),
    [`${SKILLS}/deploy/line\nbreak.txt`]: "",
  });
  for (const name of names) move(cwd, `lib/${name}`, name);
  put(cwd, { "lib/stays.ts": "" });
  assert.deepEqual(
    newFindings(cwd),
    names.map((name, at) =>
      `deploy/SKILL.md:${at + 5} lib/${name} was moved to ${name}`
    ),
  );
});

test("git's conversions on checkout do not count as changes", () => {
  const origin = tree({
    ...skillFiles("deploy", "Run `scripts/a.sh`, then open lib/a.ts\n"),
    [`${SKILLS}/deploy/scripts/a.sh`]: "#!/bin/sh\necho a\n",
    [`${SKILLS}/alias`]: { link: "deploy" },
    "lib/a.ts": "a\n\n\n\n",
  });
  fs.chmodSync(`${origin}/${SKILLS}/deploy/scripts/a.sh`, 0o755);
  commitAll(origin);
  for (const setting of ["core.autocrlf=true", "core.symlinks=false"]) {
    const cwd = tree();
    git(cwd, "clone", "-q", "-c", setting, origin, ".");
    move(cwd, "lib", "src");
    const report = lintSince(cwd);
    assert.deepEqual(newFindings(cwd, report), [
      "deploy/SKILL.md:5 lib/a.ts was moved to src/a.ts",
    ]);
    assert.ok(report.base.known > 0);
    assert.deepEqual(report.base.changed, []);
  }
});

test("no tracked text file is skipped because of its name, its encoding or .gitignore", () => {
  const call = "Use the `deploy` skill.\n";
  const cwd = repository({
    ...skillFiles("deploy", "Steps\n"),
    ...skillFiles("changelog", call, "", "Writes the entry for a release"),
    [`${SKILLS}/changelog/CHANGELOG.md`]: call,
    [`${SKILLS}/changelog/scripts/a.sh`]: "",
    ".claude/agents/release-notes.md": call,
    "AGENTS.md": Buffer.from(`Café\n${call}`, "latin1"),
    "CLAUDE.md": { link: "AGENTS.md" },
    "Makefile": `a:\n\tsh ${SKILLS}/changelog/scripts/a.sh\n`,
    "docs/a.md": "Check the previously built image with the `deploy` skill\n",
    "local/notes.md": call,
    "picture.png": `\0${call}`,
  });
  put(cwd, { ".gitignore": "local\n", "local/mine.md": call });
  remove(cwd, `${SKILLS}/deploy`);
  remove(cwd, `${SKILLS}/changelog/scripts`);
  assert.deepEqual(newFindings(cwd).map((one) => one.split(" ")[0]), [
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
    ...skillFiles("deploy", "See [it](references/a.md).\n"),
    [`${SKILLS}/deploy/references/a.md`]: code("a"),
  });
  move(cwd, `${SKILLS}/deploy/references/a.md`, "docs/a.md");
  put(
    cwd,
    skillFiles("a|<b>", "Steps\n", "", '"<img src=x> $a$\\n# ![a](b) \\e[2J"'),
  );
  const { stdout } = cli(["lint", "--base=HEAD", "--format=markdown"], { cwd });
  assert.match(stdout, /was moved to docs\/a\.md/);
  assert.match(stdout, /^\| a\\\|&lt;b> \| added \|$/m);
  assert.match(stdout, /&lt;img src=x> /);
  assert.doesNotMatch(stdout, /<|^# |(?<!\\)[$[]/m);
  assert.ok(!stdout.includes("\x1b"));
});

test("--max-warnings counts the new warnings beside a baseline or a base", () => {
  const cwd = repository(skillFiles("deploy", "[a](references/a.md)\n"));
  const exitCode = (...flags) =>
    cli(["lint", "--rule=file-missing=warning", ...flags], { cwd }).code;
  const baseline = `--baseline=${tree()}/known.json`;
  exitCode(baseline, "--update-baseline");
  const ways = [baseline, "--base=HEAD"];
  for (const way of ways) {
    assert.equal(exitCode(way, "--max-warnings", "0"), 0);
    assert.equal(exitCode(way, "--max-warnings", "1"), 0);
  }
  put(cwd, skillFiles("deploy", "[a](references/a.md) [b](references/b.md)\n"));
  for (const way of ways) {
    assert.equal(exitCode(way), 1);
    assert.equal(exitCode(way, "--max-warnings", "0"), 1);
    assert.equal(exitCode(way, "--max-warnings", "1"), 0);
  }
});

test("a skill's name and its folder are each followed on their own", () => {
  const uses = [
    "Run /kit:push-it now",
    "Run `/push-it` now",
    `Open ${SKILLS}/push-it/SKILL.md`,
    "Run .claude/skills/push-it/notes/a.txt",
  ];
  const findingsAfter = (name, change) => {
    const cwd = repository({
      [`${SKILLS}/push-it/SKILL.md`]: skill(name, SHIP, "", code("steps")),
      [`${SKILLS}/push-it/notes/a.txt`]: "",
      ...skillFiles(
        "forms",
        "[a](references/a.md)\n",
        "",
        "Fills PDF forms in",
      ),
      [`${SKILLS}/forms/references/a.md`]: uses.join("\n"),
      ".claude/skills": { link: `../${SKILLS}` },
      "skillcat.json": '{ "recursive": true }',
    });
    change(cwd);
    return lintSince(cwd).diagnostics.filter(({ path }) =>
      path.endsWith("/a.md")
    )
      .map(({ line, rule }) => `${line} ${rule}`);
  };
  const calls = ["1 skill-gone", "2 skill-gone"];
  const paths = ["3 skill-missing", "4 path-gone"];
  const moveTo = (to) => (cwd) =>
    move(cwd, `${SKILLS}/push-it`, `${SKILLS}/${to}`);
  assert.deepEqual(findingsAfter("push-it", moveTo("git/push-it")), paths);
  assert.deepEqual(findingsAfter("kit:push", moveTo("push")), [
    ...calls,
    ...paths,
  ]);
  const rename = (cwd) =>
    put(cwd, { [`${SKILLS}/push-it/SKILL.md`]: skill("ship", SHIP) });
  assert.deepEqual(findingsAfter("push-it", rename), calls);
});

test("a name in plain prose counts only when nobody would write it as words", () => {
  const names = ["review", "code-review", "end-to-end", "acme-test-api"];
  const cwd = repository({
    ...Object.assign({}, ...names.map((name) => skillFiles(name, "Steps\n"))),
    ...skillFiles(
      "forms",
      "Set the state to `review`.\n",
      "",
      "Fills PDF forms in",
    ),
    "AGENTS.md": names.map((name) => `Then comes ${name} for all.\n`).join(""),
  });
  for (const name of names) remove(cwd, `${SKILLS}/${name}`);
  assert.deepEqual(newFindings(cwd), [
    'AGENTS.md:4 The skill "acme-test-api" was removed',
  ]);
});

test("a file name that several deleted files had is not reported", () => {
  const cwd = repository({
    ...skillFiles("deploy", "Write a `plan.md`, and read `notes.md`.\n"),
    "specs/a/plan.md": "",
    "specs/b/plan.md": "",
    "specs/b/notes.md": "",
  });
  remove(cwd, "specs");
  assert.deepEqual(newFindings(cwd), [
    "deploy/SKILL.md:5 specs/b/notes.md was deleted",
  ]);
});
