// The skills of a repository's plugins.
import assert from "node:assert/strict";
import { relative } from "node:path";
import { test } from "node:test";
import { lint } from "../../mod.ts";
import { skill, skillsAt, tree } from "../support.ts";

const manifest = (folder, more) => ({
  [`${folder}/.claude-plugin/plugin.json`]: JSON.stringify(more, null, 2),
});
function listFindings(files, options, paths = []) {
  const cwd = tree({ ".git/": "", ...files });
  return lint(paths, { cwd, ...options }).diagnostics
    .filter(({ rule }) => /^(?:plugin|skill)-/.test(rule))
    .map(({ severity, path, line, message }) =>
      `${severity} ${relative(cwd, path)}:${line} ${message}`
    );
}

const SALES = {
  ...manifest("plugins/sales", { name: "sales" }),
  ...skillsAt(
    "plugins/sales/skills/quote",
    "plugins/legal/skills/rules",
    "plugins/legal/skills/sales",
  ),
  "plugins/sales/commands/close.md": "",
  "plugins/sales/agents/scout.md": "",
};
const saying = (body) => ({
  ...SALES,
  "plugins/legal/skills/review/SKILL.md": skill(
    "review",
    "Reviews a contract",
    "",
    body,
  ),
});

test("a skill that a plugin of this repository lacks is a warning, though another plugin has it", () => {
  const expected = [
    'warning plugins/legal/skills/review/SKILL.md:5 The plugin sales has no skill named "rules"',
  ];
  for (
    const body of [
      "Follow `sales:rules`.",
      "Run /sales:rules.",
      "See sales:rules",
    ]
  ) {
    assert.deepEqual(listFindings(saying(body)), expected, body);
    assert.deepEqual(
      listFindings(saying(body), {}, "plugins/legal/skills"),
      expected,
    );
  }
});

test("its skills, commands and subagents pass, as do other plugins and scripts", () => {
  for (
    const body of [
      "Use `sales:quote`, `/sales:close` and `sales:scout`.",
      "Use `other:rules`, or `sales:rules` if it is installed.",
      "Run `npm run sales:build`, and any `sales:do-*`.",
      "Find `sales:https://a.b`.",
      "Yearly sales: rules apply.",
    ]
  ) assert.deepEqual(listFindings(saying(body)), [], body);
});

test("a path into a sibling's folder is a warning", () => {
  const body = "Read `${CLAUDE_PLUGIN_ROOT}/skills/terms/references/a.md`.";
  assert.match(listFindings(saying(body)).join(), /^warning .*named "terms"$/);
  assert.deepEqual(listFindings(saying(body.replace("terms", "rules"))), []);
});

const NESTED = skillsAt("skills/ship", "skills/ops/logs", "skills/ops/keys");
const listing = (...skills) => ({ ...NESTED, ...manifest(".", { skills }) });
const CLAUDE = { harness: "claude-code" };

test("an entry must lead to a skill's folder, or to a directory of them", () => {
  assert.deepEqual(listFindings(listing("./skills/ops", "./skills/ship/")), []);
  assert.deepEqual(
    listFindings(
      listing("./skills/logs", "./skills/ship/SKILL.md", "skills/ops"),
    ),
    [
      `3 The entry "./skills/logs" leads to no skill's folder`,
      `4 The entry "./skills/ship/SKILL.md" leads to no skill's folder`,
      `5 The entry "skills/ops" lacks ./, so Claude Code refuses the plugin`,
    ].map((text) => `warning .claude-plugin/plugin.json:${text}`),
  );
  assert.deepEqual(listFindings(listing("./gone"), {}, "skills/ship"), []);
  assert.deepEqual(
    listFindings({
      ...NESTED,
      ".cursor-plugin/plugin.json": '{ "skills": "skills" }',
    }),
    [],
  );
});

test("for Claude Code, a nested skill must be listed, by the manifest or the marketplace", () => {
  const files = listing("./skills/ops/logs");
  assert.deepEqual(listFindings(files), []);
  assert.match(
    listFindings(files, CLAUDE).join(),
    /^warning skills\/ops\/keys\/[^,]*$/,
  );
  const market = { plugins: [{ source: "./", skills: ["./skills/ops/keys"] }] };
  assert.deepEqual(
    listFindings({
      ...files,
      ".claude-plugin/marketplace.json": JSON.stringify(market),
    }, CLAUDE),
    [],
  );
});

test("a SKILL.md in a plugin's skills/ hides those below it", () => {
  const alone = {
    ...manifest("plugins/kit", {}),
    ...skillsAt("plugins/kit/skills"),
  };
  assert.deepEqual(listFindings(alone), []);
  assert.deepEqual(
    listFindings({ ...alone, ...skillsAt("plugins/kit/skills/ship") }),
    [
      "warning plugins/kit/skills/SKILL.md:1 Claude Code loads this in place of the skills below it",
    ],
  );
});
