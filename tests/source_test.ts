// Other tests run the bundles. JSR's users run the source.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { ROOT, run, skillsDir } from "./support.ts";

const dir = skillsDir({ deploy: "How to ship" });

function assertSameFromSource(entry, args, input) {
  const built = run(`dist/${entry.replace(/ts$/, "js")}`, args, { input });
  assert.deepEqual(run(`${ROOT}/${entry}`, args, { input }), built, entry);
  return built.stdout;
}

test("the command prints the same from source as from its bundle", () => {
  for (const command of ["render", "list", "lint"]) {
    assert.match(
      assertSameFromSource("cli.ts", [command, dir]),
      /deploy|1 skill/,
    );
  }
});

test("each command hook prints the same from source as from its bundle", () => {
  const input = JSON.stringify({ prompt: "hi", transformedPrompt: "hi" });
  for (const name of fs.readdirSync(`${ROOT}/hooks`)) {
    if (["opencode.ts", "pi.ts", "shared_hook.ts"].includes(name)) continue;
    const text = assertSameFromSource(`hooks/${name}`, [dir], input);
    assert.match(text, /- deploy: How to ship/, name);
  }
});
