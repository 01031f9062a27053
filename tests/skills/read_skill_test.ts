import assert from "node:assert/strict";
import { test } from "node:test";
import { readSkill } from "../../mod.ts";
import { skill, tree } from "../support.ts";

function frontMatter(text) {
  const path = `${tree({ "SKILL.md": text })}/SKILL.md`;
  return readSkill({ path }).frontMatter;
}

const MORE = "license: MIT\nallowed-tools: [Read, Bash]\nmetadata:\n  v: 2\n";
const VALUES = {
  "name": "deploy",
  "description": "How to ship",
  "license": "MIT",
  "allowed-tools": ["Read", "Bash"],
  "metadata": { v: 2 },
};

test("readSkill gives every key of the front matter, as YAML reads it", () => {
  assert.deepEqual(frontMatter(skill("deploy", "How to ship", MORE)), VALUES);
});

test("a BOM and CRLF change no value", () => {
  const text = skill("deploy", "How to ship", MORE).replaceAll("\n", "\r\n");
  assert.deepEqual(frontMatter(`\ufeff${text}`), VALUES);
});

test("a value that is not valid YAML is read as text, and the others are not affected", () => {
  assert.deepEqual(frontMatter(skill("deploy", "Use when: shipping", MORE)), {
    ...VALUES,
    description: "Use when: shipping",
  });
});

test("front matter in braces is read, and a file with none has no keys", () => {
  assert.deepEqual(frontMatter("---\n{name: a}\n---\n"), { name: "a" });
  assert.deepEqual(frontMatter("# Steps\n"), {});
});
