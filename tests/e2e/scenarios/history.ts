// With what `init` writes, a request has exactly one current catalogue, whatever
// has happened to the conversation.
import assert from "node:assert/strict";
import { put, read, skill } from "../../support.ts";
import { copies, scenario } from "../conversation.ts";
import { DRIVERS, TOOLS } from "../drivers.ts";
import { BLOCKERS, FORKS, REWINDS } from "../history.ts";

const ZOO = {
  "zoo/SKILL.md": skill("zoo", "Feeds giraffes", "triggers: [feed them]\n"),
};
const count = (request, pattern) => request.match(pattern)?.length ?? 0;
const POINTER = /^1\. zoo\b/gm;

for (const [name, addBlocker] of Object.entries(BLOCKERS)) {
  scenario(
    name,
    "a change that a blocked prompt carried arrives once",
    async (at, model) => {
      addBlocker(at);
      await at.skillcat("init", name);
      assert.equal(copies(await at.turn("first-prompt")), 1);
      put(at.dir, ZOO);
      await assert.rejects(at.turn("blocked-prompt, feed them"));
      assert.deepEqual(model.requests, []);
      const request = await at.turn("now feed them");
      assert.ok(request.includes("first-prompt"));
      assert.equal(count(request, /^- zoo: /gm), 1);
      assert.equal(count(request, POINTER), 1);
    },
  );
}

for (const [name, rewind] of Object.entries(REWINDS)) {
  scenario(
    name,
    "a rewind to the first prompt leaves one catalogue",
    async (at) => {
      put(at.dir, ZOO);
      await at.skillcat("init", name);
      assert.equal(count(await at.turn("first-prompt, feed them"), POINTER), 1);
      const prompt = "second-prompt";
      const request = await at.turn(prompt, await rewind(at, prompt));
      assert.ok(!request.includes("first-prompt"), "it did not rewind");
      assert.equal(copies(request), 1);
      const next = await at.turn("now feed them");
      assert.deepEqual([copies(next), count(next, POINTER)], [1, 1]);
    },
  );
}

for (const [name, fork] of Object.entries(FORKS)) {
  scenario(name, "a fork has one catalogue", async (at) => {
    await at.skillcat("init", name);
    await at.turn("first-prompt");
    const prompt = "second-prompt";
    const request = await at.turn(prompt, await fork(at, prompt));
    assert.ok(request.includes("first-prompt"));
    assert.equal(copies(request), 1);
    assert.equal(copies(await at.turn("third-prompt")), 1);
  });
}

const SUMMARY = "SUMMARY-TEXT";

/** `asks` is in the request for a summary, and in no other. `tokens` fills the context. */
const COMPACTIONS = {
  "claude-code": {
    asks: /a <summary> block/,
    summary: { says: `<summary>${SUMMARY}</summary>` },
  },
  "codex": { asks: /CONTEXT CHECKPOINT COMPACTION/, tokens: 270_000 },
  "copilot": { asks: /<overview>/ },
  // It takes the summary's own count for what the compaction saved.
  "qwen": {
    asks: /<analysis>/,
    summary: {
      says: `<state_snapshot>${SUMMARY}</state_snapshot>`,
      tokens: 980_000,
    },
  },
  "gemini": { asks: /<state_snapshot>/ },
  "pi": { asks: /<conversation>/ },
  "opencode": { asks: /summar[^]{0,200}anchored|anchored[^]{0,200}summar/i },
};

for (const [name, compaction] of Object.entries(COMPACTIONS)) {
  const { asks, tokens = 990_000, summary = { says: SUMMARY } } = compaction;
  scenario(
    name,
    "a compaction in a tool loop leaves one catalogue",
    async (at, model) => {
      const { run, flags, prepare } = TOOLS[name] ?? {
        run: (command) => ({
          name: "bash",
          input: { command, description: "Run" },
        }),
      };
      prepare?.(at.HOME);
      compactEarly(name, at);
      await at.skillcat("init", name);
      await at.turn(`first-prompt${" and more".repeat(3000)}`);
      await at.turn("second-prompt");
      model.aside = {
        takes: (text) => asks.test(text),
        answers: Array(9).fill(summary),
      };
      model.answers.push(
        { tool: run("echo 1"), tokens },
        { tool: run("sleep 1") },
        { tool: run("expr 123400 + 56") },
      );
      await at.spawn(
        ...DRIVERS[name].command("third-prompt", true),
        ...flags ?? [],
      );
      const inLoop = model.requests.findLast((text) => !asks.test(text));
      assert.ok(inLoop.includes("123456"), "the loop did not reach its end");
      for (const request of [inLoop, await at.turn("fourth-prompt")]) {
        assert.ok(request.includes(SUMMARY), "it did not compact");
        assert.equal(copies(request), 1);
      }
    },
  );
}

/** Some harnesses compact only with a limit that the mock's short history can reach. */
function compactEarly(name, { project, HOME }) {
  if (name === "gemini") {
    put(project, {
      ".gemini/settings.json": '{"model":{"compressionThreshold":0.5}}',
    });
  }
  if (name === "pi") {
    put(HOME, {
      ".pi/agent/settings.json": '{"compaction":{"keepRecentTokens":10}}',
    });
  }
  if (name === "opencode") {
    const file = ".config/opencode/opencode.json";
    const limit = '"m":{"limit":{"context":200000,"output":1000}}';
    put(HOME, { [file]: read(HOME, file).replace('"m":{}', limit) });
  }
}
