// Which paths a skill may cite, depending on who owns it, and which of them are stale.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { lint } from "../../mod.ts";
import { SEEDED, skill, tree } from "../support.ts";

const OWN = ".claude/skills/mail";
const skillAt = (folder, body, more = "") => ({
  [`${folder}/SKILL.md`]: skill(
    folder.split("/").at(-1),
    "Sorts the incoming mail",
    more,
    body,
  ),
});
const APP = {
  "docs/api.md": "# Routes\n",
  "scripts/build.sh": "",
  "src/db/schema.ts": "",
};
const GIT = { ".git/": "" };

/** Lints the files from the folder `below`, and keeps the warnings and errors. */
function lintFiles(files, dirs = ".claude/skills", below = "") {
  const root = tree(files);
  return lint(dirs, { cwd: `${root}/${below}` }).diagnostics
    .filter(({ severity }) => severity !== "info");
}
const severitiesAndRules = (all) =>
  all.map(({ severity, rule }) => `${severity} ${rule}`);
const describe = (findings) => findings.join(", ") || "no finding";
const lintProjectSkill = (body, files = {}) =>
  lintFiles({ ...GIT, ...APP, ...skillAt(OWN, body), ...files });

const STALE = "warning path-stale";
const MISSING = "warning file-missing";
const OUTSIDE = "warning file-outside";
const SCRIPT = { [`${OWN}/scripts/sort.py`]: "print()\n" };
const MOVED = { "src/store/client.ts": "" };
const listTenPages = (folder) =>
  [..."abcdefghij"].map((name) => `- \`${folder}/page-${name}.md\``).join("\n");

// Each row has the body of a project's skill, more files, and the expected findings.
for (
  const [body, files, ...expected] of [
    ["See [the API](../../../docs/api.md).", {}],
    [
      "See [the API](../../../docs/api.md#routes) and [all](../../../src/).",
      {},
    ],
    ["See [the API](docs/api.md), or [this](/docs/api.md).", {}],
    ["Read `../../../docs/api.md`, then `docs/api.md`.", {}],
    ["```sh\nbash scripts/build.sh\n```", {}],
    ["Run `node scripts/seed.js` there.", { "apps/web/scripts/seed.js": "" }],
    ["See [notes](../../../local/a.md).", { ".gitignore": "local/\n" }],
    ["See [the API](../../../docs/old.md).", {}, MISSING],

    ["Queries go through `src/db/client.ts`.", {}, STALE],
    ["Запросы идут через `./src/db/client.ts`.", {}, STALE],
    ["| Pool | `src/db/client.ts` |", {}, STALE],
    ["The pool is at `src/db/client.ts:42`.", {}, STALE],
    ["The pool is at `src/db/client.ts#L42`.", {}, STALE],
    ["Add your query to `src/db/client.ts`.", {}, STALE],
    ["If it hangs, look in `src/db/client.ts`.", {}, STALE],
    ["Connections are created in `src/db/client.ts`.", {}, STALE],
    ["The store lives in `src/db/client.ts`.", {}, STALE],
    ["Run `npx tsx src/db/seed.ts --all`.", {}, STALE],
    ["Migrations are in `src/db/migrations/`.", {}, STALE],
    ["It is in `src/db/CONNECTING.md`.", {}, STALE],
    ["Addresses are parsed in `src/db/url.ts`.", {}, STALE],
    ["It is drawn by `src/db/status-bar.tsx`.", {}, STALE],
    ["It is `src/db/schema.js`.", {}],
    ["It is `src/db/menu.js`.", { "src/db/menu.tsx": "" }],
    ["It is `src/db/schema.mjs`.", {}, STALE],
    ...[
      "ComponentName",
      "TableName.ts",
      "table_name.ts",
      "YourTable.ts",
      "MyTable.ts",
      "new-table.ts",
      "Manager",
    ]
      .map((name) => [`It is \`src/db/${name}\`.`, {}]),
    ...[
      "`src/db/client.ts` has been removed.",
      "`src/db/client.ts` and `src/db/pool.ts` were deleted in May.",
      "We removed `src/db/client.ts`.",
      "`src/db/client.ts` no longer exists.",
      "The pool (formerly `src/db/client.ts`) is slow.",
      "`src/db/client.ts` удалён.",
    ].map((body) => [body, {}]),
    ["Old rows are removed by `src/db/client.ts`.", {}, STALE],
    ["`src/db/client.ts` reads the rows that were removed.", {}, STALE],
    ["See `docs/adr/0028`.", { "docs/adr/0028-actors.md": "" }],
    ["It is in `src/db/static`.", { ".gitignore": "src/db/static/*" }],
    ["It is in `src/db/static/`.", { "src/db/.gitignore": "static/**" }],
    ["```sh\nnpx tsx src/db/seed.ts --all\n```", {}, STALE],
    ["```console\n$ cat ./src/db/seed.ts\n```", {}, STALE],
    [
      "```sh\nmkdir -p src/db/old\necho > src/db/a.sql\ngo build -o src/db/bin\n```",
      {},
    ],
    ["```\n$ cat src/db/seed.ts\n```", {}, STALE],
    ["```ts\nimport a from 'src/db/client.ts';\n```", {}],
    ['Run `"$CLAUDE_PROJECT_DIR"/tools/check.sh`.', {}, STALE],
    ["Read `$PROJECT_DIR/plan.json`.", {}],
    ["`src/db/client.ts`, and `src/db/client.ts` again.", {}, STALE],
    ["It is `src/db/client.ts`.", { ".gitignore": "*.ts\n!client.ts" }, STALE],
    ["It is `src/db/client.ts`.", { "websrc/db/client.ts": "" }, STALE],
    ["See `app/[id]/page.tsx`.", { "app/[id]/layout.tsx": "" }, STALE],
    ["See `app/(shop)/cart/page.tsx`.", { "app/(shop)/cart/a.ts": "" }, STALE],
    ["See `app/[id]/page.tsx`.", { "app/[id]/page.tsx": "" }],
    ["See `src/db/[table].ts` and `src/db/[table]/index.ts`.", {}],
    ["It is `src/db/schema.ts`, imported as `src/db/schema`.", {}],
    ["Call `src/db/schema.Open`.", {}],
    ["It is src/db/client.ts.\n```\nsrc/db/client.ts\n```", {}],
    ["<!-- `src/db/client.ts` -->", {}],
    ["It is `src/client.ts`, or `src/cache/client.ts`.", {}],
    ["It is `src/db/client.ts`.", { "apps/web/src/db/client.ts": "" }],
    ["It is `src/db/client.ts`.", { ".gitignore": "# built\r\nclient.ts\r\n" }],
    ["It is `src/db/client.ts`.", { "src/.gitignore": "\ufeff/db/*.ts\n" }],
    [
      "`src/db/*.ts`, `src/db/<name>.ts`, `src/db/foo.ts`, `src/db/my-a.ts`",
      {},
    ],
    ["`https://example.com/src/db/client.ts`, `~/src/db/client.ts`", {}],
    ["Create `src/db/orders.ts`.", {}],
    ["If `src/db/notes.md` exists, read it.", {}],
    ["See `src/db/Table names.md`.", { "src/db/Table names.md": "" }],
    ["It is `src/db/schema.service.ts`.", {}, STALE],
    ["It is `vendor/zip/zip.h`.", { "vendor/zip/": "" }, STALE],
    ["It is `vendor/zip/zip.h`.", {
      "vendor/zip/": "",
      ".gitmodules": '[submodule "zip"]\r\n\tpath = vendor/zip\r\n',
    }],
    ["Go.", { [`${OWN}/CHANGELOG.md`]: "`src/db/client.ts`, [a](a.md)" }],
    ["Create a new file at `src/db/orders.ts`.", {}],
    ["Create `src/db/orders.ts`.\n\nThen import `src/db/orders.ts`.", {}],
    ["Write the result to `src/db/report.md`.", {}],
    ["Name it after the table (e.g. `src/db/orders.ts`).", {}],
    ["Read `src/db/notes.md` if it exists.", {}],
    ["Create `src/db/client.ts`.", MOVED],
    ["Check if `src/db/client.ts` exists.", MOVED],
    ["```sh\n# Then update src/db/client.ts\n```", {}],
    ["It is `src/db/file-reader.ts`.", {}, STALE],
    ["It keeps `.tool/live/roots.json`.", { ".tool/live/a.md": "" }],
    ["It is `.github/ci/jobs.json`.", { ".github/ci/a.md": "" }, STALE],
    ["Follow a module such as `src/db/client.ts`.", MOVED, STALE],
    [`In the other repository:\n${listTenPages("src/db")}`, {}],

    [`Run \`python ${OWN}/scripts/sort.py\`.`, SCRIPT],
    [`Run \`python ${OWN}/scripts/old.py\`.`, SCRIPT, "error file-missing"],
    ["```sh\npython .claude/skills/post/scripts/sort.py\n```", SCRIPT, STALE],
    ["Run `python .agents/skills/mail/scripts/sort.py`.", SCRIPT, STALE],
    [
      "```sh\nbash ./.claude/skills/post/sort.sh\n```",
      { [`${OWN}/sort.sh`]: "" },
      STALE,
    ],
    [
      '```sh\npython "$CLAUDE_PROJECT_DIR/.claude/skills/post/scripts/sort.py"\n```',
      SCRIPT,
      STALE,
    ],
    ["Run `python .agents/skills/mail/scripts/sort.py`.", {
      ...SCRIPT,
      ".agents/skills": { link: "../.claude/skills" },
    }],
    ["Run `python .agents/skills/mail/scripts/sort.py`.", {
      ...SCRIPT,
      ".gitignore": ".agents/skills\n",
    }],
  ]
) {
  const others = Object.keys(files).join(", ") || "no more files";
  test(`in a project with ${others}, ${JSON.stringify(body)} gives ${describe(expected)}`, () => {
    assert.deepEqual(
      severitiesAndRules(lintProjectSkill(body, files)),
      expected,
    );
  });
}

test("the new path is suggested when exactly one file has that name", () => {
  const hint = (files) =>
    lintProjectSkill("It is `src/db/client.ts`.", files)[0].hint;
  const others = { "dist/client.ts": "", "node_modules/a/client.ts": "" };
  assert.match(
    hint({ ...MOVED, ...others, ".gitignore": "dist" }),
    /^Write src\/store\/client\.ts,/,
  );
  assert.match(hint({ ...MOVED, "src/http/client.ts": "" }), /^Correct/);
  assert.match(
    lintProjectSkill("Run `python skills/post/scripts/sort.py`.", SCRIPT)[0]
      .hint,
    /^Write \.claude\/skills\/mail\/scripts\/sort\.py,/,
  );
});

test("a file that lies many folders deep is still found", () => {
  const deep = `${"a/".repeat(12)}src/db/client.ts`;
  assert.deepEqual(
    lintProjectSkill("It is `src/db/client.ts`.", { [deep]: "" }),
    [],
  );
});

test("every page is checked, with any line ends, with or without git", () => {
  const page = fc.constantFrom("references/db.md", "db.md", "a/b/db.md");
  const text = fc.constantFrom(
    "It is `src/db/client.ts`.",
    `\`\`\`sh\npython ${OWN}/scripts/old.py\n\`\`\``,
  );
  const end = fc.constantFrom("\n", "\r\n");
  const git = fc.constantFrom(GIT, {}, { "skillcat.json": "{}" });
  fc.assert(
    fc.property(
      page,
      text,
      end,
      git,
      fc.nat(5),
      (page, text, end, git, gap) => {
        const [one, ...others] = lintFiles({
          ...git,
          ...APP,
          ...skillAt(OWN, `Read [this](${page}).`),
          [`${OWN}/${page}`]: `\ufeff${"\n".repeat(gap)}${text}\n`
            .replaceAll("\n", end),
        });
        assert.deepEqual(severitiesAndRules([one, ...others]), [STALE]);
        assert.ok(one.path.endsWith(`${OWN}/${page}`));
        assert.equal(one.line, gap + (text.includes("```") ? 2 : 1));
      },
    ),
    { ...SEEDED, numRuns: 30 },
  );
});

test("in a monorepo, a path starts at the nested project or at the top", () => {
  const body = "`src/ui/menu.ts`, `src/ui/tabs.ts`, `src/db/schema.ts`, " +
    "`apps/web/src/ui/menu.ts`, `src/db/client.ts`, [a](../../../../../docs/api.md)";
  const files = {
    ...GIT,
    ...APP,
    ...skillAt(`apps/web/${OWN}`, body),
    "apps/web/skillcat.json": "{}",
    "apps/web/src/ui/menu.ts": "",
  };
  for (
    const all of [
      lintFiles(files, "apps/web/.claude/skills"),
      lintFiles(files, ".claude/skills", "apps/web"),
    ]
  ) {
    assert.deepEqual(all.map(({ message }) => message.split(" ")[0]), [
      "src/ui/tabs.ts",
      "src/db/client.ts",
    ]);
  }
});

test("a published skill stands alone, and its paths are those of its user's project", () => {
  const body = "See [it](../../docs/api.md) and `src/db/client.ts`.";
  const files = { ...GIT, ...APP, ...skillAt("skills/mail", body) };
  assert.deepEqual(severitiesAndRules(lintFiles(files, "skills")), [OUTSIDE]);
  const linked = { ...files, ".claude/skills": { link: "../skills" } };
  for (const dir of ["skills", ".claude/skills"]) {
    assert.deepEqual(severitiesAndRules(lintFiles(linked, dir)), [STALE]);
  }
});

test("an installed skill's paths are not the project's", () => {
  const lock = { "skills-lock.json": '{ "skills": { "mail": {} } }' };
  assert.deepEqual(lintProjectSkill("It is `src/db/client.ts`.", lock), []);
});

const CITING = "See [a](references/a.md), [b](b.md#top) and `scripts/c.py`.";
const ORIGINAL = {
  ...GIT,
  ...skillAt("skills/mail", CITING),
  "skills/mail/references/a.md": "",
  "skills/mail/b.md": "# Top\n",
  "skills/mail/scripts/c.py": "",
};

for (
  const dir of [
    "docs/ja/skills",
    "docs/zh-CN/skills",
    "i18n/pt_BR/skills",
    "translations/el/skills",
    "docs/es-419/skills",
    "skills/ko",
  ]
) {
  test(`a translation in ${dir} finds what its original has`, () => {
    const translated = (body, files) =>
      severitiesAndRules(
        lintFiles(
          { ...ORIGINAL, ...skillAt(`${dir}/mail`, body), ...files },
          dir,
        ),
      );
    assert.deepEqual(translated(CITING), []);
    const page = { [`${dir}/mail/references/d.md`]: "See [a](a.md)." };
    assert.deepEqual(translated("See [d](references/d.md).", page), []);
    assert.deepEqual(translated("See [e](references/e.md)."), [
      "error file-missing",
    ]);
  });
}

test("a linked SKILL.md finds the files beside its target", () => {
  const link = {
    ".gemini/skills/mail/SKILL.md": { link: "../../../skills/mail/SKILL.md" },
  };
  const linked = (files) =>
    severitiesAndRules(
      lintFiles({ ...ORIGINAL, ...link, ...files }, ".gemini/skills"),
    );
  assert.deepEqual(linked({}), []);
  assert.deepEqual(
    linked(skillAt("skills/mail", "See [e](references/e.md).")),
    [
      "error file-missing",
    ],
  );
});

test("`..` in a linked skill starts from the real folder", () => {
  const body = "See [a](../../../../docs/api.md) and `../post/SKILL.md`.";
  assert.deepEqual(
    lintFiles({
      ...GIT,
      ...APP,
      ...skillAt("tools/agent/skills/mail", body),
      ...skillAt("tools/agent/skills/post", "Go."),
      [OWN]: { link: "../../tools/agent/skills/mail" },
    }),
    [],
  );
});

const LINK = "See [a](references/a.md).";
const NOT_EXECUTABLE = "warning script-not-executable";
const PYTHON = { "skills/mail/scripts/x.py": "#!/usr/bin/env python3\n" };
const SIBLINGS = {
  "skills/pdf-tools/SKILL.md": skill("pdf-tools", "Fills PDF forms"),
  "skills/web-deploy/SKILL.md": skill("web-deploy", "Ships a site to servers"),
};

for (
  const [body, ...expected] of [
    [`\`\`\`markdown\n# A\n\`\`\`md\n${LINK}\n\`\`\`\n\`\`\``],
    [`\`\`\`markdown\nUse:\n\n\`\`\`\n${LINK}\n\`\`\`\n\`\`\``],
    [`\`\`\`markdown\nUse it so.\n\`\`\`\n${LINK}\n\`\`\`\n\`\`\``],
    [`\`\`\`\`md\n\`\`\`\n${LINK}\n\`\`\`\n\`\`\`\``],
    [`~~~markdown\n\`\`\`\n${LINK}\n\`\`\`\n~~~`],
    [`1. So:\n   \`\`\`md\n   \`\`\`js\n   a\n   \`\`\`\n   ${LINK}\n   \`\`\``],
    [`\`\`\`markdown\r\n\`\`\`sh\r\nls\r\n\`\`\`\r\n${LINK}\r\n\`\`\`\r\n`],
    [
      `\`\`\`md\nText\n\`\`\`\n${LINK}\n\`\`\`\nls\n\`\`\``,
      "error file-missing",
    ],
    [
      `\`\`\`md\nText\n\`\`\`\n${LINK}\n\n\`\`\`\nls\n\`\`\`\n\n\`\`\`\nls\n\`\`\``,
      "error file-missing",
    ],

    ["Run `scripts/x.py`:\n\n```sh\npython scripts/x.py\n```"],
    ["Execute `scripts/x.py`, as in `python3 -u ./scripts/x.py a`."],
    ["Run `scripts/x.py`.\n```sh\ncat scripts/x.py\n```", NOT_EXECUTABLE],

    ["For worked cases, open `resources/cases.md`.", MISSING],
    ["Worked cases are in `resources/cases.md`.", MISSING],
    ["- `reference/cases.md`: worked cases", MISSING],
    ["For worked cases, open `examples/cases.md`.", MISSING],
    ["Load `templates/report.md` first.", MISSING],
    ["Save the cases to `resources/cases.md`."],
    ["Your project may have a page such as `resources/cases.md`."],
    ["Open `resources/views/home.blade.php`."],
    ["Read `../pdf-forms/SKILL.md` first.", MISSING],
    ["Формы описаны в `../pdf-forms/SKILL.md`.", MISSING],
    ["Read `./../pdf-forms/SKILL.md` first.", MISSING],
    ["If it is a form, follow `../pdf-forms/SKILL.md`.", MISSING],
    ["The fields are in `../pdf-tools/references/fields.md`.", MISSING],
    ["Run `python ../pdf-tools/scripts/fill.py`.", MISSING],
    ["Read `../pdf-tools/SKILL.md` first."],
    ["Read `../<name>/SKILL.md` first."],
  ]
) {
  test(`in a published skill, ${JSON.stringify(body)} gives ${describe(expected)}`, () => {
    const files = {
      ...GIT,
      ...SIBLINGS,
      ...PYTHON,
      ...skillAt("skills/mail", body),
    };
    assert.deepEqual(severitiesAndRules(lintFiles(files, "skills")), expected);
  });
}

test("a table may list the files of the skill that its introduction names", () => {
  const table =
    "\n\n| Change | Page |\n|---|---|\n| Routes | `references/routes.md` |";
  const after = (lead) =>
    severitiesAndRules(lintProjectSkill(lead + table, {
      ".claude/skills/app-map/SKILL.md": skill(
        "app-map",
        "Shows where the code lies",
        "",
        "See references/routes.md.",
      ),
      ".claude/skills/app-map/references/routes.md": "# Routes\n",
    }));
  assert.deepEqual(after("Update these pages of app-map:"), []);
  assert.deepEqual(after("Update these pages:"), ["warning file-outside"]);
});

test("a hook's command is checked as a code span is, on its own line", () => {
  const findings = (command) => {
    const hooks =
      `hooks:\n  Stop:\n    - matcher: src/db/other.ts\n      hooks:\n        - type: command\n          command: ${command}\n`;
    return lintFiles({
      ...GIT,
      ...APP,
      ...SCRIPT,
      ...skillAt(OWN, "Go.", hooks),
    }).map((
      { rule, line },
    ) => `${rule} ${line}`);
  };
  assert.deepEqual(findings("bash scripts/build.sh src/db/schema.ts"), []);
  assert.deepEqual(findings("bun src/db/seed.ts"), ["path-stale 9"]);
  assert.deepEqual(findings(">\n            bun src/db/seed.ts"), [
    "path-stale 10",
  ]);
  assert.deepEqual(findings('"\\"$CLAUDE_PROJECT_DIR\\"/.claude/hooks/a.sh"'), [
    "path-stale 9",
  ]);
  assert.deepEqual(findings("sh $CLAUDE_PROJECT_DIR/a.sh"), ["path-stale 9"]);
  assert.deepEqual(findings("python scripts/gone.py"), ["file-missing 9"]);
  for (const variable of ["${CLAUDE_SKILL_DIR}", "$CLAUDE_SKILL_DIR"]) {
    assert.deepEqual(findings(`python ${variable}/scripts/sort.py`), [
      "hook-variable-empty 9",
    ]);
  }
  assert.deepEqual(
    findings("python ${CLAUDE_SKILL_DIR:-.}/scripts/sort.py"),
    [],
  );
});

test("a skill about writing skills may make paths up, but not links", () => {
  const body =
    "See `references/api.md` and `src/db/a.ts`, and [this](references/b.md).";
  const findings = (name) =>
    severitiesAndRules(
      lintFiles({ ...GIT, ...APP, ...skillAt(`.claude/skills/${name}`, body) }),
    );
  for (const name of ["skill-creator", "writing-skills", "create-a-plugin"]) {
    assert.deepEqual(findings(name), ["error file-missing"]);
  }
  assert.deepEqual(findings("review-skill"), [
    MISSING,
    "error file-missing",
    STALE,
  ]);
});
