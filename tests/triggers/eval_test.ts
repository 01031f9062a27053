import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { evaluate } from "../../mod.ts";
import { cli, put, rules, SEEDED, skill, skillsDir, tree } from "../support.ts";

const [DEPLOY_PROMPT, PDF_PROMPT] = [
  "roll back the release in production",
  "merge these PDF documents",
];

function withTests(tests, name = "triggers.json") {
  const dir = skillsDir({
    deploy: "How to ship a release to production and roll it back",
    pdf: "Fills and merges PDF documents",
  });
  put(dir, {
    [`deploy/evals/${name}`]: typeof tests === "string"
      ? tests
      : JSON.stringify(tests),
    "deploy/evals/notes.md": "",
  });
  return dir;
}

const USUAL = [{ query: DEPLOY_PROMPT, should_trigger: true }, {
  query: PDF_PROMPT,
  should_trigger: false,
}];
const CASES = [
  {
    skill: "deploy",
    prompt: DEPLOY_PROMPT,
    shouldTrigger: true,
    suggested: ["deploy"],
    reason: "guess",
    passed: true,
  },
  {
    skill: "deploy",
    prompt: PDF_PROMPT,
    shouldTrigger: false,
    suggested: ["pdf"],
    passed: true,
  },
];

test("each shape of test file gives the same cases", () => {
  for (
    const tests of [
      USUAL,
      { queries: USUAL },
      { evals: USUAL },
      { cases: USUAL },
      {
        queries: [{ q: DEPLOY_PROMPT, expect: "trigger" }, {
          q: PDF_PROMPT,
          expect: "skip",
        }],
      },
      {
        trigger: {
          positive: [{ prompt: DEPLOY_PROMPT }],
          negative: [{ prompt: PDF_PROMPT }],
        },
      },
      [{ question: DEPLOY_PROMPT, expected_skill: "deploy" }, {
        question: PDF_PROMPT,
        expected_skill: "absent",
      }],
    ]
  ) {
    assert.deepEqual(evaluate(withTests(tests)), {
      recall: 1,
      quiet: 1,
      byPhrase: 0,
      byGuess: 1,
      cases: CASES,
      thefts: [],
      diagnostics: [],
    });
  }
  const { cases, quiet } = evaluate(
    withTests(
      { evals: [{ prompt: DEPLOY_PROMPT, expected_output: "Done" }] },
      "evals.json",
    ),
  );
  assert.deepEqual([cases, quiet], [[CASES[0]], null]);
});

test("expected_skill may name a sibling, or expect no skill at all", () => {
  const tests = [{ question: PDF_PROMPT, expected_skill: "pdf" }, {
    question: PDF_PROMPT,
    expected_skill: null,
  }, { question: "thanks", expected_skill: null }];
  assert.deepEqual(
    evaluate(withTests(tests)).cases.map((
      { skill, passed },
    ) => [skill, passed]),
    [["pdf", true], ["deploy", false], ["deploy", true]],
  );
});

test("a test file reads the same however it is saved", () => {
  fc.assert(
    fc.property(
      fc.constantFrom("", "\ufeff"),
      fc.constantFrom("\n", "\r\n"),
      fc.constantFrom(0, 2, "\t"),
      fc.boolean(),
      fc.string({ unit: "grapheme" }),
      (bom, end, indent, isEnded, text) => {
        const json = JSON.stringify(
          [{ query: `x${text}`, should_trigger: false }],
          null,
          indent,
        );
        const { cases } = evaluate(
          withTests(bom + json.replaceAll("\n", end) + (isEnded ? end : "")),
        );
        assert.deepEqual(cases.map(({ prompt }) => prompt), [`x${text}`]);
      },
    ),
    { ...SEEDED, numRuns: 60 },
  );
});

test("a file of another shape, or broken JSON, is reported and gives no cases", () => {
  for (
    const [tests, reason] of [
      ["[{", /Cannot parse/],
      ["", /no list of cases/],
      [{ name: "x" }, /no list of cases/],
      [[USUAL[0], { query: PDF_PROMPT }], /case 2 has no "should_trigger"/],
      [[{ query: PDF_PROMPT, should_trigger: "no" }], /true or false/],
      [[{ should_trigger: true }], /case 1 has no "query"/],
      [Array(10_001).fill(USUAL[0]), /limit of 10,000 cases/],
    ]
  ) {
    const { cases, diagnostics: [{ path, message }] } = evaluate(
      withTests(tests),
    );
    assert.ok(
      cases.length === 0 && path.endsWith("deploy/evals/triggers.json"),
    );
    assert.match(message, reason);
  }
});

test("a broken test file fails the command unless it is ignored, and the others still run", () => {
  const dir = withTests(USUAL);
  put(dir, { "pdf/evals/other.json": "{" });
  const { code, stdout, stderr } = cli(["eval", dir]);
  assert.equal(code, 1);
  assert.match(stdout, /Recall: 100/);
  assert.match(stderr, /other\.json.*Not read/);
  assert.equal(cli(["eval", dir, "--ignore=**/other.json"]).code, 0);
});

test("a hidden skill's tests are skipped with a warning, and with none left eval fails and shows how to write one", () => {
  const dir = withTests(USUAL);
  put(dir, {
    "deploy/SKILL.md": skill(
      "deploy",
      "Ships",
      "disable-model-invocation: true\n",
    ),
  });
  assert.deepEqual(rules(evaluate(dir)), ["triggers-skipped"]);
  const { code, stdout, stderr } = cli(["eval", dir]);
  assert.deepEqual([code, stdout], [1, ""]);
  assert.match(stderr, /evals\/triggers\.json[^]*"should_trigger": true/);
});

test("the report has the figures, the failures and the thieves, and can be a gate", () => {
  const dir = withTests([...USUAL, {
    query: PDF_PROMPT,
    should_trigger: true,
  }]);
  const { code, stdout } = cli(["eval", dir]);
  assert.equal(code, 0);
  assert.match(
    stdout,
    /deploy: "merge these PDF documents" got pdf[^]*pdf came first for 1 prompt of deploy/,
  );
  assert.match(
    stdout,
    /Recall: 50.0% \(1 of 2\)\nCorrectly quiet: 100.0% \(1 of 1\)\n.*guess alone: 1\n.*not a model/,
  );
  const exit = (...args) => cli(["eval", dir, ...args]).code;
  assert.equal(exit("--min-recall=0.5", "--min-quiet=100%"), 0);
  assert.equal(exit("--min-recall=51%"), 1);
  assert.equal(exit("--min-recall=85"), 2);
  assert.equal(exit("--skill=pdf"), 1);
  assert.equal(exit("--skill=pfd"), 2);
  assert.deepEqual(
    JSON.parse(cli(["eval", dir, "--format=json"]).stdout),
    evaluate(dir),
  );
  assert.equal(cli(["eval", withTests([USUAL[0]]), "--min-quiet=0.1"]).code, 1);
});

test("filler in place of a description lowers the result", () => {
  const dir = withTests(USUAL);
  put(dir, {
    "deploy/SKILL.md": skill("deploy", "A helpful skill for many tasks"),
  });
  assert.equal(evaluate(dir, { skill: "deploy" }).recall, 0);
});

test("personal skills play no part in a project's result", () => {
  const cwd = tree({
    "skillcat.json": JSON.stringify({ dirs: [withTests(USUAL)] }),
  });
  const HOME = skillsDir(
    { rival: "How to roll back a release in production" },
    ".agents/skills/",
  );
  assert.deepEqual(
    JSON.parse(cli(["eval", "--format=json"], { cwd, env: { HOME } }).stdout)
      .cases,
    CASES,
  );
});
