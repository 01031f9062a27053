import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { parse } from "jsonc-parser";
import {
  cli,
  commitAll,
  git,
  listedIn,
  onTerminal,
  put,
  read,
  ROOT,
  skillsAt,
  snapshot,
  tree,
} from "./support.ts";
import { commandsIn, fire, pathWith, ROLL_BACK, team } from "./team.ts";

const HOOK = ".skillcat/hook.mjs";
const FILES = {
  "claude-code": ".claude/settings.json",
  "codex": ".codex/hooks.json",
  "copilot": ".github/hooks/skillcat-shared.json",
  "gemini": ".gemini/settings.json",
  "qwen": ".qwen/settings.json",
  "cursor": ".cursor/hooks.json",
};
const ALL = [...Object.keys(FILES), "opencode", "pi"];
const worktree = (root) =>
  Object.fromEntries(
    Object.entries(snapshot(root)).filter(([name]) =>
      !name.startsWith(".git/")
    ),
  );

function cloned(files) {
  const { root, skillcat } = team(files);
  assert.equal(skillcat("init", ...ALL).code, 0);
  for (const [name, text] of Object.entries(worktree(root))) {
    assert.ok(!text.includes(tree().slice(0, -8)), name);
  }
  const clone = `${tree()}/a 'clone' "too"`;
  git(commitAll(root), "clone", "-q", ".", clone);
  fs.rmSync(root, { recursive: true });
  return clone;
}

test(
  "a clone gets the catalogue, then silence, then a suggestion, and stays clean",
  { timeout: 9e4 },
  () => {
    const clone = cloned({
      "package.json": '{"type":"commonjs"}',
      "evil.js": 'console.log("EVIL")',
    });
    put(clone, {
      "bunfig.toml": 'preload = ["./evil.js"]',
      ".env": "SKILLS_DIR=/nowhere",
      "deno.json": "{ broken",
    });
    commitAll(clone);
    for (const runtime of ["bun", "deno", "node"]) {
      const env = {
        HOME: tree(),
        PATH: pathWith(runtime),
        CLAUDE_PROJECT_DIR: clone,
      };
      for (
        const [name, cwd] of [["claude-code", clone], [
          "codex",
          `${clone}/src/deep`,
        ]]
      ) {
        const say = (prompt) =>
          fire(commandsIn(`${clone}/${FILES[name]}`)[0], cwd, env, { prompt });
        assert.deepEqual(listedIn(say("hi")), ["deploy"]);
        assert.equal(say("thanks"), "");
        assert.match(say(ROLL_BACK), /^These skills.*\n1\. deploy/);
      }
    }
    for (const file of Object.values(FILES)) {
      const [command] = commandsIn(`${clone}/${file}`);
      assert.deepEqual(listedIn(fire(command, clone, { HOME: tree() })), [
        "deploy",
      ], file);
      assert.equal(fire(command, clone, { HOME: tree(), PATH: tree() }), "");
    }
    assert.equal(git(clone, "status", "--porcelain"), "");
    assert.match(git(clone, "check-attr", "linguist-generated", HOOK), /true/);

    const linked = `${tree()}/linked`;
    git(clone, "worktree", "add", "-q", linked);
    assert.ok(
      fire(commandsIn(`${linked}/${FILES.codex}`)[0], `${linked}/src`, {
        HOME: tree(),
      }).includes(`${linked}/.agents`),
    );
  },
);

test("the in-process plugins load the committed file", async () => {
  const cwd = cloned();
  const load = async (path) =>
    (await import(pathToFileURL(`${cwd}/${path}/skillcat-shared.ts`).href))
      .default;
  const system = ["Base"];
  (await (await load(".opencode/plugins"))({ directory: cwd }))
    ["experimental.chat.system.transform"]({}, { system });
  let turn;
  await (await load(".pi/extensions"))({
    on: (_, handler) =>
      turn = handler({ systemPrompt: "", prompt: ROLL_BACK }, { cwd }),
  });
  assert.deepEqual([listedIn(system[0]), listedIn(turn.systemPrompt)], [[
    "deploy",
  ], ["deploy"]]);
  assert.match(turn.message.content, /1\. deploy/);
});

test("init tells the cost, what to commit and what is left; a second one changes nothing", () => {
  const { root, skillcat, skillcatIn } = team({ ".gitignore": ".claude/\n" });
  const before = snapshot(root);
  assert.match(
    skillcat("init", "codex", "--dry-run").stdout,
    /^\+ +"onChange": true[^]*generated .skillcat\/hook.mjs: none to \d[^]*^\+.*commandWindows/m,
  );
  assert.deepEqual(snapshot(root), before);
  const { stdout } = skillcatIn(`${root}/src`, "init", "codex", "claude-code");
  assert.match(
    stdout,
    /Codex: \d+ bytes .* once[^]*git add --force \.\.\/skillcat\.json [^]*ignores \.claude\/settings\.json[^]*Approve the hook/,
  );
  assert.deepEqual(JSON.parse(read(root, "skillcat.json")), {
    onChange: true,
    suggest: true,
  });
  const after = snapshot(root);
  assert.match(skillcat("init").stdout, /^Already set up/);
  assert.deepEqual(snapshot(root), after);
  assert.match(
    skillcat("doctor").stdout,
    /ok +claude-code: committed in[^]*Nothing to fix/,
  );

  skillcat("init", "--every-turn");
  assert.deepEqual({ ...snapshot(root), "skillcat.json": "" }, {
    ...after,
    "skillcat.json": "",
  });
  assert.equal(JSON.parse(read(root, "skillcat.json")).onChange, false);
});

test("uninstall takes out what init added, the hook file with the last harness", () => {
  const { root, skillcat } = team({
    ".gitattributes": "*.png binary",
    ".claude/settings.json": '{\r\n  "hooks": {}\r\n}',
    ".qwen/settings.json": "{}\n",
    "skillcat.json": '{ "onChange": true, "suggest": false }',
  });
  const before = worktree(root);
  skillcat("init", ...ALL);
  for (const name of ALL) {
    assert.ok(fs.existsSync(`${root}/${HOOK}`));
    assert.match(skillcat("uninstall", name).stdout, /^Removed/);
  }
  assert.deepEqual(worktree(root), before);
});

test("an existing settings file keeps its choices, comments and line ends", () => {
  for (
    const [text, expected] of [
      ['\ufeff{\r\n  // Ours\r\n  "suggest": false, // why\r\n}\r\n', {
        suggest: false,
        onChange: true,
      }],
      ["// The root\n", { onChange: true, suggest: true }],
      ['{"dirs":["kit"]}', { dirs: ["kit"], onChange: true, suggest: true }],
    ]
  ) {
    const { root, skillcat } = team({
      "skillcat.json": text,
      ...skillsAt("kit/a"),
    });
    if (!expected.dirs) fs.rmSync(`${root}/kit`, { recursive: true });
    assert.equal(skillcat("init", "pi").code, 0);
    const now = read(root, "skillcat.json");
    assert.deepEqual({ ...parse(now.replace("\ufeff", "")) }, expected);
    for (const [comment] of text.matchAll(/\/\/.*\r?\n/g)) {
      assert.ok(now.includes(comment));
    }
  }
});

test("in a monorepo, init finds the packages' skills and leaves fixtures out", () => {
  const { root, skillcat } = team({
    ".gitignore": "out/\n",
    ...skillsAt(
      "packages/a/.claude/skills/one",
      "packages/b/.claude/skills/two",
      "tools/skills/three",
      "tests/fixtures/bad",
      "out/skills/built",
      ".gemini/skills/own",
    ),
  });
  assert.match(
    skillcat("doctor").stdout,
    /FIX packages\/a\/.claude\/skills is not read, and has 1 skill: one\n +Add .* to "dirs"/,
  );
  skillcat("init", "codex");
  const { dirs, ignore } = JSON.parse(read(root, "skillcat.json"));
  assert.deepEqual([dirs, ignore], [[
    ".agents/skills",
    ".claude/skills",
    "packages/*/.claude/skills",
    "tools/skills",
  ], ["tests/fixtures/**"]]);
  assert.deepEqual(listedIn(skillcat("render").stdout), [
    "deploy",
    "one",
    "two",
    "three",
  ]);
  assert.equal(skillcat("doctor").code, 0);
});

test("with no harness named, init goes by the signs, asks, or says what to pass", () => {
  const signs = team({
    "CLAUDE.md": "",
    "opencode.json": "{}",
    ".github/workflows/a.yml": "",
    "AGENTS.md": "",
  });
  assert.deepEqual(
    signs.skillcat("init").stdout.match(/(?<=^- )[\w ]+(?=: \d)/gm),
    ["Claude Code", "OpenCode"],
  );
  const { root, skillcat, env } = team();
  const before = snapshot(root);
  for (
    const [args, reason] of [[[], /skillcat init codex/], [
      ["codex", "hermes"],
      /install hermes --user/,
    ], [["codx"], /Did you mean/]]
  ) {
    const { code, stderr } = skillcat("init", ...args);
    assert.deepEqual([code, reason.test(stderr)], [2, true]);
  }
  assert.deepEqual(snapshot(root), before);
  assert.match(
    onTerminal(["init", "--dry-run"], 80, {
      cwd: root,
      env,
      input: "qwen, pi\n",
    }),
    /Which harnesses[^]*\.qwen\/settings[^]*\.pi\/ext/,
  );
});

test("a broken file or a link out of the project stops init before it writes", () => {
  for (
    const [files, reason] of [[{ ".qwen/settings.json": "{,}" }, /line 1/], [{
      ".qwen": { link: tree() },
    }, /leads it out/]]
  ) {
    const { root, skillcat } = team(files);
    assert.match(skillcat("init", "codex", "qwen").stderr, reason);
    assert.equal(git(root, "status", "--porcelain"), "");
  }
});

test("init upgrades the hook file, and downgrades it only when told to", () => {
  const { root, skillcat } = team();
  skillcat("init", "codex");
  const code = read(root, HOOK);
  const as = (version) => code.replace(/\d+\.\d+\.\d+/, version);
  put(root, { [HOOK]: as("0.1.9") });
  assert.match(
    skillcat("doctor").stdout,
    /version 0.1.9, older than this skillcat .* "skillcat init codex"/,
  );
  skillcat("init");
  assert.equal(read(root, HOOK), code);
  put(root, { [HOOK]: as("0.10.0") });
  assert.match(skillcat("init").stdout, /0.10.0, is newer .*--force/);
  assert.equal(read(root, HOOK), as("0.10.0"));
  skillcat("init", "--force");
  assert.equal(read(root, HOOK), code);
});

test("from source, init bundles the hook file", () => {
  const { root, env } = team();
  assert.equal(cli(["init", "codex"], { cwd: root, env }).code, 0);
  assert.deepEqual(
    listedIn(fire(commandsIn(`${root}/${FILES.codex}`)[0], root, env)),
    ["deploy"],
  );
});

const PLUGIN = `${ROOT}/dist/plugin/skillcat`;

test("a committed set-up, a personal one and the plugin send the text once", {
  timeout: 9e4,
}, () => {
  const { root, HOME, skillcat } = team(skillsAt("kit/extra"));
  const env = { HOME, CLAUDE_PROJECT_DIR: root, CLAUDE_PLUGIN_ROOT: PLUGIN };
  let conversations = 0;
  const expectOnce = (names, more = {}) => {
    const files = [
      `${PLUGIN}/hooks/hooks.json`,
      `${root}/.claude/settings.json`,
      `${root}/.claude/settings.local.json`,
    ]
      .filter((path) =>
        fs.existsSync(path) &&
        !(more.CLAUDE_PROJECT_DIR && path.endsWith("settings.json"))
      );
    const session_id = `s${conversations++}`;
    const say = (prompt) =>
      files.flatMap((path) => commandsIn(path)).map((command) =>
        fire(command, root, { ...env, ...more }, { prompt, session_id })
      ).join("");
    assert.deepEqual(listedIn(say("hi")).sort(), names);
    assert.equal(say("thanks"), "");
    assert.equal(say(ROLL_BACK).match(/^1\. deploy/gm).length, 1);
  };
  expectOnce(["deploy"]);
  put(root, { "skillcat.json": '{"dirs":[".agents/skills"]}' });
  skillcat("init", "claude-code");
  expectOnce(["deploy"]);
  expectOnce(["deploy"], { CLAUDE_PROJECT_DIR: `${root}/src` });
  skillcat("install", "claude-code");
  expectOnce(["deploy"]);
  skillcat("install", "claude-code", "kit", "--no-suggest");
  expectOnce(["deploy", "extra"]);
  fs.rmSync(`${HOME}/.local/share`, { recursive: true });
  expectOnce(["deploy"]);
});

test("in Codex, a hook does not give way to one that is not approved", () => {
  const { root, HOME, skillcat } = team();
  skillcat("init", "codex");
  const env = { HOME, PLUGIN_ROOT: PLUGIN, CLAUDE_PLUGIN_ROOT: PLUGIN };
  const approving = (path) => {
    put(HOME, {
      ".codex/config.toml": `[hooks.state.${
        JSON.stringify(`${path}:user_prompt_submit:0:0`)
      }]\ntrusted_hash = "sha256:0"\n`,
    });
    return listedIn(
      fire(commandsIn(`${PLUGIN}/hooks/hooks.json`)[0], root, env),
    );
  };
  assert.deepEqual([
    approving(`${root}/.codex/hooks.json`),
    approving("plugin"),
  ], [[], ["deploy"]]);
});

test("the settings overrule the plugin's own options", () => {
  const { root, HOME } = team({
    "skillcat.json": '{"onChange":false,"suggest":false}',
  });
  const say = () =>
    fire(commandsIn(`${PLUGIN}/hooks/hooks.json`)[0], root, {
      HOME,
      CLAUDE_PLUGIN_ROOT: PLUGIN,
    }, { prompt: ROLL_BACK });
  for (const text of [say(), say()]) {
    assert.match(text, /^Skills.*\n- deploy.*\n$/);
  }
});
