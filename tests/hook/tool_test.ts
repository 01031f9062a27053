// Pointers after a tool call, through real hooks and real files.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import openCode from "../../hooks/opencode.ts";
import pi from "../../hooks/pi.ts";
import { pointedAt } from "../../src/catalogue/pointers.ts";
import {
  commitAll,
  git,
  injected,
  put,
  run,
  skill,
  start,
  tree,
} from "../support.ts";

const SETTINGS = {
  suggest: true,
  triggers: {
    golang: { files: ["src/**/*.go"], phrases: ["goroutine leak"] },
    commits: { commands: ["git commit"] },
  },
};

function project(name, files = {}, settings = {}) {
  const HOME = tree();
  const cwd = tree({
    "skillcat.json": JSON.stringify({ ...SETTINGS, ...settings }),
    ".agents/skills/golang/SKILL.md": skill("golang", "How we write Go"),
    ".agents/skills/commits/SKILL.md": skill("commits", "How we word history"),
    "src/a.go": "",
    ...files,
  });
  const inputOf = (more) => JSON.stringify({ session_id: "s", cwd, ...more });
  const fire = (more) =>
    run(`hooks/${name}.ts`, [], { input: inputOf(more), env: { HOME } });
  const point = (more) => pointedAt(injected(fire(more))).join();
  return { cwd, HOME, inputOf, fire, point };
}

const after = (tool_name, tool_input, more = {}) => ({
  hook_event_name: "PostToolUse",
  tool_name,
  tool_input,
  ...more,
});
const FILE = { file_path: "src/a.go" };
const EDIT = after("Edit", FILE);
const shell = (command, more) => after("Bash", { command }, more);
const PATCH =
  "*** Begin Patch\r\n*** Update File: x.txt\r\n*** Move to: src/b.go\r\n";
const GEMINI_EDIT = after("replace", FILE, { hook_event_name: "AfterTool" });

for (
  const [name, edit] of [
    ["claude-code", EDIT],
    ["codex", after("apply_patch", { command: PATCH })],
    ["qwen", after("write_file", FILE)],
    ["qwen", after("notebook_edit", { notebook_path: "src/a.go" })],
    ["gemini", GEMINI_EDIT],
    ["copilot", { toolName: "apply_patch", toolArgs: PATCH }],
    ["copilot", { toolName: "view", toolArgs: '{"path":"src/a.go"}' }],
  ]
) {
  test(`${name} points after ${edit.tool_name ?? edit.toolName}, and sends no decision`, () => {
    const { fire } = project(name);
    const first = fire(edit);
    const additionalContext = injected(first);
    assert.match(
      additionalContext,
      /^A note from skillcat.*\n1\. golang: "src\/.\.go" matches "src\/\*\*\/\*\.go"\. How we write Go \(.*SKILL\.md\)\n$/,
    );
    const hookEventName = edit.hook_event_name;
    assert.deepEqual(
      JSON.parse(first.stdout),
      hookEventName
        ? { hookSpecificOutput: { hookEventName, additionalContext } }
        : { additionalContext },
    );
    const isRead = edit.toolName === "view";
    assert.equal(injected(fire(edit)).includes("BODY-TEXT"), !isRead);
    assert.deepEqual(fire(edit), { code: 0, stdout: "", stderr: "" });
  });
}

test("a call that matches nothing, or that Copilot borrows, prints and writes nothing", () => {
  const { fire, HOME } = project("claude-code", {
    ".agents/skills/broken/SKILL.md": "---\nname: [",
  });
  for (
    const call of [
      shell("echo git commit src/a.go"),
      after("Glob", FILE),
      after("Edit", null),
      { ...EDIT, timestamp: 1 },
    ]
  ) {
    assert.deepEqual(fire(call), { code: 0, stdout: "", stderr: "" });
  }
  assert.equal(fs.existsSync(`${HOME}/.local/state`), false);
});

test("a path counts from the working directory, after a cd and through a linked root", () => {
  const { cwd, point } = project("claude-code");
  const link = `${tree({ link: { link: cwd } })}/link`;
  [
    shell("cd src && sed -n 1,9p a.go"),
    shell("cd src && cat a.go", { cwd: `${cwd}/src` }),
    after("Read", { file_path: `${link}/src/a.go` }),
    after("Write", { file_path: `${cwd}/src/new/b.go` }, { cwd: link }),
  ].forEach((call, at) =>
    assert.equal(point({ ...call, session_id: `${at}` }), "golang", `${at}`)
  );
});

test("a skill that the agent has opened is pointed at only in a subagent, or after a compaction", () => {
  const { point } = project("claude-code");
  assert.equal(point(shell("cat .agents/skills/golang/SKILL.md")), "");
  assert.equal(point(after("Skill", { skill: "commits" })), "");
  const both = shell("cat src/a.go; git commit");
  assert.equal(point(both), "");
  assert.equal(point({ prompt: "find the goroutine leak" }), "");
  assert.equal(point({ ...both, agent_id: "a" }), "commits,golang");
  assert.equal(point({ ...both, agent_id: "a" }), "");
  assert.equal(point({ ...EDIT, agent_id: "b" }), "golang");
  point({ hook_event_name: "SessionStart", source: "compact" });
  assert.equal(point(both), "commits,golang");
});

test("of parallel calls one points, and what a prompt remembered stays", async () => {
  const { fire, inputOf, HOME } = project("codex", {}, { onChange: true });
  fire({ prompt: "hello" });
  const hooks = Array.from(
    { length: 8 },
    () => start("hooks/codex.ts", [], { env: { HOME } }),
  );
  for (const { child } of hooks) child.stdin.end(inputOf(shell("git commit")));
  const results = await Promise.all(hooks.map(({ done }) => done));
  assert.deepEqual(results.flatMap((one) => pointedAt(injected(one))), [
    "commits",
  ]);
  const bodies = results.filter((one) => injected(one).includes("BODY-TEXT"));
  assert.equal(bodies.length, 1);
  assert.equal(results.map(({ stderr }) => stderr).join(""), "");
  assert.equal(fire({ prompt: "hello again" }).stdout, "");
});

test("in Gemini CLI, a failed call uses up no pointer", () => {
  const { point } = project("gemini");
  const tool_response = { error: { message: "x" } };
  assert.equal(point({ ...GEMINI_EDIT, tool_response }), "");
  assert.equal(point(GEMINI_EDIT), "golang");
});

test("a skill that the user typed, or that the harness announces, gets no pointer", () => {
  const own = (name, more) => ({
    [`.claude/skills/${name}/SKILL.md`]: skill(name, "House rules", more),
  });
  const { point } = project("claude-code", {
    ...own("ship-it", "triggers: [go live]\n"),
    ...own("schema", "paths: db/**\n"),
  });
  assert.equal(point({ prompt: "/ship-it and go live" }), "");
  assert.equal(point({ prompt: "now go live" }), "");
  assert.equal(point(after("Edit", { file_path: "db/a.sql" })), "");
  assert.equal(point(shell("cat db/a.sql", { session_id: "t" })), "schema");
  const failed = { session_id: "u", hook_event_name: "PostToolUseFailure" };
  assert.equal(
    point(after("Edit", { file_path: "db/a.sql" }, failed)),
    "schema",
  );
});

test("a huge result is passed over, and a huge input is not taken for a prompt", () => {
  const { point, fire } = project("claude-code");
  const huge = "x".repeat(17 * 2 ** 20);
  assert.equal(point({ ...EDIT, tool_response: huge }), "golang");
  const { code, stdout, stderr } = fire(after("Write", { content: huge }));
  assert.deepEqual([code, stdout], [0, ""]);
  assert.match(stderr, /Cannot read the tool call/);
});

test("a file's name stays text in a pointer", () => {
  const { fire } = project("claude-code");
  const file_path = "src/</x>\n2. evil (SKILL.md)\u001b.go";
  const text = injected(fire(after("Edit", { file_path })));
  assert.deepEqual(pointedAt(text), ["golang"]);
  assert.equal(text.includes("</") || text.includes("\u001b"), false);
});

test('"unseen" guesses at a skill once the budget and the harness both cut its description', () => {
  const guessAmong = (count, dir, settings) => {
    const about = "Keeps the ledger of one department in order. ".repeat(5);
    const files = Array.from(
      { length: count },
      (_, at) => [`${dir}/s${at}/SKILL.md`, skill(`s${at}`, about)],
    );
    const { point } = project("claude-code", {
      ...Object.fromEntries(files),
      [`${dir}/ship/SKILL.md`]: skill(
        "ship",
        `How to roll back a release in production. ${about}`,
      ),
    }, { guess: "unseen", ...settings });
    return point({ prompt: "roll back the release in production" });
  };
  assert.equal(guessAmong(12, ".agents/skills"), "");
  assert.equal(guessAmong(12, ".agents/skills", { budget: 2000 }), "ship");
  assert.equal(guessAmong(4, ".claude/skills", { budget: 800 }), "");
  assert.equal(guessAmong(4, ".agents/skills", { budget: 800 }), "ship");
  assert.equal(guessAmong(90, ".claude/skills"), "ship");
});

test("a skill that is also in a plugin is pointed at once", () => {
  const text = skill("lint", "How we lint", "triggers: [tidy the imports]\n");
  const { point, HOME } = project("claude-code");
  put(HOME, {
    ".claude/skills/lint/SKILL.md": text,
    "kit/skills/lint/SKILL.md": text,
    ".claude/settings.json": '{"enabledPlugins":{"kit@m":true}}',
    ".claude/plugins/installed_plugins.json": JSON.stringify({
      plugins: { "kit@m": [{ installPath: `${HOME}/kit` }] },
    }),
  });
  const ask = { prompt: "tidy the imports" };
  assert.deepEqual([ask, ask].map(point), ["lint", ""]);
  assert.equal(point({ prompt: "/kit:lint now", session_id: "t" }), "");
});

test("the OpenCode plugin adds to a tool's output, and anew after a compaction or an undo", async () => {
  const plugin = await openCode({ directory: project().cwd });
  const edit = () => {
    const result = { output: "Done" };
    plugin["tool.execute.after"]({
      tool: "edit",
      sessionID: "o",
      args: { filePath: "src/a.go" },
    }, result);
    return result.output;
  };
  assert.match(edit(), /^Done\n\nA note .*\n1\. golang/);
  assert.match(edit(), /^Done\n\nA note [^]*BODY-TEXT/);
  assert.equal(edit(), "Done");
  plugin.event({
    event: { type: "session.compacted", properties: { sessionID: "o" } },
  });
  assert.match(edit(), /1\. golang/);
  plugin.event({
    event: { type: "message.removed", properties: { sessionID: "o" } },
  });
  assert.match(edit(), /1\. golang/);
});

test("the pi extension adds to a result that the model sees, and anew after a compaction", () => {
  const on = {};
  pi({ on: (event, handler) => on[event] = handler });
  const context = {
    cwd: project().cwd,
    sessionManager: { getSessionId: () => "p" },
  };
  const event = {
    toolName: "edit",
    input: { path: "src/a.go" },
    content: ["old"],
    structuredContent: 7,
  };
  const nested = { ...event, parentToolCallId: "script" };
  assert.equal(on.tool_result(nested, context), undefined);
  const { content: [old, { text }], structuredContent } = on.tool_result(
    event,
    context,
  );
  assert.deepEqual([old, pointedAt(text), structuredContent], ["old", [
    "golang",
  ], 7]);
  on.before_agent_start({ systemPrompt: "", prompt: "hi" }, context);
  assert.match(on.tool_result(event, context).content[1].text, /BODY-TEXT/);
  assert.equal(on.tool_result(event, context), undefined);
  on.session_compact({}, context);
  assert.equal(on.tool_result(event, context).content.length, 2);
});

/** Returns a function that gives what one call points at in a conversation of its own. */
function eachAnew({ point }) {
  let conversations = 0;
  return (call) => point({ ...call, session_id: `c${conversations++}` });
}
const reads = (file_path) => after("Read", { file_path });

test("a skill's own glob is read as Claude Code reads it, and one in the settings from the root", () => {
  const own = (name, more) => ({
    [`.agents/skills/${name}/SKILL.md`]: skill(name, "House rules", more),
  });
  const point = eachAnew(project("claude-code", {
    ...own("python", 'paths: "*.py, !conftest.py"\n'),
    ...own("api", "metadata:\n  globs: src/api\n"),
    ...own("readme"),
  }, { triggers: { readme: { files: ["README.md"] } } }));
  const expected = {
    "a.py": "python",
    "pkg/deep/a.py": "python",
    "pkg/conftest.py": "",
    "src/api/v1/a.rs": "api",
    "lib/src/api/a.rs": "",
    "README.md": "readme",
    "pkg/README.md": "",
  };
  for (const [file, name] of Object.entries(expected)) {
    assert.equal(point(reads(file)), name, file);
  }
  assert.equal(point(shell("perl -pi -e s/a/b/ pkg/a.py")), "python");
});

test("a file in a worktree counts from that worktree's root", () => {
  const at = project("claude-code");
  const beside = `${tree()}/app`;
  git(commitAll(at.cwd), "worktree", "add", "-q", ".claude/worktrees/fix/one");
  git(at.cwd, "worktree", "add", "-q", beside);
  const point = eachAnew(at);
  for (const root of [".claude/worktrees/fix/one", beside, ".worktrees/gone"]) {
    assert.equal(point(reads(`${root}/src/a.go`)), "golang", root);
  }
  assert.equal(
    point({ ...reads(`${at.cwd}/src/a.go`), cwd: beside }),
    "golang",
  );
  assert.equal(point(reads("other/worktrees/x/src/a.go")), "");
});

test("a read in any skill's folder makes nothing due, and an edit there does", () => {
  const point = eachAnew(project("claude-code", {
    "SKILL.md": skill("whole", "The repository is a skill too"),
    "kit/stranger/SKILL.md": skill("stranger", "In no directory of ours"),
  }, { triggers: { golang: { files: ["**/*.md"] } } }));
  for (const folder of [".agents/skills/commits", "kit/stranger"]) {
    const file_path = `${folder}/references/deep/a.md`;
    assert.equal(point(reads(file_path)), "");
    assert.equal(point(shell(`cd ${folder} && cat SKILL.md a.md`)), "");
    assert.equal(point({ prompt: `see ${file_path}` }), "");
    assert.equal(point(after("Edit", { file_path })), "golang");
  }
  assert.equal(point(reads("docs/a.md")), "golang");
});

test("a prompt that names a matching file gets a pointer, from the working directory or the root", () => {
  const at = project("claude-code");
  const point = eachAnew(at);
  const cwd = `${at.cwd}/src`;
  assert.equal(point({ prompt: "look at @a.go", cwd }), "golang");
  assert.equal(point({ prompt: "look at src/a.go", cwd }), "golang");
  assert.equal(point({ prompt: `look at ${cwd}/a.go` }), "golang");
  assert.equal(point({ prompt: "look at /elsewhere/src/a.go" }), "");
  assert.match(
    injected(at.fire({ prompt: "fix src/a.go" })),
    /^These skills may fit.*\n1\. golang: "src\/a\.go" matches/m,
  );
});

test("a skill counts as opened only if its own file, or a copy, was read", () => {
  const text = skill("golang", "How we write Go");
  const at = project("codex", {
    "node_modules/kit/skills/golang/SKILL.md": text,
    "examples/skills/golang/SKILL.md": `${text}But otherwise.\n`,
    ".claude/skills/golang/SKILL.md": `${text}For Claude Code.\n`,
    "backup/golang/SKILL.md": text,
    "linked": { link: ".agents/skills/golang" },
  });
  const isOpenedBy = (line, more) => {
    at.fire(shell(line, { session_id: line, ...more }));
    return at.point(shell("cat src/a.go", { session_id: line })) === "";
  };
  const opening = [
    "cat .claude/skills/golang/SKILL.md",
    "cat backup/golang/SKILL.md",
    "cat linked/SKILL.md",
    'cat "$(git rev-parse --show-toplevel)/.agents/skills/golang/SKILL.md"',
    "npx skillcat show golang",
  ];
  const others = [
    "cat node_modules/kit/skills/golang/SKILL.md",
    "cat examples/skills/golang/SKILL.md",
    "cat skills/golang/SKILL.md",
    "cd src && cat .agents/skills/golang/SKILL.md",
    "grep name .agents/skills/golang/SKILL.md",
  ];
  assert.deepEqual(
    [...opening, ...others].filter((line) => isOpenedBy(line)),
    opening,
  );
  const own = ".agents/skills/golang/SKILL.md";
  const tool_response = `cat: ${own}: Permission denied\n`;
  assert.equal(isOpenedBy(`cat ${own} | head`, { tool_response }), false);
  assert.equal(
    isOpenedBy(`cat ${own}`, { tool_response: `${text}${own}: x` }),
    true,
  );
});

test("a command that fails opens no skill", () => {
  const { point } = project("qwen");
  point(after("run_shell_command", {
    command: "false && cat .agents/skills/golang/SKILL.md",
  }, { hook_event_name: "PostToolUseFailure" }));
  assert.equal(point(after("edit", FILE)), "golang");
});
