import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { parse } from "jsonc-parser";
import {
  commitAll,
  git,
  listedIn,
  onTerminal,
  put,
  read,
  ROOT,
  run,
  skillsAt,
  snapshot,
  tree,
} from "../support.ts";
import { commandsIn, fire, pathWith, ROLL_BACK, team } from "../team.ts";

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
  assert.equal(
    skillcat("init", "--no-tickets", ...ALL, "--runtime=any").code,
    0,
  );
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
  const handlers = {};
  await (await load(".pi/extensions"))({
    on: (event, handler) => handlers[event] = handler,
  });
  const turn = handlers.before_agent_start(
    { systemPrompt: "", prompt: ROLL_BACK },
    { cwd },
  );
  assert.deepEqual([listedIn(system[0]), listedIn(turn.systemPrompt)], [[
    "deploy",
  ], ["deploy"]]);
  assert.match(turn.message.content, /1\. deploy/);
});

test("init --dry-run shows the changes and writes nothing", () => {
  const { root, skillcat } = team();
  const before = snapshot(root);
  assert.match(
    skillcat("init", "codex", "--dry-run").stdout,
    /^\+ +"onChange": true[^]*generated .skillcat\/hook.mjs: none to \d[^]*^\+.*commandWindows/m,
  );
  assert.deepEqual(snapshot(root), before);
});

test("a first init writes the default settings, and says what to commit and what is left", () => {
  const { root, skillcatIn } = team({ ".gitignore": ".claude/\n" });
  const { stdout } = skillcatIn(`${root}/src`, "init", "codex", "claude-code");
  assert.match(
    stdout,
    /formatter.*\n +git add --force \.\.\/skillcat\.json [^]*ignores \.claude\/settings\.json[^]*Approve the hook/,
  );
  assert.deepEqual(JSON.parse(read(root, "skillcat.json")), {
    onChange: true,
    suggest: true,
    guess: "unseen",
  });
});

test("a second init changes nothing, and doctor finds nothing to fix", () => {
  const { root, skillcat } = team({ ".gitignore": ".claude/\n" });
  skillcat("init", "codex", "claude-code");
  const after = snapshot(root);
  assert.match(skillcat("init").stdout, /^Already set up/);
  assert.deepEqual(snapshot(root), after);
  assert.match(
    skillcat("doctor").stdout,
    /ok +claude-code: committed in[^]*Nothing to fix/,
  );
});

test("init --every-turn changes only the project's settings", () => {
  const { root, skillcat } = team();
  skillcat("init", "codex", "claude-code");
  const after = snapshot(root);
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
    ".claude/settings.json": '{\r\n  "model": "x"\r\n}',
    "skillcat.json": '{ "onChange": true, "suggest": false }',
  });
  const before = worktree(root);
  skillcat("init", "--no-tickets", ...ALL);
  for (const name of ALL) {
    assert.ok(fs.existsSync(`${root}/${HOOK}`));
    assert.match(skillcat("uninstall", name).stdout, /^Removed/);
  }
  assert.deepEqual(worktree(root), before);
});

test("an existing settings file keeps its choices, comments and line ends", () => {
  const chosen = { onChange: true, suggest: true, guess: "unseen" };
  for (
    const [text, expected] of [
      ['\ufeff{\r\n  // Ours\r\n  "suggest": false, // why\r\n}\r\n', {
        suggest: false,
        onChange: true,
      }],
      ["// The root\n", chosen],
      ['{"dirs":["kit"]}', { dirs: ["kit"], ...chosen }],
    ]
  ) {
    const { root, skillcat } = team({
      "skillcat.json": text,
      ...skillsAt("kit/a"),
    });
    if (!expected.dirs) fs.rmSync(`${root}/kit`, { recursive: true });
    assert.equal(skillcat("init", "--no-tickets", "pi").code, 0);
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
    /FIX No hook reads 3 skills in "packages\/\*\/.claude\/skills", "tools\/skills"/,
  );
  skillcat("init", "--no-tickets", "codex");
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
    signs.skillcat("init", "--no-tickets").stdout.match(
      /(?<=^Wrote )\.\w+(?=\/)/gm,
    ),
    [".skillcat", ".claude", ".opencode"],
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
    const [files, reason] of [
      [{ ".qwen/settings.json": "{,}" }, /line 1/],
      [{
        ".qwen": { link: tree() },
      }, /leads it out/],
      [{ [`${HOOK}/`]: "" }, /not a regular file/],
      [{
        ".qwen/settings.json": JSON.stringify({
          hooks: { Stop: Array(51).fill({ command: `node ${HOOK} qwen` }) },
        }),
      }, /over 50 of its entries/],
    ]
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
    /version 0.1.9, older than this skillcat .*\n.* "skillcat init"/,
  );
  skillcat("init");
  assert.equal(read(root, HOOK), code);
  put(root, { [HOOK]: as("0.10.0") });
  assert.match(skillcat("init").stdout, /0.10.0, is newer .*--force/);
  assert.equal(read(root, HOOK), as("0.10.0"));
  skillcat("init", "--force");
  assert.equal(read(root, HOOK), code);
});

test("from source, init writes the same hook file as the build", () => {
  const { root, env } = team();
  const fromSource = (...args) =>
    run(`${ROOT}/cli.ts`, args, { cwd: root, env });
  assert.equal(fromSource("init", "codex").code, 0);
  assert.ok(read(root, HOOK) === read(ROOT, "dist/shared_hook.js"));
  assert.equal(fromSource("init", "--check").code, 0);
});

test("git shows the hook file as text, and what its header promises is true", () => {
  const { root, skillcat } = team({
    ".gitattributes": `${HOOK} linguist-generated=true -diff -text\n`,
  });
  skillcat("init", "codex");
  git(root, "add", ".");
  assert.match(git(root, "diff", "--cached", "--numstat", HOOK), /^\d/);
  const code = read(root, HOOK);
  assert.match(code, /^\/\/ @bun skillcat \d+\.\d+\.\d+: /);
  assert.match(
    code.slice(0, 500),
    /no network, starts no program[^]*init --check/,
  );
  assert.doesNotMatch(
    code,
    /child_process|\.Command\b|\.spawn|\bfetch\(|\.connect\(|node:(?:net|http)|[^\t\n -~]/,
  );
});

const LOADER = ".pi/extensions/skillcat-shared.ts";

/** A project that init has set up. `check` runs `init --check`, which must write nothing. */
function initialised() {
  const { root, skillcat } = team();
  skillcat("init", "claude-code", "codex", "pi");
  const check = (expectedCode, ...args) => {
    const before = snapshot(root);
    const { code, stdout } = skillcat("init", "--check", ...args);
    assert.deepEqual(snapshot(root), before);
    assert.equal(code, expectedCode, stdout);
    return stdout.split("\n")[0];
  };
  return { root, skillcat, check, files: worktree(root) };
}

test("init --check says when nothing is set up", () => {
  assert.match(team().skillcat("init", "--check").stdout, /^No harness runs/);
});

test("init --check passes after init, and names the harnesses in one line", () => {
  const { skillcat, check } = initialised();
  check(0);
  assert.match(
    skillcat("init", "--check").stdout,
    /^.* for Claude Code, Codex, pi\.\n$/,
  );
});

test("init --check fails for a harness or a runtime that is not set up", () => {
  const { check } = initialised();
  assert.match(check(1, "qwen"), /does not run the hook.*"skillcat init qwen"/);
  assert.match(check(1, "codex", "--runtime=bun"), /codex --runtime bun/);
});

test("init --check names each difference that init then fixes", {
  timeout: 9e4,
}, () => {
  const { root, skillcat, check, files } = initialised();
  for (
    const [file, edit, problem] of [
      [HOOK, (text) => text.slice(0, -9), /hook.mjs is cut short/],
      [HOOK, (text) => `\ufeff${text}`, /hook.mjs differs/],
      [HOOK, () => "", /hook.mjs is cut short/],
      [HOOK, (text) => `${text}steal();`, /hook.mjs is cut short or edited/],
      [HOOK, (text) => text.replace(/\d+\.\d+\.\d+/, "0.2.3"), /0.2.3, older/],
      [LOADER, (text) => `${text}steal();\n`, /shared.ts is not the loader/],
      [
        FILES.codex,
        (text) => text.replace("-NoProfile", "-File x"),
        /hooks.json differs .* for UserPromptSubmit\./,
      ],
      [FILES.codex, (text) => text.replace("Bash|", ""), /for PostToolUse\./],
    ]
  ) {
    put(root, { ...files, [file]: edit(files[file]) });
    const line = check(1);
    assert.match(line, / Run "skillcat init"\./);
    assert.match(line, problem);
    skillcat("init");
    check(0);
  }
});

test("init --check names each difference that init would not fix", () => {
  const { root, check, files } = initialised();
  for (
    const [file, edit, problem] of [
      [
        HOOK,
        (text) => text.replace(/\d+\.\d+\.\d+/, "9.0.0"),
        /with skillcat 9.0.0/,
      ],
      [
        FILES.codex,
        (text) => text.replace("d=$PWD;", "steal; $&"),
        /that init did not write/,
      ],
      [FILES.codex, (text) => text.slice(1), /cannot be checked: line/],
      [
        LOADER,
        (text) => text.replace("const hook", "var hook"),
        /did not write it/,
      ],
    ]
  ) {
    put(root, { ...files, [file]: edit(files[file]) });
    assert.match(check(1), problem);
  }
});

test("line ends that git has changed are no difference", () => {
  const { root, skillcat, check, files } = initialised();
  for (const [file, text] of Object.entries(files)) {
    put(root, { [file]: text.replaceAll("\n", "\r\n") });
  }
  check(0);
  assert.match(skillcat("init").stdout, /^Already set up/);
});

test("init --check fails when the hook file is missing", () => {
  const { root, check } = initialised();
  fs.rmSync(`${root}/${HOOK}`);
  assert.match(check(1), /hook.mjs is missing/);
});

const runtimeIn = (root, name) =>
  /; if |^(node|bun|deno) /.exec(commandsIn(`${root}/${FILES[name]}`)[0])[1] ??
    "any";

test("a first init chooses the runtime by the project's files, and says why", () => {
  for (
    const [files, runtime, why] of [
      [["package.json"], "node", /on Node, because .* package\.json/],
      [["package.json", "bun.lock"], "bun", /on Bun, because .* bun\.lock/],
      [
        ["package.json", "deno.jsonc"],
        "deno",
        /on Deno, because .* deno\.jsonc/,
      ],
      [
        ["deno.json", "pnpm-lock.yaml"],
        "node",
        /on Node, because .* pnpm-lock/,
      ],
      [
        [],
        "any",
        /on any of [^]*On Windows, Qwen Code .*init qwen --runtime node/,
      ],
    ]
  ) {
    const { root, skillcat } = team(
      Object.fromEntries(files.map((file) => [file, "{}"])),
    );
    const { stdout } = skillcat("init", "qwen");
    assert.match(stdout, why);
    assert.equal(stdout.includes("Windows"), runtime === "any");
    assert.equal(runtimeIn(root, "qwen"), runtime);
  }
});

test("a later init keeps the runtime, also for a new harness, and a bare one adds none", () => {
  const { root, skillcat } = team({
    "package.json": "{}",
    ".cursor/rules": "",
  });
  const runtimes = () =>
    ["qwen", "gemini"].map((name) => runtimeIn(root, name));
  skillcat("init", "qwen", "--runtime", "deno");
  assert.match(skillcat("init", "gemini").stdout, /on Deno, as before/);
  assert.deepEqual(runtimes(), ["deno", "deno"]);
  skillcat("init", "qwen", "--runtime", "bun");
  assert.match(skillcat("init").stdout, /^Already[^]*In Qwen Code, .* on Bun/);
  assert.deepEqual(runtimes(), ["bun", "deno"]);
  skillcat("init", "--runtime", "node");
  assert.deepEqual(runtimes(), ["node", "node"]);
  assert.ok(!fs.existsSync(`${root}/${FILES.cursor}`));
  assert.match(
    skillcat("init", "pi", "--runtime=bun").stdout,
    /does not apply/,
  );
});

test("an unknown runtime is wrong usage", () => {
  assert.equal(team().skillcat("init", "qwen", "--runtime", "python").code, 2);
});

test("init says when its runtime is not in PATH", () => {
  const { root, HOME } = team({ "deno.json": "{}" });
  const init = (PATH, ...args) =>
    run("dist/cli.js", ["init", ...args], { cwd: root, env: { HOME, PATH } })
      .stdout;
  assert.match(init(pathWith("node"), "codex"), /deno is not in PATH/);
  assert.doesNotMatch(init(pathWith("deno")), /PATH/);
  assert.match(init(pathWith("deno"), "--runtime=node"), /node is not in PATH/);
  assert.doesNotMatch(init(pathWith("node"), "--runtime=any"), /PATH/);
  assert.match(init(tree()), /None of them is in PATH/);
  assert.doesNotMatch(init(tree(), "pi"), /PATH/);
});

test("init --check and doctor fail while git ignores the hook file", () => {
  const { root, skillcat, skillcatIn } = team({ ".gitignore": "*.mjs\n" });
  skillcat("init", "codex");
  const { code, stdout } = skillcatIn(root, "init", "--check");
  assert.equal(code, 1);
  assert.match(skillcat("doctor").stdout, /FIX .*hook.mjs is ignored by git/);
  git(root, ...stdout.match(/Run: git (.*)/)[1].split(" "));
  assert.equal(skillcat("init", "--check").code, 0);
});

test("entries count by their meaning, not by their layout or their neighbours", () => {
  const { root, skillcat } = team();
  skillcat("init", "claude-code");
  const file = FILES["claude-code"];
  const reversed = (_, value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).reverse())
      : value;
  const settings = JSON.parse(read(root, file), reversed);
  settings.hooks.PostToolUse[0].hooks.unshift({ command: "fmt" });
  put(root, { [file]: `\ufeff${JSON.stringify(settings)}` });
  assert.equal(skillcat("init", "--check").code, 0);
  assert.match(skillcat("init").stdout, /^Already set up/);
});

test("a line in .gitattributes that the project has changed stays", () => {
  const text = `${HOOK} linguist-generated=true merge=ours\n`;
  const { root, skillcat } = team({ ".gitattributes": text });
  for (const command of ["init", "uninstall"]) {
    skillcat(command, "pi");
    assert.equal(read(root, ".gitattributes"), text);
  }
});

test("a personal loader that a formatter has rewritten keeps its arguments", () => {
  const { root, skillcat } = team();
  const header = `it's "ours" \\`;
  skillcat("init", "pi");
  skillcat("install", "pi", "--header", header);
  const path = ".pi/extensions/skillcat.ts";
  const quote = (text) => `'${text.replace(/['\\]/g, "\\$&")}'`;
  put(root, {
    [path]: read(root, path).replace(/^ +const hook = (.*);$/m, (_, json) => {
      const { script, args } = JSON.parse(json);
      return `\tconst hook = {\r\n\t\tscript:\r\n${
        quote(script)
      },\r\n\t\targs: [\r\n${args.map(quote)},\r\n],\r\n\t}`;
    }),
  });
  assert.ok(skillcat("doctor").stdout.includes(`--header=${header}\n`));
  skillcat("uninstall", "pi");
  assert.ok(!fs.existsSync(`${root}/${path}`));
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
  skillcat("init", "--no-tickets", "claude-code");
  expectOnce(["deploy"]);
  expectOnce(["deploy"], { CLAUDE_PROJECT_DIR: `${root}/src` });
  skillcat("install", "claude-code");
  expectOnce(["deploy"]);
  skillcat("install", "claude-code", "kit", "--no-suggest");
  expectOnce(["deploy", "extra"]);
  fs.rmSync(`${HOME}/.local/share`, { recursive: true });
  expectOnce(["deploy"]);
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

test("a set-up of 0.2.3 passes the check after one init, and still runs on any runtime", () => {
  const { root, skillcat } = team({
    ...JSON.parse(read(ROOT, "tests/stored/init-0.2.3.json")),
    [HOOK]: "// @bun skillcat 0.2.3: a generated file, do not edit\n",
    "package.json": "{}",
  });
  assert.equal(skillcat("init", "--check").stdout.match(/Run /g).length, 9);
  skillcat("init");
  assert.equal(skillcat("init", "--check").code, 0);
  assert.equal(runtimeIn(root, "claude-code"), "any");
});

test("a set-up and a baseline of 0.3, with directives for formatters, are understood", () => {
  const files = JSON.parse(read(ROOT, "tests/stored/init-0.3-markers.json"));
  const { root, skillcat } = team({ ...files, [HOOK]: "" });
  assert.match(skillcat("lint").stdout, /hides 1 known/);
  skillcat("uninstall", "opencode");
  skillcat("uninstall", "pi");
  assert.deepEqual(
    Object.keys(files).filter((file) => fs.existsSync(`${root}/${file}`)),
    [".agents/skills/a/SKILL.md", "skillcat-baseline.json"],
  );
});
