import assert from "node:assert/strict";
import { test } from "node:test";
import { lint, scan } from "../../mod.ts";
import {
  cli,
  injected,
  put,
  read,
  ROOT,
  rules,
  skill,
  tree,
} from "../support.ts";

const TEXT = "How to ship a new build to the servers";
const skillFile = (name, more) => ({
  [`.agents/skills/${name}/SKILL.md`]: skill(name, TEXT, more),
});
const project = (triggers, files = skillFile("deploy")) =>
  tree({ ...files, "skillcat.json": JSON.stringify({ triggers }, null, 2) });
const triggersOf = ({ skills }) =>
  Object.fromEntries(skills.map(({ name, triggers }) => [name, triggers]));

test("triggers that version 0.3 stored are all read", () => {
  const cwd = tree({
    "skillcat.json": read(ROOT, "tests/stored/settings-triggers-0.3.txt"),
  });
  for (const name of ["golang", "commits", "notes", "test-repo"]) {
    put(cwd, skillFile(name));
  }
  assert.deepEqual(triggersOf(scan([], { cwd })), {
    "golang": { files: ["**/*.{go,mod}"] },
    "commits": {
      phrases: ["commit and push", "закоммить"],
      commands: ["git add", "git commit"],
    },
    "notes": {},
    "test-repo": { guess: false },
  });
  assert.match(
    cli(["doctor", "--verbose"], { cwd }).stdout,
    /guess: "unseen" \(.*skillcat.json/,
  );
});

const OWN = [
  ["", undefined],
  ["triggers:\n", undefined],
  ["triggers: ship it, go live,\n", { phrases: ["ship it", "go live"] }],
  ["triggers: 发布，上线\n", { phrases: ["发布", "上线"] }],
  ["triggers:\n  - ship it, now\n  - 404\n", {
    phrases: ["ship it, now", "404"],
  }],
  ["triggers: [a b]\nmetadata:\n  triggers: c d, a b\n", {
    phrases: ["a b", "c d"],
  }],
  ["metadata:\n  triggers:\n    - go live\n", { phrases: ["go live"] }],
  ['paths: "*.{ts,tsx}, Makefile"\n', { files: ["*.{ts,tsx}", "Makefile"] }],
  ["paths: **/*.go\n", { files: ["**/*.go"] }],
  ['paths: "*.go", "*.rs"\n', { files: ["*.go", "*.rs"] }],
  ['metadata: { globs: ["*.go"] }\n', { files: ["*.go"] }],
  ["metadata:\n  globs: a/**,b/**\n", { files: ["a/**", "b/**"] }],
];

test("a skill declares its own triggers, however its file is saved", () => {
  for (const [more, expected] of OWN) {
    const text = skill("deploy", TEXT, more);
    for (const saved of [text, `\ufeff${text.replaceAll("\n", "\r\n")}`]) {
      const { skills } = scan(tree({ "deploy/SKILL.md": saved }));
      assert.deepEqual(skills[0].triggers, expected, more);
    }
  }
});

test("a skill's malformed trigger does not affect its others, and only lint reports it", () => {
  const many = Array.from({ length: 101 }, (_, at) => `w${at}`);
  for (
    const [more, kept, message] of [
      [
        'paths: ["[z-a]", "*.go"]',
        { files: ["[z-a]", "*.go"] },
        /runs backwards/,
      ],
      [`paths: ["${"{a,b}".repeat(30)}", x]`, { files: ["x"] }, /2,048/],
      ["triggers:\n  keywords: ship", undefined, /not text/],
      [`triggers: ${"x".repeat(201)}, y`, { phrases: ["y"] }, /200 char/],
      [`triggers: ${many}`, undefined, /more than 100/],
    ]
  ) {
    const cwd = tree(skillFile("deploy", `${more}\n`));
    const catalogue = scan([], { cwd });
    assert.deepEqual(catalogue.skills[0].triggers, kept);
    assert.deepEqual(catalogue.diagnostics, []);
    const report = lint([], { cwd });
    assert.deepEqual(rules(report), ["trigger-invalid"]);
    assert.match(report.diagnostics[0].message, message);
    assert.equal(report.diagnostics[0].line, 4);
  }
});

test("the keys of triggers are unknown keys only with strict", () => {
  const dir = tree({
    "deploy/SKILL.md": skill(
      "deploy",
      TEXT,
      "triggers: go live\npaths: a/**\n",
    ),
  });
  const severities = { "unknown-key": "warning" };
  assert.deepEqual(rules(lint(dir, { severities })), []);
  assert.deepEqual(rules(lint(dir, { strict: true })), [
    "unknown-key",
    "unknown-key",
  ]);
});

test("the settings replace key by key, and the project's file overrides the user's skill by skill", () => {
  const cwd = project({ deploy: { phrases: ["project"] } }, {
    ...skillFile("deploy", "triggers: own\npaths: own/**\n"),
    ...skillFile("other", "triggers: own\n"),
    ...skillFile("constructor"),
  });
  const HOME = tree({
    ".config/skillcat/skillcat.json": JSON.stringify({
      triggers: { deploy: { commands: ["user"] }, other: { phrases: [] } },
    }),
  });
  const options = { cwd, env: { HOME } };
  const { stdout } = cli(["render", "--format", "json"], options);
  assert.deepEqual(triggersOf(JSON.parse(stdout)), {
    constructor: undefined,
    deploy: { phrases: ["project"], files: ["own/**"] },
    other: { phrases: [] },
  });
  assert.match(
    cli(["show", "deploy"], options).stdout,
    /^Triggers, phrases: "project"\nTriggers, files: "own\/\*\*"$/m,
  );
});

test("wrong triggers in the settings are refused by name", () => {
  const heavy = { files: ["{a,b}".repeat(6)] };
  for (
    const [triggers, message] of [
      [[], /"triggers" must be an object/],
      [{ deploy: ["ship"] }, /"deploy" under "triggers" must be an object/],
      [{ deploy: { phrase: [] } }, /Did you mean "phrases"/],
      [{ deploy: { phrases: "ship" } }, /"phrases" of "deploy".* a list/],
      [{ deploy: { commands: [" "] } }, /an empty text/],
      [{ deploy: { files: ["[z-a]"] } }, /runs backwards/],
      [{ deploy: { guess: "no" } }, /true or false/],
      [{ ...Array(200).fill(heavy) }, /over 256 KiB/],
      [{ ...Array(501).fill({ commands: Array(100).fill("a") }) }, /50,000/],
      [{ ...Array(10_001).fill({}) }, /10,000 skills/],
    ]
  ) assert.throws(() => scan([], { cwd: project(triggers) }), message);
});

test("lint names an entry whose skill does not exist, unless it checks only a part", () => {
  const cwd = project({ "kit:review": {}, "deplyo": {}, "native": {} }, {
    ...skillFile("deploy"),
    ".github/skills/native/SKILL.md": skill("native", TEXT),
    ".agents/skills/tidy/SKILL.md": skill(
      "tidy",
      "Keeps the house clean and in order",
    ),
  });
  for (const paths of [[], [".agents/skills"]]) {
    const { diagnostics } = lint(paths, { cwd, settings: true });
    assert.deepEqual(
      diagnostics.map(({ rule, path, line }) => [rule, path, line]),
      [
        ["trigger-skill-missing", `${cwd}/skillcat.json`, 4],
      ],
    );
    assert.match(diagnostics[0].message, /"deplyo".*Did you mean "deploy"/);
  }
  assert.deepEqual(
    rules(lint(".agents/skills/tidy", { cwd, settings: true })),
    [],
  );
  assert.equal(cli(["lint", "--update-baseline"], { cwd }).code, 0);
  assert.deepEqual(rules(lint([], { cwd })), []);
});

test("a malformed glob does not keep a hook from the skill's other globs", () => {
  const cwd = tree(skillFile("deploy", 'paths: ["[z-a]", "+(a)", "*.go"]\n'));
  const input = JSON.stringify({
    cwd,
    session_id: "one",
    hook_event_name: "AfterTool",
    tool_name: "write_file",
    tool_input: { file_path: `${cwd}/a.go` },
  });
  assert.match(
    injected(cli(["hook", "gemini", "--suggest"], { cwd, input })),
    /^1\. deploy/m,
  );
});

test("the triggers of all skills together have a limit, which a scan reports", () => {
  const phrases = Array.from(
    { length: 60 },
    (_, at) => `${at}`.padEnd(199, "x"),
  );
  const cwd = tree();
  for (let n = 10; n < 35; n++) {
    put(cwd, skillFile(`s${n}`, `triggers: ${phrases}\n`));
  }
  const { skills, diagnostics } = scan([], { cwd });
  assert.equal(skills.length, 25);
  assert.equal(skills.filter(({ triggers }) => triggers).length, 21);
  assert.deepEqual(rules({ diagnostics }), ["trigger-invalid"]);
  assert.match(diagnostics[0].message, /256 KiB.* 4 skills/);
});

test("the triggers of 1,000 skills fit in the settings, in two languages", () => {
  const entry = (n) => ({
    phrases: Array.from({ length: 15 }).flatMap((_, at) => [
      `publish release ${n}x${at}`,
      `опубликовать релиз ${n}x${at}`,
    ]),
    files: [`packages/p${n}/**/*.{ts,tsx}`, `docs/p${n}/**`],
    commands: [`tool${n} deploy`],
  });
  const all = Array.from({ length: 1000 }, (_, n) => [`s${n}`, entry(n)]);
  const cwd = project(Object.fromEntries(all), skillFile("s999"));
  assert.deepEqual(triggersOf(scan([], { cwd })), { s999: entry(999) });
});
