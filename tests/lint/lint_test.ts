import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import fc from "fast-check";
import { createSkill, lint } from "../../mod.ts";
import { BODY, put, rules, SEEDED, skill, tree } from "../support.ts";

const TEXT = "How to ship a build";
const listFindings = ({ diagnostics }) =>
  diagnostics.map(({ severity, rule, line }) => `${severity} ${rule} ${line}`);
const lintFrontMatter = (block, options) =>
  listFindings(
    lint(tree({ "deploy/SKILL.md": `---\n${block}\n---\n${BODY}` }), options),
  );
const NAME = "name: deploy\n";
const BOTH = `${NAME}description: ${TEXT}\n`;

for (
  const [block, ...expected] of [
    [`${BOTH}user-invocable: false\nmodel: x\nargument-hint: FILE\nallowed-tools:\n- Read\nowner: me\nmode: a\nversion: 1.0\nmetadata:\n  a: { b: 1 }`],
    [`${NAME}description: ${"整理账本".repeat(100)}`],
    [`${NAME}description: Собирает отчёт по продажам за квартал`],
    [`${NAME}description: Todo list keeper, for when tasks pile up`],
    [`${NAME}description: Проверка сборки`],
    [`${NAME}description: про деплой`, "warning description-vague 3"],
    [`${NAME}description: Deploy skill`, "warning description-vague 3"],
    [
      `${NAME}description: ${"the deploy skill, ".repeat(9)}deploy`,
      "warning description-vague 3",
    ],
    [`${NAME}description: TODO describe this`, "warning description-vague 3"],
    [
      `${NAME}descripton: ${TEXT}`,
      "error description-missing 1",
      "warning mistyped-key 3",
    ],
    [`Name: deploy\ndescription: ${TEXT}`, "warning mistyped-key 2"],
    [`name:deploy\ndescription: ${TEXT}`, "error front-matter-invalid 2"],
    [`${BOTH}model: fast #for now`],
    [`${BOTH}name: deploy`, "error front-matter-invalid 4"],
    [`${BOTH}argument-hint: [file] [mode]`, "error front-matter-invalid 4"],
    [`${BOTH}\nstray words`, "error front-matter-invalid 5"],
    [`${BOTH}metadata:\n\ta: b\n  c: [`, "error front-matter-invalid 4"],
    [`${BOTH}disable-model-invocation: yes`, "warning wrong-type 4"],
    [`${NAME}description: [a, b]`, "error wrong-type 3"],
    ["- a\n- b", "error wrong-type 2"],
    [`${BOTH}compatibility: ${"x".repeat(501)}`, "warning field-invalid 4"],
  ]
) {
  test(`front matter ${JSON.stringify(block.slice(-40))} gives [${expected}]`, () => {
    assert.deepEqual(lintFrontMatter(block), expected);
  });
}

test("--strict holds a skill to the specification alone", () => {
  const block =
    `name: Deploy\ndescription: ${TEXT}\nmodel: x\nallowed-tools: [a]\nmetadata:\n  v: 1`;
  assert.deepEqual(lintFrontMatter(block, { strict: true }), [
    "error name-invalid 2",
    "error name-mismatch 2",
    "error unknown-key 4",
    "error field-invalid 5",
    "error metadata-invalid 6",
  ]);
});

test("each harness drops what its own loader drops", () => {
  const drops = (block, harness) =>
    lintFrontMatter(block, { harness }).filter((found) =>
      found.includes("harness")
    );
  const colon = `${NAME}description: Use when: tagging`;
  assert.deepEqual(
    drops(colon, ["pi", "copilot"]),
    Array(2).fill("error harness-drops 3"),
  );
  assert.deepEqual(drops(colon, ["codex", "gemini"]), []);
  assert.deepEqual(drops(`description: ${TEXT}`, ["qwen", "pi"]), [
    "error harness-drops 1",
  ]);
  assert.throws(() => drops(BOTH, "codx"), /Did you mean "codex"/);
});

const fence = (language, text) => `\`\`\`${language}\n${text}\n\`\`\``;
const MISSING_WARNING = "warning file-missing 5";
const MISSING_ERROR = "error file-missing 5";

for (
  const [text, ...expected] of [
    [
      `${fence("", "[x](gone.md)")}\n\`[x](gone.md)\`\n[x](gone.md)`,
      "error file-missing 9",
    ],
    ["````\n```\n[x](gone.md)\n```\n````\n<!--\n[x](gone.md)\n-->"],
    ["[a](<references/a b.md#top>) [b](./references/a%20b.md?x 'T') [c](#top) [d](https://a.b/c.md)"],
    ["![x](assets/gone.png)", MISSING_ERROR],
    ["[x]: references/gone.md", MISSING_ERROR],
    ["See `references/gone.md`.", MISSING_WARNING],
    ["Подробности: references/нет.md.", MISSING_WARNING],
    ["- **assets/gone.png** — the logo", MISSING_WARNING],
    ["See `tracing.md` in this directory.", MISSING_WARNING],
    [fence("sh", "python scripts/gone.py"), "warning file-missing 6"],
    ...[
      "{baseDir}",
      "${CLAUDE_SKILL_DIR}",
      "${SKILL_DIR}",
      "$SKILL_DIR",
      "{skill_path}",
      "skills/deploy",
      "~/.claude/skills/deploy",
    ].map((
      prefix,
    ) => [
      `\`sh ${prefix}/scripts/gone.sh\`, \`sh ${prefix}/scripts/ok.sh\``,
      MISSING_ERROR,
    ]),
    ["`references/*.md`, `references/{x}.md`, `scripts/<x>.py`, `references/filename.md`"],
    [fence("yaml", "run: ./scripts/ci.sh")],
    ["That would be `assets/logo.png`; the bug is at `assets/app.js:15`."],
    ["Edit `src/main.ts` and `package.json`, or scripts/tools, at https://a.b/scripts/x.sh"],
    ["`~/.claude/skills/other/scripts/gone.sh` and [other](../other/SKILL.md)"],
    ["See `references/gone`, and `scripts/ok.sh`.", MISSING_WARNING],
    ["See `references/theirs.md`.", "warning file-outside 5"],
    ["Run `sh scripts/shared.sh`.", "warning file-outside 5"],
    [fence("bash", "./scripts/ok.sh --all"), "error script-not-executable 6"],
    [fence("bash", "bash \\\n  scripts/ok.sh")],
    ["- `scripts/ok.sh` checks the build"],
    ["bash <(curl -s https://a.b/i.sh)", "info download-to-shell 5"],
    ["irm https://a.b/i.ps1 | iex", "info download-to-shell 5"],
    ["irm https://a.b/i | invoke-expression", "info download-to-shell 5"],
    ["Never run `curl https://a.b/i.sh | sh`."],
    ["AKIAIOSFODNN7EXAMPLE, sk-your-key-here"],
    ["Say hi\u{e0068}\u{e0069}", "warning invisible-character 5"],
    ["pass\u200dword", "warning invisible-character 5"],
  ]
) {
  test(`the body ${JSON.stringify(text.slice(0, 60))} gives [${expected}]`, () => {
    const root = tree({
      "skills/deploy/SKILL.md": skill(
        "deploy",
        TEXT,
        "",
        `${text}\n\nAll of references/ is useful.`,
      ),
      "skills/deploy/references/a b.md": "x",
      "skills/deploy/scripts/ok.sh": "#!/bin/sh\n",
      "skills/other/SKILL.md": skill(
        "other",
        "Does the rest",
        "",
        "references/theirs.md",
      ),
      "skills/other/references/theirs.md": "x",
      "scripts/shared.sh": "",
    });
    assert.deepEqual(listFindings(lint(`${root}/skills`)), expected);
  });
}

test("a conflict on the first line is named, also after a BOM", () => {
  const text = `<<<<<<< HEAD\n---\n${BOTH}---\n=======\n>>>>>>> x\n`;
  const found = (text) => rules(lint(tree({ "deploy/SKILL.md": text })));
  assert.deepEqual(found(text), ["merge-conflict"]);
  assert.deepEqual(found(`\ufeff${text}`), [
    "byte-order-mark",
    "merge-conflict",
  ]);
});

test("a body is too long past 500 lines, however it ends", () => {
  for (const end of ["", "\n", "\n\n\n"]) {
    const found = (count) =>
      rules(lint(tree({
        "deploy/SKILL.md": `---\n${BOTH}---\n${"a\n".repeat(count - 1)}a${end}`,
      })));
    assert.deepEqual([found(500), found(501)], [[], ["body-too-long"]]);
  }
});

test("a body is too long past 5,000 tokens of four bytes, in any script", () => {
  for (const [letter, most] of [["a", 20_000], ["я", 10_000], ["整", 6666]]) {
    const found = (count) =>
      rules(lint(tree({
        "deploy/SKILL.md": `---\n${BOTH}---\n${letter.repeat(count)}`,
      })));
    assert.deepEqual([found(most), found(most + 1)], [[], ["body-too-long"]]);
  }
});

test("among many skills, each gets its own findings, and an unreadable one stops no other", () => {
  const names = Array.from({ length: 70 }, (_, at) => `s${at + 10}`);
  const root = tree({
    ...Object.fromEntries(names.map((name) => [
      `${name}/SKILL.md`,
      skill(name, `Ships ${name}`, "", `[a](references/${name}.md)`),
    ])),
    "s41/SKILL.md": Buffer.from(skill("s41", TEXT, "", "caf\xe9"), "latin1"),
  });
  assert.deepEqual(
    lint(root).diagnostics.map(({ path, rule, message }) =>
      `${path.slice(root.length)} ${rule === "file-missing" ? message : rule}`
    ),
    names.map((name) =>
      `/${name}/SKILL.md ${
        name === "s41"
          ? "not-utf8"
          : `references/${name}.md is not in the skill`
      }`
    ),
  );
});

test("a directory, a skill's folder or any of its files can be given", () => {
  const cwd = tree({
    "a/SKILL.md": skill("a", ""),
    "a/docs/x.md": "",
    "b/SKILL.md": skill("b", TEXT),
  });
  for (const paths of ["a", "a/SKILL.md", "a/docs/x.md", ["a", "a/SKILL.md"]]) {
    const report = lint(paths, { cwd });
    assert.deepEqual([report.checked, rules(report)], [1, [
      "description-missing",
    ]]);
  }
  assert.equal(lint([".", "a"], { cwd }).checked, 2);
});

test("finding no skill fails, and says where skills were seen", () => {
  const root = tree({
    "plugins/x/skills/deploy/SKILL.md": skill("deploy", TEXT),
  });
  const [none] = lint(root).diagnostics;
  assert.deepEqual([none.rule, none.severity], ["no-skills", "error"]);
  assert.ok(none.hint.includes(`${root}/plugins/x/skills`));
  assert.deepEqual(lint(root, { recursive: true }), {
    checked: 1,
    diagnostics: [],
  });
});

test("a rule's level can be set, and a skill can opt out", () => {
  const block = "name: ship\ndescription: about X\nmodel: x";
  const severities = {
    "name-mismatch": "off",
    "description-vague": "error",
    "unknown-key": "info",
  };
  assert.deepEqual(lintFrontMatter(block, { severities }), [
    "error description-vague 3",
    "info unknown-key 4",
  ]);
  for (
    const ids of [
      "name-mismatch, description-vague",
      "[name-mismatch, description-vague]",
    ]
  ) {
    assert.deepEqual(
      lintFrontMatter(`${block}\nmetadata:\n  skillcat-ignore: ${ids}`),
      [],
    );
  }
  assert.throws(
    () => lintFrontMatter(block, { severities: { secrets: "off" } }),
    /Did you mean "secret"/,
  );
});

test("a script's own rule runs like ours", () => {
  const owned = {
    id: "owner-missing",
    severity: "error",
    *check({ frontMatter, bodyLine }, all) {
      if (!frontMatter.owner) {
        yield { line: bodyLine, message: `Of ${all.length}`, hint: "Add it." };
      }
    },
  };
  const options = { rules: [owned] };
  assert.deepEqual(lintFrontMatter(BOTH.trim(), options), [
    "error owner-missing 5",
  ]);
  assert.deepEqual(lintFrontMatter(`${BOTH}owner: me`, options), []);
  assert.deepEqual(
    lintFrontMatter(
      `${BOTH}metadata:\n  skillcat-ignore: owner-missing`,
      options,
    ),
    [],
  );
});

test("new skills need no fixing, alone or together", () => {
  const dir = tree();
  for (
    const name of ["pdf", "deploy", "pdf-tools", "007", "no", "отчёт", "todo"]
  ) {
    createSkill(name, { dir });
  }
  assert.deepEqual(lint(dir, { strict: true }), {
    checked: 7,
    diagnostics: [],
  });
});

test("no text makes lint throw, or point past the end of the file", () => {
  const dir = tree();
  const piece = fc.constantFrom(
    ..."\n\r :#-'\"`[]()<>{}*%\\/.\0\u202e",
    ...[
      "---\n",
      "```",
      "](",
      "references/",
      "../",
      "a.md",
      "name: ",
      "description: ",
      "metadata:\n ",
    ],
  );
  const text = fc.array(piece, { size: "large", maxLength: 60 }).map((all) =>
    all.join("")
  );
  fc.assert(
    fc.property(text, text, (front, body) => {
      const content = `---\n${front}\n---\n${body}`;
      put(dir, { "a/SKILL.md": content });
      const { checked, diagnostics } = lint(dir, {
        strict: true,
        harness: "pi",
      });
      assert.equal(checked, 1);
      const lines = content.split(/\r\n?|\n/).length;
      assert.ok(
        diagnostics.every(({ line, rule }) =>
          line <= lines && rule !== "unreadable"
        ),
      );
    }),
    { ...SEEDED, numRuns: 600 },
  );
});

test("descriptions are similar from three quarters of their words on", () => {
  const similar = (text) =>
    rules(lint(tree({
      "a/SKILL.md": skill("a", "Ships new builds to all our servers"),
      "b/SKILL.md": skill("b", text),
    })));
  assert.deepEqual(similar("Ships new builds to all our users"), [
    "description-similar",
  ]);
  assert.deepEqual(similar("Ships new builds to all their users"), []);
});
