// What the hook leaves to the harness, and what the harness forbids.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  cli,
  injected,
  listedIn,
  run,
  skill,
  skillsAt,
  tree,
} from "../support.ts";

const hook = (name, cwd, args, { prompt, env } = {}) =>
  injected(run(`hooks/${name}.ts`, args, {
    input: JSON.stringify({ cwd, prompt }),
    env,
  }));

const inClaude = (settings) => ({
  ".claude/settings.json": JSON.stringify(settings),
});

for (
  const [rule, left] of [
    ["Skill(wipe)", ["keep", "wipe-cache"]],
    ["Skill(/wipe)", ["keep", "wipe-cache"]],
    ["Skill(wipe *)", ["keep"]],
    ["Skill(wipe:*)", ["keep"]],
    ["Skill(wipe*)", ["keep", "wipe", "wipe-cache"]],
    ["Bash(wipe)", ["keep", "wipe", "wipe-cache"]],
    ["Skill", []],
  ]
) {
  test(`with ${rule} denied in Claude Code, ${left.join(", ") || "nothing"} is listed or pointed at`, () => {
    const cwd = tree({
      ...skillsAt(
        ...["keep", "wipe", "wipe-cache"].map((name) =>
          `.claude/skills/${name}`
        ),
      ),
      ...inClaude({ permissions: { deny: [rule] } }),
    });
    const text = hook("claude-code", cwd, ["--suggest"], {
      prompt: "use the wipe skill",
    });
    assert.deepEqual(listedIn(text), left);
    assert.equal(/^\d\. wipe:/m.test(text), left.includes("wipe"));
  });
}

function manySkills(dir, count, length) {
  return Object.fromEntries(Array.from({ length: count }, (_, at) => [
    `${dir}/s${at}/SKILL.md`,
    skill(`s${at}`, "x".repeat(length)),
  ]));
}

test("--skip-native leaves skills to Claude Code only while its smallest model has room", () => {
  const listed = (count, settings = {}, env = {}) => {
    const cwd = tree({
      ...manySkills(".claude/skills", count, 250),
      ...inClaude(settings),
    });
    return listedIn(hook("claude-code", cwd, ["--skip-native"], { env }))
      .length;
  };
  assert.equal(listed(5), 0);
  assert.equal(listed(7), 7);
  assert.equal(listed(20, { disableBundledSkills: true }), 0);
  assert.equal(listed(20, { skillListingBudgetFraction: 0.02 }), 0);
  assert.equal(listed(5, {}, { SLASH_COMMAND_TOOL_CHAR_BUDGET: "1" }), 5);
});

test("--skip-native counts the markup of Copilot CLI's list", () => {
  const listed = (count) =>
    listedIn(
      hook("copilot", tree(manySkills(".agents/skills", count, 20)), [
        "--skip-native",
      ]),
    ).length;
  assert.deepEqual([listed(100), listed(130)], [0, 130]);
});

test("--skip-native keeps a skill that pi may drop for an ignore file", () => {
  const cwd = tree({
    ...skillsAt(".agents/skills/local/mine", ".agents/skills/shared"),
    ".agents/skills/local/.gitignore": "*\n",
  });
  const { stdout } = cli(["hook", "pi", "--skip-native", "--recursive"], {
    cwd,
  });
  assert.deepEqual(listedIn(stdout), ["mine"]);
});
