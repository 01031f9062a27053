// `--base` with `--fix` follows a move.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fs from "node:fs";
import { dirname, relative } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { fix } from "../../mod.ts";
import {
  cli,
  commitAll,
  put,
  read,
  rules,
  SEEDED,
  skill,
  snapshot,
  tree,
} from "../support.ts";

const FOLDER = ".agents/skills/ship";
const FILE = `${FOLDER}/SKILL.md`;
const ship = (body, more = "") =>
  skill("ship", "How to ship a build", more, body);
/** Enough text for git to recognise the file after a move. */
const code = (name) =>
  `export const name = ${JSON.stringify(name)};\n`.repeat(20);

/** A repository with `files`, in which each key of `moves` has been moved to its value. */
function repositoryAfterMoves(files, moves) {
  const sources = Object.keys(moves).map((path) => [path, code(path)]);
  const cwd = commitAll(
    tree({ [FILE]: ship("Go."), ...Object.fromEntries(sources), ...files }),
  );
  for (const [from, to] of Object.entries(moves)) {
    fs.mkdirSync(dirname(`${cwd}/${to}`), { recursive: true });
    fs.renameSync(`${cwd}/${from}`, `${cwd}/${to}`);
  }
  return cwd;
}
const fixSinceHead = (cwd) => fix([], { cwd, base: "HEAD" });
const DB = { "src/old/db.ts": "src/store/pool.ts" };

test("a path keeps the way that it was written", () => {
  const pairs = [
    [
      "`src/old/db.ts`, src/old/db.ts.",
      "`src/store/pool.ts`, src/store/pool.ts.",
    ],
    ["bun ./src/old/db.ts:12", "bun ./src/store/pool.ts:12"],
    ["src\\old\\db.ts", "src\\store\\pool.ts"],
    [
      '"$ROOT"/src/old/db.ts ${ROOT}/src/old/db.ts',
      '"$ROOT"/src/store/pool.ts ${ROOT}/src/store/pool.ts',
    ],
    ["`@/old/db`, `src/old/db`", "`@/store/pool`, `src/store/pool`"],
    ["`old/db.ts` or `db.ts`", "`store/pool.ts` or `pool.ts`"],
    [
      "[src/old/db.ts](../../../src/old/db.ts#L1)",
      "[src/store/pool.ts](../../../src/store/pool.ts#L1)",
    ],
    [
      "@src/old/db.ts, **src/old/db.ts**",
      "@src/store/pool.ts, **src/store/pool.ts**",
    ],
    ["打开src/old/db.ts文件", "打开src/store/pool.ts文件"],
    [
      "https://a.b/me/app/blob/main/src/old/db.ts",
      "https://a.b/me/app/blob/main/src/store/pool.ts",
    ],
    ...["lib/src/old/db.ts, src/old/db.tsx", "It was moved from src/old/db.ts"]
      .map((line) => [line, line]),
  ];
  const [before, after] = [0, 1].map((at) =>
    ship(pairs.map((pair) => pair[at]).join("\n"))
  );
  const cwd = repositoryAfterMoves({ [FILE]: before }, DB);
  assert.deepEqual(rules(fixSinceHead(cwd)), []);
  assert.equal(read(cwd, FILE), after);
});

test("a skill's own file, and a folder, are followed", () => {
  const text = (page, folder) =>
    ship(
      `See [it](${page}) and \`\${CLAUDE_SKILL_DIR}/${page}\`.\nEdit \`${folder}/\` or ${folder}/**/*.sql.`,
    );
  const cwd = repositoryAfterMoves({
    [FILE]: text("references/a.md", "db/tables"),
  }, {
    [`${FOLDER}/references/a.md`]: `${FOLDER}/guides/b.md`,
    "db/tables/a.sql": "store/a.sql",
  });
  assert.deepEqual(rules(fixSinceHead(cwd)), []);
  assert.equal(read(cwd, FILE), text("guides/b.md", "store"));
});

test("skills, their copies and instruction files are rewritten, and no other file", () => {
  const line = "Open `src/old/db.ts`.\n";
  const ours = [
    FILE,
    ".codex/skills/ship/SKILL.md",
    ".cursor/rules/a.mdc",
    "AGENTS.md",
  ];
  const cwd = repositoryAfterMoves({
    ...Object.fromEntries(ours.map((path) => [path, ship(line)])),
    "CLAUDE.md": { link: "AGENTS.md" },
    "GEMINI.md": Buffer.from(`Caf\xe9\n${line}`, "latin1"),
    "README.md": line,
    ".agents/skills/mail/SKILL.md": skill("mail", "Sorts the mail", "", line),
    "skills-lock.json": '{ "skills": { "mail": {} } }',
  }, DB);
  const { changes, diagnostics } = fixSinceHead(cwd);
  assert.deepEqual(changes.map(({ path }) => relative(cwd, path)), ours);
  assert.deepEqual(diagnostics.map(({ path }) => relative(cwd, path)), [
    "GEMINI.md",
  ]);
  assert.ok(fs.lstatSync(`${cwd}/CLAUDE.md`).isSymbolicLink());
});

test("trigger globs and commands are rewritten, in the settings and in the front matter", () => {
  const settings = (folder, script) =>
    `{ // Ours\n  "triggers": { "ship": {\n    "files": ["${folder}/**/*.sql", "!${folder}/tmp/**", "lib/**"],\n    "commands": ["${script}"], "phrases": ["db"] } } }\n`;
  const front = (folder) => ship("Go.", `paths: ${folder}/*.go, lib/**\n`);
  const cwd = repositoryAfterMoves({
    "skillcat.json": settings("db", "tools/up.sh"),
    [FILE]: front("api"),
    "api/README.md": "",
    "lib/a.ts": "",
  }, {
    "db/a.sql": "data/store/a.sql",
    "db/tmp/b.sql": "data/store/tmp/b.sql",
    "tools/up.sh": "bin/up.sh",
    "api/a.go": "server/a.go",
  });
  assert.deepEqual(rules(fixSinceHead(cwd)), []);
  assert.equal(read(cwd, "skillcat.json"), settings("data/store", "bin/up.sh"));
  assert.equal(read(cwd, FILE), front("server"));
});

test("a glob is not rewritten inside a longer one", () => {
  const cwd = repositoryAfterMoves({
    [FILE]: ship("Go.", "paths: lib/db/**, db/**\n"),
    "lib/db/b.sql": "",
  }, { "db/a.sql": "store/a.sql" });
  fixSinceHead(cwd);
  assert.equal(read(cwd, FILE), ship("Go.", "paths: lib/db/**, store/**\n"));
});

test("a glob that keeps some of its files is reported, and not rewritten", () => {
  const cwd = repositoryAfterMoves({
    [FILE]: ship("Go.", "paths: db/**\n"),
    "db/b.sql": "",
  }, {
    "db/a.sql": "store/a.sql",
  });
  const report = fixSinceHead(cwd);
  assert.deepEqual(report.changes, []);
  assert.deepEqual(rules(report), ["trigger-files-gone"]);
});

test("a new name cannot become part of a command, and is escaped in a link", () => {
  const cwd = repositoryAfterMoves({
    [FILE]: ship("Run `sh tools/a.sh`.\nSee [it](../../../tools/a.sh)."),
  }, { "tools/a.sh": "tools/a $(rm b).sh" });
  assert.deepEqual(rules(fixSinceHead(cwd)), ["path-gone"]);
  assert.equal(
    read(cwd, FILE),
    ship(
      "Run `sh tools/a.sh`.\nSee [it](../../../tools/a%20%24%28rm%20b%29.sh).",
    ),
  );
});

test("--fix leaves an alias that cannot reach the new path, a glob that would gain special characters, and a fixture", () => {
  const cwd = repositoryAfterMoves({
    [FILE]: ship("Import `@/lib/a.ts`.", "paths: db/*.sql\n"),
    "src/AGENTS.md": "Import `@/lib/a.ts`.",
    "tests/app/skillcat.json": '{ "tickets": "src/lib/a.ts" }',
    "db/README.md": "",
  }, { "src/lib/a.ts": "shared/a.ts", "db/a.sql": "new, db/a.sql" });
  const { changes, diagnostics } = fixSinceHead(cwd);
  assert.deepEqual(changes, []);
  assert.equal(diagnostics.length, 4);
});

test("a deleted file, and a word that was also a folder, are left to the author", () => {
  const cwd = repositoryAfterMoves({
    [FILE]: ship("Open `lib/a.ts`.\nBuild the `docs`."),
    "lib/a.ts": "",
  }, { "docs/a.md": "site/a.md" });
  fs.rmSync(`${cwd}/lib/a.ts`);
  const report = fixSinceHead(cwd);
  assert.deepEqual(report.changes, []);
  assert.deepEqual(rules(report), ["path-gone", "path-gone"]);
});

test("--dry-run shows the diff and writes nothing, and without --base nothing is followed", () => {
  const cwd = repositoryAfterMoves(
    { "AGENTS.md": "Open `src/old/db.ts`.\n" },
    DB,
  );
  const before = snapshot(cwd);
  const { code, stdout } = cli(["lint", "--base=HEAD", "--fix", "--dry-run"], {
    cwd,
  });
  assert.match(
    stdout,
    /^-Open `src\/old\/db\.ts`\.\n\+Open `src\/store\/pool\.ts`\.$/m,
  );
  assert.match(stdout, /--fix can fix 1/);
  cli(["lint", "--fix"], { cwd });
  assert.equal(code, 1);
  assert.deepEqual(snapshot(cwd), before);
  assert.equal(cli(["lint", "--base=HEAD", "--fix"], { cwd }).code, 0);
});

test("a move and another fix are made in one file", () => {
  const cwd = repositoryAfterMoves({
    [FILE]: `\ufeff${
      skill("ship", "Use when: asked", "", "Open `src/old/db.ts`.")
    }`,
  }, DB);
  assert.equal(fixSinceHead(cwd).changes.length, 1);
  assert.equal(
    read(cwd, FILE),
    skill("ship", '"Use when: asked"', "", "Open `src/store/pool.ts`."),
  );
});

test("every other byte stays, however the file was saved", () => {
  const cwd = repositoryAfterMoves({}, DB);
  const pieces = fc.array(
    fc.constantFrom(
      "`src/old/db.ts`",
      " ",
      "\n",
      "\r\n",
      "\r",
      "\t",
      " Файл ",
      " 😀 ",
      " (src/old/db.ts) ",
    ),
    { maxLength: 12 },
  );
  fc.assert(
    fc.property(fc.constantFrom("", "\ufeff"), pieces, (bom, pieces) => {
      const text = bom + pieces.join("");
      put(cwd, { "AGENTS.md": text });
      fixSinceHead(cwd);
      assert.equal(
        read(cwd, "AGENTS.md"),
        text.replaceAll("old/db", "store/pool"),
      );
    }),
    { ...SEEDED, numRuns: 12 },
  );
});
