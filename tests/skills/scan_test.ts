import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { scan } from "../../mod.ts";
import {
  cli,
  exec,
  names,
  rules,
  skill,
  skillsAt,
  skillsDir,
  tree,
  UNPRIVILEGED,
} from "../support.ts";

const TIDY = skill("tidy", "How to tidy");

test("a skill has its name, description and absolute path", () => {
  const dir = tree({ "tidy/SKILL.md": TIDY, "README.md": "# Skills" });
  assert.deepEqual(scan(".", { cwd: dir }), {
    skills: [{
      name: "tidy",
      description: "How to tidy",
      path: `${dir}/tidy/SKILL.md`,
      dir,
      hidden: false,
      pinned: false,
    }],
    diagnostics: [],
  });
});

test("a linked folder is listed and a dangling link is reported", () => {
  const root = tree({
    "elsewhere/SKILL.md": TIDY,
    "skills/tidy": { link: "../elsewhere" },
    "skills/old": { link: "../gone" },
    "skills/loop": { link: "loop" },
  });
  const found = scan(`${root}/skills`);
  assert.equal(found.skills[0].path, `${root}/skills/tidy/SKILL.md`);
  assert.deepEqual(rules(found), ["dangling-link", "dangling-link"]);
});

test("a linked SKILL.md belongs to the link's folder", () => {
  const root = tree({
    "docs/notes.md": "No front matter",
    "skills/tidy/SKILL.md": { link: "../../docs/notes.md" },
    "skills/old/SKILL.md": { link: "gone.md" },
  });
  const found = scan(`${root}/skills`);
  assert.deepEqual(names(found), ["tidy"]);
  assert.equal(found.skills[0].path, `${root}/skills/tidy/SKILL.md`);
  assert.ok(rules(found).includes("dangling-link"));
});

test("a link cycle ends, with each skill once", () => {
  const dir = tree({
    "a/tidy/SKILL.md": TIDY,
    "a/up": { link: ".." },
    "a/self": { link: "." },
    "b": { link: "a" },
  });
  const found = scan(dir, { recursive: true });
  assert.deepEqual([names(found), rules(found)], [["tidy"], []]);
});

test("a recursive scan stops at skills and skips only .git and node_modules", () => {
  const dir = tree({
    "tidy/SKILL.md": TIDY,
    "tidy/node_modules/x/SKILL.md": skill("x", "x"),
    "tidy/examples/demo/SKILL.md": skill("demo", "x"),
    "node_modules/y/SKILL.md": skill("y", "x"),
    ".git/z/SKILL.md": skill("z", "x"),
    ".claude/skills/dotted/SKILL.md": skill("dotted", "x"),
    "data/explain/SKILL.md": skill("explain", "x"),
  });
  assert.deepEqual(names(scan(dir)), ["tidy"]);
  assert.deepEqual(names(scan(dir, { recursive: true })), [
    "dotted",
    "explain",
    "tidy",
  ]);
});

test("a recursive scan goes 8 levels down and says where it stopped", () => {
  const dir = tree({
    "1/2/3/4/5/6/7/in/SKILL.md": skill("in", "x"),
    "1/2/3/4/5/6/7/8/out/SKILL.md": skill("out", "x"),
  });
  const found = scan(dir, { recursive: true });
  assert.deepEqual([names(found), rules(found)], [["in"], ["depth-limit"]]);
});

test("only a file named exactly SKILL.md makes a skill", () => {
  const dir = tree({
    "a/skill.md": TIDY,
    "b/SKILL.MD": TIDY,
    "c/SKILL.md.txt": TIDY,
    "tidy.md": TIDY,
  });
  assert.deepEqual(names(scan(dir)), []);
});

test("a skill folder given as a directory is pointed out", () => {
  assert.deepEqual(rules(scan(tree({ "SKILL.md": TIDY }))), [
    "directory-is-skill",
  ]);
});

test("the first skill of a name wins, and the diagnostic has both paths", () => {
  const dir = tree({
    "a/SKILL.md": skill("deploy", "First"),
    "b/SKILL.md": skill("deploy", "Second"),
  });
  const other = skillsDir({ deploy: "Third" });
  const found = scan([dir, other]);
  assert.deepEqual(found.skills.map((s) => s.description), ["First"]);
  assert.deepEqual(found.diagnostics.map((d) => [d.rule, d.path, d.related]), [
    ["duplicate-name", `${dir}/b/SKILL.md`, `${dir}/a/SKILL.md`],
    ["duplicate-name", `${other}/deploy/SKILL.md`, `${dir}/a/SKILL.md`],
  ]);
});

test("of two skills with one name, the one whose folder has that name wins", () => {
  // The misnamed folders sort before and after the other, so order cannot decide.
  const dir = tree({
    "backup/SKILL.md": skill("deploy", "Old"),
    "deploy/SKILL.md": skill("deploy", "Current"),
    "draft/SKILL.md": skill("deploy", "Unfinished"),
  });
  assert.deepEqual(scan(dir).skills.map(({ path }) => path), [
    `${dir}/deploy/SKILL.md`,
  ]);
});

test("one file reached by two paths is one skill, with no diagnostic", () => {
  const root = tree({
    "agents/tidy/SKILL.md": TIDY,
    "agents/bare/SKILL.md": "---\ndescription: Has no name\n---\n",
    "claude": { link: "agents" },
    "third/tidy": { link: "../agents/tidy" },
    "third/alias": { link: "../agents/bare" },
  });
  const found = scan(["agents", "claude", "third", "agents"], { cwd: root });
  assert.deepEqual([names(found), rules(found)], [["bare", "tidy"], []]);
});

test("a folder, a FIFO or a locked file as SKILL.md hides no other skill", () => {
  const dir = tree({
    "folder/SKILL.md/": "",
    "fifo/": "",
    "locked/SKILL.md": TIDY,
    "shut/SKILL.md": TIDY,
    "tidy/SKILL.md": TIDY,
  });
  exec("mkfifo", [`${dir}/fifo/SKILL.md`]);
  fs.chmodSync(`${dir}/locked/SKILL.md`, 0);
  fs.chmodSync(`${dir}/shut`, 0);
  const { code, stdout } = cli(["list", dir, "--format=json"], UNPRIVILEGED);
  fs.chmodSync(`${dir}/shut`, 0o755);
  const found = JSON.parse(stdout);
  assert.deepEqual([code, names(found)], [0, ["tidy"]]);
  assert.deepEqual(rules(found), Array(4).fill("unreadable"));
});

test("a folder that cannot be listed does not stop lint from checking the other skills", () => {
  const dir = tree({
    "blind/SKILL.md": skill("blind", "How to find the way"),
    "links/SKILL.md": skill("links", "How to tidy", "", "[a](references/a.md)"),
    "names/SKILL.md": skill(
      "names",
      "How to sort",
      "",
      "Use the `pdf-forms` skill.",
    ),
  });
  fs.chmodSync(`${dir}/blind`, 0o111);
  const { stdout } = cli(["lint", dir, "--format=json"], UNPRIVILEGED);
  fs.chmodSync(`${dir}/blind`, 0o755);
  assert.deepEqual(rules(JSON.parse(stdout)), [
    "unreadable",
    "file-missing",
    "skill-missing",
  ]);
});

test("lint does not report a file as missing when it may not look for it", () => {
  const gone = "\n[a](references/gone.md)";
  const linking = (name, body) => ({
    [`skills/${name}/SKILL.md`]: skill(name, `How to ${name}`, "", body + gone),
  });
  const cwd = tree({
    ".git/": "",
    "docs/api.md": "",
    ...linking("climb", "[a](../../docs/api.md) [b](../../docs/SKILL.md)"),
    ...linking("guess", "Read `docs/api.md` and `references/b.md`."),
    "skills/guess/references/b.md": "[a](../../../docs/api.md)",
    ...linking("name", "See `forms/a.md` in the shut skill."),
    "skills/name/forms/": "",
    ...linking("shut", "[a](forms/a.md) and references/b.md"),
    "skills/shut/forms/a.md": "",
    "skills/shut/references/b.md": "[a](../forms/a.md#top) [b](../forms/b.md)",
  });
  const locked = [`${cwd}/docs`, `${cwd}/skills/shut/forms`];
  for (const folder of locked) fs.chmodSync(folder, 0);
  const { stdout } = cli(["lint", "--format=json"], { cwd, ...UNPRIVILEGED });
  for (const folder of locked) fs.chmodSync(folder, 0o755);
  assert.deepEqual(
    JSON.parse(stdout).diagnostics.map(({ path, line, rule }) =>
      `${path.split("/skills/")[1]}:${line} ${rule}`
    ),
    [
      "climb/SKILL.md:5 file-outside",
      "climb/SKILL.md:6 file-missing",
      "guess/SKILL.md:6 file-missing",
      "name/SKILL.md:6 file-missing",
      "shut/SKILL.md:6 file-missing",
      "shut/forms:1 unreadable",
    ],
  );
});

test("a named directory that is missing is an error", () => {
  const dir = skillsDir({ tidy: "How to tidy" });
  assert.deepEqual(rules(scan([`${dir}/gone`, dir])), ["directory-missing"]);
  const { code, stdout, stderr } = cli(["render", `${dir}/gone`, dir]);
  assert.equal(code, 1);
  assert.match(stdout, /- tidy/);
  assert.match(stderr, /gone.*does not exist/);
});

test("directories come from arguments, then SKILLS_DIR, then the defaults", () => {
  const defaults = ["app-agents", "app-claude", "repo", "agents", "claude"];
  const root = tree({
    "repo/.git": "gitdir: elsewhere",
    "plain/": "",
    ...skillsAt(
      "repo/app/.agents/skills/app-agents",
      "repo/app/.claude/skills/app-claude",
      "repo/.agents/skills/repo",
      "home/.agents/skills/agents",
      "home/.claude/skills/claude",
      "home/.local/share/snens/skills/snens",
      ".agents/skills/above-the-root",
      "xdg/snens/skills/xdg",
      "one/one",
      "home/two/two",
    ),
  });
  const list = (args, env, cwd = "repo/app") => {
    const { stdout, stderr } = cli(["list", "--format=json", ...args], {
      cwd: `${root}/${cwd}`,
      env: { HOME: `${root}/home`, ...env },
    });
    assert.equal(stderr, "");
    return names(JSON.parse(stdout));
  };
  const SKILLS_DIR = `~/two::${root}/one`;
  const XDG_DATA_HOME = `${root}/xdg`;
  assert.deepEqual(list([]), [...defaults, "snens"]);
  assert.deepEqual(list([], { XDG_DATA_HOME }), [...defaults, "xdg"]);
  assert.deepEqual(list([], {}, "plain"), ["agents", "claude", "snens"]);
  assert.deepEqual(list([], { SKILLS_DIR }), ["two", "one"]);
  assert.deepEqual(list([`${root}/one`], { SKILLS_DIR }), ["one"]);
});
