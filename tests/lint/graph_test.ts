// Faults between a skill's pages, files and siblings; and what only looks like one.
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
const mail = (body, files = {}, more = "") => ({
  "skills/mail/SKILL.md": skill("mail", TEXT, more, body),
  ...Object.fromEntries(
    Object.entries(files).map(([name, text]) => [`skills/mail/${name}`, text]),
  ),
});
const found = (files, options) =>
  lint("skills", { cwd: tree({ ".git/": "", ...files }), ...options })
    .diagnostics.filter(({ severity, rule }) =>
      severity !== "info" || /^(?:skill|anchor)-/.test(rule)
    );
const brief = (all) => all.map(({ severity, rule }) => `${severity} ${rule}`);

const SCRIPT = { "scripts/a.py": "#!/usr/bin/env python3\n" };
const PAGE = (text) => ({ "references/a.md": text });
const MISSING = "warning file-missing";
const ABSENT = "info skill-missing";

for (
  const [body, files, ...expected] of [
    ["Use the `pdf-forms` skill.", {}, ABSENT],
    ["Skill `pdf-forms` fills them in.", {}, ABSENT],
    ["Скилл `pdf-forms` заполняет формы.", {}, ABSENT],
    ["Формы заполняет навык `pdf-forms`.", {}, ABSENT],
    ["Формы заполняет навык `pdf-tools`.", {}],
    ["Then run `/pdf-forms`.", {}, ABSENT],
    ["Then `/log-search`.", {
      "../acme-log-search/SKILL.md": skill("acme-log-search", "Finds a line"),
    }, ABSENT],
    ["Then `/log-search`.", {}],
    [
      "## Related skills\n\n- **pdf-forms**: a\n- **web-deploy**: b",
      {},
      ABSENT,
    ],
    ["**Other skills**\n- `pdf-forms`", {}, ABSENT],
    ["## Related skills\n```\n# a\n```\n- `pdf-forms`", {}, ABSENT],
    ["## Related skills\n```\n- `pdf-forms`\n```", {}],
    ["## Related skills\n## Fields\n- `pdf-forms`", {}],
    ["- `pdf-tools`\n- `web-deploy`\n\n- `pdf-forms`", {}, ABSENT],
    ["- `pdf-tools`\n- `web-deploy`\nFields:\n- `pdf-forms`", {}],
    ["- `pdf-tools`\n- `web-deploy`\n- `pdf-forms`\n- `due-at`", {}],
    ["`pdf-forms` skill, then the `pdf-forms` skill again.", {}, ABSENT],
    [
      "Run `python .claude/skills/pdf-forms/scripts/fill.py`.",
      {},
      "warning skill-missing",
    ],
    ["Edit `skills/pdf-forms/SKILL.md`.", {}, ABSENT],
    ["Run `skills/pdf-forms/scripts/a.py`.", {}, "warning skill-missing"],
    ["```\n├── ios/\n│   └── references/b.md\n```", {}],
    ["```js\n// See docs/adr-1.md\n```", {}],
    ["Read `../pdf-forms/SKILL.md`.", {}, MISSING],
    [
      "Generate the report: `python scripts/a.py`.",
      { "scripts/b.py": "" },
      MISSING,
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
    ["Next come `web-deploy`, `pdf-tools` or `pdf-forms`.", {}, ABSENT],
    ["`pdf-forms` / `web-deploy` and `pdf-tools`", {}, ABSENT],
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
    ["Start from the bundled `rules.txt`.", {}, MISSING],
    ["Start from `rules.txt`.", {}],
    ["Start from `rules.txt`\xa0in this folder.", {}, MISSING],
    ["- `pdf-tools`\n- `web-deploy`\n\u3000so\n- `pdf-forms`", {}, ABSENT],
    ["Read `rules.md` from this skill's directory.", {}, MISSING],
    ["Read `${A:-${B}}/skills/mail/steps/one.md`.", {}, MISSING],
    ["Results: `~/.claude/skills/mail/results.json`", {}, MISSING],
    ["```markdown\n```sh\nls\n```\nSee [a](references/a.md).\n```", {}],
    [
      "```markdown\n```sh\nls\n```\n```\nSee [a](references/a.md).",
      {},
      "error file-missing",
    ],
    ["[a](#here)\n```md\n```sh\nls\n```\n# Here", {}],
    ["Run it.", { ...PAGE(""), "config.toml": 'page = "references/a.md"' }],
    [
      "Run it.",
      { ...PAGE(""), "evals/a.json": '"references/a.md"' },
      "warning reference-unused",
    ],
    [
      "[a](references/a\\_1.md)",
      { "references/a_1.md": "See b.md.", "references/b.md": "" },
    ],
    ["Start at guide.md.", { ...PAGE(""), "docs/guide.md": "Then a.md." }],
    ["Read @references/a.md first.", {}, MISSING],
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
    ["See references/a.md", PAGE("[b](b.md)"), "warning link-broken"],
    ["See references/a.md", PAGE("```\n[b](b.md)\n```")],
    ["[a](references/a.md#gone)", PAGE("# Here"), "info anchor-missing"],
    ["[a](references/a.md#c--c-шаг_1)", PAGE("## `C` & **C++**: Шаг_1")],
    ["[a](references/a.md#use-1)", PAGE("# Use\n\nUse\n---")],
    ["[a](references/a.md#top-of-it)", PAGE('<a id="top-of-it"></a>')],
    ["[a](references/a.md#top-of-it)", PAGE("<a name=top-of-it>")],
    ["[a](references/a.md#top-of-it)", PAGE("# Start {#top-of-it}")],
    ["[a](references/a.md#use)", PAGE("Use\n===\nSo.")],
    [
      "[a](references/a.md#use)",
      PAGE("```sh\n# Use\n```"),
      "info anchor-missing",
    ],
    ...["_Set_ up", "[Set](#set-up) up", "<b>Set</b> up", "Set&trade; up"].map((
      title,
    ) => ["[a](references/a.md#set-up)", PAGE(`# ${title}`)]),
    ["See `DATA_FORMAT.md`.", {}, MISSING],
    ["For the fields, see `docs/spec.md`.", {}, MISSING],
    ["Fill in `forms/b.txt`.", { "forms/a.txt": "" }, MISSING],
    ["See `README.md`, and `docs/spec.md` if it exists.", {}],
    [
      "```sh\npython ${CLAUDE_SKILL_DIR}/scripts/go.py\n```",
      {},
      MISSING,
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
  test(`${JSON.stringify(body)} gives [${expected}]`, () => {
    assert.deepEqual(
      brief(found({ ...SIBLINGS, ...mail(body, files) })),
      expected,
    );
  });
}

test("a sibling is offered only for a plain slip, and a lone skill is not blamed", () => {
  const told = (name, others = SIBLINGS) =>
    found({ ...others, ...mail(`Use the \`${name}\` skill.`) }).map((
      { message },
    ) => message);
  assert.deepEqual(told("pdf-forms"), ['No skill is named "pdf-forms"']);
  assert.deepEqual(told("pdf-tool"), [
    'No skill is named "pdf-tool". Did you mean "pdf-tools"?',
  ]);
  assert.deepEqual(told("pdf-forms", {}), []);
});

test("a lost file is named whole, spaces and all, but without a script's arguments", () => {
  const files = mail("Use `assets/Sales plan.pdf` and `scripts/go in.txt`.", {
    "assets/a": "",
    "scripts/a": "",
  });
  assert.deepEqual(
    found(files).map(({ message }) => message.split(" is ")[0]),
    ["assets/Sales plan.pdf", "scripts/go"],
  );
});

test("a translation that links to its original's file is not told that it is missing", () => {
  const cwd = tree({
    "ja/skills/mail/SKILL.md": skill(
      "mail",
      TEXT,
      "",
      "[a](../../../skills/mail/assets/a.py)",
    ),
    "skills/mail/assets/a.py": "",
  });
  assert.deepEqual(brief(lint("ja/skills", { cwd }).diagnostics), []);
});

test("a licence that names a file needs that file", () => {
  const licensed = (files) =>
    found(mail("Sort.", files, "license: See LICENSE.txt\n"));
  assert.deepEqual(brief(licensed({})), [MISSING]);
  assert.deepEqual(licensed({ "LICENSE.txt": "" }), []);
});

test("a long chain of references reaches each but the one left out", () => {
  const chain = Array.from(
    { length: 60 },
    (_, at) => [`references/p${at}.md`, at === 58 ? "" : `Then p${at + 1}.md.`],
  );
  const all = found(mail("See references/p0.md.", Object.fromEntries(chain)));
  assert.deepEqual(
    all.map(({ rule, path }) => `${rule} ${path.split("/").at(-1)}`),
    ["reference-unused p59.md"],
  );
});

test("deprecated skills may say the same", () => {
  const twins = (text) =>
    Object.fromEntries(
      ["one", "two"].map((
        name,
      ) => [`skills/${name}/SKILL.md`, skill(name, text)]),
    );
  assert.deepEqual(found(twins("Deprecated, forwards to the mail skill")), []);
  assert.equal(found(twins("Forwards to the mail skill")).length, 1);
});

test("an unrelated sibling is not named for a path with another prefix", () => {
  const cwd = tree({ ...SIBLINGS, ...mail("Run `${OTHER}/scripts/fill.py`") });
  assert.doesNotMatch(JSON.stringify(lint("skills", { cwd })), /pdf-tools/);
});

test("a file that the skills of one plugin share is no warning", () => {
  const files = { ...mail("[a](../../docs/a.md)"), "docs/a.md": "" };
  assert.deepEqual(brief(found(files)), ["warning file-outside"]);
  const plugin = { ".claude-plugin/plugin.json": "{}" };
  assert.deepEqual(found({ ...files, ...plugin }), []);
  // A sibling's file of the same name does not make the path lead anywhere.
  const own = mail("Run [this](scripts/fill.py).");
  assert.equal(found({ ...SIBLINGS, ...own, ...plugin }).length, 1);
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
    assert.match(render(scan(dir)), /: Sorts the incoming mail( \(.*\))?$/m);
  });
}

test("--fix declines a lost line break, and the finding names it", () => {
  const { changes, diagnostics } = fix(
    withFront(`name: mail\ndescription: ${TEXT}.license: MIT`),
  );
  assert.deepEqual(changes, []);
  assert.match(JSON.stringify(diagnostics), /line break/);
});

test("what one harness makes of a skill is told only for that harness", () => {
  const on = (harness, ...parts) => brief(found(mail(...parts), { harness }));
  const hint = ["Steps.", {}, "argument-hint: [version]\n"];
  assert.deepEqual(on("copilot", ...hint), ["error harness-drops"]);
  assert.deepEqual(on("claude-code", ...hint), []);
  assert.deepEqual(on("claude-code", "Type !`date`."), [
    "warning harness-expands",
  ]);
  assert.deepEqual(on("codex", "Type !`date`."), []);
  const hidden = "disable-model-invocation: true\n";
  const policy = {
    "agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n",
  };
  assert.deepEqual(on("codex", "Steps.", policy, hidden), []);
  assert.equal(on("codex", "Steps.", {}, hidden).length, 1);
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
    found(mail("See references/a.md.", PAGE(text))).map(({ rule, line }) =>
      `${rule} ${line}`
    );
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
