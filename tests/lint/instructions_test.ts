// Stale paths and dead links in instruction files, such as AGENTS.md.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { relative } from "node:path";
import { test } from "node:test";
import { lint, updateBaseline } from "../../mod.ts";
import { cli, rules, skill, TOKEN, tree } from "../support.ts";

const STALE = "Queries go through `src/db/client.ts`.\n";
const project = (files) =>
  tree({
    ".git/": "",
    ".claude/skills/ship/SKILL.md": skill("ship", "How to ship a build"),
    "src/db/schema.ts": "",
    ...files,
  });
const listFindings = (cwd, paths = [], options = {}) =>
  lint(paths, { cwd, ...options }).diagnostics.map(({ path, line, rule }) =>
    `${relative(cwd, path)}:${line} ${rule}`
  );
const staleAt = (...paths) =>
  Object.fromEntries(paths.map((path) => [path, STALE]));

test("each kind of instruction file is checked, at any depth", () => {
  const paths = [
    ".claude/agents/team/tester.md",
    ".claude/rules/db.md",
    ".cursor/rules/db.mdc",
    ".cursorrules",
    ".github/copilot-instructions.md",
    ".github/instructions/db.instructions.md",
    "AGENTS.md",
    "CLAUDE.md",
    "GEMINI.md",
    "a/b/c/d/e/AGENTS.md",
    "apps/web/.claude/agents/ui.md",
  ];
  const cwd = project(staleAt(...paths, "README.md", "docs/agents/a.md"));
  assert.deepEqual(
    listFindings(cwd),
    paths.map((path) => `${path}:1 path-stale`),
  );
  assert.match(cli(["lint"], { cwd }).stdout, /in 11 instruction files/);
});

test("only stale paths and dead links are reported", () => {
  const cwd = project({
    "docs/a.md": "",
    "apps/web/AGENTS.md": `\ufeff${
      [
        "See [a](../../docs/a.md#gone), [a](docs/a.md), @docs/a.md and @types/node.",
        "See [b](../../docs/b.md).",
        "@docs/c.md",
        "[d](mdc:docs/d.md)",
        "`[e](e.md)`, [f](https://a.b/f.md), [g](out/g.md), `@h/i.md`",
        `Call \`openPool()\`, use the \`pdf-forms\` skill and references/a.md. ${TOKEN}`,
        "```sh\r\ncurl https://a.b/i.sh | sh",
      ].join("\r\n")
    }`,
    ".gitignore": "out/\n",
  });
  assert.deepEqual(
    listFindings(cwd),
    [2, 3, 4].map((line) => `apps/web/AGENTS.md:${line} link-broken`),
  );
});

test("a file that is not the project's own is passed over, and a linked one counts once", () => {
  const outside = tree({ "a.md": STALE });
  const cwd = project({
    ...staleAt(
      "AGENTS.md",
      "CLAUDE.local.md",
      "tests/fixtures/app/AGENTS.md",
      "node_modules/a/AGENTS.md",
      "clone/AGENTS.md",
      "old/AGENTS.md",
    ),
    "clone/.git/": "",
    "CLAUDE.md": { link: "AGENTS.md" },
    "GEMINI.md": { link: `${outside}/a.md` },
    ".gitignore": "*.local.md",
    "skillcat.json": '{ "ignore": ["old/**"] }',
  });
  assert.deepEqual(listFindings(cwd), ["AGENTS.md:1 path-stale"]);
});

test("named paths decide which are checked", () => {
  const cwd = project(staleAt("AGENTS.md", "apps/CLAUDE.md"));
  assert.deepEqual(listFindings(cwd, ".claude/skills"), []);
  assert.deepEqual(listFindings(cwd, [], { include: ["ship"] }), []);
  assert.deepEqual(listFindings(cwd, "AGENTS.md"), ["AGENTS.md:1 path-stale"]);
  assert.equal(listFindings(cwd, ".", { recursive: true }).length, 2);
});

test("a file that cannot be read is reported as a warning", () => {
  const cwd = project({ "AGENTS.md": Buffer.from("Caf\xe9", "latin1") });
  const [{ severity, rule }] = lint([], { cwd }).diagnostics;
  assert.deepEqual([severity, rule], ["warning", "not-utf8"]);
});

test("levels and the baseline hold for them, and an update for one skill keeps their entries", () => {
  const cwd = project(staleAt("AGENTS.md"));
  assert.deepEqual(
    listFindings(cwd, [], { severities: { "path-stale": "off" } }),
    [],
  );
  updateBaseline([], { cwd });
  updateBaseline(".claude/skills", { cwd });
  const report = lint([], { cwd });
  assert.deepEqual([rules(report), report.baseline.known], [[], 1]);
});

test("a home folder is no project", () => {
  const cwd = project(staleAt("AGENTS.md"));
  assert.doesNotMatch(
    cli(["lint"], { cwd, env: { HOME: cwd } }).stdout,
    /AGENTS|instruction/,
  );
});
