// Broken references between a skill's pages, files and siblings, and text that only looks like one.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { fix, lint, render, scan } from "../../mod.ts";
import { holding, PIECES } from "../long_runs.ts";
import { rules, SEEDED, skill, tree } from "../support.ts";

const TEXT = "Sorts the incoming mail";
const SIBLINGS = {
  "skills/pdf-tools/SKILL.md": skill("pdf-tools", "Fills PDF forms"),
  "skills/pdf-tools/scripts/fill.py": "",
  "skills/web-deploy/SKILL.md": skill("web-deploy", "Ships a site to servers"),
};
const mailSkill = (body, files = {}, more = "") => ({
  "skills/mail/SKILL.md": skill("mail", TEXT, more, body),
  ...Object.fromEntries(
    Object.entries(files).map(([name, text]) => [`skills/mail/${name}`, text]),
  ),
});
/** Lints the files, and keeps all but the `info` findings of unrelated rules. */
const lintFiles = (files, options) =>
  lint("skills", { cwd: tree({ ".git/": "", ...files }), ...options })
    .diagnostics.filter(({ severity, rule }) =>
      severity !== "info" || /^(?:skill|anchor)-/.test(rule)
    );
const severitiesAndRules = (all) =>
  all.map(({ severity, rule }) => `${severity} ${rule}`);

const SCRIPT = { "scripts/a.py": "#!/usr/bin/env python3\n" };
const reference = (text) => ({ "references/a.md": text });
const FILE_MISSING = "warning file-missing";
const SKILL_MISSING = "info skill-missing";

// Each row has the body of a skill, its other files, and the expected findings.
for (
  const [body, files, ...expected] of [
    ["Use the `pdf-forms` skill.", {}, SKILL_MISSING],
    ["Skill `pdf-forms` fills them in.", {}, SKILL_MISSING],
    ["Скилл `pdf-forms` заполняет формы.", {}, SKILL_MISSING],
    ["Формы заполняет навык `pdf-forms`.", {}, SKILL_MISSING],
    ["Формы заполняет навык `pdf-tools`.", {}],
    ["Then run `/pdf-forms`.", {}, SKILL_MISSING],
    ["Then `/log-search`.", {
      "../acme-log-search/SKILL.md": skill("acme-log-search", "Finds a line"),
    }, SKILL_MISSING],
    ["Then `/log-search`.", {}],
    [
      "## Related skills\n\n- **pdf-forms**: a\n- **web-deploy**: b",
      {},
      SKILL_MISSING,
    ],
    ["**Other skills**\n- `pdf-forms`", {}, SKILL_MISSING],
    ["## Related skills\n```\n# a\n```\n- `pdf-forms`", {}, SKILL_MISSING],
    ["## Related skills\n```\n- `pdf-forms`\n```", {}],
    ["## Related skills\n## Fields\n- `pdf-forms`", {}],
    ["- `pdf-tools`\n- `web-deploy`\n\n- `pdf-forms`", {}, SKILL_MISSING],
    ["- `pdf-tools`\n- `web-deploy`\nFields:\n- `pdf-forms`", {}],
    ["- `pdf-tools`\n- `web-deploy`\n- `pdf-forms`\n- `due-at`", {}],
    ["`pdf-forms` skill, then the `pdf-forms` skill again.", {}, SKILL_MISSING],
    [
      "Run `python .claude/skills/pdf-forms/scripts/fill.py`.",
      {},
      "warning skill-missing",
    ],
    ["Edit `skills/pdf-forms/SKILL.md`.", {}, SKILL_MISSING],
    ["Run `skills/pdf-forms/scripts/a.py`.", {}, "warning skill-missing"],
    ["```\n├── ios/\n│   └── references/b.md\n```", {}],
    ["```js\n// See docs/adr-1.md\n```", {}],
    ["Read `../pdf-forms/SKILL.md`.", {}, FILE_MISSING],
    [
      "Generate the report: `python scripts/a.py`.",
      { "scripts/b.py": "" },
      FILE_MISSING,
    ],
    ["Create a report: `{baseDir}/scripts/a.py`.", {}, "error file-missing"],
    ["See [it](./pdf-forms/SKILL.md).", { "pdf-forms/SKILL.md": "" }],
    ["See [guides/a.md](references/guides/a.md).", {
      "references/guides/a.md": "",
    }],
    ["Run `${PDF_TOOLS_SKILL_DIR}/scripts/fill.py`.", {}],
    ["Import `skills/mail/host.js`.", { "host.ts": "" }],
    ["Use the `pdf-tools` skill, or `/web-deploy`.", {}],
    ["Use the `pdf-forms` skill if it is installed.", {}],
    ["Use the `other:pdf-forms` skill, then `/compact`.", {}],
    ["This is a pdf-handling skill. GET `/pdf-forms` lists them.", {}],
    ["Next come `web-deploy`, `pdf-tools` or `pdf-forms`.", {}, SKILL_MISSING],
    ["`pdf-forms` / `web-deploy` and `pdf-tools`", {}, SKILL_MISSING],
    ["Either `web-deploy`, `pdf-tools` or `pdf-forms` (if installed).", {}],
    ["The fields are `web-deploy`, `pdf-forms`, `to-do` and `due-at`.", {}],
    ["When building a `pdf-forms` skill, begin with the fields.", {}],
    ["Run `/git:push`.", { "../../commands/git/push.md": "" }],
    ["Run `/mail:sort-all` to sort everything.", {}],
    ["It goes into `.claude/skills/pdf-kit/forms/SKILL.md`.", {}],
    ["Fill `assets/Sales plan 2.pdf` in.", { "assets/Sales plan 2.pdf": "" }],
    ["Read references/My notes.md first.", { "references/My notes.md": "" }],
    ["See `assets/Old plans/` and `assets/Old plans/a b.tar.gz`.", {
      "assets/Old plans/a b.tar.gz": "",
    }],
    ["Fill assets/plan.old copy.pdf in.", { "assets/plan.old copy.pdf": "" }],
    ["Start from the bundled `rules.txt`.", {}, FILE_MISSING],
    ["Start from `rules.txt`.", {}],
    ["Start from `rules.txt`\xa0in this folder.", {}, FILE_MISSING],
    [
      "- `pdf-tools`\n- `web-deploy`\n\u3000so\n- `pdf-forms`",
      {},
      SKILL_MISSING,
    ],
    ["Read `rules.md` from this skill's directory.", {}, FILE_MISSING],
    ["Read `${A:-${B}}/skills/mail/steps/one.md`.", {}, FILE_MISSING],
    ["Results: `~/.claude/skills/mail/results.json`", {}, FILE_MISSING],
    ["```markdown\n```sh\nls\n```\nSee [a](references/a.md).\n```", {}],
    [
      "```markdown\n```sh\nls\n```\n```\nSee [a](references/a.md).",
      {},
      "error file-missing",
    ],
    ["[a](#here)\n```md\n```sh\nls\n```\n# Here", {}],
    ["Run it.", {
      ...reference(""),
      "config.toml": 'page = "references/a.md"',
    }],
    [
      "Run it.",
      { ...reference(""), "evals/a.json": '"references/a.md"' },
      "warning reference-unused",
    ],
    [
      "[a](references/a\\_1.md)",
      { "references/a_1.md": "See b.md.", "references/b.md": "" },
    ],
    ["Start at guide.md.", { ...reference(""), "docs/guide.md": "Then a.md." }],
    ["Read @references/a.md first.", {}, FILE_MISSING],
    ["Run `<base_dir>/scripts/a.py`.", {}, "error file-missing"],
    ["Run `{baseDir}/scripts/a.py`.", {}, "error file-missing"],
    ["It stores [the logo](assets/a.png).", {}, "error file-missing"],
    [
      "[a](assets/a.png)\n\n<!-- It stores assets/a.png -->",
      {},
      "error file-missing",
    ],
    [`**Examples**: ${"so many, ".repeat(20)}\`references/late.md\``, {}],
    ["A `references/schema.md` file with the tables would help.", {}],
    ["See references/a.md", reference("[b](b.md)"), "warning link-broken"],
    ["See references/a.md", reference("```\n[b](b.md)\n```")],
    ["[a](references/a.md#gone)", reference("# Here"), "info anchor-missing"],
    ["[a](references/a.md#c--c-шаг_1)", reference("## `C` & **C++**: Шаг_1")],
    ["[a](references/a.md#use-1)", reference("# Use\n\nUse\n---")],
    ["[a](references/a.md#top-of-it)", reference('<a id="top-of-it"></a>')],
    ["[a](references/a.md#top-of-it)", reference("<a name=top-of-it>")],
    ["[a](references/a.md#top-of-it)", reference("# Start {#top-of-it}")],
    ["[a](references/a.md#use)", reference("Use\n===\nSo.")],
    [
      "[a](references/a.md#use)",
      reference("```sh\n# Use\n```"),
      "info anchor-missing",
    ],
    ...["_Set_ up", "[Set](#set-up) up", "<b>Set</b> up", "Set&trade; up"].map((
      title,
    ) => ["[a](references/a.md#set-up)", reference(`# ${title}`)]),
    ["See `DATA_FORMAT.md`.", {}, FILE_MISSING],
    ["For the fields, see `docs/spec.md`.", {}, FILE_MISSING],
    ["Fill in `forms/b.txt`.", { "forms/a.txt": "" }, FILE_MISSING],
    ["See `README.md`, and `docs/spec.md` if it exists.", {}],
    [
      "```sh\npython ${CLAUDE_SKILL_DIR}/scripts/go.py\n```",
      {},
      FILE_MISSING,
    ],
    ["Run `python scripts\\a.py`.", SCRIPT, "warning path-backslash"],
    [
      "Run `python /Users/someone/kit/skills/mail/scripts/a.py`.",
      SCRIPT,
      "warning path-absolute",
    ],
    ["<<<<<<< HEAD\na\n=======\nb\n>>>>>>> x", {}, "warning merge-conflict"],
    ["Title\n=======\n", {}],
    ["Run `uv run scripts/a.py`, or `poetry run scripts/a.py`.", SCRIPT],
    ["Run `scripts/a.py`.", SCRIPT, "warning script-not-executable"],
    ["**Examples**: `references/finance.md`", {}],
    ["A `references/schema.md` file would help.", {}],
    ["It writes `assets/out.json`. Then read `assets/out.json`.", {}],
    [`Example: ${["sk", "live", "4eC39HqLyjWDarjtT1zdp7dc"].join("_")}`, {}],
  ]
) {
  const outcome = expected.join(", ") || "no finding";
  test(`the body ${JSON.stringify(body)} gives ${outcome}`, () => {
    assert.deepEqual(
      severitiesAndRules(lintFiles({ ...SIBLINGS, ...mailSkill(body, files) })),
      expected,
    );
  });
}

const messagesForUseOf = (name, siblings = SIBLINGS) =>
  lintFiles({ ...siblings, ...mailSkill(`Use the \`${name}\` skill.`) })
    .map(({ message }) => message);

test("a sibling is suggested only for a name that looks like a typo of it", () => {
  assert.deepEqual(messagesForUseOf("pdf-forms"), [
    'No skill is named "pdf-forms"',
  ]);
  assert.deepEqual(messagesForUseOf("pdf-tool"), [
    'No skill is named "pdf-tool". Did you mean "pdf-tools"?',
  ]);
});

test("a skill with no siblings may name any other skill", () => {
  assert.deepEqual(messagesForUseOf("pdf-forms", {}), []);
});

test("a missing file is named with its spaces, but without a script's arguments", () => {
  const files = mailSkill(
    "Use `assets/Sales plan.pdf` and `scripts/go in.txt`.",
    {
      "assets/a": "",
      "scripts/a": "",
    },
  );
  assert.deepEqual(
    lintFiles(files).map(({ message }) => message.split(" is ")[0]),
    ["assets/Sales plan.pdf", "scripts/go"],
  );
});

test("a translation may link to a file of its original", () => {
  const cwd = tree({
    "ja/skills/mail/SKILL.md": skill(
      "mail",
      TEXT,
      "",
      "[a](../../../skills/mail/assets/a.py)",
    ),
    "skills/mail/assets/a.py": "",
  });
  assert.deepEqual(
    severitiesAndRules(lint("ja/skills", { cwd }).diagnostics),
    [],
  );
});

test("a licence that names a file needs that file", () => {
  const licensed = (files) =>
    lintFiles(mailSkill("Sort.", files, "license: See LICENSE.txt\n"));
  assert.deepEqual(severitiesAndRules(licensed({})), [FILE_MISSING]);
  assert.deepEqual(licensed({ "LICENSE.txt": "" }), []);
});

test("in a long chain of references, only the one that nothing names is unused", () => {
  const chain = Array.from(
    { length: 60 },
    (_, at) => [`references/p${at}.md`, at === 58 ? "" : `Then p${at + 1}.md.`],
  );
  const all = lintFiles(
    mailSkill("See references/p0.md.", Object.fromEntries(chain)),
  );
  assert.deepEqual(
    all.map(({ rule, path }) => `${rule} ${path.split("/").at(-1)}`),
    ["reference-unused p59.md"],
  );
});

test("deprecated skills may have the same description", () => {
  const twins = (text) =>
    Object.fromEntries(
      ["one", "two"].map((
        name,
      ) => [`skills/${name}/SKILL.md`, skill(name, text)]),
    );
  assert.deepEqual(
    lintFiles(twins("Deprecated, forwards to the mail skill")),
    [],
  );
  assert.equal(lintFiles(twins("Forwards to the mail skill")).length, 1);
});

test("an unrelated sibling is not named for a path with another prefix", () => {
  const cwd = tree({
    ...SIBLINGS,
    ...mailSkill("Run `${OTHER}/scripts/fill.py`"),
  });
  assert.doesNotMatch(JSON.stringify(lint("skills", { cwd })), /pdf-tools/);
});

test("a file that the skills of one plugin share is no warning", () => {
  const files = { ...mailSkill("[a](../../docs/a.md)"), "docs/a.md": "" };
  assert.deepEqual(severitiesAndRules(lintFiles(files)), [
    "warning file-outside",
  ]);
  const plugin = { ".claude-plugin/plugin.json": "{}" };
  assert.deepEqual(lintFiles({ ...files, ...plugin }), []);
  // A sibling's file of the same name does not make the path lead anywhere.
  const own = mailSkill("Run [this](scripts/fill.py).");
  assert.equal(lintFiles({ ...SIBLINGS, ...own, ...plugin }).length, 1);
});

const withFront = (block) =>
  tree({ "mail/SKILL.md": `---\n${block}\n---\nSteps.\n` });

for (
  const [block, rule] of [
    [
      `name: mail\ndescription: ${TEXT}\nmetadata:\n\ta: b`,
      "front-matter-invalid",
    ],
    [
      'name: mail\ndescription: "Sorts the\nincoming mail"',
      "front-matter-invalid",
    ],
    [`name: Mail Sorting Tools\ndescription: ${TEXT}`, "name-invalid"],
    [
      `name: mail\n<<<<<<< HEAD\ndescription: ${TEXT}\n=======\ndescription: b\n>>>>>>> x`,
      "merge-conflict",
    ],
  ]
) {
  test(`${JSON.stringify(block)} is one finding, and scan reads what was meant`, () => {
    const dir = withFront(block);
    assert.deepEqual(rules(lint(dir)), [rule]);
    assert.match(
      render(scan(dir)),
      /: Sorts the incoming mail( \(.*\))?$/m,
    );
  });
}

test("--fix does not fix a lost line break, and the finding names it", () => {
  const { changes, diagnostics } = fix(
    withFront(`name: mail\ndescription: ${TEXT}.license: MIT`),
  );
  assert.deepEqual(changes, []);
  assert.match(JSON.stringify(diagnostics), /line break/);
});

test("a problem in one harness is reported only for that harness", () => {
  const lintFor = (harness, ...parts) =>
    severitiesAndRules(lintFiles(mailSkill(...parts), { harness }));
  const hint = ["Steps.", {}, "argument-hint: [version]\n"];
  assert.deepEqual(lintFor("copilot", ...hint), ["error harness-drops"]);
  assert.deepEqual(lintFor("claude-code", ...hint), []);
  assert.deepEqual(lintFor("claude-code", "Type !`date`."), [
    "warning harness-expands",
  ]);
  assert.deepEqual(lintFor("codex", "Type !`date`."), []);
  const hidden = "disable-model-invocation: true\n";
  const policy = {
    "agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n",
  };
  assert.deepEqual(lintFor("codex", "Steps.", policy, hidden), []);
  assert.equal(lintFor("codex", "Steps.", {}, hidden).length, 1);
});

// A pattern that backtracks would take hours on this, so the test would not end.
test("many colons before a skill's name do not stall lint", () => {
  const line = `skills: ${"a:".repeat(45)}! \`web-deplyo\``;
  const cwd = tree({ ...SIBLINGS, ...mailSkill(line) });
  assert.equal(lint("skills", { cwd }).checked, 3);
});

test("long runs of any kind of character leave a real fault reported", () => {
  const run = fc.tuple(
    fc.constantFrom(...PIECES),
    fc.integer({ min: 1, max: 4000 }),
  );
  fc.assert(
    fc.property(fc.array(run, { minLength: 1, maxLength: 4 }), (runs) => {
      const text = runs.map(([piece, count]) => piece.repeat(count)).join("");
      const dir = tree({ ...holding(text), "a/gone": { link: "nowhere" } });
      const report = lint(dir, { harness: "claude-code" });
      assert.equal(report.checked, 2);
      assert.ok(rules(report).includes("dangling-link"));
    }),
    { ...SEEDED, numRuns: 60 },
  );
});

test("a code block that is never closed is reported on its first line, in any page", () => {
  const lines = (text) =>
    lintFiles(mailSkill("See references/a.md.", reference(text))).map((
      { rule, line },
    ) => `${rule} ${line}`);
  for (const fence of ["```sh", "~~~", "1. ```js", "> ```"]) {
    assert.deepEqual(lines(`# A\r\n\r\n${fence}\r\nls\r\n\r\n# B`), [
      "fence-unclosed 3",
    ], fence);
  }
  assert.deepEqual(lines("````\nls\n```\nText"), ["fence-unclosed 1"]);
  for (
    const text of [
      "```markdown\n```sh\nls\n```\n```\nText",
      "<!--\n```\n-->\nText",
      "Text ```a``` text\n```\nls\n```\n```\n",
    ]
  ) assert.deepEqual(lines(text), [], text);
});
