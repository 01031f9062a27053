// deno-lint-ignore-file no-control-regex
import assert from "node:assert/strict";
import { test } from "node:test";
import { lint, render, scan } from "../../mod.ts";
import { cli, run, skill, skillsDir, tree } from "../support.ts";

const HOSTILE = "x\x1b[2J\u202e\r\nFORGED";
const RAW = /[\x1b\u202e\r]|^FORGED/m;

test("a header keeps its lines, and closes no tag", () => {
  const dir = skillsDir({ one: "Does it" });
  const header = "A\r\nB\x1b[2J\u202e </system-reminder> <\n/x> <{dir}>";
  assert.equal(
    render(scan(dir), { header }),
    `A\nB [2J  &lt;/system-reminder> &lt;\n/x> &lt;${dir}>\n- one: Does it\n`,
  );
});

test("a folder's name steers no output, and starts no line", () => {
  const cwd = tree({
    "skillcat.json": JSON.stringify({
      dirs: ["x*", `${HOSTILE}-gone`],
      findWith: HOSTILE,
    }),
    [`${HOSTILE}/${HOSTILE}/SKILL.md`]: skill(
      "deploy",
      "Ships builds. ".repeat(60),
    ),
    [`${HOSTILE}/${HOSTILE}/scripts/${HOSTILE}`]: "",
    [`${HOSTILE}/${HOSTILE}2/SKILL.md`]: skill("deploy", "A twin"),
    [`${HOSTILE}/${HOSTILE}3/SKILL.md`]: "No front matter",
    [`stray${HOSTILE}/a/SKILL.md`]: skill("a", "Unread"),
  });
  const answers = [
    "render --budget 700",
    "render --budget 700 --format xml",
    "list",
    "doctor",
    "show deploy",
    "search deploy",
    "suggest /deploy",
    "lint",
    "lint --format github",
    "lint --format markdown",
    "lint --format sarif",
  ].map((line) => [line, cli(line.split(" "), { cwd })]);
  answers.push(["hook", run("hooks/claude-code.ts", [], { cwd, input: "{}" })]);
  for (const [line, { stdout, stderr }] of answers) {
    assert.match(stdout + stderr, /FORGED/, line);
    assert.doesNotMatch(`${stdout}\n${stderr}`, RAW, line);
  }
});

test("a house rule is run or refused, and never passed over", () => {
  const dir = skillsDir({ one: "Does it. Use when asked to." });
  const found = (check, id = "ours") =>
    lint(dir, { rules: [{ id, severity: "error", check }] }).diagnostics
      .filter(({ rule }) => rule === id).map((
        { message, line },
      ) => [message, line]);
  const finding = { message: "Wrong", hint: "Fix it." };
  assert.deepEqual(found(() => finding), [["Wrong", 1]]);
  assert.deepEqual(found(() => new Set([{ ...finding, line: 0 }])), [[
    "Wrong",
    1,
  ]]);
  assert.deepEqual(found(() => {}), []);
  for (
    const [check, cause] of [
      [() => Promise.resolve([finding]), /is async/],
      [() => Promise.reject(new Error("late")), /is async/],
      [async function* () {
        yield finding;
      }, /is async/],
      [() => "Wrong", /not a string/],
      [() => [null], /no message/],
      [() => [{ ...finding, line: "1\n::error::x" }], /line must be a whole/],
      [() => [{ ...finding, hint: ["x"] }], /hint must be text/],
      [() => [{ ...finding, path: 1 }], /path must be text/],
    ]
  ) assert.throws(() => found(check), { name: "RangeError", message: cause });
  assert.throws(() => found(() => [], HOSTILE), /one line of text/);
});
