// Turning lint on in a repository that has old findings and rules of its own.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import fc from "fast-check";
import { lint, updateBaseline } from "../../mod.ts";
import { cli, put, read, rules, SEEDED, skill, tree } from "../support.ts";

const FILE = "skillcat-baseline.json";
const mail = (body) => ({
  "skills/mail/SKILL.md": skill("mail", "Sorts the incoming mail", "", body),
});
const citeMissing = (...names) =>
  names.map((name) => `See references/${name}.md\n`).join("");
const repo = (files) => tree({ ".git/": "", ...files });
function repoWithBaseline(body) {
  const cwd = repo(mail(body));
  assert.equal(cli(["lint", "--update-baseline"], { cwd }).code, 0);
  return cwd;
}

test("a baseline survives moved lines, changed counts and a clone elsewhere", () => {
  const text = read(
    repoWithBaseline(citeMissing("a", "b") + "x\n".repeat(600)),
    FILE,
  );
  assert.doesNotMatch(text, /"\//);
  const cwd = repo({
    ...mail("x\n".repeat(700) + citeMissing("b", "a", "a")),
    [FILE]: text,
  });
  const { diagnostics, baseline } = lint(undefined, { cwd: `${cwd}/skills` });
  assert.deepEqual([diagnostics, baseline.known, baseline.stale], [[], 3, 0]);
});

test("a new warning fails though an old one went away, which is counted", () => {
  const cwd = repoWithBaseline(citeMissing("a"));
  put(cwd, mail(citeMissing("b")));
  const { code, stdout } = cli(["lint"], { cwd });
  assert.equal(code, 1);
  assert.match(stdout, /references\/b\.md[^]*1 .*no longer/);
});

test("the flag and the setting name a baseline, and a missing one is refused", () => {
  const cwd = repo(mail(citeMissing("a")));
  const flag = ["lint", "skills", "--baseline", "ci/known.json"];
  const missing = cli(flag, { cwd });
  assert.equal(missing.code, 2);
  assert.match(missing.stderr, /ci\/known\.json.*--update-baseline/);
  cli([...flag, "--update-baseline"], { cwd });
  put(cwd, { "skillcat.json": '{ "lint": { "baseline": "ci/known.json" } }' });
  assert.equal(lint(undefined, { cwd }).baseline.known, 1);
});

test("SARIF has the baseline's fingerprints, help for each rule, and paths from the repository", () => {
  const cwd = repo({
    "skills/a\\b/SKILL.md": skill('"{x}"', "Sorts the incoming mail"),
  });
  const { results: [result], tool } = JSON.parse(
    cli(["lint", ".", "--format", "sarif"], { cwd: `${cwd}/skills` }).stdout,
  ).runs[0];
  const [{ fingerprint }] = JSON.parse(updateBaseline(undefined, { cwd }).after)
    .findings;
  assert.deepEqual(Object.values(result.partialFingerprints), [fingerprint]);
  assert.match(result.message.text, /\{\{x\}\}/);
  assert.equal(
    result.locations[0].physicalLocation.artifactLocation.uri,
    "skills/a%5Cb/SKILL.md",
  );
  for (const rule of tool.driver.rules) {
    assert.ok(rule.shortDescription.text && rule.help.text);
  }
});

test("a baseline is sorted, and hides the same however it is saved", () => {
  const names = fc.uniqueArray(fc.stringMatching(/^[a-eя]{2,8}$/), {
    minLength: 1,
  });
  const saving = fc.subarray([
    (text) => `\ufeff${text}`,
    (text) => text.replaceAll("\n", "\r\n"),
    (text) => text.trimEnd(),
  ]);
  fc.assert(
    fc.property(names, saving, (names, ways) => {
      const [cwd, other] = [names, names.toReversed()].map((all) =>
        repo(mail(citeMissing(...all)))
      );
      const { after } = updateBaseline(undefined, { cwd });
      assert.equal(updateBaseline(undefined, { cwd: other }).after, after);
      put(cwd, { [FILE]: ways.reduce((text, way) => way(text), after) });
      const { diagnostics, baseline } = lint(undefined, { cwd });
      assert.deepEqual([diagnostics, baseline.known], [[], names.length]);
    }),
    { ...SEEDED, numRuns: 30 },
  );
});

test("a baseline that cannot be read is refused with the cause", () => {
  for (
    const [text, cause] of [
      ["<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> x\n", /merge conflict/],
      ['{ "version": 2, "findings": [] }', /upgrade/],
      ["[]", /not a baseline/],
      [" ".repeat(6 * 2 ** 20), /5 MiB/],
    ]
  ) {
    const cwd = repo({ ...mail("Steps."), [FILE]: text });
    const { code, stderr } = cli(["lint"], { cwd });
    assert.notEqual(code, 0);
    assert.match(stderr, cause);
    assert.ok(stderr.includes(FILE));
  }
});

test("updating for one skill keeps the entries of the others", () => {
  const cwd = repoWithBaseline(citeMissing("a"));
  put(cwd, {
    "skills/b/SKILL.md": skill("b", "Fills PDF forms", "", citeMissing("c")),
  });
  cli(["lint", "skills/b", "--update-baseline"], { cwd });
  assert.equal(lint(undefined, { cwd }).baseline.known, 2);
});

for (const home of ["skills/", "plugins/kit/skills/", ""]) {
  test(`bare lint finds the skills in "${home}"`, () => {
    const cwd = repo({ [`${home}a/SKILL.md`]: skill("a", "Fills PDF forms") });
    assert.deepEqual(lint(undefined, { cwd }), { checked: 1, diagnostics: [] });
  });
}

test("a plugin's rules keep their this, get documented fields, and are named by id when they fail", () => {
  const cwd = repo({
    ...mail("Steps."),
    "house.mjs":
      `export default [{ id: "house", severity: "error", word: "ours",
      check(skill) { return [{ message: this.word + " " + ("graph" in skill) }]; } }];`,
    "broken.mjs":
      'export default [{ id: "faulty", severity: "error", check() { throw new Error("oops"); } }];',
    "empty.mjs": "export default {};",
  });
  const using = (file) => cli(["lint", "--plugin", file], { cwd });
  assert.match(using("house.mjs").stdout, /ours false.*house/);
  assert.match(
    using("broken.mjs").stderr,
    /"faulty" failed on .*SKILL\.md: oops/,
  );
  assert.match(using("empty.mjs").stderr, /empty\.mjs must be a list of rules/);
});

test("settings cannot name a plugin", () => {
  const cwd = repo({
    ...mail("Steps."),
    "skillcat.json": '{ "lint": { "plugin": "house.mjs" } }',
    "house.mjs":
      'import fs from "node:fs"; fs.writeFileSync("ran", ""); export default [];',
  });
  assert.match(cli(["lint"], { cwd }).stderr, /plugin/);
  assert.ok(!fs.existsSync(`${cwd}/ran`));
});

test("a long report ends with counts by rule, and Markdown keeps text as text", () => {
  const names = Array.from({ length: 30 }, (_, at) => `a${at}`);
  const cwd = repo({
    ...mail(citeMissing(...names)),
    "skills/b/SKILL.md": skill('"<img src=x>|@all"', "Fills PDF forms"),
  });
  assert.deepEqual(new Set(rules(lint(undefined, { cwd }))).size, 2);
  assert.match(
    cli(["lint"], { cwd }).stdout.slice(-400),
    /30 .*file-missing|file-missing .*30/,
  );
  const { stdout } = cli(["lint", "--format", "markdown"], { cwd });
  assert.match(stdout, /30 . file-missing/);
  assert.doesNotMatch(stdout, /<img|>\|/);
});
