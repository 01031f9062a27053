// What each real harness sends to its model after a tool call.
import assert from "node:assert/strict";
import { put, read, skill } from "../../support.ts";
import { scenario } from "../conversation.ts";
import { DRIVERS, TOOLS, WRITES } from "../drivers.ts";

const pointersIn = (request) => request.match(/^1\. gopher\b/gm)?.length ?? 0;

function addGopher({ project }, triggers, settings) {
  put(project, {
    "kit/gopher/SKILL.md": skill("gopher", "House rules for Go code"),
    "skillcat.json": JSON.stringify({
      ...settings,
      dirs: ["kit"],
      triggers: { gopher: triggers },
    }),
  });
}

const FILES = ["notes.txt", "first.go", "second.go"];
const writesOf = (name, { project }) =>
  FILES.map((file) => ({ tool: WRITES[name].write(`${project}/${file}`) }));

/** There is a request before the first call and one after each, and each has the history. */
function expectOnePointer({ project }, requests) {
  for (const file of FILES) assert.equal(read(project, file), "package main\n");
  assert.deepEqual(requests.map(pointersIn), [0, 0, 1, 1]);
}

for (const [name, driver] of Object.entries(DRIVERS)) {
  const { flags } = WRITES[name];
  for (const command of ["init", "install"]) {
    scenario(
      name,
      `with ${command}, a matching edit gets one pointer, and the second none`,
      async (at, model) => {
        addGopher(at, { files: ["**/*.go"] });
        if (command === "init") await at.skillcat("init", name);
        else await at.install();
        model.answers.push(...writesOf(name, at));
        await at.turn("first-prompt", { flags });
        expectOnePointer(at, model.requests);
      },
    );
  }

  if (driver.subagent) {
    scenario(
      name,
      "a subagent gets its own pointer, though its parent had one",
      async (at, model) => {
        addGopher(at, { files: ["**/*.go"] });
        await at.skillcat("init", name);
        const isInner = (text) =>
          text.includes("inner-prompt") && !text.includes("outer-prompt");
        model.aside = { takes: isInner, answers: writesOf(name, at) };
        model.answers.push(
          { tool: WRITES[name].write(`${at.project}/outer.go`) },
          { tool: driver.subagent("inner-prompt") },
          ...driver.wait ? Array(3).fill({ tool: driver.wait }) : [],
        );
        const outer = await at.turn("outer-prompt", { flags });
        assert.equal(pointersIn(outer), 1);
        expectOnePointer(at, model.requests.filter(isInner));
      },
    );
  }
}

for (const [name, { run, flags, prepare }] of Object.entries(TOOLS)) {
  scenario(name, "a command in a chain gets one pointer", async (at, model) => {
    prepare?.(at.HOME);
    addGopher(at, { commands: ["git status"] });
    await at.skillcat("init", name);
    const lines = ["echo git status", "ls && git status", "git status -s"];
    model.answers.push(...lines.map((line) => ({ tool: run(line) })));
    await at.turn("first-prompt", { flags });
    assert.deepEqual(model.requests.map(pointersIn), [0, 0, 1, 1]);
  });
}

// These tell of a failed call by an event of its own. Copilot CLI does so only for a tool's error.
const FAILURES = {
  "claude-code": () => TOOLS["claude-code"].run("git status --nonsense"),
  "qwen": () => TOOLS.qwen.run("git status --nonsense"),
  "copilot": (project) => ({
    name: "edit",
    input: { path: `${project}/gone.go`, old_str: "a", new_str: "b" },
  }),
};

for (const [name, failure] of Object.entries(FAILURES)) {
  scenario(name, "a call that fails gets one pointer", async (at, model) => {
    await at.skillcat("init", name);
    const settings = JSON.parse(read(at.project, "skillcat.json"));
    addGopher(at, { commands: ["git status"], files: ["**/*.go"] }, settings);
    model.answers.push(...Array(2).fill({ tool: failure(at.project) }));
    await at.turn("first-prompt", { flags: TOOLS[name].flags });
    assert.deepEqual(model.requests.map(pointersIn), [0, 1, 1]);
    // A resumed Copilot CLI has lost that pointer, and gets it again.
    model.answers.push({ tool: failure(at.project) });
    const later = await at.turn("second-prompt", { flags: TOOLS[name].flags });
    assert.equal(pointersIn(later), 1);
  });
}
