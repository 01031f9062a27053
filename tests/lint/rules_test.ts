// Each rule fails on its bad example and passes on its good one. Examples that
// describe files are built by FILES; the others are used as they are written.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fs from "node:fs";
import { test } from "node:test";
import { lint } from "../../mod.ts";
import { describeRule } from "../../src/lint/explain.ts";
import { RULES } from "../../src/lint/rules/all.ts";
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

// The bad files, the good files, and the options for each.
const FILES = {
  "no-skills": [{}, file(GOOD)],
  "directory-missing": [{}, file(GOOD), { path: "skils" }],
  "directory-is-skill": [
    file(GOOD, { "SKILL.md": GOOD }),
    file(GOOD, { "README.md": GOOD }),
  ],
  "wrong-file-name": [
    { "deploy/skill.md": GOOD },
    file(GOOD, { "notes.md": "Text" }),
  ],
  "too-deep": [
    { "data/deploy/SKILL.md": GOOD },
    file(GOOD, { "deploy/x/SKILL.md": GOOD }),
  ],
  "dangling-link": [
    file(GOOD, { "deploy/notes.md": { link: "gone" } }),
    file(GOOD, { "deploy/notes.md": { link: "SKILL.md" } }),
  ],
  "link-as-text": ["../kit/tidy", { link: "../kit/tidy" }].map((tidy) => ({
    "skills/deploy/SKILL.md": GOOD,
    "kit/tidy/SKILL.md": skill("tidy", "Keeps the house"),
    "skills/tidy": tidy,
  })).concat({ path: "skills" }, { path: "skills" }),
  "duplicate-name": [
    file(GOOD, { "other/SKILL.md": GOOD }),
    { "en/deploy/SKILL.md": GOOD, "ru/deploy/SKILL.md": GOOD },
    { recursive: true },
    { recursive: true },
  ],
  "copies-differ": ["Ask the team.", "Ask Claude."].map((text) => ({
    ".agents/skills/deploy/SKILL.md": skill("deploy", TEXT, "", "Ask Codex."),
    ".claude/skills/deploy/SKILL.md": skill("deploy", TEXT, "", text),
  })).concat(Array(2).fill({ path: [] })),
  "plugin-skill-lost": ["ops/deploy", "deploy"].map((folder) => ({
    "skills/deploy/SKILL.md": GOOD,
    ".claude-plugin/plugin.json": `{ "skills": ["./skills/${folder}"] }`,
  })).concat(Array(2).fill({ path: [] })),
  "fence-unclosed": ["", "```\n"].map((end) =>
    body(`\`\`\`sh\nls\n${end}Then ship.`)
  ),
  "unreadable": [{ "deploy/SKILL.md/": "" }, file(GOOD)],
  "file-too-large": [6, 1].map((size) =>
    body("See references/dump.md", {
      "deploy/references/dump.md": "x".repeat(size * 2 ** 20),
    })
  ),
  "depth-limit": [
    { "1/2/3/4/5/6/7/8/9/": "" },
    { "1/2/3/4/5/6/7/deploy/SKILL.md": GOOD },
    { recursive: true },
    { recursive: true },
  ],
  "not-utf8": [file(Buffer.from(`${GOOD}\xd1\xe1`, "latin1")), body("Сборка")],
  "byte-order-mark": [
    file(`\ufeff${GOOD}`),
    file(GOOD.replaceAll("\n", "\r\n")),
  ],
  "front-matter-missing": [file(BODY), file(GOOD)],
  "front-matter-misplaced": [
    file(`\n${GOOD}`),
    file(GOOD.replace("\n", "\n\n")),
  ],
  "front-matter-unclosed": [
    file("---\nname: deploy\n"),
    file("---\nname: deploy\n---"),
  ],
  "front-matter-too-large": [padded(20 * 1024), padded(15 * 1024)],
  "description-too-long": [
    described("ab ".repeat(341) + "cd"),
    described("😀".repeat(600)),
  ],
  "description-similar": [
    file(GOOD, { "release/SKILL.md": skill("release", `${TEXT}, quickly`) }),
    Object.fromEntries(["java", "go"].map((name) => [
      `test-${name}/SKILL.md`,
      skill(
        `test-${name}`,
        `How to write and run the unit tests of a project in ${name}`,
      ),
    ])),
  ],
  "body-empty": [body(" \n"), body("Ship it.")],
  "body-too-long": [body("a\n".repeat(501)), body("a\n".repeat(500))],
  "reference-unused": [
    body(BODY, { "deploy/references/aws.md": "x" }),
    body("See references/cloud.md", {
      "deploy/references/cloud.md": "See [AWS](aws.md)",
      "deploy/references/aws.md": "x",
    }),
  ],
  "file-case": ["API", "api"].map((name) =>
    body(`[API](references/${name}.md)`, { "deploy/references/api.md": "x" })
  ),
  "file-outside": [
    "[API](../pdf/references/api.md)",
    "See references/api.md in the pdf skill",
  ]
    .map((text) =>
      body(text, {
        "pdf/SKILL.md": skill(
          "pdf",
          "Fills PDF forms",
          "",
          "See references/api.md",
        ),
        "pdf/references/api.md": "x",
      })
    ),
  "path-stale": ["db", "store"].map((folder) => ({
    ".git/": "",
    ".claude/skills/deploy/SKILL.md": skill(
      "deploy",
      TEXT,
      "",
      `Edit \`src/${folder}/client.ts\` first.`,
    ),
    "src/db/schema.ts": "",
    "src/store/client.ts": "",
  })).concat(Array(2).fill({ path: ".claude/skills" })),
  "link-broken": ["gcp", "aws"].map((name) =>
    body("See references/cloud.md and references/aws.md", {
      "deploy/references/cloud.md": `See [more](${name}.md)`,
      "deploy/references/aws.md": "x",
    })
  ),
  "skill-missing": ["pdf-forms", "pdf-tools"].map((name) =>
    body(`Use the \`${name}\` skill.`, {
      "pdf-tools/SKILL.md": skill("pdf-tools", "Fills PDF forms"),
    })
  ),
  "path-backslash": ["\\", "/"].map((slash) =>
    script(`Run \`sh scripts${slash}check.sh\`.`, "")
  ),
  "path-absolute": ["/Users/me/kit/skills/deploy/", ""].map((folder) =>
    script(`Run \`sh ${folder}scripts/check.sh\`.`, "")
  ),
  "harness-calls-hidden": [
    "Invoke `/deploy`.",
    "Ask the user to run `/deploy`.",
  ].map((text) => ({
    ...HIDDEN,
    "plan/SKILL.md": skill("plan", "Plans the work", "", text),
  })).concat(CLAUDE, CLAUDE),
  "harness-never-invokes": [
    file(
      skill(
        "deploy",
        TEXT,
        "disable-model-invocation: true\nuser-invocable: false\n",
      ),
    ),
    HIDDEN,
    CLAUDE,
    CLAUDE,
  ],
  "harness-cannot-preload": ["deplyo", "deploy"].map((name) => ({
    "skills/deploy/SKILL.md": GOOD,
    "agents/tester.md": `---\nskills: ${name}\n---\n`,
  })).concat(Array(2).fill({ ...CLAUDE, path: "skills" })),
  "harness-refuses": [
    ...Array(2).fill(described("Fills the <form> tags of a page")),
    { harness: "claude-code" },
    { harness: "codex" },
  ],
  "harness-expands": [
    ...["", "argument-hint: FILE\n"].map((more) =>
      file(skill("deploy", TEXT, more, "Run `awk '{print $1}'`."))
    ),
    { harness: "claude-code" },
    { harness: "claude-code" },
  ],
  "script-not-executable": [RUN, "Run `bash scripts/check.sh`."].map((t) =>
    script(t, "#!/bin/sh\n")
  ),
  "script-no-shebang": [script(RUN, "echo"), script(RUN, "#!/bin/sh\n")],
  "script-crlf": [RUN, "Run `sh scripts/check.sh`."].map((t) =>
    script(t, "#!/bin/sh\r\n")
  ),
  "invisible-character": [
    body(BODY, { "deploy/scripts/a.py": "x = 1 # \u202e" }),
    body("👩‍👩‍👧 ❤️‍🔥 1️⃣ 👍🏽 🏴󠁧󠁢󠁳󠁣󠁴󠁿 می‌خواهم क्‍ष שלום\u200f 葛\u{e0100}"),
  ],
  "link-outside": ["../notes.txt", "SKILL.md"].map((link) =>
    file(GOOD, { "notes.txt": "x", "deploy/notes.txt": { link } })
  ),
  "secret": [body(BODY, { "deploy/scripts/a.sh": `KEY=${TOKEN}` })],
  "trigger-skill-missing": ["deplyo", "deploy"].map((name) =>
    file(GOOD, { "skillcat.json": `{ "triggers": { "${name}": {} } }` })
  ).concat({ settings: true }, { settings: true }),
  "trigger-files-missing": ["db/migrations/**", "migrations/**"].map((
    glob,
  ) => ({
    ".agents/skills/deploy/SKILL.md": skill("deploy", TEXT, `paths: ${glob}\n`),
    "migrations/1.sql": "",
  })).concat(Array(2).fill({ path: ".agents/skills" })),
  "harness-drops": [...Array(2).fill(file(`\ufeff${GOOD}`)), {
    harness: "codex",
  }, { harness: "claude-code" }],
  "harness-cuts": [...Array(2).fill(described("word ".repeat(220))), {
    harness: "codex",
  }, { harness: "claude-code" }],
  "harness-shows-hidden": [HIDDEN, HIDDEN, { harness: "gemini" }, {
    harness: "pi",
  }],
};

/** The other rules that the bad example, and the good one, must also break. */
const BESIDES = {
  "directory-missing": [["no-skills"]],
  "wrong-file-name": [["no-skills"]],
  "too-deep": [["no-skills"]],
  "unreadable": [["no-skills"]],
  "depth-limit": [["no-skills"]],
  "duplicate-name": [["name-mismatch"]],
  "front-matter-unclosed": [[], ["description-missing", "body-empty"]],
  "wrong-type": [["name-mismatch"], ["name-mismatch"]],
  "name-invalid": [[], ["name-mismatch"]],
  "script-no-shebang": [["script-not-executable"], ["script-not-executable"]],
  "script-crlf": [["script-not-executable"]],
  "harness-drops": [["byte-order-mark"], ["byte-order-mark"]],
  "harness-cuts": [["description-too-long"], ["description-too-long"]],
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

for (const { id, bad, good, severity } of RULES) {
  if (TESTED_ELSEWHERE.includes(id)) continue;
  test(`${id} reports its bad example and passes its good one`, () => {
    const [
      badFiles = fromExample(bad),
      goodFiles = fromExample(good),
      ...options
    ] = FILES[id] ?? [];
    const run = (files, { path = ".", ...more } = {}) =>
      lint(path, { cwd: tree(files), strict: severity === "off", ...more });
    const { diagnostics } = run(badFiles, options[0]);
    const [alsoBad = [], alsoGood = []] = BESIDES[id] ?? [];
    assert.deepEqual(rules({ diagnostics }).sort(), [id, ...alsoBad].sort());
    assert.ok(diagnostics.every((d) => d.message && d.hint && d.line >= 1));
    assert.deepEqual(rules(run(goodFiles, options[1])), alsoGood);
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
