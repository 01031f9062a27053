// The harnesses that the end-to-end tests cannot run, by what their sources say.
import assert from "node:assert/strict";
import process from "node:process";
import { test } from "node:test";
import { HARNESSES } from "../../src/harnesses/all.ts";
import { withHook } from "../../src/setup/entries.ts";
import { cli, injected, listedIn, run, skill, tree } from "../support.ts";
import { commandsIn, fire, ROLL_BACK, team } from "../team.ts";

test("Hermes Agent is told of no skill that it has switched off", () => {
  const own = process.platform === "darwin" ? "macOS" : "Linux";
  const fields = {
    "plain": "",
    "off": "",
    "off-in-chat": "",
    "here": `platforms:\n- windows\n- ${own}\n`,
    "elsewhere": "platforms: [windows]\n",
    "one-word": "platforms: windows\r\n",
    "nested": "metadata:\n  platforms: [windows]\n",
  };
  const HOME = tree({
    ".hermes/config.yaml":
      "skills:\n  disabled: [off]\n  platform_disabled:\n    telegram: off-in-chat\n",
    ...Object.fromEntries(
      Object.entries(fields).map(([name, more]) => [
        `.hermes/skills/${name}/SKILL.md`,
        skill(name, "Works", more, "platforms: [windows]\n"),
      ]),
    ),
  });
  const listedOn = (platform) =>
    listedIn(injected(run("hooks/hermes.ts", [`${HOME}/.hermes/skills`], {
      env: { HOME },
      input: JSON.stringify({ extra: { platform } }),
    })));
  assert.deepEqual(listedOn("cli"), ["here", "nested", "off-in-chat", "plain"]);
  assert.deepEqual(listedOn("telegram"), ["here", "nested", "plain"]);
  const input = JSON.stringify({ extra: { user_message: "use one-word" } });
  assert.equal(
    cli(["hook", "hermes", "--suggest"], { env: { HOME }, input }).stdout,
    "",
  );
});

test("on Windows, Hermes Agent gets no argument that it would split", () => {
  const hook = { kind: "personal", runner: ["node"], script: "", args: ['"'] };
  assert.throws(() => withHook(HARNESSES.hermes, "", hook, true), /quote/);
});

test("Cursor's roots on Windows lose the slash before the drive", () => {
  const workspace_roots = ["/c:/Users/a b", "/home/c:/x"];
  assert.deepEqual(HARNESSES.cursor.readCall({ workspace_roots }).folders, [
    "c:/Users/a b",
    "/home/c:/x",
  ]);
});

test("VS Code gets the catalogue from the committed entries, and Copilot CLI gets no second one", () => {
  const { root, HOME, skillcat } = team();
  skillcat("init", "--no-tickets", "copilot");
  // This has no entry for VS Code, so there the committed one must not give way.
  skillcat("install", "copilot", "--user");
  const file = `${root}/.github/hooks/skillcat-shared.json`;
  const call = (event, prompt, env, more) =>
    fire(commandsIn(file, event)[0], root, { HOME, ...env }, {
      hook_event_name: event,
      prompt,
      ...more,
    });
  assert.equal(call("UserPromptSubmit", "hi", { COPILOT_CLI: "1" }), "");
  assert.deepEqual(listedIn(call("UserPromptSubmit", "hi")), ["deploy"]);
  assert.equal(call("UserPromptSubmit", "hi"), "");
  assert.match(call("UserPromptSubmit", ROLL_BACK), /^1\. deploy/m);
  assert.equal(call("PreCompact"), "");
  assert.deepEqual(listedIn(call("UserPromptSubmit", "hi")), ["deploy"]);

  const [personal] = commandsIn(`${HOME}/.copilot/hooks/skillcat.json`);
  const tool = { hook_event_name: "PostToolUse", tool_name: "read_file" };
  assert.equal(fire(personal, root, { HOME }, tool), "");
});
