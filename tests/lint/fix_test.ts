import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import fc from "fast-check";
import { parse } from "yaml";
import { fix, lint, scan } from "../../mod.ts";
import {
  cli,
  put,
  read,
  rules,
  SEEDED,
  skill,
  snapshot,
  tree,
  UNPRIVILEGED,
} from "../support.ts";

const TEXT = "description: How to ship a build";
const wrap = (block) => `---\n${block}\n---  \n\n# Body: kept #as is  \r\nend`;

// Each row is the front matter before and after the fix. A row with one item must be left alone.
for (
  const [before, after = before] of [
    [
      'name: deploy\ndescription:  Use when: "tagging" C:\\x',
      'name: deploy\ndescription: "Use when: \\"tagging\\" C:\\\\x"',
    ],
    [
      'name: deploy\ndescription: "Dry run" mode',
      'name: deploy\ndescription: "\\"Dry run\\" mode"',
    ],
    [
      "name: deploy\ndescription: Use when:\n  tagging it",
      'name: deploy\ndescription: "Use when: tagging it"',
    ],
    [
      "name: deploy\ndescription: Post to #releases",
      'name: deploy\ndescription: "Post to #releases"',
    ],
    [`name: 007\n${TEXT}`, `name: "007"\n${TEXT}`],
    [
      `name: deploy\nargument-hint: [a] [b]\n${TEXT}`,
      `name: deploy\nargument-hint: "[a] [b]"\n${TEXT}`,
    ],
    [`# Mine\nname: ""\n${TEXT}`, `# Mine\nname: deploy\n${TEXT}`],
    [
      "description: Use when: tagging",
      'name: deploy\ndescription: "Use when: tagging"',
    ],
    ["name: deploy\ndescription: Ships it # or a comment"],
    [`name: deploy #main\n${TEXT}`],
    ['name: deploy\ndescription: "Never closed'],
    ["name: deploy\ndescription:"],
    [`name: deploy\n${TEXT}\nallowed-tools: [Read, Write`],
    [`name: a\nname: b\n${TEXT}`],
    [`nmae: ship\n${TEXT}`],
  ]
) {
  test(`${JSON.stringify(before)} is ${after === before ? "left alone" : "fixed"}`, () => {
    for (const end of ["\n", "\r\n"]) {
      const file = (block) => wrap(block).replace(/(?<!\r)\n/g, end);
      const dir = tree({ "deploy/SKILL.md": `\ufeff${file(before)}` });
      const { diagnostics } = fix(dir);
      assert.equal(read(dir, "deploy/SKILL.md"), file(after));
      assert.ok(!diagnostics.some(({ fixable }) => fixable));
      assert.deepEqual(fix(dir).changes, []);
    }
  });
}

function broken() {
  const dir = tree({
    "deploy/skill.md": skill(
      "deploy",
      "Use when: tagging",
      "",
      "Run `scripts/go.sh`.",
    ),
    "deploy/scripts/go.sh": "#!/bin/sh\n",
    "real.txt": skill("linked", "Use when: linking"),
    "linked/SKILL.md": { link: "../real.txt" },
  });
  fs.chmodSync(`${dir}/deploy/scripts/go.sh`, 0o640);
  fs.chmodSync(`${dir}/real.txt`, 0o600);
  return dir;
}

test("one run renames, quotes and sets the exec bit, keeping links and modes", () => {
  const dir = broken();
  const { code, stdout } = cli(["lint", "--fix", dir]);
  assert.deepEqual([code, stdout], [0, "Checked 2 skills: no findings.\n"]);
  assert.equal(fs.statSync(`${dir}/deploy/scripts/go.sh`).mode & 0o777, 0o750);
  assert.equal(fs.statSync(`${dir}/real.txt`).mode & 0o777, 0o600);
  assert.ok(fs.lstatSync(`${dir}/linked/SKILL.md`).isSymbolicLink());
  assert.deepEqual(fs.readdirSync(`${dir}/deploy`).sort(), [
    "SKILL.md",
    "scripts",
  ]);
  assert.deepEqual(fix(`${broken()}/deploy/skill.md`).diagnostics, []);
});

test("--dry-run shows the diff and writes nothing", () => {
  const cwd = broken();
  const before = snapshot(cwd);
  const { stdout } = cli(["lint", "--fix", "--dry-run", "."], { cwd });
  assert.match(
    stdout,
    /^-description: Use when: tagging\n\+description: "Use when: tagging"$/m,
  );
  assert.match(
    stdout,
    /chmod \+x deploy\/scripts\/go.sh\nrename deploy\/skill.md to deploy\/SKILL.md/,
  );
  assert.deepEqual(snapshot(cwd), before);
});

test("a rule that is off, or a rename that is a guess, is not fixed", () => {
  const dir = tree({
    "a/skill.md": "1",
    "a/Skill.md": "2",
    "b/SKILL.md": `\ufeff${skill("b", "x y")}`,
  });
  assert.deepEqual(
    fix(dir, { severities: { "byte-order-mark": "off" } }).changes,
    [],
  );
});

test("a file that cannot be written is reported, and the others are fixed", () => {
  const dir = tree({
    "a/SKILL.md": skill("a", "Use when: x"),
    "b/SKILL.md": skill("b", "Run if: y"),
  });
  fs.chmodSync(`${dir}/a`, 0o555);
  const { stdout } = cli(["lint", "--fix", "--format=json", dir], UNPRIVILEGED);
  const sarif = cli(["lint", "--fix", "--format=sarif", dir], UNPRIVILEGED);
  fs.chmodSync(`${dir}/a`, 0o755);
  assert.match(sarif.stdout, /"ruleId": "unwritable"/);
  assert.deepEqual(rules(JSON.parse(stdout)), [
    "front-matter-invalid",
    "unwritable",
  ]);
});

test("whatever is fixed is valid YAML that says what scan read, and settles", () => {
  const dir = tree();
  const piece = fc.constantFrom(
    ..."ab я:#'\"`@[]{}|>&*\\-",
    ": ",
    " #",
    "\n  ",
    "\n",
  );
  const value = fc.array(piece, { maxLength: 10 }).map((all) => all.join(""));
  let fixed = 0;
  fc.assert(
    fc.property(value, (value) => {
      put(dir, { "a/SKILL.md": wrap(`name: a\ndescription: ${value}`) });
      const before = scan(dir);
      const promised = lint(dir).diagnostics.some(({ fixable }) => fixable);
      const [change] = fix(dir).changes;
      assert.equal(Boolean(change), promised);
      if (!change) return;
      fixed++;
      const [, block, body] = change.after.split(/^---/m);
      assert.equal(body, change.before.split(/^---/m)[2]);
      const [now] = scan(dir).skills;
      if (!rules(before).includes("text-cut-by-comment")) {
        assert.deepEqual(now, before.skills[0]);
      }
      const own = block.split("\n").slice(0, 3).join("\n");
      assert.equal(parse(own).description.replace(/ +/g, " "), now.description);
      assert.deepEqual(fix(dir).changes, []);
    }),
    { ...SEEDED, numRuns: 500 },
  );
  assert.ok(fixed > 50);
});

/** Fixes two skills, while someone rewrites the first as `during` is checked. */
function fixWhileEdited(during, text) {
  const dir = tree({
    "a/SKILL.md": skill("a", "Use when: x"),
    "b/SKILL.md": skill("b", "How to ship"),
  });
  const check = ({ name }) => {
    if (name === during) put(dir, { "a/SKILL.md": text });
    return [];
  };
  const report = fix(dir, {
    rules: [{ id: "editor", severity: "info", check }],
  });
  assert.deepEqual([read(dir, "a/SKILL.md"), report.changes], [text, []]);
  return rules(report);
}

test("a file that changed after it was read is not overwritten", () => {
  for (const during of ["a", "b"]) {
    assert.deepEqual(fixWhileEdited(during, skill("a", "Saved meanwhile")), [
      "unwritable",
    ]);
  }
});
