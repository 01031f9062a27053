import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, relative } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { fix, lint, readSkill, scan } from "../../mod.ts";
import { exec, read, SEEDED, tree } from "../support.ts";
import { corpusAt } from "./corpus.ts";

const corpus = corpusAt(Deno.args[0]);
const recursive = { recursive: true };

function copy() {
  const root = `${tree()}/repos`;
  exec("cp", ["-Rp", corpus.repos, root]);
  return root;
}

test("lint checks every skill", () => {
  const { checked, diagnostics } = lint(corpus.repos, recursive);
  const counts = {};
  for (const { rule, severity } of diagnostics) {
    counts[`${severity} ${rule}`] = (counts[`${severity} ${rule}`] ?? 0) + 1;
  }
  console.log(checked, Object.entries(counts).sort());
  const { skills, diagnostics: scanned } = scan(corpus.repos, recursive);
  const shadowed = scanned.filter(({ rule }) => rule === "duplicate-name");
  assert.equal(checked, skills.length + shadowed.length);
});

test("of 200 named files deleted or renamed, 95% are reported", () => {
  const root = copy();
  const named = scan(root, recursive).skills.flatMap(({ path: skill }) => {
    const [folder, text] = [dirname(skill), read(skill)];
    return fs.readdirSync(folder, { recursive: true }).sort()
      .filter((name) => name !== "SKILL.md" && text.includes(name))
      .map((name) => ({ skill, name, path: `${folder}/${name}` }))
      .filter(({ path }) => fs.statSync(path).isFile());
  });
  const seed = Number(Deno.env.get("SEED") ?? SEEDED.seed);
  const size = { minLength: 200, maxLength: 200 };
  const [lost] = fc.sample(fc.shuffledSubarray(named, size), {
    seed,
    numRuns: 1,
    unbiased: true,
  });
  lost.forEach(({ path }, at) =>
    at % 2 ? fs.rmSync(path) : fs.renameSync(path, `${path}.old`)
  );

  const { diagnostics } = lint(root, recursive);
  const missed = lost.filter(({ skill, name }) =>
    !diagnostics.some(({ path, severity, message }) =>
      path === skill && severity !== "info" && message.includes(name)
    )
  );
  console.log(
    `${200 - missed.length} of 200 reported; missed:`,
    missed.map(({ path }) => relative(root, path)),
  );
  assert.ok(missed.length <= 10);
});

test("--fix changes no name, description or body, and settles in one run", () => {
  const root = copy();
  const meaning = () =>
    scan(root, recursive).skills.map((skill) => [skill, readSkill(skill).body]);
  const before = meaning();
  const { changes, diagnostics } = fix(root, recursive);
  console.log(changes.map(({ path }) => relative(root, path)));
  assert.ok(changes.length > 0 && !diagnostics.some(({ fixable }) => fixable));
  assert.deepEqual(meaning(), before);
  assert.deepEqual(fix(root, recursive).changes, []);
});
