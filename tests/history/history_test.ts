import assert from "node:assert/strict";
import fs from "node:fs";
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import process from "node:process";
import { test } from "node:test";
import zlib from "node:zlib";
import { usage } from "../../mod.ts";
import { HARNESSES } from "../../src/harnesses/all.ts";
import { readEvents } from "../../src/history/events.ts";
import { cli, put, read, rules, skillsAt, tree } from "../support.ts";
import {
  converse,
  fails,
  invokes,
  prompt,
  READ,
  reads,
  runs,
} from "../transcripts.ts";

const PDF = ".agents/skills/pdf/SKILL.md";

function setUp(more = {}) {
  const HOME = process.env.HOME = tree();
  const cwd = tree({ ".git/": "", ...skillsAt(".agents/skills/pdf"), ...more });
  return {
    HOME,
    cwd,
    /** Returns the uses of the most used skill, and the diagnostics' rules. */
    counted(options) {
      const result = usage([], { cwd, ...options });
      return { uses: result.skills[0].uses, problems: rules(result) };
    },
    shown: (...args) => cli(["usage", ...args], { cwd, env: { HOME } }),
  };
}

/** Returns the commands in the harness's transcripts under the current `HOME`. */
function readCommands(harness) {
  const scope = { harnesses: [HARNESSES[harness]], unsupported: [], since: 0 };
  const diagnostics = [];
  const events = [...readEvents(scope, diagnostics)];
  assert.deepEqual(diagnostics, []);
  return events.filter(({ kind }) => kind === "command");
}

const jsonLines = (rows) =>
  rows.map((row) => `${JSON.stringify(row)}\n`).join("");

test("a command has its exit code, its folder and both ends of its output", () => {
  for (const harness of READ) {
    const { HOME, cwd } = setUp();
    const output = `first${"\nline".repeat(50_000)}\nlast`;
    converse(HOME, harness, cwd, [
      prompt(),
      runs("a", output),
      runs("b", "no", 3),
    ]);
    const [a, b] = readCommands(harness);
    assert.deepEqual([a.exitCode, a.cwd, b.failed], [0, cwd, true], harness);
    assert.match(a.output, /^first\n[^]*\nlast/);
    if (harness !== "pi") assert.equal(b.exitCode, 3);
  }
});

test("older Codex's commands, polled commands, patches and forks are read", () => {
  const { HOME, cwd, counted } = setUp();
  const call = (call_id, name, input, output) =>
    [
      {
        type: "function_call",
        call_id,
        name,
        arguments: JSON.stringify(input),
      },
      { type: "function_call_output", call_id, output },
    ].map((payload) => ({ type: "response_item", payload }));
  const result = (state, text) =>
    `Wall time: 1\nProcess ${state}\nOutput:\n${text}`;
  const rows = [
    { type: "event_msg", payload: { type: "user_message", message: "go" } },
    ...call("1", "exec_command", {
      cmd: "cat pdf/SKILL.md",
      workdir: `${cwd}/.agents/skills`,
    }, result("exited with code 0", "Exit code: 9")),
    ...call(
      "2",
      "exec_command",
      { cmd: "make" },
      result("running with session ID 7", "a"),
    ),
    ...call(
      "3",
      "write_stdin",
      { session_id: 7 },
      result("running with session ID 7", "b"),
    ),
    ...call(
      "4",
      "write_stdin",
      { session_id: 7 },
      result("exited with code 2", "c"),
    ),
    ...call(
      "5",
      "shell",
      { command: ["bash", "-lc", "ls x"] },
      '{"output":"no x","metadata":{"exit_code":1}}',
    ),
    ...call("6", "exec_command", { cmd: "rm x" }, "rejected"),
  ];
  const save = (id, meta, more = []) =>
    put(HOME, {
      [`.codex/sessions/rollout-${id}.jsonl`]: jsonLines([
        { type: "session_meta", payload: { id, cwd, ...meta } },
        ...rows,
        ...more,
      ]),
    });
  save("a", { cli_version: "0.118.0" });
  save("b", { history_mode: "legacy", forked_from_id: "a" });
  assert.deepEqual(
    readCommands("codex").map((
      one,
    ) => [one.command, one.failed, one.exitCode, one.output]),
    [
      ["cat pdf/SKILL.md", false, 0, "Exit code: 9"],
      ["make", true, 2, "abc"],
      ["ls x", true, 1, "no x"],
      ["rm x", true, undefined, "rejected"],
    ],
  );
  assert.deepEqual(counted(), { uses: 1, problems: [] });
  const patch = {
    type: "custom_tool_call",
    call_id: "7",
    name: "apply_patch",
    input: `*** Begin Patch\n*** Update File: ${PDF}\n`,
  };
  save("a", { cli_version: "0.118.0" }, [{
    type: "response_item",
    payload: patch,
  }]);
  assert.deepEqual(counted(), { uses: 0, problems: [] });
});

/** What Codex 0.144 records of these scripts, each with the texts that it printed. */
function saveScripts(HOME, cwd, scripts) {
  const item = (payload) => ({ type: "response_item", payload });
  const rows = [
    { type: "session_meta", payload: { id: "a", cwd, cli_version: "0.144.6" } },
    { type: "event_msg", payload: { type: "user_message", message: "go" } },
    ...scripts.flatMap(([input, head, ...printed], at) => {
      const call = typeof input === "string"
        ? { type: "custom_tool_call", name: "exec", input }
        : {
          type: "function_call",
          name: "wait",
          arguments: JSON.stringify(input),
        };
      const output = [
        `Script ${head}\nWall time 0.1 seconds\nOutput:\n`,
        ...printed,
      ]
        .map((text) => ({ type: "input_text", text }));
      return [
        item({ ...call, call_id: `c${at}` }),
        item({ type: `${call.type}_output`, call_id: `c${at}`, output }),
      ];
    }),
  ];
  put(HOME, { ".codex/sessions/rollout-a.jsonl": jsonLines(rows) });
}

test("Codex 0.144's commands are read from its scripts", () => {
  const { HOME, cwd } = setUp();
  const result = (exit_code, output) => ({ exit_code, output });
  // deno-fmt-ignore
  saveScripts(HOME, cwd, [
    ['const r = await tools.exec_command({"cmd":"echo \\"a)\\"\\nls","workdir":"web"}); text(r.output)', "completed", "a)"],
    ["// cmd: 'no'\nconst cmd = 'make'; text(await tools.exec_command({cmd}))", "completed", JSON.stringify(result(2, "no rule"))],
    ["text(await Promise.allSettled([tools.exec_command({cmd:`a`}), tools.exec_command({workdir:'/x', cmd:'b'})]))", "completed",
      JSON.stringify([result(0, "A"), result(1, "B")].map((value) => ({ value })))],
    ['for (const cmd of ["c", "d"]) out += await tools.exec_command({cmd})', "completed", "C and D"],
    ["text((await tools.exec_command({cmd:'slow'})).output)", "running with cell ID 7"],
    [{ cell_id: "7" }, "completed", "at last"],
    ["text(ALL_TOOLS.length)", "completed", "8"],
  ]);
  assert.deepEqual(
    readCommands("codex").map((
      one,
    ) => [one.command, one.cwd, one.exitCode, one.output]),
    [
      ['echo "a)"\nls', `${cwd}/web`, undefined, "a)"],
      ["make", cwd, 2, "no rule"],
      ["a", cwd, 0, "A"],
      ["b", "/x", 1, "B"],
      ["c\nd", cwd, undefined, "C and D"],
      ["slow", cwd, undefined, "at last"],
    ],
  );
});

test("a script opens a skill, a patch makes that an edit, and a computed command is named", () => {
  const { HOME, cwd, counted } = setUp();
  const opens = [
    `text(await tools.exec_command({cmd:"cat ${PDF}"}))`,
    "completed",
    "x",
  ];
  const patch =
    `await tools.apply_patch("*** Begin Patch\\n*** Update File: ${PDF}\\n")`;
  const computed = ["await tools.exec_command({cmd: next()})", "completed"];
  for (
    const [more, expected] of [
      [[patch, "failed"], { uses: 1, problems: [] }],
      [[patch, "completed"], { uses: 0, problems: [] }],
      [computed, { uses: 1, problems: ["transcript-unreadable"] }],
    ]
  ) {
    saveScripts(HOME, cwd, [opens, more]);
    assert.deepEqual(counted(), expected);
  }
});

test("a Codex conversation in a removed worktree counts by its repository", () => {
  const config = '[remote "origin"]\n\turl = git@example.com:Team/app.git\n';
  for (
    const [address, isGone, uses] of [
      ["https://me@example.com/team/app", true, 1],
      ["ssh://git@example.com:22/Team/app.git", true, 1],
      ["https://example.com/team/app-two", true, 0],
      ["git@example.com:Team/app.git", false, 0],
    ]
  ) {
    const { HOME, counted } = setUp({ ".git/config": config });
    const folder = isGone ? `${tree()}/gone` : tree();
    const path = converse(HOME, "codex", folder, [prompt(), reads(PDF)]);
    const git = `"git":{"repository_url":"${address}"},"cwd"`;
    fs.writeFileSync(path, read(path).replace('"cwd"', git));
    assert.deepEqual(counted(), { uses, problems: [] }, address);
  }
});

test("a package of a repository counts only its own folder in a removed worktree", () => {
  for (const [folder, conversations] of [["web", 1], ["api", 0]]) {
    const { HOME, cwd } = setUp({
      ".git/config": "[remote]\nurl = git@example.com:a/b\n",
      "web/skillcat.json": "{}",
    });
    const path = converse(HOME, "codex", `${tree()}/gone/${folder}`, [
      prompt(),
    ]);
    const git = '"git":{"repository_url":"git@example.com:a/b"},"cwd"';
    fs.writeFileSync(path, read(path).replace('"cwd"', git));
    assert.equal(usage([], { cwd: `${cwd}/web` }).conversations, conversations);
  }
});

test("older Codex gives the exit code after a command of any length", () => {
  const { HOME, cwd } = setUp();
  const cmd = `ls ${"a".repeat(400)}`;
  const output = `Command: ${cmd}\nProcess exited with code 2\nOutput:\nno`;
  saveScripts(HOME, cwd, []);
  for (
    const payload of [
      {
        type: "function_call",
        name: "exec_command",
        arguments: JSON.stringify({ cmd }),
      },
      { type: "function_call_output", output },
    ]
  ) {
    const row = {
      type: "response_item",
      payload: { ...payload, call_id: "1" },
    };
    fs.appendFileSync(
      `${HOME}/.codex/sessions/rollout-a.jsonl`,
      `${JSON.stringify(row)}\n`,
    );
  }
  assert.equal(readCommands("codex")[0].exitCode, 2);
});

test("a skill that only a harness with no transcript lists is not called unused", () => {
  const { HOME, cwd, shown } = setUp();
  put(HOME, skillsAt(".codex/skills/theirs"));
  converse(HOME, "claude-code", cwd, [prompt()]);
  assert.equal(shown("--unused").stdout, "pdf\n");
  assert.match(shown().stdout, /Never used \(Claude Code\).*: 1 skill,/);
  converse(HOME, "codex", cwd, [prompt()]);
  assert.equal(shown("--unused").stdout, "pdf\ntheirs\n");
});

test("two different skills of one name are not installed twice", () => {
  const { HOME, cwd } = setUp();
  converse(HOME, "claude-code", cwd, [prompt()]);
  put(HOME, skillsAt(".claude/skills/pdf"));
  assert.deepEqual(usage([], { cwd }).installedTwice, []);
  put(HOME, { ".claude/skills/pdf/SKILL.md": read(cwd, PDF) });
  assert.equal(usage([], { cwd }).installedTwice.length, 1);
});

test("older Copilot CLI gives the exit code in the text", () => {
  const { HOME, cwd } = setUp();
  const path = converse(HOME, "copilot", cwd, [
    prompt(),
    runs("git x", "no\n<shellId: 0 completed with exit code 129>"),
  ]);
  fs.writeFileSync(path, read(path).replace("shellExecution", "other"));
  assert.equal(readCommands("copilot")[0].exitCode, 129);
});

test("older Gemini CLI's single JSON value is read from a folder named by a hash", () => {
  const { HOME, cwd, counted } = setUp();
  const path = converse(tree(), "gemini", cwd, [prompt(), reads(PDF)]);
  const [head, ...messages] = read(path).replaceAll(
    "file_path",
    "absolute_path",
  ).trim().split("\n").map((row) => JSON.parse(row));
  const hash = createHash("sha256").update(cwd).digest("hex");
  put(HOME, {
    [`.gemini/tmp/${hash}/chats/session-a.json`]: JSON.stringify(
      { ...head, messages },
      null,
      2,
    ),
  });
  assert.deepEqual(counted(), { uses: 1, problems: [] });
});

test("a result before its call and two rows on a line are read; a result alone is named", () => {
  const { HOME, cwd, counted } = setUp();
  const path = converse(HOME, "claude-code", cwd, [prompt('}{"'), reads(PDF)]);
  const [, asked, call, result] = read(path).split("\n");
  for (
    const [text, expected] of [
      [`${asked}\n${result}\n${call}\n`, { uses: 1, problems: [] }],
      [`${asked}${call}\n${result}\n`, { uses: 1, problems: [] }],
      [`${asked}\n${result}\n`, {
        uses: 0,
        problems: ["transcript-unreadable"],
      }],
    ]
  ) {
    fs.writeFileSync(path, text);
    assert.deepEqual(counted(), expected);
  }
});

test("archived and compressed transcripts count, and a damaged one is named", () => {
  for (
    const [end, pack] of [["", Buffer.from], [".gz", zlib.gzipSync], [
      ".zst",
      zlib.zstdCompressSync,
    ]]
  ) {
    const { HOME, cwd, counted } = setUp();
    const bytes = pack(
      read(converse(tree(), "codex", cwd, [prompt(), reads(PDF)])),
    );
    const path = `${HOME}/.codex/archived_sessions/rollout-a.jsonl${end}`;
    put(HOME, { ".codex/archived_sessions/": "" });
    fs.writeFileSync(path, bytes);
    assert.deepEqual(counted(), { uses: 1, problems: [] });
    if (!end) continue;
    fs.writeFileSync(path, bytes.subarray(0, -20));
    assert.deepEqual(counted(), {
      uses: 0,
      problems: ["transcript-unreadable"],
    });
  }
});

test('history that is not read is named in groups, and rules out "never used"', () => {
  const { HOME, cwd, shown } = setUp();
  const path = converse(HOME, "claude-code", cwd, [prompt()]);
  put(`${path}/..`, { "memory/MEMORY.md": "", "c/tool-results/a.txt": "" });
  put(HOME, { ".claude/settings.json": '{"cleanupPeriodDays": 7}' });
  assert.match(
    shown().stdout,
    /after 7 days[^]*Never used \(Claude Code\), from 2026-01-0/,
  );
  put(HOME, { ".local/share/opencode/opencode.db": "x" });
  assert.match(shown().stdout, /Not opened in what could be read/);
  assert.match(shown("--harness=claude-code").stdout, /Never used/);
  for (const name of "abc") {
    put(`${path}/..`, { [`${name}.jsonl.xz`]: "x", [`${name}.jsonl`]: "x\n" });
  }
  const lines = shown().stderr.split("\n").filter((line) => /^\S/.test(line));
  assert.equal(lines.length, 3);
  assert.match(
    lines.join(),
    /opencode\.db.*a\.jsonl\.xz.*2 more.*2 other transcripts/,
  );
});

test("a skill is opened by any spelling of its path or of the program", () => {
  const uses = (step) => {
    const { HOME, cwd, counted } = setUp();
    converse(HOME, "claude-code", cwd, [prompt(), step]);
    return counted().uses;
  };
  for (
    const command of [
      `/bin/cat ./${PDF}`,
      `LC_ALL=C command sed -n 1,9p "$PWD/${PDF}"`,
      `cat "$(git rev-parse --show-toplevel)/${PDF}"`,
      'cat "${SKILLS}/pdf/SKILL.md"',
      `bash -lc 'cat < ${PDF}'`,
      String.raw`Get-Content .agents\skills\pdf\SKILL.md`,
      "npx -y skillcat@1 show pdf",
    ]
  ) assert.equal(uses(runs(command)), 1, command);
  assert.equal(uses(reads(String.raw`D:\app\.agents\skills\pdf\SKILL.md`)), 1);
  assert.equal(uses(fails(`cat ${PDF} && false`, "---\ndescription: x")), 1);
  for (
    const command of [
      `git add ${PDF}`,
      `cat x > ${PDF}`,
      "cat skills/$pdf/SKILL.md",
      "cat node_modules/kit/skills/pdf/SKILL.md",
    ]
  ) {
    assert.equal(uses(runs(command)), 0, command);
  }
});

/** Installs and enables plugins in Claude Code, given the names of their skills. */
function installPlugins(HOME, plugins) {
  const folder = (name) => `.claude/plugins/cache/mk/${name}/1`;
  const byId = (value) =>
    Object.fromEntries(
      Object.keys(plugins).map((name) => [`${name}@mk`, value(name)]),
    );
  put(HOME, {
    ...skillsAt(
      ...Object.entries(plugins).flatMap(([name, skills]) =>
        skills.map((skill) => `${folder(name)}/skills/${skill}`)
      ),
    ),
    ".claude/plugins/installed_plugins.json": JSON.stringify({
      plugins: byId((name) => [{ installPath: `${HOME}/${folder(name)}` }]),
    }),
    ".claude/settings.json": JSON.stringify({
      enabledPlugins: byId(() => true),
    }),
  });
}

test("plugin:name is a use of the project's own plugin, and of no other", () => {
  const { HOME, cwd } = setUp({
    ...skillsAt("skills/ship", "skills/idle"),
    "skillcat.json": '{"dirs": [".agents/skills", "skills"]}',
    ".claude-plugin/plugin.json": '{"name": "own"}',
  });
  installPlugins(HOME, { own: ["ship"] });
  converse(HOME, "claude-code", cwd, [
    prompt(),
    invokes("own:ship"),
    invokes("other:idle"),
    invokes("own:pdf"),
  ]);
  const { skills, installedTwice } = usage([], { cwd });
  assert.deepEqual(skills.map(({ name, uses }) => ({ name, uses })), [
    { name: "ship", uses: 1 },
    { name: "idle", uses: 0 },
    { name: "pdf", uses: 0 },
  ]);
  assert.deepEqual(installedTwice, []);
});

test("a skill that is used only elsewhere, or in a folder that has gone, is not unused", () => {
  const { HOME, cwd, shown } = setUp();
  put(HOME, skillsAt(".claude/skills/mine", ".claude/skills/idle"));
  converse(HOME, "claude-code", cwd, [prompt()]);
  converse(HOME, "claude-code", tree(), [
    prompt(),
    invokes("mine"),
    invokes("pdf"),
  ]);
  assert.equal(shown("--unused").stdout, "idle\npdf\n");
  converse(HOME, "claude-code", `${cwd}-gone`, [prompt(), reads(PDF)]);
  assert.equal(shown("--unused").stdout, "idle\n");
  assert.match(
    shown().stdout,
    /1 folder that no longer exists, such as \S+-gone[^]*only elsewhere \(2\): mine, pdf/,
  );
});

test("the unused are grouped, each setting given switches them off, and copies are named", () => {
  const { HOME, cwd } = setUp();
  installPlugins(HOME, { idle: ["a", "b", "c"], busy: ["d", "e"] });
  put(
    HOME,
    skillsAt(
      ".claude/skills/d",
      ".codex/skills/f",
      ".gemini/skills/g",
      ".qwen/skills/h",
      ".copilot/skills/i",
    ),
  );
  converse(HOME, "claude-code", cwd, [
    prompt(),
    invokes("busy:d"),
    invokes("pdf"),
  ]);
  for (const harness of ["codex", "gemini", "qwen", "copilot"]) {
    converse(HOME, harness, cwd, [prompt()]);
  }
  assert.deepEqual(usage([], { cwd }).installedTwice, []);
  const original = read(
    HOME,
    ".claude/plugins/cache/mk/busy/1/skills/d/SKILL.md",
  );
  put(HOME, { ".claude/skills/d/SKILL.md": original });
  const { unused, installedTwice } = usage([], { cwd });
  assert.deepEqual(installedTwice.map(({ name }) => name), ["d"]);
  assert.deepEqual(
    unused.filter(({ plugin }) => plugin).map((
      one,
    ) => [
      one.plugin,
      one.owner,
      one.skills.length,
      one.total,
      one.switches[0].setting,
    ]),
    [["idle@mk", "installed", 3, 3, '"enabledPlugins": {"idle@mk": false}'], [
      "busy@mk",
      "installed",
      1,
      2,
      null,
    ]],
  );
  const switches = unused.flatMap((one) => one.switches).filter((one) =>
    one.setting
  );
  assert.equal(switches.length, 6);
  for (const { harness, setting, file } of switches) {
    const text = file.endsWith(".toml")
      ? setting.replace(/ with | and /g, "\n")
      : `{${setting}}`;
    const listed = () =>
      usage([], { cwd, harness }).unused.filter((one) =>
        one.switches.length > 0
      ).flatMap((one) => one.skills);
    const before = listed();
    const old = fs.existsSync(file) ? JSON.parse(read(file)) : undefined;
    fs.writeFileSync(
      file,
      old ? JSON.stringify({ ...old, ...JSON.parse(text) }) : text,
    );
    assert.ok(listed().length < before.length, setting);
  }
});

test("a conversation held on another system is not this project's", () => {
  const { HOME, cwd, shown } = setUp();
  converse(HOME, "claude-code", cwd, [prompt()]);
  converse(HOME, "claude-code", String.raw`Q:\app`, [prompt()]);
  assert.match(shown().stdout, /^1 conversation in this project/m);
});
