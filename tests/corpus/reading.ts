// Checks that the real skills of the corpus are read as YAML parsers read them.
import assert from "node:assert/strict";
import { dirname } from "node:path";
import { test } from "node:test";
import { scan } from "../../mod.ts";
import { readFrontMatter } from "../../src/skills/front_matter/entries.ts";
import { readSimpleValue } from "../../src/skills/front_matter/simple_yaml.ts";
import { parseYaml } from "../../src/skills/front_matter/yaml.ts";
import { cli, exec, read, ROOT } from "../support.ts";
import { corpusAt } from "./corpus.ts";

const corpus = corpusAt(Deno.args[0]);
const fold = (text) => text.replace(/\s+/g, " ").trim();

test("each SKILL.md is read as two YAML parsers read it, or is shadowed", () => {
  const { skills, diagnostics } = JSON.parse(
    cli(["list", "--recursive", "--format=json", corpus.repos]).stdout,
  );
  const folders = corpus.expected.map(({ path }) => `${dirname(path)}/`);
  const counts = { read: 0, recovered: 0, shadowed: 0, nested: 0 };
  for (const row of corpus.expected) {
    const path = `${corpus.root}/${row.path}`;
    let skill = skills.find((skill) => skill.path === path);
    if (folders.some((folder) => dirname(row.path).startsWith(folder))) {
      assert.equal(skill, undefined, path);
      counts.nested++;
      continue;
    }
    if (!skill) {
      const loss = diagnostics.find((d) => d.path === path && d.related);
      assert.equal(loss?.rule, "duplicate-name", path);
      skill = scan(dirname(dirname(path))).skills.find((s) => s.path === path);
      counts.shadowed++;
    } else counts[row.valid_yaml ? "read" : "recovered"]++;
    const written = (key) =>
      read(path).match(new RegExp(`^${key}:(.*)`, "m"))[1];
    assert.equal(skill.name, fold(row.name ?? written("name")), path);
    assert.equal(
      skill.description,
      fold(row.description ?? written("description")),
      path,
    );
  }
  assert.equal(skills.length, counts.read + counts.recovered);
  console.log(counts);
});

test("Deno, Bun and Node render the same bytes, and only descriptions", () => {
  const text = cli(["render", corpus.flat]).stdout;
  for (const runtime of [["deno", "run", "-A"], ["bun"], ["node"]]) {
    const args = [...runtime.slice(1), `${ROOT}/dist/cli.js`];
    assert.equal(exec(runtime[0], [...args, "render", corpus.flat]), text);
  }
  const lines = text.trimEnd().split("\n").slice(1);
  const shown = scan(corpus.flat).skills.filter(({ hidden }) => !hidden);
  assert.deepEqual(
    lines.map((line) => line.replace(/ \(\S+\/SKILL\.md\)$/, "")),
    shown.map(({ name, description }) => `- ${name}: ${description}`),
  );
});

test("what is read without the YAML parser is what the parser reads", () => {
  const entries = corpus.expected
    .flatMap(({ path }) => readFrontMatter(read(corpus.root, path)).entries);
  const direct = entries.filter((entry) =>
    readSimpleValue(entry) !== undefined
  );
  for (const entry of direct) {
    assert.deepEqual(parseYaml(entry.lines.join("\n")).value, {
      [entry.key]: readSimpleValue(entry),
    });
  }
  console.log(`${direct.length} of ${entries.length} values are read directly`);
  assert.ok(direct.length > entries.length / 2);
});
