// A committed set-up in a clone, and the plugins.
import assert from "node:assert/strict";
import fs from "node:fs";
import { commitAll, git, put, ROOT, skill, tree } from "../../support.ts";
import { copies, scenario, setUp } from "../conversation.ts";
import { DRIVERS } from "../drivers.ts";

const ZOO = { "kit/zoo/SKILL.md": skill("zoo", "Feeds giraffes and zebras") };

async function expectCatalogueSilenceSuggestion(at) {
  assert.equal(copies(await at.turn("first-prompt", { isNew: true })), 1);
  const second = await at.turn("thanks a lot");
  assert.equal(copies(second), 1);
  assert.ok(!second.includes("may fit"));
  const third = await at.turn("time to feed the giraffes");
  assert.equal(
    third.split(`1. zoo: Feeds giraffes and zebras (${at.dir}/zoo/SKILL.md)`)
      .length,
    2,
  );
}

for (const name of Object.keys(DRIVERS)) {
  scenario(
    name,
    "a clone needs nothing but what init wrote",
    async (origin, model) => {
      const tool = `${tree({ "package.json": '{"type":"module"}' })}/dist`;
      fs.cpSync(`${ROOT}/dist`, tool, { recursive: true });
      put(origin.project, { ...ZOO, "package.json": '{"type":"commonjs"}' });
      await origin.spawn("node", `${tool}/cli.js`, "init", name);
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
    async (at) => {
      put(at.project, { ...ZOO, "skillcat.json": '{"dirs":["kit"]}' });
      for (const args of commands) {
        await at.harness(...args);
      }
      assert.match(
        await at.skillcat("doctor"),
        new RegExp(`ok +${name}: installed as a plugin`),
      );
      await expectCatalogueSilenceSuggestion(at);
      await at.skillcat("init", name);
      await at.skillcat("install", name, "--user");
      await expectCatalogueSilenceSuggestion(at);
    },
  );
}
