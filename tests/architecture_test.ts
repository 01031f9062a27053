import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { read, ROOT } from "./support.ts";

const LAYERS = [
  /^src\/(host\/|version)/,
  /^src\/catalogue\//,
  /^src\/flags/,
  /^src\/harness\//,
  /^src\/(lint|tickets)\//,
  /^src\/commands\//,
];
const layerOf = (file) => LAYERS.findIndex((layer) => layer.test(file));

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
      assert.ok(layerOf(target) <= layerOf(file), `${file} imports ${target}`);
      assert.ok(
        !loadedBy(target).includes(file),
        `${file} and ${target} form a cycle`,
      );
    }
  }
});

test("a hook loads no lint, tickets, commands or installer", () => {
  for (const name of fs.readdirSync(`${ROOT}/hooks`)) {
    const files = loadedBy(`hooks/${name}`);
    assert.ok(files.includes("src/catalogue/scan.ts"));
    assert.deepEqual(
      files.filter((file) => /lint|tickets|commands|install|doctor/.test(file)),
      [],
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
  for (const file of sources.filter((file) => layerOf(file) > 0)) {
    assert.doesNotMatch(
      read(ROOT, file),
      /\b(?:Deno|Bun|process)\.(?!ts)[a-z]|"node:fs/,
      file,
    );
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
