// Installs the package as users do, outside the checkout. It covers all three
// runtimes, so it is run once.
import assert from "node:assert/strict";
import { test } from "node:test";
import { render, scan } from "../../mod.ts";
import { repository } from "./repository.ts";
import { commandsIn, fire } from "../team.ts";
import {
  exec,
  OUTER_ENV,
  put,
  read,
  ROOT,
  skillsAt,
  skillsDir,
  tree,
} from "../support.ts";

const dir = skillsDir({ deploy: "How to ship", отчёт: "Как собрать отчёт" });
const expected = render(scan(dir));

const SCRIPT = `import { render, scan } from "skillcat";
console.log(render(scan(${JSON.stringify(dir)})));`;

const TYPED = `import { render, scan, type Skill } from "skillcat";
export const skills: Skill[] = scan().skills;
// @ts-expect-error: a catalogue is text.
export const wrong: number = render(scan());`;

function check(specifier) {
  const cwd = tree({
    "package.json": '{"type":"module"}',
    "use.js": SCRIPT,
    "typed.ts": TYPED,
  });
  const here = (program, ...args) => exec(program, args, { cwd });
  here("npm", "install", specifier);
  const dist = "node_modules/skillcat/dist";
  assert.equal(here("node_modules/.bin/skillcat", "render", dir), expected);
  for (const runtime of [["deno", "run", "-A"], ["bun"], ["node"]]) {
    assert.equal(here(...runtime, `${dist}/cli.js`, "render", dir), expected);
    assert.equal(
      here(...runtime, `${dist}/hooks/pre-prompt.js`, dir),
      expected,
    );
    assert.equal(here(...runtime, "use.js"), `${expected}\n`);
  }
  here("node_modules/.bin/skillcat", "ticket", "init", "skills");
  const filing = "skills/filing-tickets/SKILL.md";
  assert.equal(
    read(cwd, filing),
    read(ROOT, ".agents", filing).replace(".agents/tickets", "tickets"),
  );
  const env = { HOME: tree(), PATH: OUTER_ENV.PATH };
  exec("node_modules/.bin/skillcat", ["init", "codex"], { cwd, env });
  assert.match(
    fire(commandsIn(`${cwd}/.codex/hooks.json`)[0], cwd, env),
    /- filing-tickets/,
  );
  assert.equal(
    read(cwd, ".skillcat/hook.mjs"),
    read(ROOT, "dist/shared_hook.js"),
  );
  for (const runtime of [["deno", "run", "-A"], ["bun"], ["node"]]) {
    here(...runtime, `${dist}/cli.js`, "init", "--check");
  }
  for (
    const file of [
      "skillcat.schema.json",
      "dist/plugin/.claude-plugin/marketplace.json",
      "dist/plugin/skillcat/.claude-plugin/plugin.json",
      "dist/gemini-extension/hook.mjs",
    ]
  ) {
    assert.equal(read(cwd, "node_modules/skillcat", file), read(ROOT, file));
  }
  const [, audit] = /^```ts\n([^]*?)^```/m.exec(read(ROOT, "docs/library.md"));
  put(cwd, { "audit.ts": audit, ...skillsAt(".agents/skills/audited") });
  for (const runtime of [["deno", "run", "--allow-read"], ["bun"]]) {
    const [program, ...args] = [...runtime, "audit.ts"];
    assert.match(exec(program, args, { cwd, env }), /^audited /m);
  }
  here("deno", "check", "typed.ts");
  const tsc = `${ROOT}/node_modules/typescript/bin/tsc`;
  const flags = ["--noEmit", "--strict", "--skipDefaultLibCheck"];
  here("node", tsc, ...flags, "--module", "nodenext", "typed.ts");
}

test("a tarball gives the command and the typed library on each runtime", () => {
  const cwd = repository();
  const tarball = exec("npm", ["pack", "--silent"], { cwd }).trim().split("\n");
  check(`${cwd}/${tarball.at(-1)}`);
});

test("a git URL gives the command and the typed library on each runtime", () => {
  check(`git+file://${repository()}`);
});

test("the README's way in gives a command whose init writes a hook that runs", () => {
  const [, install] = /^(npm install --global .*?)(?: +#.*)?$/m
    .exec(read(ROOT, "README.md"));
  const prefix = tree();
  const withPrefix = { ...OUTER_ENV, npm_config_prefix: prefix };
  exec("sh", ["-c", install], { cwd: repository(), env: withPrefix });

  const cwd = tree(skillsAt(".agents/skills/deploy"));
  const env = { HOME: tree(), PATH: OUTER_ENV.PATH };
  exec(`${prefix}/bin/skillcat`, ["init", "claude-code"], { cwd, env });
  const [command] = commandsIn(`${cwd}/.claude/settings.json`);
  assert.match(
    fire(command, cwd, { ...env, CLAUDE_PROJECT_DIR: cwd }),
    /- deploy/,
  );
});

test("the package can be published to JSR", () => {
  exec("deno", ["publish", "--dry-run"], { cwd: repository() });
});
