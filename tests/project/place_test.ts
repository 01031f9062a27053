// Which project a working directory is in, and which skill holds a name.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { lint, render, scan, search } from "../../mod.ts";
import {
  cli,
  commitAll,
  git,
  injected,
  listedIn,
  names,
  put,
  rules,
  run,
  skill,
  skillsAt,
  snapshot,
  tree,
} from "../support.ts";

const seenFrom = (cwd) => names(scan([], { cwd }));

test("the folder that bears the name wins over a backup", () => {
  const dir = tree(
    Object.fromEntries(
      [".ship-old", "backup-ship", "ship"].map((
        folder,
      ) => [`${folder}/SKILL.md`, skill("ship", `Works as ${folder} says`)]),
    ),
  );
  const { skills, diagnostics } = scan(dir);
  assert.deepEqual(skills.map(({ description }) => description), [
    "Works as ship says",
  ]);
  assert.deepEqual(
    diagnostics.map(({ related }) => related),
    Array(2).fill(`${dir}/ship/SKILL.md`),
  );
  const reported = lint(dir).diagnostics.map(({ path }) => path);
  assert.ok(reported.length > 0 && !reported.includes(`${dir}/ship/SKILL.md`));
});

test("a skill that is linked to is one skill, at its real folder", () => {
  const dir = tree({
    "plugins/p/skills/x/SKILL.md": skill(
      "x",
      "How to ship",
      "",
      "[A](references/a.md)",
    ),
    "plugins/p/skills/x/references/a.md": "x",
    ".gemini/skills/x/SKILL.md": {
      link: "../../../plugins/p/skills/x/SKILL.md",
    },
    ".claude/skills/x": { link: "../../plugins/p/skills/x" },
  });
  assert.deepEqual(
    scan(dir, { recursive: true }).skills.map(({ path }) => path),
    [`${dir}/plugins/p/skills/x/SKILL.md`],
  );
  assert.deepEqual(lint(dir, { recursive: true }), {
    checked: 1,
    diagnostics: [],
  });
});

test("in a submodule the project's skills stay, after the submodule's own", () => {
  const root = commitAll(tree(skillsAt(".agents/skills/outer")));
  git(
    root,
    "submodule",
    "add",
    "-q",
    commitAll(tree(skillsAt(".agents/skills/inner"))),
    "vendor/lib",
  );
  assert.deepEqual(seenFrom(`${root}/vendor/lib`), ["inner", "outer"]);
});

test("the skills of the folder that a harness started in stay when the agent leaves it", () => {
  const root = tree({
    ...skillsAt(".agents/skills/deploy"),
    "src/deep/": "",
    "clone/.git/": "",
  });
  for (
    const [name, variable] of [["claude-code", "CLAUDE_PROJECT_DIR"], [
      "gemini",
      "GEMINI_PROJECT_DIR",
    ], ["qwen", "QWEN_PROJECT_DIR"]]
  ) {
    for (const cwd of [`${root}/src/deep`, `${root}/clone`, tree()]) {
      const result = run(`hooks/${name}.ts`, [], {
        input: JSON.stringify({ cwd }),
        env: { [variable]: root },
      });
      assert.deepEqual(listedIn(injected(result)), ["deploy"]);
    }
  }
});

test("a linked worktree has the main checkout's skills until it has its own", () => {
  const main = commitAll(
    tree({ ".gitignore": ".claude\n", ...skillsAt(".claude/skills/deploy") }),
  );
  for (const cwd of [`${tree()}/beside`, `${main}/.claude/worktrees/inside`]) {
    git(main, "worktree", "add", "-q", cwd);
    assert.equal(
      scan([], { cwd }).skills[0].path,
      `${main}/.claude/skills/deploy/SKILL.md`,
    );
    put(cwd, skillsAt(".claude/skills/own"));
    assert.deepEqual(seenFrom(cwd), ["own"]);
  }
});

test("a worktree also borrows the directories that its settings name, globs included", () => {
  const main = commitAll(tree({
    ".gitignore": "skills\n",
    "skillcat.json": '{"dirs":["skills","packages/*/skills"]}',
    "packages/a/index.js": "",
    ...skillsAt("skills/deploy", "packages/a/skills/migrate"),
  }));
  const cwd = `${tree()}/tree`;
  git(main, "worktree", "add", "-q", cwd);
  assert.deepEqual(seenFrom(cwd), ["deploy", "migrate"]);
});

test("a recursive scan enters a nested worktree or a virtual environment only by name", () => {
  const root = commitAll(tree(skillsAt("skills/deploy")));
  git(root, "worktree", "add", "-q", "trees/one");
  put(root, {
    "env/pyvenv.cfg": "",
    ...skillsAt("env/lib/skills/vendored", "venv/skills/ours"),
  });
  const found = (dir) => scan(`${root}/${dir}`, { recursive: true });
  assert.deepEqual([names(found(".")), rules(found("."))], [
    ["deploy", "ours"],
    [],
  ]);
  assert.deepEqual([names(found("env")), names(found("trees/one"))], [[
    "vendored",
  ], ["deploy"]]);
});

test("CLAUDE_CONFIG_DIR moves the personal skills of that profile", () => {
  const env = {
    HOME: tree(skillsAt(".claude/skills/usual")),
    CLAUDE_CONFIG_DIR: tree(skillsAt("skills/work")),
  };
  assert.deepEqual(listedIn(cli(["render"], { env }).stdout), ["work"]);
  assert.deepEqual(
    listedIn(injected(run("hooks/claude-code.ts", [], { env }))),
    ["work"],
  );
});

test("links that git wrote as text shadow nothing, and doctor names the cause", () => {
  const origin = commitAll(tree({
    ...skillsAt(".claude/skills/file", ".claude/skills/folder"),
    ".agents/skills/file/SKILL.md": {
      link: "../../../.claude/skills/file/SKILL.md",
    },
    ".agents/skills/folder": { link: "../../.claude/skills/folder" },
    "app/.claude/skills": { link: "../../.claude/skills" },
  }));
  const cwd = `${tree()}/clone`;
  git(origin, "clone", "-qc", "core.symlinks=false", ".", cwd);
  assert.deepEqual(
    scan([], { cwd }).skills.map(({ dir }) => dir),
    Array(2).fill(`${cwd}/.claude/skills`),
  );
  assert.equal(
    cli(["doctor"], { cwd: `${cwd}/app` }).stdout.match(
      /is a text file.*core.symlinks=false/g,
    ).length,
    3,
  );
});

test("an HTML comment above the fence is read past, and reported by lint", () => {
  const dir = tree({
    "a/SKILL.md": `<!-- Licence\n---\n-->\n<!-- Generated -->\n\n${
      skill("a", "How to ship")
    }`,
  });
  assert.deepEqual([scan(dir).skills[0].description, rules(scan(dir))], [
    "How to ship",
    [],
  ]);
  assert.deepEqual(
    lint(dir).diagnostics.map(({ line, message }) => [line, message]),
    [[6, "An HTML comment stands above the opening fence"]],
  );
});

test("when_to_use is shown after the description, and ranked", () => {
  const dir = tree({
    "a/SKILL.md": skill(
      "a",
      "Feeds animals",
      "when_to_use: When a giraffe is hungry\n",
    ),
  });
  assert.equal(
    render(scan(dir), { header: "" }),
    "- a: Feeds animals. When a giraffe is hungry\n",
  );
  assert.equal(search("giraffes", dir).results[0].description, "Feeds animals");
});

test("ticket init writes in a project that has no skills yet", () => {
  const [cwd, HOME] = [
    tree({ ".git/": "" }),
    tree(skillsAt(".claude/skills/mine")),
  ];
  const before = snapshot(HOME);
  assert.equal(
    cli(["ticket", "init"], { cwd, env: { HOME } }).stdout,
    `Added ${cwd}/.agents/skills/filing-tickets/SKILL.md\nTickets go into ${cwd}/.agents/tickets\n`,
  );
  assert.deepEqual(snapshot(HOME), before);
});

test("the search for the root stops below a folder that anyone can write to", () => {
  const root = tree({
    ".git/": "",
    "skillcat.json": "{}",
    ...skillsAt(".agents/skills/planted"),
    "tmp/app/": "",
  });
  assert.deepEqual(seenFrom(`${root}/tmp/app`), ["planted"]);
  fs.chmodSync(`${root}/tmp`, 0o1777);
  assert.deepEqual(seenFrom(`${root}/tmp/app`), []);
});

test("the empty folders that a sandbox left behind do not make a root", () => {
  const left = tree({ ".git/": "", ".codex/": "", ".agents/": "", "app/": "" });
  assert.equal(
    cli(["new", "a"], { cwd: `${left}/app` }).stdout,
    `${left}/app/.agents/skills/a/SKILL.md\n`,
  );
});
