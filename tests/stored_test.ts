// What released versions wrote, byte for byte. Add to these; never change them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { parse as parseYaml } from "yaml";
import { addTicket, improve, lint, scan } from "../mod.ts";
import { HARNESSES } from "../src/harnesses/all.ts";
import { withHook, withoutHooks } from "../src/setup/entries.ts";
import { parseSetups } from "../src/setup/setups.ts";
import { pathToFileURL } from "node:url";
import { commandsIn, fire, team } from "./team.ts";
import {
  names,
  put,
  read,
  ROOT,
  run,
  skill,
  skillsAt,
  snapshot,
  tree,
} from "./support.ts";

const TICKET = `---
status: open
hits: 3
title: "Tag: not pushed"
skill: deploy
pitfall: Push tags
reopened: "2026-12-25"
unhelpful: Push tags
---

- 2026-12-25 opened; conversation "c1"; skill "deploy"; pitfall "Push tags".
- 2026-12-25 hit 2.
- 2026-12-25 done, added to the skill "deploy": Push tags
- 2026-12-25 hit 3, reopened: the lesson did not help.
`;

test("every field of a ticket of version 0.1 is read", () => {
  const root = tree({
    "skills/deploy/SKILL.md": skill("deploy", "Ships"),
    "tickets/2026-12-25-tag-not-pushed.md": TICKET,
  });
  const options = { tickets: `${root}/tickets`, conversation: "c1" };
  const { outcome, ticket: { path: _, ...ticket } } = addTicket(
    "tag not pushed",
    options,
  );
  assert.equal(outcome, "already-counted");
  assert.deepEqual(ticket, {
    id: "2026-12-25-tag-not-pushed",
    title: "Tag: not pushed",
    status: "open",
    hits: 3,
    skill: "deploy",
    lesson: { kind: "pitfall", text: "Push tags" },
    reopened: true,
    ripe: true,
  });
  assert.match(
    improve(`${root}/skills`).improvements[0].message,
    /did not help/,
  );
});

const command = (name) =>
  `/bin/bun --config=/dev/null --no-env-file --no-install '/a b/skillcat/hooks/${name}-0hqz8z21izi7gm.mjs' --lang=ru`;

const HOOKS = {
  "codex": [
    ".codex/hooks.json",
    `{"hooks":{"UserPromptSubmit":[{"hooks":[{"type":"command","command":"${
      command("codex")
    } || true","timeout":10}]}]}}\n`,
  ],
  "copilot": [
    ".copilot/hooks/skillcat.json",
    `{\n  "version": 1,\n  "hooks": {"userPromptSubmitted":[{"type":"command","bash":"${
      command("copilot")
    } || true","timeout":10}]}\n}\n`,
  ],
  "hermes": [
    ".hermes/config.yaml",
    `hooks:\n  pre_llm_call:\n    - { command: "${
      command("hermes")
    }", timeout: 10 }\n`,
  ],
  "pi": [
    ".pi/agent/extensions/skillcat.ts",
    'const hook = {"script":"/a b/skillcat/hooks/pi-0hqz8z21izi7gm.mjs","args":["--lang=ru"]};\n',
  ],
};

test("hooks installed by version 0.1 are understood, and can be removed", () => {
  const HOME = tree(Object.fromEntries(Object.values(HOOKS)));
  const skillcat = (...args) => run("dist/cli.js", args, { env: { HOME } });
  assert.equal(
    skillcat("doctor").stdout.split("Arguments: --lang=ru").length - 1,
    4,
  );
  for (const name of Object.keys(HOOKS)) skillcat("uninstall", name, "--user");
  assert.deepEqual(snapshot(HOME), {});
});

const SETTINGS = `{
  // Comments and trailing commas are part of the format.
  "$schema": "./skillcat.schema.json",
  "dirs": ["kit", "packages/*/skills"],
  "recursive": true,
  "ignore": ["kit/fixtures/**"],
  "include": ["*"],
  "exclude": ["draft-*"],
  "budget": 9000,
  "lang": "ru",
  "header": "Ours",
  "findWith": "skillcat search",
  "onChange": true,
  "suggest": true,
  "skipNative": false,
  "tickets": "notes",
  "lint": {
    "strict": false,
    "harnesses": ["codex"],
    "maxWarnings": 0,
    "severities": { "body-empty": "off" },
  },
}
`;

test("every key of the first settings file is accepted", () => {
  const cwd = tree({
    "skillcat.json": SETTINGS,
    ...skillsAt(
      "kit/group/a",
      "kit/draft-b",
      "kit/fixtures/c",
      "packages/p/skills/d",
    ),
  });
  const catalogue = scan([], { cwd });
  assert.deepEqual(names(catalogue), ["a", "d"]);
  assert.deepEqual(catalogue.defaults, {
    budget: 9000,
    lang: "ru",
    header: "Ours",
    findWith: "skillcat search",
  });
  assert.ok(addTicket("x", { cwd }).ticket.path.startsWith(`${cwd}/notes/`));
  assert.deepEqual(lint([], { cwd }), { checked: 2, diagnostics: [] });
});

test("a hook installed by version 0.1 is upgraded in place", () => {
  const { HOME, skillcat } = team({ "skillcat.json": "{}" });
  const [file, text] = HOOKS.copilot;
  const script = `${HOME}/skillcat/hooks/copilot-0hqz8z21izi7gm.mjs`;
  put(HOME, {
    [file]: text.replace("/a b", HOME),
    [script.slice(HOME.length)]: "// @bun\n",
  });
  assert.match(
    skillcat("doctor").stdout,
    /FIX copilot[^]*script differs [^]*"skillcat install copilot --user" again/,
  );
  skillcat("install", "copilot", "--user");
  assert.deepEqual(Object.keys(JSON.parse(read(HOME, file)).hooks), [
    "userPromptTransformed",
    "preCompact",
    "postToolUse",
    "postToolUseFailure",
  ]);
  assert.equal(skillcat("doctor").code, 0);
});

test("the first committed set-up is understood, runs a newer hook file, and can be removed", async () => {
  const files = JSON.parse(read(ROOT, "tests/stored/init-0.2.json"));
  const { root, HOME, skillcat } = team({
    ...files,
    ".skillcat/hook.mjs": read(ROOT, "dist/shared_hook.js"),
  });
  assert.equal(skillcat("doctor").stdout.match(/: committed in/g).length, 4);
  for (
    const file of Object.keys(files).filter((file) => /\/.*json$/.test(file))
  ) {
    assert.match(
      fire(commandsIn(`${root}/${file}`)[0], root, { HOME }),
      /- deploy/,
    );
  }
  const handlers = {};
  const loader = await import(
    pathToFileURL(`${root}/.pi/extensions/skillcat-shared.ts`).href
  );
  await loader.default({
    on: (event, handler) => handlers[event] = handler,
  });
  const turn = handlers.before_agent_start({ systemPrompt: "" }, { cwd: root });
  assert.match(turn.systemPrompt, /- deploy/);
  for (const name of ["claude-code", "codex", "copilot", "pi"]) {
    skillcat("uninstall", name);
  }
  assert.deepEqual(
    Object.keys(snapshot(root)).filter((name) =>
      name in files || name.endsWith(".mjs")
    ),
    ["skillcat.json"],
  );
});

test("the first baseline still hides the findings that it lists", () => {
  const cwd = tree({
    ".git/": "",
    "skills/mail/SKILL.md": skill(
      "Mail",
      "Sorts the incoming mail",
      "",
      "See references/a.md, and [this](#gone).\n" + "x\n".repeat(600),
    ),
    "skillcat-baseline.json": read(ROOT, "tests/stored/baseline-0.2.txt"),
  });
  const { baseline } = lint(undefined, { cwd });
  assert.deepEqual([baseline.known, baseline.stale], [4, 0]);
});

for (const version of ["0.3.4", "0.3.5"]) {
  test(`a baseline of ${version} hides every finding of its project`, () => {
    const cwd = tree({
      ".git/": "",
      ...JSON.parse(read(ROOT, "tests/stored/baseline-project.json")),
      "skillcat-baseline.json": read(
        ROOT,
        `tests/stored/baseline-${version}.txt`,
      ),
    });
    const { diagnostics, baseline } = lint([], { cwd });
    assert.deepEqual([diagnostics, baseline.known], [[], 23]);
  });
}

const USER_FILES = {
  "claude-code": ".claude/settings.json",
  "gemini": ".gemini/settings.json",
  "copilot": ".copilot/hooks/skillcat.json",
  "hermes": ".hermes/config.yaml",
  "cursor": ".cursor/hooks.json",
  "codex": ".codex/hooks.json",
  "qwen": ".qwen/settings.json",
  "pi": ".pi/agent/extensions/skillcat.ts",
};

const PERSONAL = [
  "0.1",
  "0.2",
  "0.3",
  "0.3-tools",
  "0.3-windows",
  "0.3.1",
  "0.3.2",
  "0.3.4",
];

function installFor(harness, HOME) {
  const args = ["install", harness, "--user", "--runtime=node"];
  assert.equal(run("dist/cli.js", args, { env: { HOME } }).code, 0);
  const text = read(HOME, USER_FILES[harness]);
  return USER_FILES[harness].endsWith(".ts") ? text : parseYaml(text);
}

const freshInstalls = {};

/** A home, and the settings that a first install wrote in it. */
function freshInstall(harness) {
  if (!freshInstalls[harness]) {
    const HOME = tree();
    freshInstalls[harness] = { HOME, fresh: installFor(harness, HOME) };
  }
  return freshInstalls[harness];
}

for (const version of PERSONAL) {
  const stored = JSON.parse(read(ROOT, `tests/stored/install-${version}.json`));

  test(`hooks installed by version ${version} are understood, and can be removed`, () => {
    for (const { harness, text } of stored) {
      const HOME = tree({ [USER_FILES[harness]]: text });
      const skillcat = (...args) => run("dist/cli.js", args, { env: { HOME } });
      assert.match(
        skillcat("doctor").stdout,
        /: installed in[^]*"skillcat install \S+ --user" again[^]*Arguments: (--\S+ )*--lang=ru\n/,
      );
      skillcat("uninstall", harness, "--user");
      assert.deepEqual(snapshot(HOME), {});
    }
  });

  test(`one install turns the hooks of version ${version} into new ones`, () => {
    for (const { harness, text } of stored) {
      const { HOME, fresh } = freshInstall(harness);
      put(HOME, { [USER_FILES[harness]]: text });
      assert.deepEqual(installFor(harness, HOME), fresh);
    }
  });
}

const WITH_COMMANDS = ["claude-code", "codex", "copilot", "gemini", "qwen"];
const COMMITTED = {
  "0.2.3": [...WITH_COMMANDS, "cursor", "opencode", "pi"],
  "0.3-tools": [...WITH_COMMANDS, "--runtime=any"],
  "0.3.1": [...WITH_COMMANDS, "--runtime=node"],
  "0.3.2": [...WITH_COMMANDS, "pi", "--runtime=node"],
  "0.3.3": ["qwen", "--runtime=node"],
  "0.3.4": ["qwen", "--runtime=node"],
};

for (const [version, args] of Object.entries(COMMITTED)) {
  test(`a set-up committed by version ${version} is upgraded in place`, () => {
    const files = JSON.parse(read(ROOT, `tests/stored/init-${version}.json`));
    const { triggers } = JSON.parse(files["skillcat.json"]);
    const bare = triggers && { "skillcat.json": files["skillcat.json"] };
    const [upgraded, fresh] = [files, bare].map((start) => {
      const { root, skillcat } = team(start);
      assert.equal(skillcat("init", ...args).code, 0);
      // An upgrade keeps the events in their order.
      return Object.keys(files).map((file) =>
        file.endsWith(".json") ? JSON.parse(read(root, file)) : read(root, file)
      );
    });
    assert.deepEqual(upgraded, fresh);
  });
}

test("a committed set-up with entries after tool calls answers them, and can be removed", () => {
  const files = JSON.parse(read(ROOT, "tests/stored/init-0.3-tools.json"));
  const { root, HOME, skillcat } = team({
    ...files,
    ".skillcat/hook.mjs": read(ROOT, "dist/shared_hook.js"),
  });
  assert.equal(skillcat("doctor").stdout.match(/: committed in/g).length, 5);
  const [command] = commandsIn(`${root}/.codex/hooks.json`, "PostToolUse");
  const text = fire(command, root, { HOME }, {
    hook_event_name: "PostToolUse",
    tool_name: "Bash",
    tool_input: { command: "git push" },
  });
  assert.match(text, /^1\. deploy/m);
  for (const name of WITH_COMMANDS) skillcat("uninstall", name);
  assert.deepEqual(
    Object.keys(snapshot(root)).filter((name) => name in files),
    ["skillcat.json"],
  );
});

test("each runtime's committed lines are read back, replaced and removed", () => {
  const stored = JSON.parse(read(ROOT, "tests/stored/init-0.3-runtimes.json"));
  for (const { harness: name, runtime, text } of stored) {
    const harness = HARNESSES[name];
    assert.deepEqual(
      parseSetups(harness, text)[0].runtimes,
      runtime === "any" ? ["bun", "deno", "node"] : [runtime],
    );
    const hook = { kind: "committed", runtime: "deno" };
    assert.deepEqual(
      JSON.parse(withHook(harness, text, hook)),
      JSON.parse(withHook(harness, "", hook)),
    );
    assert.equal(withoutHooks(harness, text), undefined);

    // A line that the user has changed is theirs.
    const edited = text.replaceAll("exit 0", "exit 1");
    assert.equal(withoutHooks(harness, edited), edited);
    const { hooks } = JSON.parse(withHook(harness, edited, hook));
    assert.deepEqual({ ...hooks, ...JSON.parse(edited).hooks }, hooks);
  }
});

test("our entry is found after Hermes Agent has rewritten its settings with PyYAML", () => {
  const { HOME, skillcat } = team();
  const file = ".hermes/config.yaml";
  const text = read(ROOT, "tests/stored/hermes-0.3-rewritten.txt");
  for (const commands of [["uninstall"], ["install", "uninstall"]]) {
    put(HOME, { [file]: text });
    for (const command of commands) {
      assert.equal(skillcat(command, "hermes", "--user").code, 0);
      assert.ok(!read(HOME, file).includes("/a b/"));
    }
    assert.equal(
      read(HOME, file),
      "model: x\nhooks:\n  pre_llm_call:\n    - command: mine\ntheme: dark\n",
    );
  }
});
