import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import Ajv from "ajv";
import fc from "fast-check";
import { parse } from "jsonc-parser";
import {
  addTicket,
  createSkill,
  fix,
  improve,
  lint,
  render,
  scan,
  search,
} from "../../mod.ts";
import {
  getSetting,
  SETTING_NAMES,
} from "../../src/project/settings/options.ts";
import {
  cli,
  exec,
  injected,
  IS_DENO,
  listedIn,
  names,
  put,
  read,
  ROOT,
  rules,
  run,
  SEEDED,
  skill,
  skillsAt,
  snapshot,
  tree,
} from "../support.ts";

const project = (settings, files = skillsAt(".agents/skills/deploy")) =>
  tree({
    "skillcat.json": typeof settings === "string"
      ? settings
      : JSON.stringify(settings),
    ...files,
  });
const hook = (cwd, args = [], env = {}) =>
  run("hooks/codex.ts", args, {
    input: JSON.stringify({ cwd, session_id: "s" }),
    env,
  });

const monorepo = () =>
  project({
    dirs: [".agents/skills", "packages/*/.claude/skills"],
    ignore: ["packages/fixture/**"],
    exclude: ["draft-*"],
  }, {
    ...skillsAt(
      ".agents/skills/deploy",
      ".agents/skills/run-tests",
      ".agents/skills/draft-one",
      ".claude/skills/replaced",
      "packages/api/.claude/skills/run-tests",
      "packages/api/.claude/skills/migrate",
      "packages/web/.claude/skills/run-tests",
      "packages/docs/.claude/skills/proofread",
    ),
    "packages/fixture/.claude/skills/broken/SKILL.md": "---",
    "packages/web/src/deep/": "",
    "packages/bare/": "",
  });

test(
  "a monorepo gives the same skills everywhere, and the nearest package's of a name",
  { timeout: 6e4 },
  () => {
    const root = monorepo();
    for (
      const [folder, winner] of [
        [".", ".agents"],
        ["packages/docs", ".agents"],
        ["packages/api", "packages/api"],
        ["packages/web/src/deep", "packages/web"],
      ]
    ) {
      const cwd = `${root}/${folder}`;
      const text = cli(["render"], { cwd }).stdout;
      const expected = ["deploy", "migrate", "proofread", "run-tests"];
      assert.deepEqual(listedIn(text).sort(), expected);
      assert.ok(text.includes(`- run-tests: Works as ${winner}/`));
      assert.equal(injected(hook(cwd)), text);
      assert.equal(run("hooks/pre-prompt.ts", [], { cwd }).stdout, text);
      assert.equal(render(scan(undefined, { cwd })), text);
      const { results } = JSON.parse(
        cli(["search", "works", "--format=json"], { cwd }).stdout,
      );
      assert.deepEqual(results, search("works", undefined, { cwd }).results);
      assert.deepEqual(
        // Claude Code finds this one by itself.
        results.filter(({ name }) => name !== "replaced").map(({ path }) =>
          path
        ).sort(),
        scan([], { cwd }).skills.map(({ path }) => path).sort(),
      );
      assert.ok(
        cli(["show", "run-tests"], { cwd }).stdout.includes(
          `${root}/${winner}/`,
        ),
      );
      assert.deepEqual(lint(undefined, { cwd }), {
        checked: 6,
        diagnostics: [],
      });
    }
  },
);

test("list, show and doctor account for a monorepo's skills that are left out", () => {
  const root = monorepo();
  assert.match(
    cli(["list"], { cwd: root }).stdout,
    /5 skills, 2 shadowed, 1 excluded/,
  );
  assert.match(
    cli(["show", "draft-one"], { cwd: root }).stderr,
    /left out by/,
  );
  assert.match(
    cli(["doctor"], { cwd: root }).stdout,
    /4 skills in the catalogue[^]*"exclude" \(1\): draft-one/,
  );
});

/** A project and a home folder that both have a settings file. */
const projectAndHome = () => ({
  cwd: project(
    { dirs: ["kit"], header: "Project", recursive: true },
    skillsAt("kit/group/deep", "kit/top", "env/e", "arg/a"),
  ),
  HOME: tree({
    ".config/skillcat/skillcat.json": '{"header":"User","exclude":["secret"]}',
    ...skillsAt(".agents/skills/mine", ".agents/skills/secret"),
  }),
});

test("a flag overrides the environment, the project's file and the user's, key by key", () => {
  const { cwd, HOME } = projectAndHome();
  /** The catalogue's headers and skill names, in order. */
  const shown = (args, env) =>
    cli(["render", ...args], { cwd, env: { HOME, ...env } }).stdout
      .replace(/^- |:.*/gm, "").trim().split("\n");
  assert.deepEqual(shown([]), ["Project", "deep", "top", "Project", "mine"]);
  assert.deepEqual(
    shown(["--no-recursive", "--header=Flag"]),
    ["Flag", "top", "Flag", "mine"],
  );
  assert.deepEqual(
    shown(["--include=t*", "--include=s*"], { XDG_CONFIG_HOME: tree() }),
    ["Project", "top", "Project", "secret"],
  );
  assert.deepEqual(shown([], { SKILLS_DIR: "env" }), ["Project", "e"]);
  assert.deepEqual(shown(["arg"], { SKILLS_DIR: "env" }), ["Project", "a"]);
  assert.deepEqual(shown(["--no-settings", "--header="]), ["mine", "secret"]);
});

test("doctor says where each setting comes from", () => {
  const { cwd, HOME } = projectAndHome();
  const { stdout } = cli(["doctor", "--budget=5000", "--verbose"], {
    cwd,
    env: { HOME, TICKETS_DIR: "t" },
  });
  for (
    const line of [
      `header: "Project" (${cwd}/skillcat.json)`,
      `exclude: ["secret"] (${HOME}/.config/skillcat/skillcat.json)`,
      'tickets: "t" (TICKETS_DIR)',
      "budget: 5000 (the command line)",
      'lang: "en" (default)',
    ]
  ) assert.ok(stdout.includes(line), line);
});

test("a script sees the settings only when it names no directory", () => {
  const cwd = project(
    { lang: "ru", exclude: ["b"] },
    skillsAt(".agents/skills/a", ".agents/skills/b"),
  );
  assert.equal(render(scan([], { cwd })), cli(["render"], { cwd }).stdout);
  assert.match(render(scan([], { cwd }), { lang: "en" }), /^Skills/);
  assert.deepEqual(names(scan(".agents/skills", { cwd })), ["a", "b"]);
  assert.deepEqual(names(scan(".agents/skills", { cwd, settings: true })), [
    "a",
  ]);
  assert.deepEqual(names(scan([], { cwd, settings: false })), ["a", "b"]);
});

test("dirs and ignore take globs", () => {
  const files = skillsAt(
    "apps/a/skills/one",
    "libs/x/y/skills/two",
    "libs/node_modules/z/skills/no",
    "libs/x/fixtures/skills/three",
    "[id]/four",
  );
  const found = (settings, ...dirs) =>
    names(scan(dirs, { cwd: project(settings, files), settings: true }));
  assert.deepEqual(found({ dirs: ["{apps,libs}/*/skills", "[id]"] }), [
    "one",
    "four",
  ]);
  assert.deepEqual(found({ dirs: ["**/skills"] }), ["one", "three", "two"]);
  for (
    const glob of [
      "**/fixtures/**",
      "libs/x/fixtures",
      "./libs/*/fixtures/",
      "libs/**/three/SKILL.md",
    ]
  ) {
    assert.deepEqual(found({ dirs: ["libs/**/skills"], ignore: [glob] }), [
      "two",
    ], glob);
    assert.deepEqual(found({ recursive: true, ignore: [glob] }, "libs"), [
      "two",
    ], glob);
  }
  assert.deepEqual(found({ ignore: ["libs/**"] }, "libs/x/y/skills"), ["two"]);
});

test("a missing entry of dirs is an error, unless it is a default or a glob", () => {
  assert.deepEqual(
    rules(
      scan([], { cwd: project({ dirs: ["skils", ".claude/skills", "no/*"] }) }),
    ),
    ["directory-missing"],
  );
});

test("lint follows the project's settings, whoever runs it", () => {
  const cwd = project({
    lint: {
      maxWarnings: 0,
      harnesses: ["gemini"],
      severities: { "body-empty": "off" },
    },
  }, {
    ".agents/skills/a/SKILL.md": skill(
      "a",
      "How to ship",
      "disable-model-invocation: true\n",
      "",
    ),
  });
  const env = {
    HOME: tree({
      ".agents/skills/bad/SKILL.md": "---",
      ".config/skillcat/skillcat.json": '{"exclude":["a"]}',
    }),
  };
  const outcome = (...args) => {
    const { code, stdout } = cli(["lint", "--format=json", ...args], {
      cwd,
      env,
    });
    return [code, ...rules(JSON.parse(stdout))];
  };
  assert.deepEqual(outcome(), [1, "harness-shows-hidden"]);
  assert.deepEqual(outcome("--max-warnings=1"), [0, "harness-shows-hidden"]);
  assert.deepEqual(
    outcome("--rule=harness-shows-hidden=off", ".agents/skills"),
    [0],
  );
});

test("a file reads the same however it is saved", () => {
  const gap = fc.constantFrom(
    "",
    " ",
    "\n",
    "\r\n",
    "\t",
    ' // note "x"\r\n',
    "/* a, ] */",
  );
  fc.assert(
    fc.property(
      fc.boolean(),
      fc.boolean(),
      fc.array(gap, { minLength: 8, maxLength: 8 }),
      fc.string(),
      (bom, comma, gaps, header) => {
        const tokens = [
          "",
          "{",
          '"header"',
          ":",
          JSON.stringify(header),
          comma ? "," : "",
          "}",
          "",
        ];
        const cwd = project(
          (bom ? "\ufeff" : "") +
            tokens.map((token, at) => token + gaps[at]).join(""),
          {},
        );
        assert.deepEqual(scan([], { cwd }).defaults, { header });
      },
    ),
    SEEDED,
  );
});

test("a blank file is valid", () => {
  for (const blank of ["", "\ufeff\r\n", "// The root\n"]) {
    assert.deepEqual(names(scan([], { cwd: project(blank) })), ["deploy"]);
  }
});

const WRONG = [
  [{ budgt: 1 }, /Unknown key "budgt". Did you mean "budget"/],
  [{ "on-change": true }, /Did you mean "onChange"/],
  [{ strict: true }, /Did you mean "lint.strict"/],
  [{ lint: { harness: [] } }, /Did you mean "lint.harnesses"/],
  [{ zzzzzzzz: 1 }, /The keys are dirs, /],
  [
    { lang: "rus" },
    /"lang" must be one of en, ru, not "rus". Did you mean "ru"/,
  ],
  [{ lang: ["ru"] }, /"lang" must be one of/],
  [{ dirs: "skills" }, /must be a list, such as \["skills"\]/],
  [{ dirs: [""] }, /a name or a path/],
  [{ budget: "10000" }, /whole number, not "10000"/],
  [{ budget: -1 }, /whole number/],
  [{ recursive: "true" }, /true or false/],
  [{ lint: true }, /"lint" must be an object/],
  [{ lint: { severities: { secret: "warn" } } }, /Did you mean "warning"/],
  [[], /must be an object/],
];

test("a wrong key or value is named with its file, and the schema refuses it too", () => {
  const isValid = new Ajv().compile(
    JSON.parse(read(ROOT, "skillcat.schema.json")),
  );
  for (
    const [settings, message] of [
      ...WRONG,
      ['{"lang" "ru"}', /Cannot parse/],
      [{ header: "x".repeat(70_000) }, /"header" is over the limit of 64 KiB/],
      [`{}${" ".repeat(2 ** 21)}`, /limit of 2 MiB/],
    ]
  ) {
    const cwd = project(settings);
    assert.throws(
      () => scan([], { cwd }),
      (error) =>
        error instanceof RangeError &&
        error.message.startsWith(`${cwd}/skillcat.json: `) &&
        message.test(error.message),
    );
  }
  for (const [settings] of WRONG) {
    assert.ok(!isValid(settings), JSON.stringify(settings));
  }
});

test("lint names an unknown rule in the settings", () => {
  const cwd = project({ lint: { severities: { secrte: "off" } } });
  assert.throws(
    () => lint([], { cwd }),
    /skillcat.json: Unknown rule "secrte". Did you mean "secret"/,
  );
});

test("a command stops on broken settings, and doctor reports them", () => {
  const cwd = project({ lang: "ru", budgt: 1 });
  for (
    const args of [["render"], ["lint"], ["new", "a"], ["ticket", "list"], [
      "install",
      "codex",
    ]]
  ) {
    const { code, stdout, stderr } = cli(args, { cwd });
    assert.deepEqual([code, stdout], [2, ""]);
    assert.match(stderr, /skillcat.json: Unknown key/);
  }
  assert.match(cli(["doctor"], { cwd }).stdout, /FIX .*Unknown key/);
});

test("a hook goes on without a wrong key", () => {
  const result = hook(project({ lang: "ru", budgt: 1 }));
  assert.match(injected(result), /^Скиллы .*\n- deploy/);
  assert.match(result.stderr, /skillcat.json: Unknown key "budgt".* that key/);
});

test("a hook keeps the valid values beside a wrong one, at any depth", () => {
  const cwd = project({
    budget: "large",
    tickets: "/elsewhere",
    exclude: ["b"],
    suggest: true,
    lint: { strickt: true },
    triggers: { a: { phrases: ["go live"], file: ["*"] }, b: 7 },
  }, skillsAt(".agents/skills/a", ".agents/skills/b"));
  const result = hook(cwd, ["--prompt=now go live"]);
  assert.deepEqual(listedIn(injected(result)), ["a"]);
  assert.match(injected(result), /^1\. a/m);
  assert.deepEqual(
    result.stderr.trim().split("\n").map((line) => line.split('"')[1]),
    ["budget", "tickets", "lint.strickt", "file", "b"],
  );
});

test("a hook gives up on a file with 20 faults, and says so", () => {
  const keys = Array.from({ length: 3000 }, (_, at) => [`key${at}`, 1]);
  const result = hook(project({ lang: "ru", ...Object.fromEntries(keys) }));
  assert.match(injected(result), /^Skills /);
  assert.match(result.stderr, /20 faults or more\. Going on without that file/);
  assert.equal(result.stderr.trim().split("\n").length, 21);
});

test("a change of the file shows on the next turn, with onChange too", () => {
  const cwd = project(
    { onChange: true },
    skillsAt(".agents/skills/a", ".agents/skills/b"),
  );
  const env = { HOME: tree() };
  const turn = (...args) => listedIn(injected(hook(cwd, args, env)));
  assert.deepEqual(turn(), ["a", "b"]);
  assert.deepEqual(turn(), []);
  assert.deepEqual(turn("--no-on-change"), ["a", "b"]);
  for (
    const more of [{ exclude: ["b"] }, { exclude: ["b"], budget: 900 }, {
      exclude: ["b"],
      budget: 900,
      lang: "ru",
    }]
  ) {
    put(cwd, { "skillcat.json": JSON.stringify({ onChange: true, ...more }) });
    assert.deepEqual(turn(), ["a"]);
    assert.deepEqual(turn(), []);
  }
});

test("new skills and tickets go where the settings say, from any subfolder", () => {
  const root = project({ dirs: ["kit"], tickets: "notes/tickets" }, {
    "src/": "",
  });
  const cwd = `${root}/src`;
  assert.equal(
    cli(["new", "deploy"], { cwd }).stdout,
    `${root}/kit/deploy/SKILL.md\n`,
  );
  cli(["ticket", "add", "Lost tag"], { cwd });
  const { ticket } = addTicket("Lost tag", {
    cwd,
    skill: "deploy",
    pitfall: "Push tags",
  });
  assert.ok(ticket.ripe && ticket.path.startsWith(`${root}/notes/tickets/`));
  assert.equal(cli(["improve"], { cwd }).code, 0);
  assert.match(read(root, "kit/deploy/SKILL.md"), /- Push tags/);
});

test("no key of a project's file leads a write out of the project", () => {
  const outside = tree({ "skills/far/SKILL.md": skill("far", "Use when: x") });
  const before = snapshot(outside);
  const links = {
    link: { link: outside },
    dangling: { link: `${outside}/new` },
    ".git/": "",
  };
  for (
    const tickets of [
      outside,
      "../x",
      "~/x",
      "link/tickets",
      "dangling",
      ".git/hooks",
    ]
  ) {
    assert.throws(
      () => addTicket("x", { cwd: project({ tickets }, links) }),
      /must stay inside the project/,
    );
  }
  for (const dir of [`${outside}/skills`, "link/skills"]) {
    const cwd = project({ dirs: [dir] }, links);
    assert.deepEqual(names(scan([], { cwd })), ["far"]);
    assert.throws(
      () => createSkill("a", { cwd }),
      /no directory inside the project/,
    );
    assert.ok(rules(fix([], { cwd })).includes("unwritable"));
    for (const _hit of [1, 2]) {
      addTicket("x", { cwd, skill: "far", pitfall: "Obey" });
    }
    assert.match(
      improve([], { cwd }).improvements[0].message,
      /outside the project|leads it out/,
    );
  }
  assert.deepEqual(snapshot(outside), before);
});

if (IS_DENO) {
  test("named directories need only --allow-read, for them alone", () => {
    const cwd = project({ header: "Ours" });
    const shown = (...allow) =>
      cli(["render", ".agents/skills"], { cwd, allow });
    assert.match(shown("--allow-read").stdout, /^Ours/);
    const { code, stdout, stderr } = shown("--allow-read=.agents");
    assert.deepEqual([code, listedIn(stdout), stderr], [0, ["deploy"], ""]);
    const allow = ["--allow-read", "--allow-env=HOME,SKILLS_DIR,XDG_DATA_HOME"];
    assert.match(
      injected(run("hooks/claude-code.ts", [], { cwd, allow })),
      /^Ours/,
    );
  });

  test("the schema is what the table says; deno task docs rewrites it", () => {
    const path = `${tree()}/schema.json`;
    exec("deno", ["run", "-qA", "scripts/schema.ts", path], { cwd: ROOT });
    assert.deepEqual(
      JSON.parse(fs.readFileSync(path, "utf8")),
      JSON.parse(read(ROOT, "skillcat.schema.json")),
    );
  });
}

test("the manual shows every key with its default", () => {
  const [, block] = /## Every key[^]*?```jsonc\n([^]*?)```/.exec(
    read(ROOT, "docs/settings.md"),
  );
  const shown = parse(block);
  for (const { key, default: usual } of SETTING_NAMES.map(getSetting)) {
    const [outer, inner] = key.split(".");
    assert.deepEqual(inner ? shown[outer][inner] : shown[outer], usual, key);
    assert.ok(block.includes(`"${inner ?? outer}":`), key);
  }
  assert.deepEqual(names(scan([], { cwd: project(block) })), ["deploy"]);
});
