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
import {
  buildLineWithShell,
  buildPersonalFields,
} from "../../src/setup/command_line.ts";
import { withHook, withoutHooks } from "../../src/setup/entries.ts";
import { recogniseCommand } from "../../src/setup/recognise.ts";
import { parseSetups } from "../../src/setup/setups.ts";
import {
  exec,
  IS_DENO,
  listedIn,
  put,
  read,
  ROOT,
  run,
  SEEDED,
  skill,
  skillsAt,
  snapshot,
  tree,
} from "../support.ts";
import {
  bin,
  commandsIn,
  fire,
  pathWithCopy,
  ROLL_BACK,
  RUNTIME,
  team,
} from "../team.ts";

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
  assert.match(stdout, /runtime is gone: \/gone\/\w+[^]*script is missing/);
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
  const bare = (text) => text.replace(/[ \t\r\n]/g, "");
  assert.equal(bare(read(cwd, GEMINI)), bare(THEIRS));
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
      [
        { [GEMINI]: '{"hooks": {},\n"hooks": {}}' },
        ["gemini"],
        /line 2: "hooks" appears twice/,
      ],
      [{ [FILES.pi[0]]: "// Mine" }, ["codex", "pi"], /did not write it/],
      [{}, ["codex", "hermes"], /add --user/],
      [{}, ["codex", "gemeni"], /Did you mean "gemini"/],
      [{}, ["codex", "--every-turn", "--on-change"], /not both/],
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

test("install lists the steps that are left to the user", () => {
  const moved = tree();
  const { HOME, skillcat } = setUp({ [CLAUDE]: "{} // Mine" }, {
    CODEX_HOME: moved,
  });
  put(HOME, { ".agents/skills/far/SKILL.md": skill("far", "Outside") });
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

// The next tests call the functions, because they are about another platform, or
// have too many cases to start a process for each.

const addHook = (name, text, hook, windows = false) =>
  withHook(HARNESSES[name], text, hook, windows);
const removeHooks = (name, text) => withoutHooks(HARNESSES[name], text);

function assertReadBack(name, text, { script, args, runner }) {
  const [setup] = parseSetups(HARNESSES[name], text);
  assert.deepEqual(
    [setup.script, setup.args, setup.runtimes[0], setup.isOurs],
    [script, args, runner[0], true],
  );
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
    const text = addHook(name, undefined, own, true);
    assertReadBack(name, text, own);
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
      const hook = hookFor("codex", words);
      const lines = [false, true].flatMap((windows) => [
        buildPersonalFields(HARNESSES.codex, hook, windows).command,
        buildPersonalFields(HARNESSES.cursor, hook, windows).command,
        ...windows && words.join().includes('"')
          ? []
          : [buildLineWithShell(HARNESSES.hermes, hook, windows)],
      ]);
      for (const line of lines) {
        const { args, isOurs } = recogniseCommand("codex", line);
        assert.deepEqual([args, isOurs], [words, true], line);
      }
      const { command: line } = buildPersonalFields(
        HARNESSES.codex,
        { runner: ["printf", "%s\\000"], script: "/usr/x", args: words },
        false,
      );
      assert.deepEqual(
        exec("sh", ["-c", line]).split("\0").slice(1, -1),
        words,
      );
    }),
    { ...SEEDED, numRuns: 60 },
  );
});

test("any JSON settings keep their values and comments through install and uninstall", () => {
  const group = fc.record({ hooks: fc.constant([{ command: "mine" }]) });
  const groups = fc.array(group, { minLength: 1, maxLength: 2 });
  const events = fc.constantFrom("Stop", "UserPromptSubmit", "SessionStart");
  const settings = fc.record({
    model: fc.jsonValue({ maxDepth: 2 }),
    hooks: fc.dictionary(events, groups, { minKeys: 1 }),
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
        text = addHook("codex", text, hook);
        assertReadBack("codex", text, hook);
        assert.equal(text.split("|| true").length - 1, 4);
      }
      const after = removeHooks("codex", text);
      assert.equal(after.replace(/\s/g, ""), before.replace(/\s/g, ""));
      assert.deepEqual(parseJsonc(after), parseJsonc(before));
    }),
    SEEDED,
  );
});

const OUR_ENTRY = { command: "bun /skillcat/hooks/gemini-1.mjs" };
const oneGroupOf = (...hooks) =>
  JSON.stringify({ hooks: { BeforeAgent: [{ hooks }] } });

test("uninstall keeps the user's entry in a group that it shares with ours", () => {
  assert.equal(
    removeHooks("gemini", oneGroupOf(OUR_ENTRY, { command: "mine" })),
    oneGroupOf({ command: "mine" }),
  );
});

test("an upgrade moves our entry out of a shared group, into a group of its own", () => {
  const upgraded = addHook(
    "gemini",
    oneGroupOf(OUR_ENTRY, { command: "mine" }),
    hookFor("gemini"),
  );
  const [theirs, own] = JSON.parse(upgraded).hooks.BeforeAgent;
  assert.deepEqual(theirs, { hooks: [{ command: "mine" }] });
  assert.match(own.hooks[0].command, /skillcat/);
});

test("YAML settings gain one entry and lose it again, and keep their values and comments", () => {
  const install = (text) => addHook("hermes", text, hookFor("hermes"));
  const ODD =
    "a: 010\nb: yes # why\nc:\nd: 1e3\ne: 12345678901234567890\nf: &f {x: 1}\ng: *f\n";
  for (
    const [before, after = before] of [
      [ODD],
      ["model: x", "model: x\n"],
      ["# Only this\n"],
      ["model: x\nhooks: {}\n", "model: x\n"],
      ["model: x\nhooks:\n  pre_llm_call: null\n", "model: x\n"],
      ["hooks: {a: []}\n"],
      ["model: x # mine\rtheme: y\r"],
      ["hooks:\r\n  other:\r\n    - command: mine\r\nmodel: x\r\n"],
      ["hooks:\n  # first\n  pre_llm_call:\n    - command: mine\n      timeout: 5\n"],
      ["hooks:\n  # later\nmodel: x\n", "model: x\n\n# later\n"],
    ]
  ) {
    const text = install(before);
    const { command, timeout } = parseYaml(text.replace(/\r\n?/g, "\n")).hooks
      .pre_llm_call.at(-1);
    assert.deepEqual([command.includes("hermes-1.mjs"), timeout], [true, 10]);
    assert.equal(install(text), text);
    assert.equal(removeHooks("hermes", text), after);
  }
  assert.throws(() => install("hooks: [a]\n"), /must be a list/);
  assert.throws(() => install("a: 1\nb: [\n"), /line \d/);
});

test("a comment beside our YAML entry stays when the entry is removed", () => {
  const text = addHook("hermes", "model: x\n", hookFor("hermes"));
  for (const key of ["hooks:", "  pre_llm_call:", "    - command:"]) {
    const noted = text.replace(key, `${key.match(/^ */)[0]}# Mine\n${key}`);
    assert.match(removeHooks("hermes", noted), /# Mine/, key);
  }
});

/** What Codex's hook sends for a greeting, a trigger, a compaction and another greeting. */
function playTurns({ root, HOME }, session_id) {
  const say = (hook_event_name, prompt) => {
    const [command] = commandsIn(`${root}/.codex/hooks.json`, hook_event_name);
    const payload = { hook_event_name, prompt, session_id, source: "compact" };
    const text = fire(command, root, { HOME }, payload);
    if (/^1\. deploy/m.test(text)) {
      return text.includes("- deploy") ? "both" : "pointer";
    }
    return text ? "catalogue" : "nothing";
  };
  return [
    say("UserPromptSubmit", "hi"),
    say("UserPromptSubmit", ROLL_BACK),
    say("SessionStart"),
    say("UserPromptSubmit", "hi"),
  ];
}

const ONCE = ["catalogue", "pointer", "catalogue", "nothing"];
const EVERY_TURN = ["catalogue", "catalogue", "nothing", "catalogue"];

test("install has the defaults of init, which the settings overrule", () => {
  for (const command of ["init", "install"]) {
    const project = team();
    project.skillcat(command, "codex");
    assert.deepEqual(playTurns(project, "a"), ONCE);
    put(project.root, {
      "skillcat.json": '{"onChange":false,"suggest":false}',
    });
    assert.deepEqual(playTurns(project, "b"), EVERY_TURN);
  }
});

test("--every-turn sends the catalogue with each prompt, and points only when told to", () => {
  const project = team({ "skillcat.json": '{"onChange":true}' });
  project.skillcat("install", "codex", "--every-turn");
  assert.deepEqual(playTurns(project, "a"), EVERY_TURN);
  project.skillcat("install", "codex", "--every-turn", "--suggest");
  assert.deepEqual(playTurns(project, "b"), EVERY_TURN.with(1, "both"));
});

test("an installed in-process plugin has the same defaults", async () => {
  for (const flags of [[], ["--every-turn"]]) {
    const { root: cwd, skillcat } = team();
    skillcat("install", "pi", ...flags);
    const loader = await import(pathToFileURL(`${cwd}/${FILES.pi[0]}`).href);
    const handlers = {};
    await loader.default({ on: (event, handler) => handlers[event] = handler });
    const turn = { systemPrompt: "", prompt: ROLL_BACK };
    const { message } = handlers.before_agent_start(turn, { cwd });
    assert.equal(Boolean(message), flags.length === 0);
  }
});

test("install takes several harnesses, and then directories", () => {
  const { root, HOME, skillcat } = team(skillsAt("kit/a", "pi/b"));
  const { stdout } = skillcat("install", "codex", "gemini", "kit", "./pi");
  assert.deepEqual(stdout.match(/(?<=^Installed for ).*(?= in )/gm), [
    "Codex",
    "Gemini CLI",
  ]);
  assert.doesNotMatch(stdout, /--on-change|bytes/);
  for (const name of ["codex", "gemini"]) {
    const [command] = commandsIn(`${root}/${FILES[name][0]}`);
    assert.deepEqual(listedIn(fire(command, root, { HOME })), ["a", "b"]);
  }
});

test("install says that it has updated a copy of another release", () => {
  const { HOME, skillcat } = team();
  const [script] = skillcat("install", "pi").stdout.match(/(?<=Hook file: ).*/);
  for (const version of ["0.2.3", "9.0.0"]) {
    fs.writeFileSync(script, `// @bun skillcat ${version}\n`);
    assert.match(
      skillcat("doctor").stdout,
      RegExp(`is version ${version}[^]*"skillcat install pi" again`),
    );
    assert.match(skillcat("install", "pi").stdout, /^Updated/);
    assert.ok(read(script) === read(ROOT, "dist/shared_hook.js"));
  }
  assert.ok(script.startsWith(HOME));
});

test("Bun's bytecode lies beside the script, and a wrong one costs only time", () => {
  const { root, HOME, skillcat } = team();
  const dir = `${HOME}/.local/share/skillcat/hooks`;
  const bun = pathWithCopy("bun");
  for (const name of ["claude-code", "cursor"]) {
    run("dist/cli.js", ["install", name, "--user", "--runtime=bun"], {
      cwd: root,
      env: { HOME, PATH: bun },
    });
  }
  const [own, other] = fs.readdirSync(dir).sort()
    .filter((name) => name.endsWith(".jsc")).map((name) => `${dir}/${name}`);
  const [command] = commandsIn(`${HOME}/.claude/settings.json`);
  const say = () => fire(command, root, { HOME }, { session_id: undefined });
  const expected = say();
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
    assert.equal(say(), expected);
  }
  for (const name of ["claude-code", "cursor"]) {
    skillcat("uninstall", name, "--user");
  }
  assert.ok(!fs.existsSync(dir));
});
