// Set-ups that break in ordinary ways, and what doctor says of them.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import {
  injected,
  listedIn,
  put,
  read,
  ROOT,
  run,
  skill,
  skillsAt,
  snapshot,
  tree,
} from "../support.ts";
import { commandsIn, fire, RUNTIME, team } from "../team.ts";

const LOCAL = ".claude/settings.local.json";

test("when its runtime is removed, a hook runs on the one in PATH", () => {
  const { root, HOME, skillcat } = team();
  skillcat("install", "claude-code", "--runtime", RUNTIME);
  put(root, {
    [LOCAL]: read(root, LOCAL).replace(
      /exit 0; \S+/g,
      `exit 0; /gone/${RUNTIME}`,
    ),
  });
  assert.deepEqual(
    listedIn(fire(commandsIn(`${root}/${LOCAL}`)[0], root, { HOME })),
    ["deploy"],
  );
  assert.match(
    skillcat("doctor").stdout,
    /runtime is gone: .* It runs on the \w+ in PATH[^]*Nothing to fix/,
  );
});

test("a hook that was given a directory outlives a rename, and doctor counts its skills", () => {
  const { root, HOME, skillcat, skillcatIn } = team(
    skillsAt("skills/a", "skills/b", "skills/c"),
  );
  fs.rmSync(`${root}/.agents`, { recursive: true });
  skillcat("install", "claude-code", "skills", "--ignore=skills/c");
  const moved = `${tree()}/moved`;
  fs.renameSync(root, moved);
  assert.deepEqual(
    listedIn(
      fire(commandsIn(`${moved}/${LOCAL}`)[0], `${moved}/src/deep`, { HOME }),
    ),
    ["a", "b"],
  );
  fs.rmSync(`${moved}/skills/c`, { recursive: true });
  assert.match(
    skillcatIn(moved, "doctor").stdout,
    /2 skills in the catalogue[^]*It lists 2 skills[^]*Nothing to fix/,
  );
});

const edited = (file, edit) => (root) =>
  put(root, { [file]: edit(read(root, file)) });
const without = (event) => (text) => text.replace(`"${event}"`, '"Other"');

for (
  const [title, name, change, reason] of [
    [
      "disableAllHooks",
      "claude-code",
      (root) => put(root, { [LOCAL]: '{"disableAllHooks":true}' }),
      /disableAllHooks is true in .*local/,
    ],
    [
      "disableAllHooks",
      "qwen",
      (_, HOME) =>
        put(HOME, { ".qwen/settings.json": '{"disableAllHooks":true}' }),
      /disableAllHooks/,
    ],
    [
      "disableAllHooks",
      "copilot",
      (_, HOME) =>
        put(HOME, { ".copilot/settings.json": '{"disableAllHooks":true}' }),
      /disableAllHooks/,
    ],
    ["hooks switched off", "gemini", (_, HOME) =>
      put(HOME, {
        ".gemini/settings.json": '{"hooksConfig":{"enabled":false}}',
      }), /hooksConfig.enabled/],
    [
      "a timeout in seconds",
      "gemini",
      edited(".gemini/settings.json", (text) => text.replace("10000", "10")),
      /milliseconds/,
    ],
    [
      "hooks switched off",
      "codex",
      (root) => put(root, { ".codex/config.toml": "features.hooks = false" }),
      /features.hooks is false/,
    ],
    [
      "no approval",
      "codex",
      (_, HOME) => put(HOME, { ".codex/config.toml": 'model = "x"' }),
      /not approved/,
    ],
    [
      "no entry for a compaction",
      "codex",
      edited(".codex/hooks.json", without("SessionStart")),
      /compaction loses/,
    ],
    [
      "no entry for subagents",
      "codex",
      edited(".codex/hooks.json", without("SubagentStart")),
      /subagents get no/,
    ],
    [
      "no entry for failed calls",
      "claude-code",
      edited(".claude/settings.json", without("PostToolUseFailure")),
      /no entry for PostToolUseFailure[^]*"skillcat init claude-code"/,
    ],
    [
      "no entry for prompts",
      "qwen",
      edited(".qwen/settings.json", without("UserPromptSubmit")),
      /no entry for UserPromptSubmit/,
    ],
    [
      "a comment",
      "claude-code",
      edited(".claude/settings.json", (text) => `// Ours\n${text}`),
      /Remove the comments/,
    ],
    [
      "a lost hook file",
      "pi",
      (root) => fs.rmSync(`${root}/.skillcat/hook.mjs`),
      /hook.mjs is missing\n.*skillcat init/,
    ],
    ["a mistyped rule", "pi", (root) =>
      put(root, {
        "skillcat.json": '{"lint":{"severities":{"secrte":"off"}}}',
      }), /Did you mean "secret"/],
    [
      "a misnamed skill elsewhere",
      "pi",
      (root) => put(root, { "docs/skills/a/skill.md": skill("a", "Ships") }),
      /Rename it to SKILL.md/,
    ],
    [
      "a mistyped directory",
      "pi",
      (root) => put(root, skillsAt(".agent/skills/a")),
      /No hook reads 1 skill in "\.agent\/skills"/,
    ],
  ]
) {
  test(`doctor names ${title} in ${name}, and exits 1`, () => {
    const { root, HOME, skillcat } = team();
    skillcat("init", name);
    assert.equal(skillcat("doctor").code, 0);
    change(root, HOME);
    const { code, stdout } = skillcat("doctor");
    assert.match(stdout, reason);
    assert.equal(code, 1);
  });
}

test("a hand-written entry is recognised, and left alone", () => {
  for (
    const entry of [
      {
        command:
          "npx --no skillcat hook claude-code --lang ru 2>/dev/null || true",
      },
      {
        command:
          'cd "$CLAUDE_PROJECT_DIR" && bun "node_modules/skillcat/dist/hooks/claude-code.js" --lang ru',
      },
      { command: "skillcat", args: ["hook", "claude-code", "--lang", "ru"] },
    ]
  ) {
    const settings = (entry) => ({
      ".claude/settings.json": JSON.stringify({
        hooks: { UserPromptSubmit: [{ hooks: [entry] }] },
      }),
    });
    const { root, skillcat } = team(settings(entry));
    const before = snapshot(root);
    assert.match(
      skillcat("doctor").stdout,
      /- +claude-code: installed by hand[^]*Arguments: --lang ru\n/,
    );
    assert.match(
      skillcat("install", "claude-code").stdout,
      /^Already installed/,
    );
    assert.equal(skillcat("install", "claude-code", "--on-change").code, 1);
    assert.match(skillcat("uninstall", "claude-code").stdout, /hand-written/);
    assert.deepEqual(snapshot(root), before);
    put(root, settings({ command: "skillcat hook claude-code --lnag ru" }));
    assert.match(
      skillcat("doctor").stdout,
      /FIX claude-code[^]*fails on each prompt: Unknown flag/,
    );
  }
});

test("doctor knows the plugin", () => {
  const { HOME, skillcat } = team();
  put(HOME, {
    ".claude/plugins/installed_plugins.json": JSON.stringify({
      plugins: {
        "skillcat@skillcat": [{ installPath: `${ROOT}/dist/plugin/skillcat` }],
      },
    }),
    ".claude/settings.json": '{"enabledPlugins":{"skillcat@skillcat":true}}',
  });
  assert.match(
    skillcat("doctor").stdout,
    /ok +claude-code: installed as a plugin.*\n +It lists 1 skill/,
  );
});

test("install writes through a link whose target does not exist yet, inside a linked folder", () => {
  const { root, skillcat } = team({
    ".claude": { link: "dot/claude" },
    "dot/claude/settings.local.json": { link: "../s.json" },
  });
  skillcat("install", "claude-code");
  assert.match(read(root, "dot/s.json"), /UserPromptSubmit/);
  assert.ok(!fs.existsSync(`${root}/s.json`));
});

test("Copilot CLI's documented event gets the prompt back, with the text after it", () => {
  const input = JSON.stringify({
    sessionId: "s",
    cwd: team().root,
    prompt: "hi",
    transformedPrompt: "<now/>\n\nhi",
  });
  assert.match(
    injected(run("hooks/copilot.ts", [], { input })),
    /^<now\/>\n\nhi\n\n<system_reminder>\nSkills[^]*\n<\/system_reminder>$/,
  );
});

test("a project can switch Codex's hooks on again", () => {
  const { HOME, skillcat } = team({
    ".codex/config.toml": "features.hooks = true",
  });
  put(HOME, { ".codex/config.toml": "features.hooks = false" });
  skillcat("init", "codex");
  const { stdout } = skillcat("doctor");
  assert.match(stdout, /not approved/);
  assert.doesNotMatch(stdout, /features\.hooks/);
});
