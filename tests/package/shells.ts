// Every line that `init`, `install` and the plugins write, in the real shells
// that harnesses give it to. dash, bash and pwsh must be in PATH.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";
import { parse as parseYaml } from "yaml";
import { HARNESSES } from "../../src/harnesses/all.ts";
import { worksOnWindows } from "../../src/setup/command_line.ts";
import { isolatingFlags, RUNTIMES } from "../../src/setup/runtime.ts";
import { withHook } from "../../src/setup/entries.ts";
import {
  exec,
  injected,
  listedIn,
  put,
  read,
  ROOT,
  skillsAt,
  tree,
} from "../support.ts";
import { pathWith } from "../team.ts";

const [DASH, BASH] = ["dash", "bash"].map((name) =>
  exec("sh", ["-c", `command -v ${name}`]).trim()
);
// The pwsh in PATH may be a script that needs more of PATH than the lines get.
const PWSH = exec("env", [
  "pwsh",
  "-NoProfile",
  "-c",
  "(Get-Process -Id $PID).Path",
]).trim();
const ON = Object.fromEntries(RUNTIMES.map((name) => [name, pathWith(name)]));
const SHELLS = tree({ powershell: { link: PWSH }, sh: { link: DASH } });
const SHIM =
  '#!/bin/sh\nread -r line; echo "No version is set"; echo "for this folder" >&2; exit 126\n';
const BROKEN = tree({ bun: SHIM, deno: SHIM });
for (const name of ["bun", "deno"]) fs.chmodSync(`${BROKEN}/${name}`, 0o755);

const HOOK = read(ROOT, "dist/shared_hook.js");
const ODD = "it's a [proj] (é) Имя & ’$HOME";
const CACHES = { XDG_CACHE_HOME: tree(), POWERSHELL_TELEMETRY_OPTOUT: "1" };

/** The inner project's skill is listed only if the hook's input arrives whole. */
function newProject() {
  const root = `${tree()}/${ODD}`;
  put(root, {
    ".git/": "",
    ".skillcat/hook.mjs": HOOK,
    "skillcat.json": "{}",
    "внутри/skillcat.json": '{"onChange":true}',
    ...skillsAt(".agents/skills/outer", "внутри/.agents/skills/inner"),
    ...Object.fromEntries(["", "src/deep/"].flatMap((folder) => [
      [`${folder}bunfig.toml`, 'preload = ["./stray.js"]'],
      [`${folder}stray.js`, 'console.log("stray")'],
      [`${folder}.env`, "SKILLS_DIR=/nowhere"],
      [`${folder}deno.json`, "{ broken"],
      // This stands in for Windows' empty device.
      [`${folder}NUL`, ""],
    ])),
  });
  return root;
}

const pwsh = (line) => [PWSH, "-NoProfile", "-NonInteractive", "-c", line];

/** How each harness starts a command on Windows. The Wine test has Qwen Code's cmd. */
const ON_WINDOWS = {
  "claude-code": ({ command }) => pwsh(command),
  "codex": ({ command, commandWindows }) => pwsh(commandWindows ?? command),
  "copilot": ({ powershell }) => pwsh(powershell),
  "gemini": ({ command }) =>
    pwsh(`${command}; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }`),
  "qwen": ({ command, shell }) => shell === "powershell" && pwsh(command),
  "cursor": ({ command }) =>
    pwsh(
      `$OutputEncoding = [Text.Encoding]::UTF8; Get-Content -LiteralPath $env:INPUT -Raw | & { $input | ${command} }`,
    ),
  "hermes": ({ command }) =>
    command.match(/"[^"]*"|\S+/g).map((word) => word.replace(/^"|"$/g, "")),
};

const onPosix = ({ command, bash = command }) =>
  [DASH, BASH].map((shell) => [shell, "-c", bash]);

/** The entries of a settings file whose commands differ. */
function entriesIn(text) {
  const all = Object.values(parseYaml(text).hooks).flat()
    .flatMap((item) => item.hooks ?? item);
  const keyOf = (entry) => JSON.stringify({ ...entry, matcher: undefined });
  return [...new Map(all.map((entry) => [keyOf(entry), entry])).values()];
}

function start(words, name, root, path, more = {}) {
  const { startVariable, settings } = HARNESSES[name];
  const inner = `${root}/внутри`;
  const INPUT = `${
    tree({
      input: JSON.stringify({
        prompt: "я ".repeat(50_000),
        cwd: inner,
        workspace_roots: [inner],
        session_id: "s",
      }),
    })
  }/input`;
  const stdin = name === "cursor" && words[0] === PWSH ? "/dev/null" : INPUT;
  const isBelow = settings.followsCd || settings.windowsKey;
  // Through env, because Deno rewrites a shell's command that names Deno itself.
  const line = ["/bin/sh", "-c", 'exec "$@" < "$0"', stdin, ...words];
  const result = spawnSync("/usr/bin/env", line, {
    cwd: isBelow ? `${root}/src/deep` : root,
    env: {
      ...CACHES,
      ...more,
      ...startVariable && { [startVariable]: root },
      PATH: [...path, SHELLS].join(":"),
      HOME: tree(),
      INPUT,
    },
    encoding: "utf8",
  });
  const transcript = `${words.join(" ")}\n${result.stdout}\n${result.stderr}`;
  assert.equal(result.status, 0, transcript);
  return { ...result, transcript };
}

function expectCatalogue(...args) {
  const { stdout, stderr, transcript } = start(...args);
  assert.match(stdout, /^\{.*\}\n$/, transcript);
  assert.equal(stderr, "", transcript);
  assert.deepEqual(listedIn(injected({ stdout })), ["inner"], transcript);
}

function expectSilence(...args) {
  const { stdout, transcript } = start(...args);
  assert.equal(stdout, "", transcript);
}

for (
  const name of Object.keys(ON_WINDOWS).filter((name) => name !== "hermes")
) {
  const harness = HARNESSES[name];
  const startsOf = (runtime) => {
    const hook = { kind: "committed", runtime };
    return entriesIn(withHook(harness, "", hook)).flatMap((entry) => [
      ...onPosix(entry),
      worksOnWindows(harness, runtime) && ON_WINDOWS[name](entry),
    ]).filter(Boolean);
  };

  test(`${name}: each short line runs its runtime, and no other`, () => {
    const root = newProject();
    for (const runtime of RUNTIMES) {
      for (const words of startsOf(runtime)) {
        expectCatalogue(words, name, root, [ON[runtime]]);
      }
    }
    for (const words of startsOf("node")) {
      expectSilence(words, name, root, [ON.bun, ON.deno]);
    }
  });

  test(`${name}: the line for any runtime runs one, and passes over a broken one`, () => {
    const root = newProject();
    for (const words of startsOf("any")) {
      expectCatalogue(words, name, root, Object.values(ON));
      expectCatalogue(words, name, root, [ON.deno]);
      expectCatalogue(words, name, root, [BROKEN, ON.node]);
      expectSilence(words, name, root, [BROKEN]);
    }
  });

  test(`${name}: a missing hook file blocks nothing`, () => {
    const root = newProject();
    fs.rmSync(`${root}/.skillcat`, { recursive: true });
    for (const runtime of ["node", "bun", "any"]) {
      for (const words of startsOf(runtime)) {
        expectSilence(words, name, root, Object.values(ON));
      }
    }
  });
}

for (const name of Object.keys(ON_WINDOWS)) {
  test(`${name}: the personal line works, also when its runtime has moved`, () => {
    const root = newProject();
    const script = `${tree()}/${ODD}/skillcat/hooks/${name}-0hqz8z21izi7gm.mjs`;
    put(dirname(script), { [script.split("/").at(-1)]: HOOK, "NUL": "" });
    const startsOf = (program, runtime) =>
      [false, true].flatMap((windows) => {
        const flags = [
          ...isolatingFlags(runtime, windows),
          ...runtime === "deno" ? ["--allow-env", "--allow-write"] : [],
        ];
        const hook = {
          kind: "personal",
          runner: [program, ...flags],
          script,
          args: [`--header=${ODD}`],
        };
        const [entry] = entriesIn(withHook(HARNESSES[name], "", hook, windows));
        return windows ? [ON_WINDOWS[name](entry)] : onPosix(entry);
      });
    for (const runtime of RUNTIMES) {
      for (const words of startsOf(`${ON[runtime]}/${runtime}`, runtime)) {
        expectCatalogue(words, name, root, []);
      }
    }
    for (const words of startsOf(`${tree()}/gone/node`, "node")) {
      const text = injected(start(words, name, root, [ON.node]));
      assert.ok(text.startsWith(ODD), text);
      assert.deepEqual(listedIn(text), ["inner"]);
      expectSilence(words, name, root, []);
    }
  });
}

for (
  const [name, folder] of [
    ["claude-code", "plugin/skillcat"],
    ["gemini", "gemini-extension"],
  ]
) {
  test(`${name}: the plugin passes over a broken runtime`, () => {
    const [root, copy] = [newProject(), `${tree()}/${ODD}`];
    fs.cpSync(`${ROOT}/dist/${folder}`, copy, { recursive: true });
    const more = { CLAUDE_PLUGIN_ROOT: copy, extensionPath: copy };
    for (
      const words of entriesIn(read(copy, "hooks/hooks.json")).flatMap(onPosix)
    ) {
      expectCatalogue(words, name, root, [BROKEN, ON.node], more);
      expectCatalogue(words, name, root, Object.values(ON), more);
      expectSilence(words, name, root, [], more);
    }
  });
}
