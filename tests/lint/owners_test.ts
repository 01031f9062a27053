// Which findings are the project's to fix, and that each is reported once.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fix, lint } from "../../mod.ts";
import { cli, rules, skill, tree } from "../support.ts";

const TEXT = "How to ship a new build to the servers";
const broken = (name) =>
  `---\nname: ${name}\ndescription: Ships. Use when: tagging\n---\nGo.\n`;
const repository = (files) => tree({ ".git/": "", ...files });
const listFindings = ({ diagnostics }, cwd) =>
  diagnostics.map(({ severity, rule, path }) =>
    `${severity} ${rule} ${path.slice(cwd.length + 1)}`
  );

test("an installed skill's faults are labelled, fail only when asked for, and are not fixed", () => {
  const cwd = repository({
    ".agents/skills/ship/SKILL.md": broken("ship"),
    "skills-lock.json": '{ "skills": { "ship": {} } }',
  });
  const run = (...args) => cli(["lint", ...args], { cwd });
  assert.match(run("--verbose").stdout, /info {2}\(installed\) The value/);
  assert.deepEqual(
    [[], ["--strict"], ["--recursive", "."], [".agents/skills"]].map((args) =>
      run(...args).code
    ),
    [0, 0, 0, 1],
  );
  const { changes, diagnostics: [found] } = fix(".agents/skills", { cwd });
  assert.deepEqual(changes, []);
  assert.deepEqual([found.severity, found.installed, found.fixable], [
    "error",
    true,
    undefined,
  ]);
});

test("a broken lock is named once, and only where it may list the skill", () => {
  const locks = {
    "unreadable": '<<<<<<< HEAD\n{ "skills": {} }',
    "not-utf8": new Uint8Array([0xff, 0xfe, 0x7b, 0, 0x7d, 0]),
  };
  for (const [rule, lock] of Object.entries(locks)) {
    const cwd = repository({
      ".agents/skills/a/SKILL.md": broken("a"),
      ".agents/skills/b/SKILL.md": broken("b"),
      "skills/c/SKILL.md": broken("c"),
      "skills-lock.json": lock,
    });
    const lockFindings = (dir) =>
      listFindings(lint(dir, { cwd }), cwd).filter((line) =>
        line.endsWith(".json")
      );
    assert.deepEqual(lockFindings(".agents/skills"), [
      `warning ${rule} skills-lock.json`,
    ]);
    assert.deepEqual(lockFindings("skills"), []);
  }
});

test("a fixture or a template is no error and is not fixed, unless it is named", () => {
  const spared = [
    "e2e/skills/bad",
    "skills/_template",
    "templates/app/.claude/skills/bad",
    "tests/fixtures/skills/bad",
    "crates/cli/test-data/bad",
    "lib/test_fixtures/skills/bad",
    "skills/skill_template",
    "skills/_example",
    "{{cookiecutter.name}}/skills/bad",
  ];
  const reported = [
    "plugins/test-runner/skills/bad",
    "skills/build/bad",
    "skills/templates",
    "skills/test",
  ];
  const cwd = repository(Object.fromEntries(
    [...spared, ...reported].map((
      folder,
    ) => [`${folder}/SKILL.md`, broken(folder.split("/").at(-1))]),
  ));
  const options = { cwd, recursive: true, dryRun: true };
  const folders = (all) =>
    all.map(({ path }) => path.slice(cwd.length + 1, -9)).sort();
  const errors = (path) =>
    folders(
      lint(path, options).diagnostics.filter(({ severity }) =>
        severity === "error"
      ),
    );
  assert.deepEqual(errors("."), reported);
  assert.deepEqual(folders(fix(".", options).changes), reported);
  for (const folder of spared) assert.deepEqual(errors(folder), [folder]);
  assert.deepEqual(errors("tests/fixtures"), [spared[3]]);
  const bare = lint(undefined, { cwd }).diagnostics;
  assert.deepEqual(
    folders(bare.filter(({ severity }) => severity === "error")),
    reported,
  );
});

test("a loose template, and a skill.md that a site serves, are no errors", () => {
  const cwd = repository(Object.fromEntries([
    "skills/ship/SKILL.md",
    "skills/old/skill.md",
    "templates/SKILL-TEMPLATE.md",
    "templates/ship/SKILL.md",
    "site/static/skill.md",
    "notes/2024/research/skills/ship.md",
    "apps/web/ui/.claude/skills/ship.md",
  ].map((path) => [path, skill("ship", TEXT)])));
  assert.deepEqual(listFindings(lint(".", { cwd, recursive: true }), cwd), [
    "error wrong-file-name apps/web/ui/.claude/skills/ship.md",
    "error wrong-file-name skills/old/skill.md",
  ]);
});

test("placeholders, and a prefix that names a family of references, are no warnings", () => {
  const cwd = repository({
    "src/app/main.ts": "",
    ".claude/skills/db/SKILL.md": skill(
      "db",
      TEXT,
      "",
      [
        "Edit `src/app/example.ts`, `src/app/PAGE_NAME` and `src/app/gone.ts`.",
        "A `references/schema.md` file would help.",
        "The rules start with `lock-`. Mind `data-loss`.",
      ].join("\n\n"),
    ),
    ".claude/skills/db/references/lock-rows.md": "",
    ".claude/skills/db/references/lock-tables.md": "",
    ".claude/skills/db/references/data-types.md": "",
  });
  assert.deepEqual(
    listFindings(lint(undefined, { cwd }), cwd).filter((line) =>
      !line.startsWith("info")
    ),
    [
      "warning path-stale .claude/skills/db/SKILL.md",
      "warning reference-unused .claude/skills/db/references/data-types.md",
    ],
  );
});

test("in a whole repository, what only looks like a skill is no error", () => {
  const page = (more) =>
    `---\n${more}description: How skills work\n---\nText\n`;
  const cwd = repository({
    "skills/ship/SKILL.md": skill("ship", TEXT),
    "skills/kit": { link: "../node_modules/kit/skills/kit" },
    "skills/README.md": { link: "../gone.md" },
    "docs/skill.md": page("title: Skill\n"),
    "docs/guide/skill.md": page("name: Skill\n"),
    "docs/skills/overview.md": page("title: Overview\n"),
    "docs/skills/ship/skill.md": page(""),
    "site/app/SKILL.md/route.ts": "",
    "site/app/skills/[name]/SKILL.md/route.ts": "",
    "result": { link: "/gone/result" },
    "src/config": { link: "../gone" },
  });
  const { checked, diagnostics } = lint(".", { cwd, recursive: true });
  assert.deepEqual([
    checked,
    diagnostics.filter(({ severity }) => severity !== "info"),
  ], [1, []]);
});

test("a translation is reported only for faults of its own", () => {
  const cwd = repository({
    "skills/ship/SKILL.md": skill("deploy", TEXT),
    "docs/ja/skills/ship/SKILL.md": skill("deploy", TEXT),
    "docs/ru/skills/ship/SKILL.md": skill("deploy", ""),
  });
  const expected = [
    "error description-missing docs/ru/skills/ship/SKILL.md",
    "warning name-mismatch skills/ship/SKILL.md",
  ];
  assert.deepEqual(
    listFindings(lint(".", { cwd, recursive: true }), cwd),
    expected,
  );
  assert.deepEqual(
    listFindings(
      lint(["docs/ja/skills", "docs/ru/skills", "skills"], { cwd }),
      cwd,
    ),
    expected,
  );
  assert.deepEqual(rules(lint("docs/ja/skills", { cwd })), ["name-mismatch"]);
});

test("a linked copy repeats no fault, and a dangling one is found with no path given", () => {
  const cwd = repository({
    "team/skills/ship/SKILL.md": broken("ship"),
    "mirror/skills/ship/SKILL.md": {
      link: "../../../team/skills/ship/SKILL.md",
    },
    ".gemini/skills/old/SKILL.md": { link: "../../../team/old/SKILL.md" },
    "tests/skills/old/SKILL.md": { link: "gone" },
  });
  assert.deepEqual(rules(lint(undefined, { cwd })), [
    "dangling-link",
    "front-matter-invalid",
  ]);
});

test("a dangling link in any harness's directory is found beside the project's own skills", () => {
  const cwd = repository({
    ".claude/skills/ship/SKILL.md": skill("ship", TEXT),
    ".cursor/skills/old": { link: "../../gone" },
    ".gemini/skills/old/SKILL.md": { link: "../../../gone/SKILL.md" },
  });
  assert.deepEqual(listFindings(lint(undefined, { cwd }), cwd), [
    "error dangling-link .cursor/skills/old",
    "error dangling-link .gemini/skills/old/SKILL.md",
  ]);
});

test("one moved folder is shown once", () => {
  const names = ["mail", "news", "shop", "blog", "wiki", "chat"];
  const cwd = repository(Object.fromEntries(names.map((name, at) => [
    `skills/acme-${name}-kit/SKILL.md`,
    skill(
      `acme-${name}-kit`,
      `Keeps the ${name}`,
      "",
      `Use the \`${
        names.at(at - 1)
      }-kit\` skill.\nRead [it](../../shared/${name}.md).\nRead [more](references/${name}.md).`,
    ),
  ])));
  const { stdout } = cli(["lint"], { cwd });
  assert.deepEqual(
    stdout.match(/^\d+×.*/gm).map((line) => line.replace(/ .* /, " ")).sort(),
    ["6× file-missing"],
  );
  assert.equal(stdout.match(/error {2}references/g).length, 6);
  assert.equal(lint(undefined, { cwd }).diagnostics.length, 18);
});

test("--fix leaves a value alone where a key may follow the end of a sentence", () => {
  const fixes = (text) =>
    fix(
      tree({ "a/SKILL.md": `---\nname: a\ndescription: ${text}\n---\nGo.\n` }),
    ).changes.length;
  for (
    const text of [
      "整理收件箱。version: 2",
      "整理收件箱！origin: me",
      "Sorts mail.owner: me",
      "Sorts mail. version: 2",
      "Sorts (mail).risk_level: low",
      "Sorts mail. risk: low",
      "Sorts mail.\n  date_added: 2024",
      "Sorts `mail`.Owner: me",
      "Sorts mail in v2.id: 7",
      "整理收件箱。Version: 2",
      "Сортирует почту. источник: сообщество",
      "मेल छाँटता है।owner: me",
    ]
  ) {
    assert.equal(fixes(text), 0, text);
  }
  for (
    const text of [
      "For Next.js: routes",
      "For ASP.NET: routes",
      "Edits .env: keys",
      "Sorts mail, e.g. spam: all of it",
      "Sorts mail. Triggers: inbox",
      "Edits package.json: scripts",
      "整理。Use when: asked",
    ]
  ) {
    assert.equal(fixes(text), 1, text);
  }
});

test("plugins of one repository are compared by their descriptions", () => {
  const found = (one, other, more = {}) =>
    rules(lint(".", {
      recursive: true,
      cwd: repository({
        [`${one}/skills/deploy/SKILL.md`]: skill("deploy", TEXT),
        [`${other}/skills/release/SKILL.md`]: skill("release", TEXT),
        ...more,
      }),
    }));
  assert.deepEqual(found("plugins/a", "plugins/b"), ["description-similar"]);
  assert.deepEqual(
    found("a", "b", {
      ".claude-plugin/marketplace.json":
        '{ "plugins": [{ "source": "./a" }, { "source": "./b/" }] }',
    }),
    ["description-similar"],
  );
  assert.deepEqual(found("apps/a/.claude", "apps/b/.claude"), []);
});

const planAndHiddenShip = (body) => ({
  ".claude/skills/ship/SKILL.md": skill(
    "ship",
    TEXT,
    "disable-model-invocation: true\n",
  ),
  ".claude/skills/plan/SKILL.md": skill("plan", "Plans the work", "", body),
});

test("a subagent's skills are checked for Claude Code alone", () => {
  const cwd = repository({
    ...planAndHiddenShip("Then use the `ship` skill."),
    ".claude/agents/team/audit.md":
      "\ufeff---\r\nskills:\r\n  - plan\r\n  - ship\r\n  - audit\r\n  - kit:other\r\n---\r\n",
  });
  assert.deepEqual(lint(undefined, { cwd }).diagnostics, []);
  assert.deepEqual(
    lint(undefined, { cwd, harness: "claude-code" }).diagnostics.map((
      { message },
    ) => message),
    [
      'The subagent starts without "ship": that skill is hidden',
      'The subagent starts without "audit": no skill has that name',
      'Claude Code does not let the model invoke "ship", which is hidden',
    ],
  );
});

test("a call of a hidden skill counts unless it is left to the user", () => {
  const calls = (body) =>
    lint(".claude/skills", {
      harness: "claude-code",
      cwd: repository(planAndHiddenShip(body)),
    }).diagnostics.filter(({ rule }) => rule === "harness-calls-hidden").length;
  for (
    const body of [
      "Execute `/ship`.",
      "Use the Skill tool to invoke `ship`.",
      'Skill({ skill: "ship" })',
      "If the tests do not fail, run `/ship`.",
      "1. When the user agrees, trigger the ship skill.",
    ]
  ) assert.equal(calls(body), 1, body);
  for (
    const body of [
      "When done, tell the user to run `/ship`.",
      "Do not invoke `ship`.",
      "Run `ship` in the shell.",
    ]
  ) assert.equal(calls(body), 0, body);
});

for (
  const [body, ...expected] of [
    ["See the **heap-fuzzing** technique skill.", "skill-missing"],
    ["Consult the *heap-fuzzing* testing technique skill.", "skill-missing"],
    ["Details are in the **heap-fuzzing** skill.", "skill-missing"],
    [
      "## When not to use\n\n- Logs (use **log-search** instead)",
      "skill-missing",
    ],
    ["Don't use pdf-forms instead."],
    [
      "**web-deploy** [sites], **log-search** [logs], **pdf-tools**",
      "skill-missing",
    ],
    [
      "`web-deploy` (with `prod`), `log-search` or `pdf-tools`",
      "skill-missing",
    ],
    [
      "`web-deploy`（网站）、`log-search`（日志）、`pdf-tools`",
      "skill-missing",
    ],
    ["## Related skills\nThe kit plugin provides:\n\n- `log-search`"],
    ["## Related skills (from the kit plugin)\n- `log-search`"],
    ["These come with plugin X:\n- the `log-search` skill"],
    ["These come with this plugin:\n- the `log-search` skill", "skill-missing"],
    ["Use the `log-search` skill from `acme/skills`."],
    ["Adapted from the `log-search` skill."],
    ["引文放到 references/。SKILL.md 要短。"],
    ["It is a **read-only** helper skill."],
    ["Not for forms (use `pdf-forms` instead).", "skill-missing"],
    [
      "Sites (use `web-deploy` instead), or logs (use `log-search` instead).",
      "skill-missing",
    ],
    ["- A quick overview only (use `code-summary` instead)", "skill-missing"],
    ["The **seed-corpus** technique skill covers it.", "skill-missing"],
    ["See `CLAUDE.local.md` for the path, and the bundled `trace.log`."],
    ["Follow the bundled `running-in-ci` skill."],
    ["Then `office/pdf-tools` and `actions/setup-node` take over."],
    [
      "`web-deploy` (for sites), `log-search` (for logs) or `pdf-tools`",
      "skill-missing",
    ],
    ["## Related skills\nThese come with plugin X:\n- `log-search`"],
    ["## Related skills\n### From the kit plugin\n- `log-search`"],
    ["Run `scripts/a.py`, as `uv run --with rich scripts/a.py`."],
    ["Run `scripts/a.py`, as `py -3 '{baseDir}/scripts/a.py'`."],
    ["Run `scripts/a.py`, as `poetry run scripts/a.py`."],
    [
      "Run `scripts/a.py`, or read it: `cat scripts/a.py`.",
      "script-not-executable",
      "script-no-shebang",
    ],
    ["Run `scripts/a.py`:\n```sh\npython scripts/a.py\n```"],
  ]
) {
  test(`${JSON.stringify(body)} gives [${expected}]`, () => {
    const cwd = repository({
      "office/pdf-tools/SKILL.md": skill("pdf-tools", "Fills PDF forms"),
      "office/web-deploy/SKILL.md": skill("web-deploy", TEXT),
      "office/mail/SKILL.md": skill("mail", "Sorts the mail", "", body),
      "office/mail/scripts/a.py": "",
    });
    assert.deepEqual(rules(lint("office", { cwd })), expected);
  });
}
