// What each real harness sends to its model after a tool call.
import assert from "node:assert/strict";
import fs from "node:fs";
import { READERS } from "../../../src/history/readers/all.ts";
import { put, read, skill } from "../../support.ts";
import { scenario } from "../conversation.ts";
import { DRIVERS, TOOLS, WRITES } from "../drivers.ts";

/** With what some harness would run or expand in a skill or a prompt. */
const BODY =
  "GO-RULES: !`touch ran` !{touch ran} @secret.txt $ARGUMENTS, конец";

const pointersIn = (request) => request.match(/^1\. gopher\b/gm)?.length ?? 0;
const bodiesIn = (request) => request.split(BODY).length - 1;

function addGopher({ project }, triggers, settings, body = BODY) {
  put(project, {
    "kit/gopher/SKILL.md": skill("gopher", "House rules for Go code", "", body),
    "secret.txt": "SECRET-TEXT",
    "skillcat.json": JSON.stringify({
      ...settings,
      dirs: ["kit"],
      triggers: { gopher: triggers },
    }),
  });
}

const FILES = ["notes.txt", "first.go", "second.go", "third.go"];
const writesOf = (name, { project }) =>
  FILES.map((file) => ({ tool: WRITES[name].write(`${project}/${file}`) }));

/** There is a request before the first call and one after each, and each has the history. */
function expectPointerThenBody({ project }, requests) {
  for (const file of FILES) assert.equal(read(project, file), "package main\n");
  assert.deepEqual(requests.map(pointersIn), [0, 0, 1, 1, 1]);
  assert.deepEqual(requests.map(bodiesIn), [0, 0, 0, 1, 1]);
  assert.ok(!requests.at(-1).includes("SECRET-TEXT"));
  assert.ok(!fs.existsSync(`${project}/ran`));
}

for (const [name, driver] of Object.entries(DRIVERS)) {
  const { flags } = WRITES[name];
  for (const command of ["init", "install"]) {
    scenario(
      name,
      `with ${command}, matching edits get a pointer, then the body, then nothing`,
      async (at, model) => {
        addGopher(at, { files: ["**/*.go"] });
        if (command === "init") await at.skillcat("init", name);
        else await at.install();
        model.answers.push(...writesOf(name, at));
        await at.turn("first-prompt", { flags });
        expectPointerThenBody(at, model.requests);
      },
    );
  }

  scenario(
    name,
    "a body of 8,000 bytes arrives whole in a later turn, once, and counts as opened",
    async (at, model) => {
      const long = `${"Mind the gap.\n".repeat(600).slice(0, 7900)}${BODY}`;
      addGopher(at, { files: ["**/*.go"] }, {}, long);
      await at.skillcat("init", name);
      const counts = [];
      for (const [turn, write] of writesOf(name, at).slice(1).entries()) {
        model.answers.push(write);
        const request = await at.turn(`prompt-${turn}`, { flags });
        counts.push([pointersIn(request), request.split(long).length - 1]);
      }
      assert.deepEqual(counts, [[1, 0], [1, 1], [1, 1]]);
      if (!READERS[name]) return;
      const { skills } = JSON.parse(
        await at.skillcat("usage", "--format=json"),
      );
      const { uses, suggested, missed } = skills.find((one) =>
        one.name === "gopher"
      );
      assert.deepEqual([uses, suggested, missed], [1, 1, 0]);
    },
  );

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
        expectPointerThenBody(at, model.requests.filter(isInner));
      },
    );
  }
}

const SHELLS = {
  ...TOOLS,
  opencode: {
    run: (command) => ({
      name: "bash",
      input: { command, description: "Run" },
    }),
  },
};

for (const [name, { run, flags, prepare }] of Object.entries(SHELLS)) {
  scenario(
    name,
    "a command that fails gets a pointer, and the next one the body",
    async (at, model) => {
      prepare?.(at.HOME);
      addGopher(at, { commands: ["git status"] });
      await at.skillcat("init", name);
      const lines = [
        "echo git status",
        "ls && git status --nonsense",
        "git status --nonsense",
        "git status -s",
      ];
      model.answers.push(...lines.map((line) => ({ tool: run(line) })));
      await at.turn("first-prompt", { flags });
      assert.match(model.requests[2], /unknown option .nonsense/);
      assert.deepEqual(model.requests.map(pointersIn), [0, 0, 1, 1, 1]);
      assert.deepEqual(model.requests.map(bodiesIn), [0, 0, 0, 1, 1]);
      // The transcript shows what came with a failed call.
      model.answers.push({ tool: run("git status -b") });
      const later = await at.turn("second-prompt", { flags });
      assert.deepEqual([pointersIn(later), bodiesIn(later)], [1, 1]);
    },
  );
}

// Copilot CLI has its event for failed calls only for a tool's own error.
scenario("copilot", "an edit that fails gets a pointer", async (at, model) => {
  addGopher(at, { files: ["**/*.go"] });
  await at.skillcat("init", "copilot");
  const input = { path: `${at.project}/gone.go`, old_str: "a", new_str: "b" };
  model.answers.push({ tool: { name: "edit", input } });
  await at.turn("first-prompt");
  assert.deepEqual(model.requests.map(pointersIn), [0, 1]);
  // A resumed Copilot CLI has lost that pointer, and gets it again.
  model.answers.push({ tool: { name: "edit", input } });
  assert.equal(pointersIn(await at.turn("second-prompt")), 1);
});

scenario(
  "pi",
  "a call inside code mode uses up no pointer",
  async (at, model) => {
    addGopher(at, { commands: ["touch"] });
    await at.skillcat("init", "pi");
    const code = 'await tools.bash({ command: "touch nested" }); return "done"';
    model.answers.push(
      { tool: { name: "codemode", input: { code } } },
      { tool: TOOLS.pi.run("touch direct") },
    );
    await at.turn("first-prompt", { flags: ["--tools", "+codemode"] });
    assert.ok(fs.existsSync(`${at.project}/nested`));
    assert.deepEqual(model.requests.map(pointersIn), [0, 0, 1]);
  },
);

scenario("qwen", "an edit of a notebook gets the body", async (at, model) => {
  addGopher(at, { files: ["**/*.ipynb"] });
  put(at.project, { "a.ipynb": '{"cells":[],"metadata":{},"nbformat":4}' });
  await at.skillcat("init", "qwen");
  const notebook_path = `${at.project}/a.ipynb`;
  const cell = { edit_mode: "insert", cell_type: "code", new_source: "x" };
  model.answers.push(
    { tool: TOOLS.qwen.read(notebook_path) },
    { tool: { name: "notebook_edit", input: { notebook_path, ...cell } } },
  );
  await at.turn("first-prompt", { flags: TOOLS.qwen.flags });
  assert.deepEqual(model.requests.map(bodiesIn), [0, 0, 1]);
});
