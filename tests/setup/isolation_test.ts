// A user's own hook runs nothing of the project's, and only our entries are ours.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import {
  commitAll,
  git,
  listedIn,
  put,
  read,
  ROOT,
  run,
  skillsAt,
  snapshot,
  tree,
} from "../support.ts";
import {
  commandsIn,
  fire,
  pathWith,
  pathWithCopy,
  team,
  trapsFor,
} from "../team.ts";

const EXTENSION = `${ROOT}/dist/gemini-extension`;
const PLUGIN = `${ROOT}/dist/plugin/skillcat`;

for (const runtime of ["bun", "deno", "node"]) {
  test(`on ${runtime}, no file of a project reaches the runtime of a user's hook`, () => {
    const { root, HOME } = team();
    const PATH = pathWithCopy(runtime);
    const args = ["install", "claude-code", "--user", `--runtime=${runtime}`];
    run("dist/cli.js", args, { env: { HOME, PATH } });
    const evidence = tree();
    put(root, trapsFor(evidence));
    put(`${root}/src`, trapsFor(evidence));
    // This stands for a version manager, which obeys a file of the project.
    const shims = tree({
      [runtime]:
        `#!/bin/sh\n[ -f .tool-versions ] && ./bin/node\nexec ${PATH}/${runtime} "$@"`,
    });
    fs.chmodSync(`${shims}/${runtime}`, 0o755);
    for (const folder of [root, `${root}/src`]) {
      for (const name of ["bun", "deno", "node"]) {
        fs.chmodSync(`${folder}/bin/${name}`, 0o755);
      }
    }

    const commands = [
      commandsIn(`${HOME}/.claude/settings.json`)[0],
      commandsIn(`${PLUGIN}/hooks/hooks.json`)[0],
      commandsIn(`${EXTENSION}/hooks/hooks.json`)[0]
        .replaceAll("${extensionPath}", EXTENSION),
    ];
    for (const command of commands) {
      for (const cwd of [root, `${root}/src/deep`]) {
        const env = {
          HOME: tree(),
          PATH: `bin:${shims}`,
          CLAUDE_PLUGIN_ROOT: PLUGIN,
        };
        // With no folder in its input, the hook must still find the project.
        const text = fire(command, cwd, env, { cwd: undefined });
        assert.deepEqual(fs.readdirSync(evidence), [], command);
        assert.deepEqual(listedIn(text), ["deploy"], command);
      }
    }
    fs.rmSync(`${HOME}/.local`, { recursive: true });
    assert.equal(fire(commands[0], root, { HOME, PATH: "bin" }), "");
    assert.deepEqual(fs.readdirSync(evidence), []);
  });
}

test("the traps do catch a Bun that is started in the project", () => {
  const evidence = tree();
  const cwd = tree(trapsFor(evidence));
  const flags = "--config=/dev/null --no-env-file --no-install";
  fire(`bun ${flags} ${PLUGIN}/hook.mjs || true`, cwd, {
    PATH: pathWith("bun"),
  });
  assert.deepEqual(fs.readdirSync(evidence), ["ran"]);
});

test("a relative SKILLS_DIR still starts at the harness's folder", () => {
  const { root, HOME, skillcat } = team(skillsAt("kit/a"));
  skillcat("install", "codex");
  const [command] = commandsIn(`${root}/.codex/hooks.json`);
  const text = fire(command, root, { HOME, SKILLS_DIR: "kit" }, { cwd: "" });
  assert.deepEqual(listedIn(text), ["a"]);
});

test("install passes over a version manager's shim that works only in the project", () => {
  const shims = tree({ node: "#!/bin/sh\n[ -f .tool-versions ] || exit 126" });
  fs.chmodSync(`${shims}/node`, 0o755);
  const real = pathWith("node");
  const installWith = (PATH) =>
    run("dist/cli.js", ["install", "codex", "--runtime=node", "--dry-run"], {
      cwd: tree({ ".tool-versions": "" }),
      env: { PATH },
    });
  assert.ok(installWith(`${shims}:${real}`).stdout.includes(`${real}/node `));
  assert.match(installWith(shims).stderr, /fails outside this project/);
});

test("install takes no runtime from the project", () => {
  const root = tree({ "bin/node": "", "node_modules/.bin/node": "" });
  const real = pathWith("node");
  const args = ["install", "codex", "--runtime=node", "--dry-run"];
  const { stdout } = run("dist/cli.js", args, {
    cwd: root,
    env: { PATH: `bin:${root}/node_modules/.bin:${real}` },
  });
  assert.ok(stdout.includes(`; ${real}/node `), stdout);
});

const settingsWith = (...commands) =>
  JSON.stringify({
    hooks: {
      UserPromptSubmit: commands.map((command) => ({ hooks: [{ command }] })),
    },
  });

test("a hook that only mentions our files is the user's", () => {
  const copy = "/data/skillcat/hooks/codex-1.mjs";
  const text = settingsWith(
    "./deny-edits.sh .skillcat/hook.mjs .env",
    "./deny-edits.sh .skillcat/hook.mjs codex",
    "node guard.js .skillcat/hook.mjs codex",
    'echo "do not edit .skillcat/hook.mjs"',
    "git diff --quiet -- .skillcat/hook.mjs || true",
    `sha256sum ${copy} || true`,
    `node guard.js ${copy} || true`,
    `./watch.sh ${copy}`,
    "./check.sh node_modules/skillcat/dist/hooks/codex.js",
    `node ${copy} ${"too-long-to-run ".repeat(9000)}`,
  );
  const { root, skillcat } = team({ ".codex/hooks.json": text });
  const count = () => commandsIn(`${root}/.codex/hooks.json`).length;
  assert.doesNotMatch(skillcat("doctor").stdout, /codex: (?:committed|inst)/);
  skillcat("init", "--no-tickets", "codex");
  assert.equal(count(), 11);
  skillcat("install", "codex");
  assert.equal(count(), 12);
  skillcat("uninstall", "codex");
  assert.deepEqual(
    JSON.parse(read(root, ".codex/hooks.json")),
    JSON.parse(text),
  );
  assert.ok(!fs.existsSync(`${root}/.skillcat/hook.mjs`));
});

test("an entry of ours that the user has added to is theirs, and no second one is added", () => {
  for (const setUp of ["init", "install"]) {
    const { root, HOME, skillcat } = team();
    const file = ".gemini/settings.json";
    skillcat(setUp, "gemini");
    put(root, {
      [file]: read(root, file).replace(/(?<=true|exit 0)"/g, '; : mine"'),
    });
    const before = snapshot(root);
    assert.match(
      skillcat(setUp, "gemini").stdout,
      /your own entries for BeforeAgent/,
    );
    assert.match(skillcat("uninstall", "gemini").stdout, /hand-written/);
    assert.deepEqual(snapshot(root), before);
    const [command] = commandsIn(`${root}/${file}`);
    assert.ok(listedIn(fire(command, root, { HOME })).includes("deploy"));
  }
});

test("an entry is ours exactly if it only starts a runtime on our hook file", () => {
  const HOOK = ".skillcat/hook.mjs codex";
  const ours = [
    `node ${HOOK}`,
    `/opt/bin/node22 --no-warnings ${HOOK} 2>/dev/null || true`,
    `cd "$ROOT" && deno run -A ${HOOK}; exit 0 # a note`,
    "sh -c 'bun /data/skillcat/hooks/codex-1.mjs --lang=ru'",
    `set -- ${HOOK}; bun "$@" || deno run "$@" || node "$@"`,
  ];
  const theirs = [
    `node ${HOOK} --lang=ru`,
    `node ${HOOK} | tee log`,
    `node ${HOOK} 2>>log`,
    `node ${HOOK}; exit 1`,
    `node --require=./mine.js ${HOOK}`,
    `node -r ./mine.js ${HOOK}`,
    `SKILLS_DIR=kit node ${HOOK}`,
    `export SKILLS_DIR=kit; node ${HOOK}`,
    `[ -n "$CI" ] || node ${HOOK}`,
    `cd "$(mine)" && node ${HOOK}`,
    `cd "it's" && node /data/skillcat/hooks/codex-1.mjs "'$(mine)'"`,
    `timeout 5 node ${HOOK}`,
    `set -- /data/skillcat/hooks/codex-1.mjs a b c d e f g "$(mine)"; node "$@"`,
    `set -- "$(mine)"; node ${HOOK}`,
    `set -- ${HOOK}; ${'node "$@"; '.repeat(4)}true`,
  ];
  const file = ".codex/hooks.json";
  const { root, skillcat } = team({ [file]: settingsWith(...ours, ...theirs) });
  skillcat("uninstall", "codex");
  assert.deepEqual(commandsIn(`${root}/${file}`), theirs);
});

test("Codex's committed line looks no higher than a worktree's top", () => {
  const { root, HOME, skillcat } = team();
  git(root, "worktree", "add", "-q", "linked");
  skillcat("init", "codex");
  const [command] = commandsIn(`${commitAll(root)}/.codex/hooks.json`);
  assert.match(fire(command, `${root}/src`, { HOME }), /deploy/);
  assert.equal(fire(command, `${root}/linked/src`, { HOME: tree() }), "");
});
