import assert from "node:assert/strict";
import fs from "node:fs";
import process from "node:process";
import { test } from "node:test";
import fc from "fast-check";
import { usage } from "../../mod.ts";
import {
  cli,
  commitAll,
  git,
  put,
  read,
  rules,
  SEEDED,
  skillsAt,
  snapshot,
  tree,
} from "../support.ts";
import {
  converse,
  edits,
  fails,
  invokes,
  prompt,
  READ,
  reads,
  runs,
  suggests,
} from "../transcripts.ts";

const NAMES = ["deploy", "idle", "pdf", "zoo"];

const openedOnce = (name) => ({ name, uses: 1, suggested: 0, followed: 0 });

function setUp() {
  const HOME = process.env.HOME = tree();
  const cwd = tree({
    ".git/": "",
    "src/": "",
    ...skillsAt(...NAMES.map((name) => `.agents/skills/${name}`)),
  });
  return {
    HOME,
    cwd,
    file: (name) => `${cwd}/.agents/skills/${name}/SKILL.md`,
    counts(options) {
      const { conversations, skills, diagnostics } = usage([], {
        cwd,
        ...options,
      });
      const used = skills.filter(({ uses, suggested }) => uses + suggested > 0);
      assert.deepEqual(diagnostics, []);
      return {
        conversations,
        used: used.map(({ name, uses, suggested, followed }) => (
          { name, uses, suggested, followed }
        )),
      };
    },
  };
}

test("a lock that does not parse is named once", () => {
  const { cwd } = setUp();
  put(cwd, { "skills-lock.json": "{" });
  const result = usage([], { cwd });
  assert.deepEqual(rules(result), ["unreadable"]);
  assert.equal(result.conversations, 0);
  assert.ok(
    result.skills.every(({ uses, suggested }) => uses + suggested === 0),
  );
});

for (const harness of READ) {
  test(`${harness}: reads, the skill tool and suggestions count, each once`, () => {
    const { HOME, cwd, file, counts } = setUp();
    const steps = [
      prompt(),
      suggests("deploy"),
      reads(file("deploy")),
      reads(file("deploy")),
      prompt(),
      suggests("zoo"),
      invokes("pdf"),
      runs(
        "grep -il zoo .agents/skills/*/SKILL.md; cat .agents/skills/*/SKILL.md; rg x .agents/skills/idle/SKILL.md",
      ),
      fails(`cat ${file("idle")}`, "Permission denied"),
      prompt(),
      reads(file("idle")),
      edits(file("idle")),
    ];
    const path = converse(HOME, harness, cwd, steps, { id: "first" });
    converse(HOME, harness, `${cwd}/src`, [
      prompt(),
      runs("cd .. && head -50 .agents/skills/deploy/SKILL.md"),
    ]);
    converse(HOME, harness, `${cwd}-other`, [prompt(), invokes("zoo")]);
    fs.appendFileSync(path, '{"type":"half-writ');
    const before = snapshot(HOME);
    const expected = {
      conversations: 2,
      used: [
        { name: "deploy", uses: 2, suggested: 1, followed: 1 },
        openedOnce("pdf"),
        { name: "zoo", uses: 0, suggested: 1, followed: 0 },
      ],
    };
    assert.deepEqual(counts(), expected);
    assert.deepEqual(counts({ allProjects: true }), {
      conversations: 3,
      used: [
        { name: "deploy", uses: 2, suggested: 1, followed: 1 },
        openedOnce("pdf"),
        { name: "zoo", uses: 1, suggested: 1, followed: 0 },
      ],
    });
    assert.deepEqual(
      counts({ harness: READ.filter((other) => other !== harness) }),
      { conversations: 0, used: [] },
    );
    assert.deepEqual(snapshot(HOME), before);
    converse(HOME, harness, cwd, steps, { id: "fork", from: "first" });
    assert.deepEqual(counts(), expected);
  });

  test(`${harness}: a file that is not understood gives a diagnostic`, () => {
    for (
      const drift of [
        (text) => text.replace(/"(type|role)":"(?!session)/g, '"$1":"new_'),
        (text) => text.replace("\n", "\n<garbage>\n"),
        () => "\0\0binary",
      ]
    ) {
      const { HOME, cwd, file } = setUp();
      const path = converse(HOME, harness, cwd, [
        prompt(),
        reads(file("deploy")),
      ]);
      fs.writeFileSync(path, drift(read(path)));
      assert.deepEqual(
        usage([], { cwd }).diagnostics.map((found) => found.path),
        [path],
      );
    }
  });
}

test("with nothing understood the command fails, and calls no skill unused", () => {
  const { HOME, cwd } = setUp();
  const shown = (...args) => cli(["usage", ...args], { cwd, env: { HOME } });
  assert.match(
    shown().stdout,
    /^No conversation was found.*\n.*OpenCode, Cursor and Hermes.*\n$/,
  );
  fs.writeFileSync(converse(HOME, "codex", cwd, []), '{"v":2}\n');
  const { code, stdout, stderr } = shown("--unused");
  assert.deepEqual([code, stdout], [1, ""]);
  assert.match(stderr, /rollout-.*Not understood[^]*1 transcript could not/);
  assert.match(shown("--harness=cursor").stderr, /Cursor are not read/);
});

test("a tool whose input has changed, and a line over the limit, are reported", () => {
  const { HOME, cwd, file } = setUp();
  const path = converse(HOME, "claude-code", cwd, [
    prompt(),
    reads(file("deploy")),
    runs("ls", "x".repeat(17 * 2 ** 20)),
    invokes("pdf"),
  ]);
  const result = () => usage([], { cwd });
  assert.match(
    result().diagnostics[0].message,
    /line 6 is over the limit of 16 MiB/,
  );
  assert.deepEqual(result().skills.map(({ uses }) => uses), [1, 1, 0, 0]);
  fs.writeFileSync(path, read(path).replace("file_path", "target"));
  assert.match(
    result().diagnostics[0].message,
    /a call of Read has no file_path/,
  );
});

test("a transcript reads the same with any line ends, and cut at any byte", () => {
  const { HOME, cwd, file, counts } = setUp();
  const path = converse(HOME, "pi", cwd, [
    prompt("я".repeat(150_000)),
    reads(file("deploy")),
    prompt("я".repeat(50)),
  ]);
  const text = read(path);
  fc.assert(
    fc.property(
      fc.constantFrom("", "\ufeff"),
      fc.constantFrom("\n", "\r\n", "\n\n"),
      fc.nat(150),
      (bom, end, cut) => {
        const bytes = new TextEncoder().encode(
          bom + text.replaceAll("\n", end),
        );
        fs.writeFileSync(path, bytes.subarray(0, bytes.length - cut));
        assert.deepEqual(counts(), {
          conversations: 1,
          used: [openedOnce("deploy")],
        });
      },
    ),
    { ...SEEDED, numRuns: 60 },
  );
});

test("a subagent belongs to its conversation, and a typed command counts", () => {
  const { HOME, cwd, counts } = setUp();
  const path = converse(HOME, "claude-code", cwd, [
    prompt("<command-name>/deploy</command-name>"),
    prompt("<command-name>/clear</command-name>"),
  ], { id: "main" });
  const inner = converse(tree(), "claude-code", cwd, [
    prompt(),
    invokes("deploy"),
    invokes("pdf"),
  ], { id: "main", start: 1e12 });
  put(path.slice(0, -".jsonl".length), {
    "subagents/agent-a.jsonl": read(inner),
  });
  assert.deepEqual(counts(), {
    conversations: 1,
    used: [openedOnce("deploy"), openedOnce("pdf")],
  });
});

test("uses in worktrees, of plugins and under a moved home count, within --since", () => {
  const { HOME, cwd } = setUp();
  fs.rmSync(`${cwd}/.git`, { recursive: true });
  const linked = `${tree()}/linked`;
  git(commitAll(cwd), "worktree", "add", "-q", linked);
  const CODEX_HOME = `${tree()}/.codex`;
  put(CODEX_HOME, {
    ...skillsAt("plugins/cache/mk/plug/2/skills/extra"),
    "config.toml": '[plugins."plug@mk"]\nenabled = true',
  });
  const lately = Date.now() - 8 * 24 * 3600_000;
  converse(`${CODEX_HOME}/..`, "codex", linked, [
    prompt(),
    reads(".agents/skills/pdf/SKILL.md"),
    reads(`${CODEX_HOME}/plugins/cache/mk/plug/1/skills/extra/SKILL.md`),
  ], { start: lately });
  converse(HOME, "claude-code", cwd, [prompt(), invokes("zoo")], {
    start: Date.UTC(2020, 0, 1),
  });
  const used = (from, ...args) =>
    JSON.parse(
      cli(["usage", "--format=json", ...args], {
        cwd: from,
        env: { HOME, CODEX_HOME },
      }).stdout,
    ).skills.filter(({ uses }) => uses > 0);
  for (const from of [cwd, linked]) {
    assert.deepEqual(used(from).map(({ name }) => name), [
      "pdf",
      "plug:extra",
      "zoo",
    ]);
  }
  for (const since of ["2w", "2021-01-01"]) {
    assert.deepEqual(used(cwd, "--since", since).map(({ name }) => name), [
      "pdf",
      "plug:extra",
    ]);
  }
  assert.deepEqual(used(cwd, "--since=7d"), []);
  const [{ lastUsed, weeks }] = used(cwd);
  assert.equal(lastUsed, new Date(lately + 1000).toISOString());
  assert.deepEqual(weeks, [0, 0, 0, 0, 0, 0, 1, 0]);
  assert.equal(cli(["usage", "--since=lately"], { cwd }).code, 2);
});

test("the report has the period and what to do, and no prompt", () => {
  const { HOME, cwd, file } = setUp();
  for (const harness of READ.slice(0, 3)) {
    converse(HOME, harness, cwd, [
      prompt(),
      suggests("zoo"),
      reads(file("pdf")),
      prompt(),
      suggests("deploy"),
      reads(file("deploy")),
    ], { start: Date.now() - 9000 });
  }
  const shown = (...args) =>
    cli(["usage", ...args], { cwd, env: { HOME } }).stdout;
  assert.match(shown(), /^deploy +3 +\d{4}-\d\d-\d\d +·{7}█ +3 +3$/m);
  assert.match(
    shown(),
    /3 conversations in this project, from \d[^]*after 30 days[^]*Never used \(.*\), from \d.*: 2 skills, about \d+ tokens.*\n.*2 of 4.*\n +idle, zoo\n[^]*ignored \(1\): zoo[^]*without a suggestion \(1\): pdf/,
  );
  assert.equal(shown("--unused"), "idle\nzoo\n");
  assert.doesNotMatch(shown() + shown("--format=json"), /PRIVATE/);
});

test("a long output of any characters is read, with what follows it", () => {
  const piece = fc.array(
    fc.constantFrom('"', "\\", "\n", "\x01", "я", "😀", "plain text"),
    { minLength: 1, maxLength: 9 },
  );
  fc.assert(
    fc.property(piece, (pieces) => {
      const { HOME, cwd, counts } = setUp();
      const long = pieces.join("").repeat(9000);
      converse(HOME, "qwen", cwd, [
        prompt(long),
        suggests("pdf"),
        runs("cat .agents/skills/pdf/SKILL.md", long),
      ]);
      assert.deepEqual(counts(), {
        conversations: 1,
        used: [{ name: "pdf", uses: 1, suggested: 1, followed: 1 }],
      });
    }),
    { ...SEEDED, numRuns: 40 },
  );
});

test("a copy of a skill counts, and a namesake in another kind of folder does not", () => {
  const { HOME, cwd, counts } = setUp();
  converse(HOME, "claude-code", cwd, [
    prompt(),
    reads(`${HOME}/gone/.agents/skills/deploy/SKILL.md`),
    reads(`${cwd}/fixtures/pdf/SKILL.md`),
  ]);
  assert.deepEqual(counts(), {
    conversations: 1,
    used: [openedOnce("deploy")],
  });
});

test("a command that prints three skills uses them, and one that prints four does not", () => {
  const { HOME, cwd, file, counts } = setUp();
  const cat = (names) => [prompt(), runs(`cat ${names.map(file).join(" ")}`)];
  converse(HOME, "claude-code", cwd, cat(NAMES));
  assert.deepEqual(counts(), { conversations: 1, used: [] });
  converse(HOME, "claude-code", cwd, cat(NAMES.slice(1)));
  assert.deepEqual(counts(), {
    conversations: 2,
    used: [openedOnce("idle"), openedOnce("pdf"), openedOnce("zoo")],
  });
});
