import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { dirname } from "node:path";
import process from "node:process";
import { test } from "node:test";
import * as library from "../mod.ts";
import { HARNESSES } from "../src/harnesses/all.ts";
import {
  invocation,
  put,
  read,
  ROOT,
  run,
  shellWord,
  tree,
} from "./support.ts";

const PAGES = [
  "README.md",
  ...fs.readdirSync(`${ROOT}/docs`).map((name) => `docs/${name}`),
];
const SOURCES = [
  "mod.ts",
  ...fs.readdirSync(`${ROOT}/src`, { recursive: true }).map((name) =>
    `src/${name}`
  ),
]
  .filter((name) => name.endsWith(".ts"));

const blocks = (file, language) =>
  [
    ...read(ROOT, file).replace(file.endsWith(".ts") ? /^ \* ?/gm : /^$/, "")
      .matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, "gm")),
  ].map(([, code]) => code);
const undated = (text) => text.replace(/\d{4}-\d\d-\d\d/g, "DATE");

/** A shell in a fresh project and home, with `skillcat` on its PATH. */
function newUser() {
  const HOME = tree({ "app/.git/": "" });
  const line = invocation("dist/cli.js", [], { env: { HOME } }).slice(0, 2)
    .flat();
  const bin = tree({
    skillcat: `#!/bin/sh\nexec ${line.map(shellWord).join(" ")} "$@"\n`,
  });
  fs.chmodSync(`${bin}/skillcat`, 0o755);
  return (command) =>
    spawnSync("sh", ["-c", `exec 2>&1; ${command}`], {
      cwd: `${HOME}/app`,
      env: { HOME, PATH: `${bin}:${process.env.PATH}` },
      encoding: "utf8",
    }).stdout.replaceAll(HOME, "/home/me");
}

for (const page of PAGES.filter((page) => blocks(page, "console").length > 0)) {
  test(
    `the commands in ${page} print what it shows`,
    { timeout: 60_000 },
    () => {
      const shell = newUser();
      for (
        const step of blocks(page, "console").join("").split(/^\$ /m).slice(1)
      ) {
        const [, command, shown] = /^(.*)\n([^]*)/.exec(step);
        const pattern = undated(shown).split("[…]")
          .map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join(
            "[^]*",
          );
        assert.match(undated(shell(command)), new RegExp(`^${pattern}$`));
      }
    },
  );
}

for (
  const file of [...PAGES, ...SOURCES].filter((file) =>
    blocks(file, "ts").length > 0
  )
) {
  test(`the scripts in ${file} run`, () => {
    for (const code of blocks(file, "ts")) {
      // Some examples write, so each has a project of its own.
      const folder = tree();
      fs.cpSync(`${ROOT}/.agents/skills`, `${folder}/.agents/skills`, {
        recursive: true,
      });
      put(folder, {
        "a.ts": code.replace(
          /"(skillcat|.\/mod.ts)"/,
          JSON.stringify(`${ROOT}/dist/mod.js`),
        ),
      });
      const { code: status, stdout, stderr } = run(`${folder}/a.ts`, [], {
        cwd: folder,
      });
      assert.deepEqual([status, stderr], [0, ""]);
      assert.notEqual(stdout, "");
    }
  });
}

test("the README shows this project's own catalogue", () => {
  const catalogue = library.render(library.scan(`${ROOT}/.agents/skills`));
  assert.equal(
    blocks("README.md", "text")[0],
    catalogue.replace(ROOT, "/home/me/skillcat"),
  );
});

test("each public function has an example that calls it", () => {
  const sources = SOURCES.map((file) => read(ROOT, file)).join("");
  for (const name of Object.keys(library)) {
    const example = String
      .raw`\b${name}\(.*\n(?: \* .*\n)* \* \x60{3}\n \*/\nexport function ${name}\(`;
    assert.ok(new RegExp(example).test(sources), name);
  }
});

test("each link between the pages leads to its heading", () => {
  for (const page of PAGES) {
    const prose = read(ROOT, page).replace(/^```[^]*?^```/gm, "");
    for (
      const [, file, anchor] of prose.matchAll(
        /\]\(([\w/.-]+)(?:#([\w-]+))?\)/g,
      )
    ) {
      const headings = read(ROOT, dirname(page), file).toLowerCase().replace(
        /[:,.`']/g,
        "",
      ).replaceAll(
        " ",
        "-",
      );
      assert.ok(
        !anchor || headings.includes(`#-${anchor}\n`),
        `${page}: ${file}#${anchor}`,
      );
    }
  }
});

test("the table of harnesses agrees with the code", () => {
  const page = read(ROOT, "docs/harnesses.md").replace(/ +/g, " ");
  for (
    const [
      name,
      {
        events,
        cap,
        keepsEveryInjection,
        settings,
        tested,
      },
    ] of Object.entries(
      HARNESSES,
    )
  ) {
    const row = page.split("\n").find((line) =>
      line.startsWith(`| \`${name}\``)
    );
    const [event, limit, piles, file, version] = row.replaceAll("`", "").split(
      / ?\| ?/,
    ).slice(2);
    assert.deepEqual(
      [
        event,
        Number(limit.replace(/\D/g, "")),
        piles,
        file.replace(/^none.*/, ""),
        version,
      ],
      [
        [events.prompt ?? events.start, events.tool ?? []].flat().join(", "),
        cap ?? 0,
        keepsEveryInjection ? "yes" : "no",
        settings.shared ?? settings.project ?? "",
        tested ?? "not run",
      ],
    );
  }
});
