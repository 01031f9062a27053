// Each rule fails on its bad example and passes on its good one. Examples that
// describe files are built in CASES; the others are used as they are written.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fs from "node:fs";
import { test } from "node:test";
import { lint } from "../../mod.ts";
import { describeRule, RULES } from "../../src/lint/rules/all.ts";
import { BODY, read, ROOT, rules, skill, TOKEN, tree } from "../support.ts";

const TEXT = "How to ship a new build to the servers";
const GOOD = skill("deploy", TEXT);
const file = (content, more) => ({ "deploy/SKILL.md": content, ...more });
const body = (text, more) => file(skill("deploy", TEXT, "", text), more);
const described = (text) => file(skill("deploy", text));
const script = (text, content) =>
  body(text, { "deploy/scripts/check.sh": content });
const padded = (size) =>
  file(skill("deploy", TEXT, `notes: ${"x".repeat(size)}\n`));
const HIDDEN = file(skill("deploy", TEXT, "disable-model-invocation: true\n"));
const CLAUDE = { harness: "claude-code" };
const RUN = "Run `scripts/check.sh` first.";

const RECURSIVE = { recursive: true };
const WHOLE_PROJECT = { path: [] };

/** Builds the bad files and the good files from one template. */
const vary = (build, bad, good) => ({ bad: build(bad), good: build(good) });

// `options` go to lint for both examples, and `goodOptions` replace them for the good one.
// `alsoBad` and `alsoGood` list the other rules that each example breaks.
const CASES = {
  "no-skills": { bad: {}, good: file(GOOD) },
  "directory-missing": {
    bad: {},
    good: file(GOOD),
    options: { path: "skils" },
    goodOptions: {},
    alsoBad: ["no-skills"],
  },
  "directory-is-skill": vary(
    (name) => file(GOOD, { [name]: GOOD }),
    "SKILL.md",
    "README.md",
  ),
  "wrong-file-name": {
    bad: { "deploy/skill.md": GOOD },
    good: file(GOOD, { "notes.md": "Text" }),
    alsoBad: ["no-skills"],
  },
  "too-deep": {
    bad: { "data/deploy/SKILL.md": GOOD },
    good: file(GOOD, { "deploy/x/SKILL.md": GOOD }),
    alsoBad: ["no-skills"],
  },
  "dangling-link": {
    bad: file(GOOD, { "deploy/notes.md": { link: "gone" } }),
    good: file(GOOD, { "deploy/notes.md": { link: "SKILL.md" } }),
  },
  "link-as-text": {
    ...vary(
      (tidy) => ({
        "skills/deploy/SKILL.md": GOOD,
        "kit/tidy/SKILL.md": skill("tidy", "Keeps the house"),
        "skills/tidy": tidy,
      }),
      "../kit/tidy",
      { link: "../kit/tidy" },
    ),
    options: { path: "skills" },
  },
  "duplicate-name": {
    bad: file(GOOD, { "other/SKILL.md": GOOD }),
    good: { "en/deploy/SKILL.md": GOOD, "ru/deploy/SKILL.md": GOOD },
    options: RECURSIVE,
    alsoBad: ["name-mismatch"],
  },
  "copies-differ": {
    ...vary(
      (text) => ({
        ".agents/skills/deploy/SKILL.md": skill(
          "deploy",
          TEXT,
          "",
          "Ask Codex.",
        ),
        ".claude/skills/deploy/SKILL.md": skill("deploy", TEXT, "", text),
      }),
      "Ask the team.",
      "Ask Claude.",
    ),
    options: WHOLE_PROJECT,
  },
  "plugin-skill-lost": {
    ...vary(
      (folder) => ({
        "skills/deploy/SKILL.md": GOOD,
        ".claude-plugin/plugin.json": `{ "skills": ["./skills/${folder}"] }`,
      }),
      "ops/deploy",
      "deploy",
    ),
    options: WHOLE_PROJECT,
  },
  "fence-unclosed": {
    bad: body("```sh\nls\nThen ship."),
    good: body("```sh\nls\n```\nThen ship."),
  },
  "unreadable": {
    bad: { "deploy/SKILL.md/": "" },
    good: file(GOOD),
    alsoBad: ["no-skills"],
  },
  "file-too-large": vary(
    (mebibytes) =>
      body("See references/dump.md", {
        "deploy/references/dump.md": "x".repeat(mebibytes * 2 ** 20),
      }),
    6,
    1,
  ),
  "depth-limit": {
    bad: { "1/2/3/4/5/6/7/8/9/": "" },
    good: { "1/2/3/4/5/6/7/deploy/SKILL.md": GOOD },
    options: RECURSIVE,
    alsoBad: ["no-skills"],
  },
  "not-utf8": {
    bad: file(Buffer.from(`${GOOD}\xd1\xe1`, "latin1")),
    good: body("Сборка"),
  },
  "byte-order-mark": {
    bad: file(`\ufeff${GOOD}`),
    good: file(GOOD.replaceAll("\n", "\r\n")),
  },
  "front-matter-missing": { bad: file(BODY), good: file(GOOD) },
  "front-matter-misplaced": {
    bad: file(`\n${GOOD}`),
    good: file(GOOD.replace("\n", "\n\n")),
  },
  "front-matter-unclosed": {
    bad: file("---\nname: deploy\n"),
    good: file("---\nname: deploy\n---"),
    alsoGood: ["description-missing", "body-empty"],
  },
  "front-matter-too-large": { bad: padded(20 * 1024), good: padded(15 * 1024) },
  "wrong-type": { alsoBad: ["name-mismatch"], alsoGood: ["name-mismatch"] },
  "name-invalid": { alsoGood: ["name-mismatch"] },
  "description-too-long": {
    bad: described("ab ".repeat(341) + "cd"),
    good: described("😀".repeat(600)),
  },
  "description-similar": {
    bad: file(GOOD, {
      "release/SKILL.md": skill("release", `${TEXT}, quickly`),
    }),
    good: Object.fromEntries(["java", "go"].map((name) => [
      `test-${name}/SKILL.md`,
      skill(
        `test-${name}`,
        `How to write and run the unit tests of a project in ${name}`,
      ),
    ])),
  },
  "body-empty": { bad: body(" \n"), good: body("Ship it.") },
  "body-too-long": vary((lines) => body("a\n".repeat(lines)), 501, 500),
  "reference-unused": {
    bad: body(BODY, { "deploy/references/aws.md": "x" }),
    good: body("See references/cloud.md", {
      "deploy/references/cloud.md": "See [AWS](aws.md)",
      "deploy/references/aws.md": "x",
    }),
  },
  "file-case": vary(
    (name) =>
      body(`[API](references/${name}.md)`, { "deploy/references/api.md": "x" }),
    "API",
    "api",
  ),
  "file-outside": vary(
    (text) =>
      body(text, {
        "pdf/SKILL.md": skill(
          "pdf",
          "Fills PDF forms",
          "",
          "See references/api.md",
        ),
        "pdf/references/api.md": "x",
      }),
    "[API](../pdf/references/api.md)",
    "See references/api.md in the pdf skill",
  ),
  "path-stale": {
    ...vary(
      (folder) => ({
        ".git/": "",
        ".claude/skills/deploy/SKILL.md": skill(
          "deploy",
          TEXT,
          "",
          `Edit \`src/${folder}/client.ts\` first.`,
        ),
        "src/db/schema.ts": "",
        "src/store/client.ts": "",
      }),
      "db",
      "store",
    ),
    options: { path: ".claude/skills" },
  },
  "link-broken": vary(
    (name) =>
      body("See references/cloud.md and references/aws.md", {
        "deploy/references/cloud.md": `See [more](${name}.md)`,
        "deploy/references/aws.md": "x",
      }),
    "gcp",
    "aws",
  ),
  "skill-missing": vary(
    (name) =>
      body(`Use the \`${name}\` skill.`, {
        "pdf-tools/SKILL.md": skill("pdf-tools", "Fills PDF forms"),
      }),
    "pdf-forms",
    "pdf-tools",
  ),
  "path-backslash": {
    bad: script("Run `sh scripts\\check.sh`.", ""),
    good: script("Run `sh scripts/check.sh`.", ""),
  },
  "path-absolute": {
    bad: script("Run `sh /Users/me/kit/skills/deploy/scripts/check.sh`.", ""),
    good: script("Run `sh scripts/check.sh`.", ""),
  },
  "harness-calls-hidden": {
    ...vary(
      (text) => ({
        ...HIDDEN,
        "plan/SKILL.md": skill("plan", "Plans the work", "", text),
      }),
      "Invoke `/deploy`.",
      "Ask the user to run `/deploy`.",
    ),
    options: CLAUDE,
  },
  "harness-never-invokes": {
    bad: file(
      skill(
        "deploy",
        TEXT,
        "disable-model-invocation: true\nuser-invocable: false\n",
      ),
    ),
    good: HIDDEN,
    options: CLAUDE,
  },
  "harness-cannot-preload": {
    ...vary(
      (name) => ({
        "skills/deploy/SKILL.md": GOOD,
        "agents/tester.md": `---\nskills: ${name}\n---\n`,
      }),
      "deplyo",
      "deploy",
    ),
    options: { ...CLAUDE, path: "skills" },
  },
  "harness-refuses": {
    bad: described("Fills the <form> tags of a page"),
    good: described("Fills the <form> tags of a page"),
    options: CLAUDE,
    goodOptions: { harness: "codex" },
  },
  "harness-expands": {
    ...vary(
      (more) => file(skill("deploy", TEXT, more, "Run `awk '{print $1}'`.")),
      "",
      "argument-hint: FILE\n",
    ),
    options: CLAUDE,
  },
  "script-not-executable": {
    bad: script(RUN, "#!/bin/sh\n"),
    good: script("Run `bash scripts/check.sh`.", "#!/bin/sh\n"),
  },
  "script-no-shebang": {
    bad: script(RUN, "echo"),
    good: script(RUN, "#!/bin/sh\n"),
    alsoBad: ["script-not-executable"],
    alsoGood: ["script-not-executable"],
  },
  "script-crlf": {
    bad: script(RUN, "#!/bin/sh\r\n"),
    good: script("Run `sh scripts/check.sh`.", "#!/bin/sh\r\n"),
    alsoBad: ["script-not-executable"],
  },
  "invisible-character": {
    bad: body(BODY, { "deploy/scripts/a.py": "x = 1 # \u202e" }),
    good: body("👩‍👩‍👧 ❤️‍🔥 1️⃣ 👍🏽 🏴󠁧󠁢󠁳󠁣󠁴󠁿 می‌خواهم क्‍ष שלום\u200f 葛\u{e0100}"),
  },
  "link-outside": vary(
    (link) => file(GOOD, { "notes.txt": "x", "deploy/notes.txt": { link } }),
    "../notes.txt",
    "SKILL.md",
  ),
  "secret": { bad: body(BODY, { "deploy/scripts/a.sh": `KEY=${TOKEN}` }) },
  "trigger-skill-missing": {
    ...vary(
      (name) =>
        file(GOOD, { "skillcat.json": `{ "triggers": { "${name}": {} } }` }),
      "deplyo",
      "deploy",
    ),
    options: { settings: true },
  },
  "trigger-files-missing": {
    ...vary(
      (glob) => ({
        ".agents/skills/deploy/SKILL.md": skill(
          "deploy",
          TEXT,
          `paths: ${glob}\n`,
        ),
        "migrations/1.sql": "",
      }),
      "db/migrations/**",
      "migrations/**",
    ),
    options: { path: ".agents/skills" },
  },
  "harness-drops": {
    bad: file(`\ufeff${GOOD}`),
    good: file(`\ufeff${GOOD}`),
    options: { harness: "codex" },
    goodOptions: CLAUDE,
    alsoBad: ["byte-order-mark"],
    alsoGood: ["byte-order-mark"],
  },
  "harness-cuts": {
    bad: described("word ".repeat(220)),
    good: described("word ".repeat(220)),
    options: { harness: "codex" },
    goodOptions: CLAUDE,
    alsoBad: ["description-too-long"],
    alsoGood: ["description-too-long"],
  },
  "harness-shows-hidden": {
    bad: HIDDEN,
    good: HIDDEN,
    options: { harness: "gemini" },
    goodOptions: { harness: "pi" },
  },
};

/** These need 200,000 folders, another user or git: see folder_limit.ts, scan_test.ts, fix_test.ts, base_test.ts, git_test.ts and triggers_test.ts. */
const TESTED_ELSEWHERE = [
  "folder-limit",
  "unwritable",
  "file-ignored",
  "path-gone",
  "skill-gone",
  "trigger-files-gone",
];

function fromExample(example) {
  assert.ok(!example.startsWith("("), `no files for ${example}`);
  if (!/^[\w-]+:/.test(example)) return body(example);
  const kept = ["name: deploy", `description: ${TEXT}`]
    .filter((line) => !example.startsWith(line.split(" ")[0]));
  return file(`---\n${[...kept, example].join("\n")}\n---\n${BODY}`);
}

for (const rule of RULES) {
  const { id, severity } = rule;
  if (TESTED_ELSEWHERE.includes(id)) continue;
  test(`${id} reports its bad example and passes its good one`, () => {
    const {
      bad = fromExample(rule.bad),
      good = fromExample(rule.good),
      options,
      goodOptions = options,
      alsoBad = [],
      alsoGood = [],
    } = CASES[id] ?? {};
    const run = (files, { path = ".", ...more } = {}) =>
      lint(path, { cwd: tree(files), strict: severity === "off", ...more });
    const { diagnostics } = run(bad, options);
    assert.deepEqual(rules({ diagnostics }).sort(), [id, ...alsoBad].sort());
    assert.ok(diagnostics.every((d) => d.message && d.hint && d.line >= 1));
    assert.deepEqual(rules(run(good, goodOptions)), alsoGood);
  });
}

test("docs/rules.md is what the code says; deno task docs rewrites it", () => {
  const fold = (text) => text.replace(/\s+/g, " ").replaceAll("\\", "");
  const page = read(ROOT, "docs/rules.md");
  assert.equal(page.match(/^### /gm).length, RULES.length);
  for (const rule of RULES) {
    assert.ok(fold(page).includes(fold(describeRule(rule))), rule.id);
  }
});

test("the project's own skills pass --strict", () => {
  const dir = `${ROOT}/.agents/skills`;
  assert.deepEqual(lint(dir, { strict: true }), {
    checked: fs.readdirSync(dir).length,
    diagnostics: [],
  });
});
