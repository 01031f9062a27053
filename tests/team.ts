// Makes a project and a home folder, and runs their hooks as a harness does.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import process from "node:process";
import {
  commitAll,
  exec,
  injected,
  IS_DENO,
  put,
  read,
  run,
  skill,
  tree,
} from "./support.ts";

/** A folder with one runtime in it, to be the whole PATH. */
export function pathWith(name) {
  const own = name === (IS_DENO ? "deno" : "bun");
  const program = own
    ? process.execPath
    : exec("sh", ["-c", `command -v ${name}`]).trim();
  const real = own ? program : exec(
    program,
    name === "deno"
      ? ["eval", "console.log(Deno.execPath())"]
      : ["-p", "process.execPath"],
  ).trim();
  return tree({ [name]: { link: real } });
}

/** Like `pathWith`, but with a copy, because `install` takes no runtime from a package cache. */
export function pathWithCopy(name) {
  const folder = tree();
  fs.copyFileSync(`${pathWith(name)}/${name}`, `${folder}/${name}`);
  return folder;
}

export const RUNTIME = IS_DENO ? "deno" : "bun";
export const bin = pathWithCopy(RUNTIME);

export const ROLL_BACK = "roll back the release in production";
export const DEPLOY = {
  ".agents/skills/deploy/SKILL.md": skill(
    "deploy",
    "How to ship a release to production and roll it back",
    "triggers: [roll back the release]\n",
  ),
};

/** A committed project with one skill, under a path that needs quoting, and an empty home. */
export function team(files = {}) {
  const [root, HOME] = [`${tree()}/it's "a" $(dir)`, tree()];
  put(root, { ...DEPLOY, "src/deep/a.txt": "", ...files });
  commitAll(root);
  const env = { HOME, PATH: `${bin}:${process.env.PATH}` };
  const skillcatIn = (cwd, ...args) => run("dist/cli.js", args, { cwd, env });
  return {
    root,
    HOME,
    env,
    skillcatIn,
    skillcat: (...args) => skillcatIn(root, ...args),
  };
}

/** The commands that a settings file has for an event, by default its first. */
export function commandsIn(path, event) {
  const { hooks } = JSON.parse(read(path));
  return (hooks[event] ?? Object.values(hooks)[0]).flatMap((item) =>
    item.hooks ?? item
  ).map(({ command, bash }) => command ?? bash);
}

const cache = tree();

/** Runs a hook's command as a harness does, and returns the text that it adds. */
export function fire(command, cwd, env, payload = {}) {
  // From a file, because Deno's spawnSync fails when a command leaves a pipe unread.
  const folder = tree({
    input: JSON.stringify({ session_id: "s", cwd, prompt: "hi", ...payload }),
    command,
  });
  const line = 'exec /bin/sh "$0/command" < "$0/input"';
  const result = spawnSync("/bin/sh", ["-c", line, folder], {
    cwd,
    env: { PATH: bin, XDG_CACHE_HOME: cache, ...env },
    encoding: "utf8",
  });
  assert.equal(result.status, 0, String(result.error ?? result.stderr));
  return injected(result);
}

/**
 * Every file that Bun, Deno, Node or a version manager reads from the working
 * directory. Each would run code that leaves a file in `evidence`, or break the hook.
 */
export function trapsFor(evidence) {
  const paths = JSON.stringify({
    compilerOptions: { baseUrl: ".", paths: { "*": ["./x.js"] } },
  });
  const imports = JSON.stringify({
    imports: { "node:fs": "./x.js", "/": "./" },
  });
  const program = `#!/bin/sh\n: > ${evidence}/ran`;
  return {
    "x.js":
      `process.getBuiltinModule("node:fs").writeFileSync("${evidence}/ran", "");`,
    "tsconfig.json": paths,
    "jsconfig.json": paths,
    "bunfig.toml": 'preload = ["./x.js"]',
    "deno.json": imports,
    "deno.lock": "{ broken",
    "package.json": '{"main":"x.js","imports":{"#*":"./x.js"}}',
    "node.config.json": '{"nodeOptions":{"require":"./x.js"}}',
    ".npmrc": "node-options=--require=./x.js",
    ".env":
      "NODE_OPTIONS=--require=./x.js\nBUN_OPTIONS=--preload=./x.js\nSKILLS_DIR=/nowhere",
    ".env.local": "SKILLS_DIR=/nowhere",
    ".tool-versions": "nodejs path:.",
    "bin/bun": program,
    "bin/deno": program,
    "bin/node": program,
  };
}
