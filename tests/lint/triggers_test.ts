import assert from "node:assert/strict";
import fs from "node:fs";
import { relative } from "node:path";
import { test } from "node:test";
import { lint } from "../../mod.ts";
import { commitAll, put, rules, skill, tree } from "../support.ts";

const FILE = ".agents/skills/schema/SKILL.md";
const own = (more) => skill("schema", "How to change our tables safely", more);
const settings = (entry) => ({
  "skillcat.json": JSON.stringify({ triggers: { schema: entry } }, null, 2),
});
const listFindings = (cwd, options) =>
  lint([], { cwd, ...options }).diagnostics.map(({ path, line, message }) =>
    `${relative(cwd, path)}:${line} ${message}`
  );

test("a glob that matches no file is named on its line, with the glob that was meant", () => {
  const files = ["db/**/*.sql", "*.sql", "db", "!tmp/**", "src/**/*.{go,rs}"];
  const cwd = tree({
    [FILE]: own('paths:\n  - "*.sql"\n  - "*.prisma"\n'),
    "db/tables/a.sql": "",
    "src/empty/": "",
    ...settings({ files }),
  });
  assert.deepEqual(listFindings(cwd), [
    `${FILE}:6 The glob "*.prisma" matches no file of the project`,
    'skillcat.json:6 The glob "*.sql" matches no file of the project',
    'skillcat.json:7 The glob "db" matches no file of the project',
    'skillcat.json:9 The glob "src/**/*.{go,rs}" matches no file of the project',
  ]);
  const [, deep, folder] = lint([], { cwd }).diagnostics;
  assert.match(deep.hint, /"\*\*\/\*\.sql"/);
  assert.match(folder.hint, /"db\/\*\*"/);
});

test("a glob is not judged where its files may be absent from a clone", () => {
  const cwd = tree({
    [FILE]: own(),
    ".gitignore": "dist/\n*.local\n",
    ".gitmodules": "path = engine\n",
    ...settings({
      files: ["dist/**/*.js", "**/*.local", "engine/src/**", ".git/hooks/*"],
    }),
  });
  assert.deepEqual(listFindings(cwd), []);
});

test("the globs of a published or installed skill are for other projects", () => {
  const text = own('paths: "*.prisma"\n');
  const lock = JSON.stringify({ skills: { schema: {} } });
  for (
    const files of [
      { "skills/schema/SKILL.md": text },
      { [FILE]: text, "skills-lock.json": lock },
    ]
  ) {
    const report = lint([], { cwd: commitAll(tree(files)) });
    assert.deepEqual([report.checked, rules(report)], [1, []]);
  }
  assert.equal(listFindings(commitAll(tree({ [FILE]: text }))).length, 1);
});

test("past its limit, lint says which globs it did not check", () => {
  const entry = { files: Array.from({ length: 100 }, (_, at) => `?[z]${at}`) };
  const names = Array.from({ length: 100 }, (_, at) => [`kit:s${at}`, entry]);
  const cwd = tree({
    [FILE]: own(),
    ...Object.fromEntries(
      Array.from({ length: 250 }, (_, at) => [`f${at}`, ""]),
    ),
    "skillcat.json": JSON.stringify({ triggers: Object.fromEntries(names) }),
  });
  const { diagnostics } = lint([], { cwd });
  assert.equal(diagnostics[0].severity, "warning");
  assert.match(diagnostics.at(-1).message, /was not checked/);
});

test("a phrase of only filler words is reported, in the settings and in a skill", () => {
  const phrases = ["can you do it", "did you test", "/help", "а это что"];
  const cwd = tree({ [FILE]: own("triggers: please, go live\n") });
  put(cwd, settings({ phrases }));
  assert.deepEqual(listFindings(cwd), [
    `${FILE}:4 The phrase "please" has only filler words`,
    'skillcat.json:5 The phrase "can you do it" has only filler words',
    'skillcat.json:8 The phrase "а это что" has only filler words',
  ]);
});

const TABLES = Object.fromEntries(
  ["a", "b", "c", "d"].map((name) => [
    `db/${name}.sql`,
    `create table ${name};\n`.repeat(20),
  ]),
);

function afterMoving(names, files) {
  const cwd = commitAll(tree({ [FILE]: own(), ...TABLES, ...files }));
  fs.mkdirSync(`${cwd}/store`);
  for (const name of names) {
    fs.renameSync(`${cwd}/db/${name}.sql`, `${cwd}/store/${name}.sql`);
  }
  if (names.length === 4) fs.rmdirSync(`${cwd}/db`);
  return cwd;
}
const BASE = { base: "HEAD" };

test("--base names a glob whose files moved, once, with their new place", () => {
  const message =
    'The glob "db/**" no longer matches 4 files that the change moved: db/a.sql is now store/a.sql';
  const inSettings = afterMoving("abcd", settings({ files: ["db/**"] }));
  assert.deepEqual(listFindings(inSettings, BASE), [
    `skillcat.json:5 ${message}`,
  ]);
  const inSkill = afterMoving("abcd", { [FILE]: own("paths: db/**\n") });
  assert.deepEqual(listFindings(inSkill, BASE), [`${FILE}:4 ${message}`]);
});

test("--base is silent while a glob keeps most of its files, or another takes them", () => {
  const found = (names, files) =>
    rules(lint([], { cwd: afterMoving(names, settings({ files })), ...BASE }));
  assert.deepEqual(found("ab", ["db/**"]), ["trigger-files-gone"]);
  assert.deepEqual(found("a", ["db/**"]), []);
  assert.deepEqual(found("abcd", ["**/*.sql"]), []);
  assert.deepEqual(found("ab", ["db/**", "store/**"]), []);
});

test("--base leaves an installed skill's own glob alone", () => {
  const cwd = afterMoving("abcd", {
    [FILE]: own("paths: db/**\n"),
    "skills-lock.json": JSON.stringify({ skills: { schema: {} } }),
  });
  assert.deepEqual(listFindings(cwd, BASE), []);
});

test("a moved glob takes its rule's severity, and respects a skill's opt-out", () => {
  const cwd = afterMoving("ab", { [FILE]: own("paths: db/**\n") });
  const at = (level) =>
    lint([], { cwd, ...BASE, severities: { "trigger-files-gone": level } })
      .diagnostics.map(({ severity }) => severity);
  assert.deepEqual(at("error"), ["error"]);
  assert.deepEqual(at("off"), []);
  const front =
    "paths: db/**\nmetadata:\n  skillcat-ignore: trigger-files-gone\n";
  assert.deepEqual(
    listFindings(afterMoving("ab", { [FILE]: own(front) }), BASE),
    [],
  );
});
