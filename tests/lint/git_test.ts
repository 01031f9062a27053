// What git holds of a skill, and --base in clones that are not whole.
import assert from "node:assert/strict";
import fs from "node:fs";
import { relative } from "node:path";
import process from "node:process";
import { test } from "node:test";
import { fix, lint } from "../../mod.ts";
import { cli, commitAll, git, put, rules, skill, tree } from "../support.ts";

const AT = ".agents/skills/ship";
const ship = (body) => ({
  [`${AT}/SKILL.md`]: skill("ship", "How to ship a build", "", body),
});
const code = (name) => `export const ${name} = 1;\n`.repeat(20);
const listFindings = (cwd, base) =>
  lint([], { cwd, base }).diagnostics.map(({ path, message, hint }) =>
    `${relative(cwd, path)} ${
      /was (?:moved|deleted|removed)/.test(hint) ? hint.split(". ")[0] : message
    }`
  );

test("a committed skill's file that git ignores is reported, unless it is tracked or local", () => {
  const files = [
    "references/a.md",
    "scripts/lib/b.py",
    "scripts/__pycache__/b.pyc",
    "scripts/.venv/c.py",
    ".env",
    "out.md",
  ];
  const cwd = commitAll(tree({
    ...ship(
      "See references/a.md. It reads `.env` in this folder, and writes `./out.md`.",
    ),
    ...Object.fromEntries(files.map((name) => [`${AT}/${name}`, ""])),
    ".gitignore": "references/\nlib/\n__pycache__/\n.venv\n.env\nout.md\n",
  }));
  const ignored = (name) =>
    `${AT}/SKILL.md Git ignores ${name}, so other clones lack it`;
  assert.deepEqual(listFindings(cwd), files.slice(0, 2).map(ignored));
  git(cwd, "add", "-f", `${AT}/references/a.md`);
  assert.deepEqual(listFindings(cwd), [ignored(files[1])]);
  git(cwd, "rm", "-rq", "--cached", `${AT}/SKILL.md`);
  assert.deepEqual(listFindings(cwd), []);
});

test("under core.fileMode=false, the mode that git records decides, and --fix does not claim it", () => {
  const script = `${AT}/scripts/a.sh`;
  const cwd = commitAll(
    tree({ ...ship("```sh\n./scripts/a.sh\n```"), [script]: "#!/bin/sh\n" }),
  );
  git(cwd, "config", "core.fileMode", "false");
  for (const mode of [0o644, 0o755]) {
    fs.chmodSync(`${cwd}/${script}`, mode);
    const { changes, diagnostics: [found] } = fix([], { cwd });
    assert.deepEqual([changes, found.rule], [[], "script-not-executable"]);
    assert.match(found.hint, /update-index --chmod=\+x/);
  }
  git(cwd, "config", "core.fileMode", "true");
  assert.deepEqual(listFindings(cwd), []);
  git(cwd, "config", "core.fileMode", "false");
  git(cwd, "update-index", "--chmod=+x", script);
  assert.deepEqual(listFindings(cwd), []);
});

for (const flag of ["--no-sparse-index", "--sparse-index"]) {
  test(`a sparse checkout with ${flag} has only what the change broke`, () => {
    const body =
      "See [a](../../../docs/a.md), `src/db/a.ts` and `src/db/b.ts`.\n";
    const cwd = commitAll(tree({
      ...ship(body),
      ".agents/skills/mail/SKILL.md": skill("mail", "Sorts the mail"),
      "AGENTS.md": "Use the `mail` skill, at `.agents/skills/mail/SKILL.md`.\n",
      "skillcat.json":
        '{ "triggers": { "ship": { "files": ["src/**/*.ts"] } } }',
      "docs/a.md": "",
      "docs/b.md": "B",
      "src/db/a.ts": code("a"),
      "src/db/b.ts": code("b"),
    }));
    git(cwd, "mv", "src/db/b.ts", "src/db/c.ts");
    put(
      cwd,
      ship(
        `${body}And [b](../../../docs/b.md), or .agents/skills/mail/SKILL.md.`,
      ),
    );
    commitAll(cwd);
    git(cwd, "sparse-checkout", "set", flag, AT);
    assert.deepEqual(listFindings(cwd, "HEAD~"), [
      `${AT}/SKILL.md src/db/b.ts was moved to src/db/c.ts`,
    ]);
    assert.deepEqual(lint([], { cwd, base: "HEAD~" }).base.removed, []);
  });
}

function withSubmodule() {
  const kit = commitAll(tree({
    "a.md": code("a"),
    "b.md": code("b"),
    "mail/SKILL.md": skill(
      "mail",
      "Sorts the mail",
      "",
      "[x](references/x.md)",
    ),
  }));
  const cwd = commitAll(tree({
    ...ship(
      "See [a](../../../kit/a.md), `kit/b.md` and [lost](../../../kit/lost.md).\n",
    ),
    ".agents/skills/mail": { link: "../../kit/mail" },
  }));
  git(cwd, "submodule", "add", "-q", kit, "kit");
  return commitAll(cwd);
}

test("across a change to a submodule, only what it broke is reported", () => {
  const cwd = withSubmodule();
  assert.deepEqual(listFindings(cwd, "HEAD"), []);
  put(cwd, { "kit/new.md": "" });
  commitAll(`${cwd}/kit`);
  assert.deepEqual(listFindings(cwd, "HEAD"), []);
  git(`${cwd}/kit`, "mv", "b.md", "c.md");
  commitAll(`${cwd}/kit`);
  commitAll(cwd);
  assert.deepEqual(listFindings(cwd, "HEAD~"), [
    `${AT}/SKILL.md kit/b.md was moved to kit/c.md`,
  ]);
  git(cwd, "submodule", "deinit", "-f", "kit");
  assert.deepEqual(listFindings(cwd, "HEAD~"), []);
});

test("a submodule that moves takes its files along, and one that becomes a folder loses none", () => {
  const cwd = withSubmodule();
  git(cwd, "mv", "kit", "lib");
  assert.ok(
    listFindings(cwd, "HEAD").includes(
      `${AT}/SKILL.md kit/b.md was moved to lib/b.md`,
    ),
  );
  git(cwd, "mv", "lib", "kit");
  git(cwd, "rm", "-q", "--cached", "kit");
  fs.rmSync(`${cwd}/kit/.git`);
  git(cwd, "add", "kit");
  assert.deepEqual(
    listFindings(cwd, "HEAD").filter((one) => /was (?:del|mov)/.test(one)),
    [],
  );
});

test("a folder that becomes a submodule is not gone, though that is not checked out", () => {
  const cwd = commitAll(
    tree({ ...ship("Open `kit/a.md`.\n"), "kit/a.md": "" }),
  );
  git(cwd, "rm", "-rq", "kit");
  git(cwd, "submodule", "add", "-q", commitAll(tree({ "a.md": "" })), "kit");
  commitAll(cwd);
  git(cwd, "submodule", "deinit", "-f", "kit");
  assert.deepEqual(listFindings(cwd, "HEAD~"), []);
});

test("an unchanged file that the clone lacks is still seen to move", () => {
  const cwd = commitAll(
    tree({ ...ship("Open `data/a.bin`.\n"), "data/a.bin": code("a") }),
  );
  const id = git(cwd, "rev-parse", "HEAD:data/a.bin").trim();
  fs.rmSync(`${cwd}/.git/objects/${id.slice(0, 2)}/${id.slice(2)}`);
  fs.renameSync(`${cwd}/data/a.bin`, `${cwd}/data/b.bin`);
  assert.deepEqual(listFindings(cwd, "HEAD"), [
    `${AT}/SKILL.md data/a.bin was moved to data/b.bin`,
  ]);
});

test("large files that the clone lacks do not stop --base, wherever they were", () => {
  const large = (seed) =>
    Array.from({ length: 900 }, (_, at) => `${seed}${at}`).join("\n");
  const origin = commitAll(tree({
    ...ship("Open `src/a.ts`.\n"),
    [`${AT}/assets/logo.bin`]: large("a"),
    "data/old.bin": large("b"),
    "src/a.ts": code("a"),
  }));
  git(origin, "mv", "src/a.ts", "src/b.ts");
  git(origin, "rm", "-q", "data/old.bin");
  put(origin, {
    [`${AT}/assets/logo.bin`]: large("c"),
    "data/new.bin": large("d"),
    "src/b.ts": `${code("a")}// b\n`,
  });
  commitAll(origin);
  git(origin, "config", "uploadpack.allowFilter", "true");
  const cwd = tree();
  git(cwd, "clone", "-q", "--filter=blob:limit=2k", `file://${origin}`, ".");
  assert.deepEqual(listFindings(cwd, "HEAD~"), [
    `${AT}/SKILL.md src/a.ts was moved to src/b.ts`,
  ]);
});

test("the copy of an interrupted run is gone by the next, and that of a running one stays", () => {
  const TMPDIR = tree();
  const cwd = commitAll(tree({
    ...ship("Steps\n"),
    "kill.mjs": `import process from "node:process";
      export default [{ id: "kill", severity: "info", check({ path }) {
        if (path.startsWith(process.env.TMPDIR)) process.kill(process.pid, "SIGKILL");
      } }];`,
  }));
  const run = (...args) =>
    cli(["lint", "--base=HEAD", ...args], { cwd, env: { TMPDIR } }).code;
  run("--plugin=kill.mjs");
  assert.equal(fs.readdirSync(TMPDIR).length, 1);
  const running = `.skillcat-${process.pid}-a.tmp`;
  fs.mkdirSync(`${TMPDIR}/${running}`);
  const anHourAgo = Date.now() / 1000 - 3600;
  fs.utimesSync(`${TMPDIR}/${running}`, anHourAgo, anHourAgo);
  assert.deepEqual([run(), fs.readdirSync(TMPDIR)], [0, [running]]);
});

test("a temporary folder with no room is named as the cause", () => {
  const TMPDIR = tree();
  const cwd = commitAll(
    tree({ ...ship("Steps\n"), "large.bin": "x".repeat(4_000_000) }),
  );
  const wrap = ["sh", "-c", 'ulimit -f 4000; exec "$@"', "sh"];
  const { code, stderr } = cli(["lint", "--base=HEAD"], {
    cwd,
    env: { TMPDIR },
    wrap,
  });
  assert.match(stderr, /Cannot copy the base into .* full.*SIGXFSZ/s);
  assert.doesNotMatch(stderr, /partial/);
  assert.deepEqual([code, fs.readdirSync(TMPDIR), rules(lint([], { cwd }))], [
    2,
    [],
    [],
  ]);
});
