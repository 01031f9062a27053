// What `init` writes, under real linters and formatters.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import process from "node:process";
import { test } from "node:test";
import {
  commitAll,
  exec,
  OUTER_ENV,
  put,
  read,
  ROOT,
  run,
  skillsAt,
  tree,
} from "../support.ts";

const TOOLS = `${ROOT}/.cache/checkers`;
put(TOOLS, {
  "package.json": JSON.stringify({
    dependencies: {
      "@biomejs/biome": "2.6.12",
      "@eslint/js": "10.0.1",
      "eslint": "10.17.0",
      "oxfmt": "0.83.0",
      "oxlint": "1.99.0",
      "prettier": "3.10.3",
      "typescript": "5.9.3",
      "typescript-eslint": "8.78.0",
    },
  }),
});
exec("npm", ["install", "--silent", "--ignore-scripts"], { cwd: TOOLS });

const HARNESSES = "claude-code codex copilot gemini qwen cursor opencode pi"
  .split(" ");

const SKILLS = skillsAt(
  "tools/skills/b",
  "services/skills/c",
  "tests/fixtures/bad",
);

function attempt(line, cwd) {
  const [name, ...args] = line.split(" ");
  const { status, stdout, stderr } = spawnSync(
    name === "deno" ? process.execPath : `${TOOLS}/node_modules/.bin/${name}`,
    args,
    { cwd, env: { ...OUTER_ENV, NO_COLOR: "1" }, encoding: "utf8" },
  );
  return { status, output: `${line}\n${stdout}${stderr}`.slice(0, 3000) };
}

/** `format` first makes the project's own files pass, as they would in a real one. */
function project(files, format) {
  const cwd = tree({
    ...SKILLS,
    ".gitignore": "node_modules\n",
    "node_modules": { link: `${TOOLS}/node_modules` },
    ...files,
  });
  if (format) attempt(format, cwd);
  commitAll(cwd);
  const skillcat = (...args) => {
    const { code, stdout, stderr } = run("dist/cli.js", args, { cwd });
    assert.equal(code, 0, stdout + stderr);
    return stdout;
  };
  return { cwd, skillcat };
}

const eslint = (...configs) => ({
  "eslint.config.mjs": `import js from "@eslint/js";
import ts from "typescript-eslint";
export default [${configs.join(", ")}];
export const all = { js, ts };\n`,
});
const STRICT_ESLINT =
  "eslint . --max-warnings 0 --report-unused-disable-directives --report-unused-inline-configs error";
const OXLINT = "oxlint --deny-warnings --report-unused-disable-directives";
const BIOME = [
  "biome format --write .",
  "biome check --error-on-warnings .",
  "biome ci --error-on-warnings .",
];
const PRETTIER = ["prettier --write .", "prettier --check ."];
const OXFMT = ["oxfmt .", "oxfmt --check ."];
const DENO = ["deno fmt", "deno fmt --check", "deno lint"];
const SETTINGS = {
  ".claude/settings.json": '{ "permissions": { "allow": ["Bash(ls)"] } }\n',
  ".gemini/settings.json": '{\n"tools": { "core": ["a", "b"] }\n}\n',
  ".qwen/settings.json": "{}\n",
};

/** The project's files, its command to format them, and its checks. */
const PROJECTS = {
  "ESLint's recommended set": [
    eslint("js.configs.recommended"),
    "",
    STRICT_ESLINT,
  ],
  "typescript-eslint's strict and stylistic sets": [
    eslint(
      "js.configs.recommended",
      "...ts.configs.strict",
      "...ts.configs.stylistic",
    ),
    "",
    STRICT_ESLINT,
  ],
  "ESLint with no rule for our files": [
    eslint('{ files: ["**/*.ts"] }'),
    "",
    STRICT_ESLINT,
  ],
  "oxlint": [{}, "", OXLINT, `${OXLINT} -D pedantic -D suspicious -D perf`],
  "Biome's defaults": [{ "biome.json": "{}", ...SETTINGS }, ...BIOME],
  "Prettier with no settings": [{}, ...PRETTIER],
  "Prettier with tabs and no semicolons": [{
    ".prettierrc": "useTabs: true\nsemi: false\nsingleQuote: true\n",
    ...SETTINGS,
  }, ...PRETTIER],
  "oxfmt's defaults": [{ ".oxfmtrc.json": "{}", ...SETTINGS }, ...OXFMT],
  "oxfmt with tabs and no semicolons": [{
    ".oxfmtrc.json": '{ "useTabs": true, "semi": false, "printWidth": 60 }',
  }, ...OXFMT],
  "Deno's defaults": [{ "deno.json": "{}", ...SETTINGS }, ...DENO],
  "Deno with tabs": [{
    "deno.json":
      '{ "fmt": { "useTabs": true, "lineWidth": 100, "semiColons": false } }',
  }, ...DENO],
};

for (const [name, [files, format, ...checks]] of Object.entries(PROJECTS)) {
  test(`the set-up passes ${name}, once it is formatted`, () => {
    const { cwd, skillcat } = project(files, format);
    assert.match(skillcat("init", ...HARNESSES), /Run the project's formatter/);
    if (format) attempt(format, cwd);
    for (const check of checks) {
      const { status, output } = attempt(check, cwd);
      assert.equal(status, 0, output);
    }
    skillcat("init", "--check");
    assert.match(skillcat("init"), /^Already set up/);
  });
}

test("each tool does read the hook, and fails it without its markers", () => {
  const { cwd, skillcat } = project(eslint("js.configs.recommended"));
  skillcat("init", "codex");
  const path = ".skillcat/hook.mjs";
  const checks = [
    "eslint",
    "oxlint --deny-warnings",
    "biome check",
    "prettier --check",
    "oxfmt --check",
    "deno fmt --check",
    "deno lint",
  ];
  const passing = () =>
    checks.filter((check) => attempt(`${check} ${path}`, cwd).status === 0);
  assert.deepEqual(passing(), checks);
  put(cwd, { [path]: read(cwd, path).replace(/^\/[/*] .*\n/gm, "") });
  assert.deepEqual(passing(), []);
});

test("a loader of 0.2.3 that a formatter has rewritten is upgraded and removed", () => {
  const path = ".pi/extensions/skillcat-shared.ts";
  const old = JSON.parse(read(ROOT, "tests/stored/init-0.2.json"))[path];
  for (const format of ["biome format --write", "deno fmt", "prettier -w"]) {
    for (const args of [["init"], ["uninstall", "pi"]]) {
      const { cwd, skillcat } = project({
        [path]: old.replace("// prettier-ignore\n", ""),
        ".prettierrc": '{ "singleQuote": true, "semi": false }',
      }, `${format} ${path}`);
      assert.doesNotMatch(read(cwd, path), /\{"script"/);
      skillcat(...args);
      if (args[0] === "init") skillcat("init", "--check", "pi");
      else assert.ok(!fs.existsSync(`${cwd}/${path}`));
    }
  }
});

test("where ESLint reads types, it is enough to ignore the hook file and the loader", () => {
  const config = (...ignores) =>
    eslint(
      JSON.stringify({ ignores: ["eslint.config.mjs", ...ignores] }),
      "...ts.configs.recommendedTypeChecked",
      "{ languageOptions: { parserOptions: { projectService: true } } }",
    );
  const { cwd, skillcat } = project({
    ...config(),
    "tsconfig.json": "{}",
    "a.ts": "export const a = 1;",
  });
  skillcat("init", "pi");
  assert.match(attempt(STRICT_ESLINT, cwd).output, /hook\.mjs was not found/);
  put(cwd, config(".skillcat", ".pi"));
  assert.equal(attempt(STRICT_ESLINT, cwd).status, 0);
});
