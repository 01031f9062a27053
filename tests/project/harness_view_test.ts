// What each harness lists by itself, and what its user has switched off.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Buffer } from "node:buffer";
import {
  cli,
  injected,
  listedIn,
  put,
  run,
  skill,
  skillsAt,
  tree,
} from "../support.ts";

/** Files under `~/` go into the home; objects are written as JSON. */
function setUp(files, env = {}) {
  const [root, HOME] = [tree({ ".git/": "", "src/": "" }), tree()];
  for (const [name, content] of Object.entries(files)) {
    const text =
      (typeof content === "string" ? content : JSON.stringify(content))
        .replaceAll("<root>", root).replaceAll("<home>", HOME);
    put(name.startsWith("~/") ? HOME : root, {
      [name.replace("~/", "")]: text,
    });
  }
  const options = { cwd: root, env: { HOME, ...env } };
  return {
    root,
    skillcat: (...args) => run("dist/cli.js", args, options),
    sent(name, ...args) {
      const result = cli(["hook", name, ...args], {
        ...options,
        cwd: `${root}/src`,
      });
      return {
        ...result,
        text: result.stdout.startsWith("{") ? injected(result) : result.stdout,
      };
    },
    /** Each skill's name, with who lists it. */
    listedBy(name, ...args) {
      const { skills } = JSON.parse(
        cli(["list", "--harness", name, "--format=json", ...args], options)
          .stdout,
      );
      return skills.map((skill) => [skill.name, skill.listedBy]);
    },
  };
}

const TWO = skillsAt(".agents/skills/deploy", ".agents/skills/secret");
const CODEX_OFF = (line) =>
  `\ufeffmodel = "x"\r\n[[skills.config]]\r\n${line}\r\nenabled = false\r\n[skills]\r\nx = 1\r\n`;

for (
  const [name, files] of [
    ["claude-code", {
      "~/.claude/settings.json": {
        skillOverrides: { secret: "off", deploy: "name-only" },
      },
    }],
    ["claude-code", {
      ".claude/settings.json": {
        skillOverrides: { deploy: "off", secret: "user-invocable-only" },
      },
      ".claude/settings.local.json": { skillOverrides: { deploy: "on" } },
    }],
    ["codex", {
      "~/.codex/config.toml": CODEX_OFF('name = "secret"'),
      ".codex/config.toml": CODEX_OFF('name = "deploy"'),
    }],
    ["codex", {
      "~/.codex/config.toml": CODEX_OFF(
        'path = "<root>/.agents/skills/secret/SKILL.md"',
      ),
    }],
    ["codex", {
      ".agents/skills/secret/agents/openai.yaml":
        "policy:\n  allow_implicit_invocation: false\n",
      ".agents/skills/deploy/agents/openai.yaml":
        "policy:\n  # allow_implicit_invocation: false\n  x: 1\n",
    }],
    ["gemini", {
      ".gemini/settings.json": '// Ours\n{"skills":{"disabled":["secret"]}}',
    }],
    ["qwen", { "~/.qwen/settings.json": { skills: { disabled: ["secret"] } } }],
    ["copilot", { "~/.copilot/settings.json": { disabledSkills: ["secret"] } }],
    ["opencode", {
      "opencode.json": {
        permission: { skill: { "*": "deny", "dep*": "allow" } },
      },
    }],
  ]
) {
  const [file] = Object.keys(files);
  test(`${name} alone leaves out what ${file} switches off, and doctor says why`, () => {
    const { sent, skillcat } = setUp({ ...TWO, ...files });
    assert.deepEqual(listedIn(sent(name).text), ["deploy"]);
    assert.deepEqual(listedIn(sent("pi").text), ["deploy", "secret"]);
    const why = new RegExp(`secret is off in .*${file.replace("~", "")}`);
    assert.match(skillcat("doctor").stdout, why);
    assert.match(
      skillcat("list", "--harness", name).stdout,
      /^secret +none .*\(off: /m,
    );
  });
}

test("a moved profile's switches count, and the default profile's do not", () => {
  const CODEX_HOME = tree({
    "config.toml": CODEX_OFF('name = "deploy"'),
    ...skillsAt("skills/work"),
  });
  const { sent, listedBy } = setUp({
    ...TWO,
    "~/.codex/config.toml": CODEX_OFF('name = "secret"'),
    ...skillsAt("~/.codex/skills/usual"),
  }, { CODEX_HOME });
  assert.deepEqual(listedIn(sent("codex").text), ["secret"]);
  assert.deepEqual(listedBy("codex"), [
    ["deploy", "none"],
    ["secret", "both"],
    ["work", "harness"],
  ]);
});

test("a harness's broken file is named, and is parsed only when it can matter", () => {
  const outcome = (text) =>
    setUp({ ...TWO, "~/.codex/config.toml": text }).sent("codex");
  assert.equal(outcome("[broken").stderr, "");
  const { text, stderr } = outcome(`${CODEX_OFF('name = "secret"')}[broken`);
  assert.deepEqual(listedIn(text), ["deploy", "secret"]);
  assert.match(stderr, /config.toml: Cannot be read/);
});

test("plugins' skills have the harness's names, and stay out of the catalogue", () => {
  const installed = (
    name,
    more,
  ) => [{ installPath: `<home>/cache/${name}`, ...more }];
  const { sent, listedBy } = setUp({
    ...skillsAt(
      ".agents/skills/deploy",
      "~/cache/on/skills/a",
      "~/cache/off/skills/b",
      "~/cache/far/skills/c",
      "~/market/dev/skills/d",
    ),
    "~/.claude/plugins/installed_plugins.json": {
      plugins: {
        "on@mk": installed("on"),
        "off@mk": installed("off"),
        "far@mk": installed("far", { projectPath: "/elsewhere" }),
        "dev@local": installed("stale", {
          entryDeclarations: { relativeSource: "./dev" },
        }),
      },
    },
    "~/.claude/plugins/known_marketplaces.json": {
      local: { source: { source: "directory", path: "<home>/market" } },
    },
    "~/.claude/settings.json": {
      enabledPlugins: {
        "on@mk": true,
        "off@mk": true,
        "far@mk": true,
        "dev@local": true,
      },
    },
    ".claude/settings.local.json": { enabledPlugins: { "off@mk": false } },
    ...skillsAt(
      "~/.codex/plugins/cache/mk/on/1.9.0/skills/old",
      "~/.codex/plugins/cache/mk/on/1.10.0/skills/a",
      "~/.codex/plugins/cache/mk/off/1/skills/b",
    ),
    "~/.codex/config.toml":
      '[plugins."on@mk"]\nenabled = true\n[plugins."off@mk"]\nenabled = false\n',
    ...skillsAt(
      "~/.gemini/extensions/on/skills/a",
      "~/.gemini/extensions/off/skills/b",
    ),
    "~/.gemini/extensions/extension-enablement.json": {
      on: { overrides: ["!/elsewhere/*"] },
      off: { overrides: ["/*", "!<root>/*"] },
    },
  });
  assert.deepEqual(listedBy("claude-code"), [
    ["deploy", "skillcat"],
    ["on:a", "harness"],
    ["off:b", "none"],
    ["dev:d", "harness"],
  ]);
  assert.deepEqual(listedBy("codex"), [
    ["deploy", "both"],
    ["off:b", "none"],
    ["on:a", "harness"],
  ]);
  assert.deepEqual(listedBy("gemini"), [["deploy", "both"], ["b", "none"], [
    "a",
    "harness",
  ]]);
  for (const name of ["claude-code", "codex", "gemini"]) {
    assert.deepEqual(listedIn(sent(name).text), ["deploy"]);
  }
});

test("--skip-native keeps what the harness does not describe, and drops what it does", () => {
  const { sent, root } = setUp({
    ...skillsAt(
      ".claude/skills/plain",
      ".claude/skills/terse",
      ".agents/skills/group/nested",
    ),
    ".claude/skills/scoped/SKILL.md": skill(
      "scoped",
      "For SQL",
      "paths:\n  - '*.sql'\n",
    ),
    ".claude/settings.json": { skillOverrides: { terse: "name-only" } },
  });
  const left = (name) =>
    listedIn(sent(name, "--skip-native", "--recursive").text);
  assert.deepEqual(left("claude-code"), ["nested", "scoped", "terse"]);
  assert.deepEqual(left("opencode"), []);
  assert.deepEqual(left("copilot"), []);
  assert.deepEqual(left("pi"), ["plain", "scoped", "terse"]);
  put(root, {
    ".claude/settings.local.json": '{"skillListingBudgetFraction":0.00001}',
  });
  assert.deepEqual(left("claude-code"), ["nested", "plain", "scoped", "terse"]);
});

test("list --harness gives the bytes that the hook really sends", () => {
  const { sent, skillcat } = setUp(Object.fromEntries(
    Array.from(
      { length: 99 },
      (
        _,
        at,
      ) => [
        `.agents/skills/s${at}/SKILL.md`,
        skill(`s${at}`, "Keeps the ledger. ".repeat(12)),
      ],
    ),
  ));
  const listed = () =>
    JSON.parse(skillcat("list", "--harness=codex", "--format=json").stdout)
      .costs.bytes;
  assert.equal(listed(), Buffer.byteLength(sent("codex").text));
  skillcat("install", "codex", "--budget=5000");
  const bytes = Buffer.byteLength(sent("codex", "--budget=5000").text);
  assert.equal(listed(), bytes);
  assert.match(
    skillcat("list", "--harness=codex").stdout,
    new RegExp(`Codex: ${bytes} bytes.*cut from \\d+, once per`),
  );
});
