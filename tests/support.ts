// Real files and real processes, on whichever runtime runs the tests.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url)).slice(0, -1);
export const IS_DENO = "Deno" in globalThis;

/** Options for fast-check: the same cases on every run. */
export const SEEDED = { seed: 20261225, numRuns: 200 };

const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "skillcat-")));
const cleanUp = () => fs.rmSync(scratch, { recursive: true, force: true });
// Under `deno test` the process has no "exit" event.
if (IS_DENO) addEventListener("unload", cleanUp);
else process.on("exit", cleanUp);

// The search for a project ends at a folder that is shared, as /tmp is. So no
// .git or skillcat.json above this one is seen, or written beside.
fs.chmodSync(scratch, 0o1777);

// The `npx` that fetched Bun sets this, and another `npx` would obey it.
delete process.env.npm_config_package;
// On Deno the test files share one environment, which the first of them changes.
process.env.OUTER_ENV ??= JSON.stringify(process.env);
/** For npm and git, which need the user's own configuration. */
export const OUTER_ENV = JSON.parse(process.env.OUTER_ENV);

// Tests that call the library in this process get an empty home too.
for (const name of Object.keys(process.env)) {
  if (
    /^(XDG|CLAUDE|CODEX|COPILOT|GEMINI|QWEN|PI|HERMES|SKILLS|TICKETS)_/.test(
      name,
    )
  ) delete process.env[name];
}
process.env.HOME = tree();

/** A new folder with the given files. `{ link }` makes a symbolic link. */
export function tree(files = {}) {
  const root = fs.mkdtempSync(join(scratch, "t"));
  put(root, files);
  return root;
}

export function put(root, files) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(root, name);
    fs.mkdirSync(name.endsWith("/") ? path : dirname(path), {
      recursive: true,
    });
    if (content.link && typeof content === "object") {
      fs.symlinkSync(content.link, path);
    } else if (!name.endsWith("/")) fs.writeFileSync(path, content);
  }
}

export const read = (...path) => fs.readFileSync(join(...path), "utf8");

/** Every file below a folder, by relative path. */
export function snapshot(root) {
  return Object.fromEntries(
    fs.readdirSync(root, { recursive: true }).sort()
      .filter((name) => fs.statSync(join(root, name)).isFile())
      .map((name) => [name, read(root, name)]),
  );
}

export const BODY = "# Steps\n\nBODY-TEXT that must stay out of prompts.\n";

export function skill(name, description, more = "", body = BODY) {
  return `---\nname: ${name}\ndescription: ${description}\n${more}---\n${body}`;
}

/** A skills directory, from names and descriptions. */
export function skillsDir(descriptions, prefix = "") {
  return tree(Object.fromEntries(
    Object.entries(descriptions).map((
      [name, text],
    ) => [`${prefix}${name}/SKILL.md`, skill(name, text)]),
  ));
}

// Deno's node:child_process adds -A to any command that names Deno's own path.
const RUNTIME = join(scratch, IS_DENO ? "deno" : "bun");
fs.symlinkSync(process.execPath, RUNTIME);

const denoDir = IS_DENO &&
  JSON.parse(
    spawnSync(process.execPath, ["info", "--json"], {
      encoding: "utf8",
      env: OUTER_ENV,
    }).stdout,
  ).denoDir;

const changedAt = (path) =>
  fs.statSync(join(ROOT, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

const isBuildCurrent = [
  "cli.ts",
  ...["src", "hooks"].flatMap((folder) =>
    fs.readdirSync(join(ROOT, folder), { recursive: true })
      .map((name) => join(folder, name))
  ),
].every((source) => changedAt(source) < changedAt("dist/cli.js"));

/**
 * A bundle starts in two thirds of the time of its source, so it stands in for
 * the source until that is edited. An absolute path is run as it is.
 */
function fileToRun(script) {
  if (script.startsWith("/")) return script;
  const hasBundle = isBuildCurrent && /^(cli|hooks\/.+)\.ts$/.test(script);
  return join(ROOT, hasBundle ? `dist/${script.slice(0, -2)}js` : script);
}

/** The command line and the environment that run one of our scripts. */
export function invocation(script, args, options = {}) {
  const { allow = ["-A"], env, cwd = tree(), wrap = [] } = options;
  const runtime = IS_DENO ? ["run", "--quiet", ...allow] : [];
  const variables = Object.entries({
    PATH: process.env.PATH,
    HOME: tree(),
    BUN_RUNTIME_TRANSPILER_CACHE_PATH: "0",
    ...denoDir && { DENO_DIR: denoDir },
    ...env,
  }).map(([name, value]) => `${name}=${value}`);
  const line = [...wrap, RUNTIME, ...runtime, fileToRun(script), ...args];
  return ["env", ["-i", ...variables, ...line], { cwd }];
}

export function run(script, args, options = {}) {
  const [program, rest, settings] = invocation(script, args, options);
  const { status, stdout, stderr } = spawnSync(program, rest, {
    ...settings,
    input: options.input ?? "",
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  return { code: status, stdout, stderr };
}

/** Like `run`, but leaves the process and its stdin to the caller. */
export function start(script, args, options = {}) {
  const child = spawn(...invocation(script, args, options));
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => output[name] += text);
  }
  child.stdin.on("error", () => {});
  const done = new Promise((resolve) =>
    child.on("close", (code) => resolve({ code, ...output }))
  );
  return { child, done };
}

export const cli = (args, options) => run("cli.ts", args, options);

/** Runs any program that must succeed, and returns its stdout. */
export function exec(program, args, options = {}) {
  const { status, stdout, stderr } = spawnSync(program, args, {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    env: OUTER_ENV,
    ...options,
  });
  assert.equal(status, 0, `${program} ${args.join(" ")}\n${stdout}${stderr}`);
  return stdout;
}

/** Options for `run` under which file modes bind root too. */
export const UNPRIVILEGED = process.getuid() === 0
  ? { wrap: ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] }
  : {};

export const shellWord = (word) => `'${word.replaceAll("'", `'\\''`)}'`;

/** Runs the command line on a pseudo-terminal and returns what it shows. */
export function onTerminal(args, columns, options) {
  const [program, rest, settings] = invocation("cli.ts", args, options);
  const line = `stty cols ${columns} rows 40; ${
    [program, ...rest].map(shellWord).join(" ")
  }`;
  const script = process.platform === "darwin"
    ? ["-q", "/dev/null", "sh", "-c", line]
    : ["-qc", line, "/dev/null"];
  return exec("script", script, { ...settings, input: options?.input })
    .replaceAll("\r\n", "\n");
}

export const rules = ({ diagnostics }) => diagnostics.map(({ rule }) => rule);
export const names = ({ skills }) => skills.map(({ name }) => name);

/** Shaped like a GitHub token; in pieces, so that no scanner takes it for one. */
export const TOKEN = ["ghp", "q7Zr2LmX9vB4nT6kW1sD8fH3jP5cY0aGuE4R"].join("_");

/** Files for skills at the given folders, each described by its own path. */
export function skillsAt(...folders) {
  return Object.fromEntries(folders.map((folder) => [
    `${folder}/SKILL.md`,
    skill(folder.split("/").at(-1), `Works as ${folder} says`),
  ]));
}

/** The names in a catalogue's text. */
export const listedIn = (text) => text.match(/(?<=^- )[\w:-]*\w/gm) ?? [];

/** The text that a command hook injects, from its output. */
export function injected({ stdout }) {
  const output = JSON.parse(stdout || "{}");
  if (output.modifiedTransformedPrompt) return output.modifiedTransformedPrompt;
  const { additionalContext, additional_context, context } =
    output.hookSpecificOutput ?? output;
  return additionalContext ?? additional_context ?? context ?? "";
}

export const git = (cwd, ...args) =>
  exec("git", [
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.com",
    "-c",
    "protocol.file.allow=always",
    ...args,
  ], { cwd });

/** Makes a folder a git repository with all its files committed. */
export function commitAll(cwd) {
  git(cwd, "init", "-q");
  git(cwd, "add", "-A");
  git(cwd, "commit", "-qm", "x", "--allow-empty");
  return cwd;
}
