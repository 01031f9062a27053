import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { HARNESSES } from "../src/harnesses/all.ts";
import { HARNESS_NAMES } from "../src/harnesses/harness.ts";
import { read, ROOT } from "./support.ts";

/** From the bottom up. Folders on one line do not import each other. */
const LAYERS = [
  ["text", "version.ts"],
  ["host"],
  ["harnesses"],
  ["skills"],
  ["triggers/matching"],
  ["catalogue"],
  ["project"],
  ["triggers", "history"],
  ["tickets"],
  ["hook", "lint"],
  ["setup"],
  ["cli"],
];
const folderOf = (file) =>
  LAYERS.flat().find((folder) => `${file}/`.startsWith(`src/${folder}/`));
const layerOf = (file) =>
  LAYERS.findIndex((layer) => layer.includes(folderOf(file)));

const sources = fs.readdirSync(`${ROOT}/src`, { recursive: true })
  .filter((name) => /(?<!\.d)\.ts$/.test(name)).map((name) => `src/${name}`);

const importsOf = (file) =>
  [
    ...read(ROOT, file).matchAll(
      /(?:^import [^;]*?from |^export [^;]*?from |import\()"([^"]+)"/gm,
    ),
  ]
    .map(([, path]) => path.startsWith(".") ? join(dirname(file), path) : path);

function loadedBy(entry) {
  const files = new Set([entry]);
  for (const file of files) {
    if (file.endsWith(".ts")) {
      importsOf(file).forEach((next) => files.add(next));
    }
  }
  return [...files];
}

test("imports run one way, with no cycle", () => {
  for (const file of sources) {
    assert.ok(layerOf(file) >= 0, file);
    for (
      const target of importsOf(file).filter((path) => path.startsWith("src/"))
    ) {
      assert.ok(
        folderOf(target) === folderOf(file) || layerOf(target) < layerOf(file),
        `${file} imports ${target}`,
      );
      assert.ok(
        !loadedBy(target).includes(file),
        `${file} and ${target} form a cycle`,
      );
    }
  }
});

test("a hook loads no lint, writer of tickets, commands or set-up, and only the shared one all harnesses", () => {
  for (const name of fs.readdirSync(`${ROOT}/hooks`)) {
    const files = loadedBy(`hooks/${name}`);
    assert.ok(files.includes("src/skills/scan.ts"));
    assert.deepEqual(
      files.filter((file) =>
        /lint|tickets\/(?:lock|store)|src\/cli\/|setup\//.test(file)
      ),
      [],
    );
    assert.equal(
      files.includes("src/harnesses/all.ts"),
      name === "shared_hook.ts",
    );
  }
});

test("the library needs only the standard library", () => {
  const outside = loadedBy("mod.ts").filter((file) =>
    !/^(src\/|mod|\.agents\/|node:fs$)/.test(file)
  );
  assert.ok(
    outside.length > 0 && outside.every((name) => name.startsWith("@std/")),
    String(outside),
  );
});

test("only src/host touches the runtime", () => {
  for (const file of sources.filter((file) => folderOf(file) !== "host")) {
    assert.doesNotMatch(
      read(ROOT, file),
      /\b(?:Deno|Bun|process)\.(?!ts)[a-z]|"node:fs/,
      file,
    );
  }
});

test("nothing changes the disk but through a write guard", () => {
  const CHANGES =
    /\b(?:write(?:Text)?File|appendFile|mkdir|mkdtemp|makeTemp\w+|rename|remove|rm|rmdir|unlink|chmod|chown|copyFile|cp|symlink|link|f?truncate|utimes?|create)Sync\b|write: true|O_(?:WRONLY|RDWR|CREAT)|openSync\([^)]*"[wa]/;
  /** What each file may take from host/write.ts, besides the guard. */
  const ALLOWED = {
    "src/host/programs.ts": "{ withTemporaryFile }",
    "src/setup/engine.ts": "{ checkReplaceable }",
    "src/tickets/lock.ts": "{ randomId }",
  };
  const entries = fs.readdirSync(`${ROOT}/hooks`).map((name) =>
    `hooks/${name}`
  );
  assert.match(read(ROOT, "src/host/write.ts"), CHANGES);
  for (const file of [...sources, ...entries, "cli.ts"]) {
    const text = read(ROOT, file);
    if (file !== "src/host/write.ts") assert.doesNotMatch(text, CHANGES, file);
    if (file === "src/skills/write_guard.ts") continue;
    if (!importsOf(file).includes("src/host/write.ts")) continue;
    const taken = text.match(
      /(?<=^(?:im|ex)port )[^;]*(?= from "[^"]*\/write\.ts")/gm,
    );
    assert.deepEqual(taken, [ALLOWED[file]], file);
  }
});

test("Deno and Bun map the @std names to the same files", () => {
  const { imports } = JSON.parse(read(ROOT, "deno.json"));
  const { paths } = JSON.parse(read(ROOT, "tsconfig.json")).compilerOptions;
  const expected = Object.entries(imports).filter(([name]) =>
    name.startsWith("@std/")
  )
    .map((
      [name, target],
    ) => [name, [
      target.replace(/^npm:deno-std@[\d.]+/, "./node_modules/deno-std"),
    ]]);
  assert.deepEqual(paths, Object.fromEntries(expected));
});

test("nothing below project/ reads the environment, and harnesses/ does no I/O", () => {
  for (const file of sources.filter((file) => folderOf(file) !== "host")) {
    if (layerOf(file) >= layerOf("src/project")) continue;
    assert.ok(!importsOf(file).includes("src/host/process.ts"), file);
    if (folderOf(file) !== "harnesses") continue;
    assert.deepEqual(
      loadedBy(file).filter((path) => /host/.test(path)),
      [],
      file,
    );
  }
});

test("each harness has its file, its hook and its export", () => {
  const { exports } = JSON.parse(read(ROOT, "deno.json"));
  const stems = (folder) =>
    fs.readdirSync(`${ROOT}/${folder}`).map((name) =>
      name.slice(0, -3).replace("_", "-")
    );
  const all = Object.keys(HARNESSES);
  assert.deepEqual(HARNESS_NAMES.toSorted(), all.toSorted());
  assert.deepEqual(
    stems("src/harnesses").sort(),
    [...all, "all", "files", "harness", "housekeeping", "plain-text"].sort(),
  );
  assert.deepEqual(
    stems("hooks").sort(),
    [...all, "pre-prompt", "shared-hook"].sort(),
  );
  for (const name of all) {
    assert.equal(HARNESSES[name].name, name);
    assert.equal(exports[`./hooks/${name}`], `./hooks/${name}.ts`);
  }
});
