// What skillcat believes of a harness's own listing is what its model gets.
import assert from "node:assert/strict";
import fs from "node:fs";
import { lint } from "../../../mod.ts";
import { put, read, skill, skillsAt, tree } from "../../support.ts";
import { scenario } from "../conversation.ts";

const SWITCH_OFF = {
  "claude-code": ({ project }) => {
    put(project, {
      ...skillsAt(".claude/skills/unwanted-too"),
      ".claude/settings.json": JSON.stringify({
        skillOverrides: {
          "unwanted": "off",
          "unwanted-too": "user-invocable-only",
        },
      }),
    });
  },
  "codex": ({ project, HOME }) => {
    fs.appendFileSync(
      `${HOME}/.codex/config.toml`,
      '[[skills.config]]\nname = "unwanted"\nenabled = false\n',
    );
    put(project, {
      ...skillsAt(".agents/skills/unwanted-too"),
      ".agents/skills/unwanted-too/agents/openai.yaml":
        "policy:\n  allow_implicit_invocation: false\n",
    });
  },
};

for (const [name, switchOff] of Object.entries(SWITCH_OFF)) {
  scenario(name, "a disabled skill never reaches the model", async (at) => {
    put(at.project, skillsAt(".agents/skills/kept", ".agents/skills/unwanted"));
    await at.skillcat("install", name);
    assert.ok((await at.turn("first-prompt")).includes("- unwanted: Works"));
    switchOff(at);
    const request = await at.turn("second-prompt", { isNew: true });
    assert.ok(request.includes("- kept: Works as"));
    assert.ok(!request.includes("unwanted"));
  });
}

const ADD_PLUGIN = {
  "claude-code": (
    market,
  ) => [["plugin", "marketplace", "add", market], [
    "plugin",
    "install",
    "plug@mk",
  ]],
  "codex": (
    market,
  ) => [["plugin", "marketplace", "add", market], ["plugin", "add", "plug@mk"]],
  "gemini": (
    market,
  ) => [["extensions", "install", `${market}/plug`, "--consent"]],
};

for (const [name, commands] of Object.entries(ADD_PLUGIN)) {
  scenario(
    name,
    "list --harness names a plugin's skill as the model sees it",
    async (at) => {
      const manifest = JSON.stringify({ name: "plug", version: "1.0.0" });
      const market = tree({
        ".claude-plugin/marketplace.json": JSON.stringify({
          name: "mk",
          owner: { name: "test" },
          plugins: [{ name: "plug", source: "./plug" }],
        }),
        "plug/.claude-plugin/plugin.json": manifest,
        "plug/gemini-extension.json": manifest,
        "plug/skills/zoo/SKILL.md": skill("zoo", "Feeds giraffes"),
      });
      for (const args of commands(market)) await at.harness(...args);
      const request = await at.turn("first-prompt");
      const { skills } = JSON.parse(
        await at.skillcat("list", "--harness", name, "--format=json"),
      );
      const zoo = skills.find(({ description }) =>
        description === "Feeds giraffes"
      );
      assert.equal(zoo.listedBy, "harness");
      assert.match(request, new RegExp(`(- |<name>)${zoo.name}[:<]`));
    },
  );
}

scenario(
  "claude-code",
  "lint names the skills of a plugin that do not load",
  async (at) => {
    const folders = ["skills/alpha", "skills/ops/bravo", "skills/ops/delta"];
    for (const cover of [[], ["skills"]]) {
      const plugin = tree({
        ".claude-plugin/plugin.json":
          '{ "name": "plug", "skills": ["./skills/ops/bravo"] }',
        ...skillsAt(...folders, ...cover),
      });
      const request = await at.turn("first-prompt", {
        isNew: true,
        flags: ["--plugin-dir", plugin],
      });
      const lost = lint([], { cwd: plugin, harness: "claude-code" }).diagnostics
        .filter(({ rule }) => rule === "plugin-skill-lost")
        .map(({ path }) => path.slice(plugin.length + 1));
      assert.deepEqual(
        [
          ["alpha", "bravo", "delta"].filter((name) =>
            request.includes(`plug:${name}`)
          ),
          lost,
        ],
        cover.length > 0
          ? [["bravo"], ["skills/SKILL.md"]]
          : [["alpha", "bravo"], ["skills/ops/delta/SKILL.md"]],
      );
    }
  },
);

scenario(
  "claude-code",
  "a skill's hook has CLAUDE_PLUGIN_ROOT, and no CLAUDE_SKILL_DIR",
  async (at) => {
    const command = 'echo "${CLAUDE_SKILL_DIR}:${CLAUDE_PLUGIN_ROOT}" > ~/seen';
    const hooks =
      `hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: ${command}\n`;
    put(at.project, {
      ".claude/skills/guard/SKILL.md": skill("guard", "Guards the work", hooks),
    });
    await at.turn("/guard");
    assert.equal(
      read(at.HOME, "seen"),
      `:${at.project}/.claude/skills/guard\n`,
    );
  },
);
