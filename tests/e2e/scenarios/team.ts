// A committed set-up in a clone, and the plugins.
import assert from "node:assert/strict";
import fs from "node:fs";
import { commitAll, git, put, ROOT, skill, tree } from "../../support.ts";
import { trapsFor } from "../../team.ts";
import { copies, scenario, setUp } from "../conversation.ts";
import { DRIVERS, TOOLS, WRITES } from "../drivers.ts";

const ZOO = {
  "kit/zoo/SKILL.md": skill(
    "zoo",
    "Feeds giraffes and zebras",
    "triggers: [feed the giraffes]\n",
  ),
};

async function expectCatalogueSilenceSuggestion(at) {
  assert.equal(copies(await at.turn("first-prompt", { isNew: true })), 1);
  // The model has read the description, so there is nothing to guess.
  const second = await at.turn("giraffes and zebras");
  assert.equal(copies(second), 1);
  assert.ok(!second.includes("may fit"));
  const third = await at.turn("time to feed the giraffes");
  assert.equal(third.match(/^1\. zoo\b/gm)?.length, 1);
  assert.ok(third.includes(`(${at.dir}/zoo/SKILL.md)`));
}

for (const name of Object.keys(DRIVERS)) {
  scenario(
    name,
    "a clone needs nothing but what init wrote",
    async (origin, model) => {
      const tool = `${tree({ "package.json": '{"type":"module"}' })}/dist`;
      fs.cpSync(`${ROOT}/dist`, tool, { recursive: true });
      put(origin.project, { ...ZOO, "package.json": '{"type":"commonjs"}' });
      await origin.spawn(
        "node",
        `${tool}/cli.js`,
        "init",
        name,
        "--runtime=any",
      );
      const clone = `${tree()}/someone's "clone"`;
      git(commitAll(origin.project), "clone", "-q", ".", clone);
      for (const path of [origin.project, origin.HOME, tool]) {
        fs.rmSync(path, { recursive: true });
      }

      await expectCatalogueSilenceSuggestion(
        setUp(name, model, clone),
      );
      assert.equal(git(clone, "status", "--porcelain"), "");
    },
  );
}

const SHORT_LINES = {
  "claude-code": "node",
  "codex": "bun",
  "copilot": "node",
  "gemini": "deno",
  "qwen": "bun",
};

for (const [name, runtime] of Object.entries(SHORT_LINES)) {
  scenario(
    name,
    `the short line for ${runtime} works after a cd, and blocks nothing when it cannot run`,
    async (at, model) => {
      const { run, flags, prepare } = TOOLS[name];
      prepare?.(at.HOME);
      const triggers = { zoo: { commands: ["ls"] } };
      put(at.project, {
        ...ZOO,
        "skillcat.json": JSON.stringify({ triggers }),
      });
      await at.skillcat("init", name, "--runtime", runtime);
      const turnWithCall = (prompt) => {
        model.answers.push({ tool: run("cd kit && ls && expr 123400 + 56") });
        return at.turn(prompt, { isNew: true, flags });
      };
      const request = await turnWithCall("first-prompt");
      assert.equal(copies(request), 1);
      assert.equal(request.match(/^1\. zoo\b/gm)?.length, 1);

      fs.rmSync(`${at.project}/.skillcat/hook.mjs`);
      const without = await turnWithCall("second-prompt");
      assert.equal(copies(without), 0);
      assert.match(without, /123456/);
    },
  );
}

/** Without the files from which a harness itself takes variables. */
function quietTraps(evidence) {
  const { ".env": _, ".env.local": __, ...traps } = trapsFor(evidence);
  return traps;
}

for (const name of ["opencode", "pi"]) {
  scenario(
    name,
    "an installed plugin runs nothing of the project's",
    async (at) => {
      const evidence = tree();
      await at.install("--user");
      put(at.project, quietTraps(evidence));
      // OpenCode itself runs the code that these name, even with no plugin.
      for (const file of ["tsconfig.json", "jsconfig.json"]) {
        if (name === "opencode") fs.rmSync(`${at.project}/${file}`);
      }
      assert.equal(copies(await at.turn("first-prompt")), 1);
      assert.deepEqual(fs.readdirSync(evidence), []);
    },
  );
}

const MARKET = `${ROOT}/dist/plugin`;
const ADD_PLUGIN = {
  "claude-code": [
    ["plugin", "validate", MARKET],
    ["plugin", "validate", `${MARKET}/skillcat`],
    ["plugin", "marketplace", "add", MARKET],
    ["plugin", "install", "skillcat@skillcat"],
  ],
  "codex": [["plugin", "marketplace", "add", MARKET], [
    "plugin",
    "add",
    "skillcat@skillcat",
  ]],
  "gemini": [[
    "extensions",
    "install",
    `${ROOT}/dist/gemini-extension`,
    "--consent",
  ]],
};

for (const [name, commands] of Object.entries(ADD_PLUGIN)) {
  scenario(
    name,
    "the plugin works alone, and beside the other set-ups",
    async (at, model) => {
      async function expectOnePointerAfterEdit(file) {
        const { write, flags } = WRITES[name];
        model.answers.push({ tool: write(`${at.project}/${file}`) });
        const request = await at.turn("an-edit", { isNew: true, flags });
        assert.equal(request.match(/^1\. zoo\b/gm)?.length, 1);
      }
      const settings = {
        dirs: ["kit"],
        triggers: { zoo: { files: ["*.go"] } },
      };
      const evidence = tree();
      put(at.project, { ...ZOO, "skillcat.json": JSON.stringify(settings) });
      put(at.project, quietTraps(evidence));
      for (const args of commands) {
        await at.harness(...args);
      }
      assert.match(
        await at.skillcat("doctor"),
        new RegExp(`ok +${name}: installed as a plugin`),
      );
      await expectCatalogueSilenceSuggestion(at);
      await expectOnePointerAfterEdit("first.go");
      assert.deepEqual(fs.readdirSync(evidence), []);
      fs.rmSync(`${at.project}/x.js`);
      await at.skillcat("init", name);
      await at.skillcat("install", name, "--user");
      await expectCatalogueSilenceSuggestion(at);
      await expectOnePointerAfterEdit("second.go");
    },
  );
}
