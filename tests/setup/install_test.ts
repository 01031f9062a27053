import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import process from "node:process";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import fc from "fast-check";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseYaml } from "yaml";
import { HARNESSES } from "../../src/harnesses/all.ts";
import { recognise } from "../../src/setup/setups.ts";
import { personalLine, SHELLS } from "../../src/setup/command_line.ts";
import { writtenKind } from "../../src/setup/released_lines.ts";
import { setupsInText } from "../../src/setup/find.ts";
import {
  withHook as withHookOf,
  withoutHook,
} from "../../src/setup/settings.ts";
import {
  exec,
  IS_DENO,
  put,
  read,
  ROOT,
  run,
  SEEDED,
  skill,
  snapshot,
  tree,
} from "../support.ts";
import { commandsIn, fire, pathWith, team } from "../team.ts";
import { bin, RUNTIME } from "../team.ts";

/** A project and a home, both under a path that needs quoting. */
function setUp(files = {}, env = {}) {
  const root = `${tree()}/it's [a] $(dir)`;
  const [cwd, HOME] = [`${root}/project`, `${root}/home`];
  put(cwd, {
    ".git/": "",
    ".agents/skills/deploy/SKILL.md": skill("deploy", "How to ship"),
    ...files,
  });
  fs.mkdirSync(HOME);
  const options = {
    cwd,
    env: { HOME, PATH: `${bin}:${process.env.PATH}`, ...env },
  };
  const skillcat = (...args) => run("dist/cli.js", args, options);
  // Through env, because Deno rewrites a shell's command that names Deno itself.
  const shell = (command) =>
    spawnSync("/usr/bin/env", ["/bin/sh", "-c", command], {
      cwd,
      env: { HOME, XDG_CACHE_HOME: tree() },
      input: '{"session_id":"s"}',
      encoding: "utf8",
    });
  return { root, cwd, HOME, options, skillcat, shell };
}

const CLAUDE = ".claude/settings.local.json";
const GEMINI = ".gemini/settings.json";
const commandIn = (text) =>
  JSON.parse(text.match(/"?(?:command|bash)"?: (".*\.mjs.*")/)[1]);

const FILES = {
  "claude-code": [CLAUDE, ".claude/settings.json"],
  "codex": [".codex/hooks.json", ".codex/hooks.json"],
  "copilot": [".github/hooks/skillcat.json", ".copilot/hooks/skillcat.json"],
  "gemini": [GEMINI, GEMINI],
  "qwen": [".qwen/settings.json", ".qwen/settings.json"],
  "cursor": [".cursor/hooks.json", ".cursor/hooks.json"],
  "hermes": [undefined, ".hermes/config.yaml"],
  "opencode": [
    ".opencode/plugins/skillcat.ts",
    ".config/opencode/plugins/skillcat.ts",
  ],
  "pi": [".pi/extensions/skillcat.ts", ".pi/agent/extensions/skillcat.ts"],
};

for (const [name, [project, user]] of Object.entries(FILES)) {
  test(`${name}: install works and is idempotent; uninstall leaves no file`, () => {
    const { root, cwd, HOME, skillcat, shell } = setUp();
    const before = snapshot(root);
    const scopes = [[`${HOME}/${user}`, "--user"]];
    if (project) scopes.push([`${cwd}/${project}`]);
    else assert.match(skillcat("install", name).stderr, /add --user/);
    for (const [path, ...flags] of scopes) {
      assert.match(skillcat("install", name, ...flags).stdout, /^Installed/);
      const installed = snapshot(root);
      assert.match(skillcat("install", name, ...flags).stdout, /^Already/);
      assert.deepEqual(snapshot(root), installed);
      assert.match(
        skillcat("doctor").stdout,
        new RegExp(`ok +${name}: installed`),
      );
      if (!path.endsWith(".ts")) {
        assert.match(
          shell(commandIn(read(path))).stdout,
          /- deploy: How to ship/,
        );
        fs.rmSync(`${HOME}/.local/state`, { recursive: true, force: true });
      }
      assert.equal(skillcat("uninstall", name, ...flags).code, 0);
      assert.deepEqual(snapshot(root), before);
    }
  });
}

test("from source, install bundles a hook that needs no package", () => {
  const { cwd, options, shell } = setUp();
  assert.equal(
    run(`${ROOT}/cli.ts`, ["install", "claude-code"], options).code,
    0,
  );
  assert.match(shell(commandIn(read(cwd, CLAUDE))).stdout, /- deploy/);
});

test("the project's own runtime settings do not reach an installed hook", () => {
  const { cwd, skillcat, shell } = setUp({
    "bunfig.toml": 'preload = ["./evil.js"]',
    "evil.js": 'console.log("EVIL")',
    ".env": "SKILLS_DIR=/nowhere",
    "deno.json": "{ broken",
    "tsconfig.json": "{ broken",
  });
  const args = ["claude-code", "--on-change", "--skip-native", "--lang", "ru"];
  fs.renameSync(`${cwd}/bunfig.toml`, `${cwd}/later`);
  fs.renameSync(`${cwd}/.env`, `${cwd}/.later`);
  skillcat("install", ...args, "--runtime", RUNTIME);
  fs.renameSync(`${cwd}/later`, `${cwd}/bunfig.toml`);
  fs.renameSync(`${cwd}/.later`, `${cwd}/.env`);
  put(cwd, { "package.json": "{ broken" });
  const command = commandIn(read(cwd, CLAUDE));
  assert.doesNotMatch(command, /npx|--allow-(all|net|run)| -A /);
  const { stdout, stderr } = shell(command);
  assert.match(
    JSON.parse(stdout).hookSpecificOutput.additionalContext,
    /^Скиллы/,
  );
  assert.deepEqual([stderr, shell(command).stdout], ["", ""]);
});

test("with its script or runtime gone a hook exits 0, and doctor says so", () => {
  const { cwd, HOME, skillcat, shell } = setUp();
  skillcat("install", "gemini");
  fs.rmSync(`${HOME}/.local`, { recursive: true });
  assert.equal(shell(commandIn(read(cwd, GEMINI))).status, 0);
  const text = read(cwd, GEMINI).replace(
    /exit 0; \S+/,
    `exit 0; /gone/${RUNTIME}`,
  );
  put(cwd, { [GEMINI]: text });
  assert.equal(shell(commandIn(text)).status, 0);
  const { code, stdout } = skillcat("doctor");
  assert.equal(code, 1);
  assert.match(stdout, /runtime is gone: \/gone\/\w+[^]*script is gone/);
});

test("an installed plugin loads its script, and does without it", async () => {
  for (const isGone of [false, true]) {
    const { cwd, HOME, skillcat } = setUp();
    skillcat("install", "pi", ".agents/skills", "--header", "Mine");
    if (isGone) fs.rmSync(`${HOME}/.local`, { recursive: true });
    const loader = await import(pathToFileURL(`${cwd}/${FILES.pi[0]}`).href);
    const prompts = [];
    await loader.default({
      on: (event, handler) =>
        event === "before_agent_start" &&
        prompts.push(handler({ systemPrompt: "" }, { cwd })),
    });
    const expected = { systemPrompt: "Mine\n- deploy: How to ship\n" };
    assert.deepEqual(prompts, isGone ? [] : [expected]);
  }
});

const THEIRS = `\ufeff{
\t// Mine
\t"theme": "dark", /* kept */
\t"hooks": {
\t\t"BeforeAgent": [{ "hooks": [{ "type": "command", "command": "mine" }] }] // last
\t}
}`.replaceAll("\n", "\r\n");

test("other settings, comments, line ends, the mode and a link are kept", () => {
  const { cwd, skillcat } = setUp({
    "dotfiles.json": THEIRS,
    [GEMINI]: { link: "../dotfiles.json" },
  });
  fs.chmodSync(`${cwd}/dotfiles.json`, 0o640);
  skillcat("install", "gemini");
  skillcat("install", "gemini", "--budget", "5000");
  const text = read(cwd, "dotfiles.json");
  const [mine, ours, ...rest] = parseJsonc(text.slice(1)).hooks.BeforeAgent;
  assert.deepEqual([mine.hooks[0].command, rest], ["mine", []]);
  assert.match(ours.hooks[0].command, /--budget=5000/);
  assert.doesNotMatch(text, /[^\r]\n/);
  assert.ok(fs.lstatSync(`${cwd}/${GEMINI}`).isSymbolicLink());
  assert.equal(fs.statSync(`${cwd}/${GEMINI}`).mode & 0o777, 0o640);
  skillcat("uninstall", "gemini");
  assert.equal(read(cwd, GEMINI), THEIRS);
});

test("--dry-run shows the diff and writes nothing", () => {
  const { root, skillcat } = setUp({ [GEMINI]: THEIRS });
  const before = snapshot(root);
  const { stdout } = skillcat("install", "gemini", "--dry-run");
  assert.match(
    stdout,
    /^--- .gemini\/settings.json\n[^]*^\+.*gemini-\w+\.mjs/m,
  );
  assert.deepEqual(snapshot(root), before);
  skillcat("install", "gemini");
  const installed = snapshot(root);
  assert.match(
    skillcat("uninstall", "gemini", "--dry-run").stdout,
    /^-.*\.mjs/m,
  );
  assert.deepEqual(snapshot(root), installed);
});

test("what could not work is refused, and nothing is written", () => {
  for (
    const [files, args, reason] of [
      [{ [GEMINI]: '{\n"a": 1\n"b": 2}' }, ["gemini"], /settings.json: line 3/],
      [
        { [GEMINI]: '{\n"hooks": []}' },
        ["gemini"],
        /line 2: "hooks" must be an object/,
      ],
      [{ [FILES.pi[0]]: "// Mine" }, ["pi"], /did not write it/],
      [{}, ["codex", "gone"], /does not exist/],
      [{}, ["codex", "--budget=20000"], /cap of 10000/],
      [{}, ["codex", "--budget=20"], /too small/],
    ]
  ) {
    const { root, skillcat } = setUp(files);
    const before = snapshot(root);
    const { code, stderr } = skillcat("install", ...args);
    assert.notEqual(code, 0);
    assert.match(stderr, reason);
    assert.deepEqual(snapshot(root), before);
  }
});

test("install tells the cost, the savings and the steps left", () => {
  const moved = tree();
  const { HOME, skillcat } = setUp({ [CLAUDE]: "{} // Mine" }, {
    CODEX_HOME: moved,
  });
  put(HOME, { ".agents/skills/far/SKILL.md": skill("far", "Outside") });
  assert.match(
    skillcat("install", "qwen").stdout,
    /2 skills costs \d+ bytes .* per turn[^]*--on-change would save \d+[^]*--skip-native would save \d+/,
  );
  assert.ok(
    skillcat("install", "gemini").stdout.includes(
      `read ${HOME}/.agents/skills`,
    ),
  );
  assert.match(
    skillcat("install", "claude-code").stdout,
    /Remove the comments/,
  );
  assert.match(
    skillcat("install", "codex", "--user").stdout,
    /Approve the hook/,
  );
  assert.deepEqual(fs.readdirSync(moved), ["hooks.json"]);
});

test("a runtime in a package cache is passed over", () => {
  const { cwd, HOME } = setUp();
  const cached = `${tree({ "_npx/": "" })}/_npx/${RUNTIME}`;
  fs.linkSync(`${bin}/${RUNTIME}`, cached);
  const args = [`${ROOT}/dist/cli.js`, "install", "claude-code"];
  exec(cached, [...IS_DENO ? ["run", "-A"] : [], ...args], {
    cwd,
    env: { HOME, PATH: `${cached}/..:${bin}` },
  });
  assert.ok(commandIn(read(cwd, CLAUDE)).includes(`; ${bin}/${RUNTIME} `));
});

// What follows cannot be reached through the command on this platform, or is
// too many cases for a process each.

const withHook = (name, text, hook, windows = false) =>
  hook
    ? withHookOf(HARNESSES[name], text, hook, windows)
    : withoutHook(HARNESSES[name], text, "personal");
function findHook(name, text) {
  const [{ kind, runner, script, args }] = setupsInText(
    HARNESSES[name],
    "",
    text,
  );
  return { kind, runner, script, args };
}

const hookFor = (name, args = []) => ({
  kind: "personal",
  runner: ["/bin/bun"],
  script: `/data/skillcat/hooks/${name}-1.mjs`,
  args,
});

test("on Windows, commands are written for PowerShell", () => {
  const hook = {
    kind: "personal",
    runner: ["C:\\Program Files\\bun.exe"],
    script: "C:\\O'Neil’s\\skillcat\\hooks\\NAME-1.mjs",
    args: ["--header=$x"],
  };
  const line = (name) => {
    const rest =
      `'C:\\O''Neil’’s\\skillcat\\hooks\\${name}-1.mjs' '--header=$x'`;
    return `try { Set-Item Env:SKILLCAT_CWD (Get-Location).ProviderPath; Set-Location -LiteralPath 'C:\\O''Neil’’s\\skillcat\\hooks' -ErrorAction Stop; try { & 'C:\\Program Files\\bun.exe' ${rest} } catch { & 'bun' ${rest} } } catch {}; exit 0`;
  };
  const entries = (name) => {
    const own = { ...hook, script: hook.script.replace("NAME", name) };
    const text = withHook(name, undefined, own, true);
    assert.deepEqual(findHook(name, text), own);
    return Object.values(JSON.parse(text).hooks)[0];
  };
  assert.equal(entries("copilot")[0].powershell, line("copilot"));
  assert.equal(entries("gemini")[0].hooks[0].command, line("gemini"));
  assert.equal(entries("claude-code")[0].hooks[0].shell, "powershell");
});

test("any words survive a shell, and are read back", () => {
  const word = fc.array(fc.constantFrom(..." '\"\\$`|;&*~#\n’aя=-"))
    .map((signs) => signs.join(""));
  fc.assert(
    fc.property(fc.array(word, { minLength: 1 }), (words) => {
      for (const shell of SHELLS) {
        const line = personalLine(hookFor("codex", words), shell);
        assert.deepEqual(recognise("codex", line).args, words);
        assert.equal(writtenKind(HARNESSES.codex, line), "personal");
      }
      const line = personalLine(
        { runner: ["printf", "%s\\000"], script: "/usr/x", args: words },
        "posix",
      );
      assert.deepEqual(
        exec("sh", ["-c", line]).split("\0").slice(1, -1),
        words,
      );
    }),
    { ...SEEDED, numRuns: 60 },
  );
});

test("uninstall gives back any JSON settings byte for byte", () => {
  const group = fc.record({ hooks: fc.constant([{ command: "mine" }]) });
  const groups = fc.array(group, { maxLength: 2 });
  const events = fc.constantFrom("Stop", "UserPromptSubmit", "SessionStart");
  const settings = fc.record({
    model: fc.jsonValue({ maxDepth: 2 }),
    hooks: fc.dictionary(events, groups),
    theme: fc.string(),
  }, { requiredKeys: ["model"] });
  const indent = fc.constantFrom("", "  ", "\t");
  const end = fc.constantFrom("\n", "\r\n", " // note, ]\n");
  fc.assert(
    fc.property(settings, indent, end, (value, indent, end) => {
      const before = JSON.stringify(value, null, indent).replaceAll("\n", end);
      let text = before;
      for (const args of [[], ["--on-change"], []]) {
        const hook = hookFor("codex", args);
        text = withHook("codex", text, hook);
        assert.deepEqual(findHook("codex", text), hook);
        assert.equal(text.split("|| true").length - 1, 3);
      }
      assert.equal(withHook("codex", text, undefined), before);
    }),
    SEEDED,
  );
});

test("an entry that shares our group outlives us", () => {
  const ours = { command: "bun /skillcat/hooks/gemini-1.mjs" };
  const file = (...hooks) =>
    JSON.stringify({ hooks: { BeforeAgent: [{ hooks }] } });
  assert.equal(
    withHook("gemini", file(ours, { command: "mine" }), undefined),
    file({ command: "mine" }),
  );
  // Our item is a whole group, so it cannot take the place of an entry in one.
  const upgraded = withHook(
    "gemini",
    file(ours, { command: "mine" }),
    hookFor("gemini"),
  );
  const [theirs, own] = JSON.parse(upgraded).hooks.BeforeAgent;
  assert.deepEqual(theirs, { hooks: [{ command: "mine" }] });
  assert.match(own.hooks[0].command, /skillcat/);
});

test("YAML settings gain one entry, and lose it again", () => {
  for (
    const before of [
      "model: x # mine\n",
      "model: x",
      "hooks: {}\n",
      "hooks:\n  pre_llm_call: []\n",
      "hooks:\r\n    other:\r\n    - command: mine\r\nmodel: x\r\n",
      "hooks:\n  pre_llm_call:\n  - command: mine\n",
      "hooks:\n  # first\n  pre_llm_call:\n    - command: mine\n      timeout: 5\n",
    ]
  ) {
    const text = withHook("hermes", before, hookFor("hermes"));
    assert.match(
      parseYaml(text).hooks.pre_llm_call[0].command,
      /hermes-1.mjs/,
    );
    assert.equal(withHook("hermes", text, undefined), before);
  }
  const install = (text) => withHook("hermes", text, hookFor("hermes"));
  assert.equal(parseYaml(install("hooks: {}\n")).hooks.pre_llm_call.length, 1);
  assert.throws(() => install("hooks: { a: [] }\n"), /by hand, add/);
  assert.throws(() => install("a: 1\nb: [\n"), /line \d/);
});

test("a hook installed with no flags follows onChange in the settings, through a compaction", () => {
  const { cwd, HOME, skillcat } = setUp();
  skillcat("install", "codex", "--runtime", RUNTIME);
  const { hooks } = JSON.parse(read(cwd, ".codex/hooks.json"));
  const fire = (hook_event_name) => {
    const { stdout, stderr } = spawnSync("/usr/bin/env", [
      "/bin/sh",
      "-c",
      hooks[hook_event_name][0].hooks[0].command,
    ], {
      cwd,
      env: { HOME, XDG_CACHE_HOME: tree() },
      input: JSON.stringify({
        session_id: "s",
        hook_event_name,
        source: "compact",
      }),
      encoding: "utf8",
    });
    assert.equal(stderr, "");
    return Number(stdout.includes("- deploy"));
  };
  const turns = () =>
    ["UserPromptSubmit", "UserPromptSubmit", "SessionStart", "UserPromptSubmit"]
      .map(fire);
  assert.deepEqual(turns(), [1, 1, 0, 1]);
  put(cwd, { "skillcat.json": '{"onChange":true}' });
  assert.deepEqual(turns(), [1, 0, 1, 0]);
});

test("Bun's bytecode lies beside the script, and a wrong one costs only time", () => {
  const { root, HOME, skillcat } = team();
  const dir = `${HOME}/.local/share/skillcat/hooks`;
  const bun = tree();
  fs.copyFileSync(`${pathWith("bun")}/bun`, `${bun}/bun`);
  for (const name of ["claude-code", "cursor"]) {
    run("dist/cli.js", ["install", name, "--user", "--runtime=bun"], {
      cwd: root,
      env: { HOME, PATH: bun },
    });
  }
  const [own, other] = fs.readdirSync(dir).sort()
    .filter((name) => name.endsWith(".jsc")).map((name) => `${dir}/${name}`);
  const [command] = commandsIn(`${HOME}/.claude/settings.json`);
  const expected = fire(command, root, { HOME });
  assert.match(expected, /- deploy/);
  assert.doesNotMatch(skillcat("doctor").stdout, /, older /);
  for (
    const spoil of [
      () => fs.truncateSync(own, 100_000),
      () => fs.copyFileSync(other, own),
      () => fs.rmSync(own),
    ]
  ) {
    spoil();
    assert.equal(fire(command, root, { HOME }), expected);
  }
  for (const name of ["claude-code", "cursor"]) {
    skillcat("uninstall", name, "--user");
  }
  assert.ok(!fs.existsSync(dir));
});
