// What the built hooks ask of each runtime, so that they start quickly.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { eager } from "../scripts/eager.ts";
import { IS_DENO, ROOT, run, skillsDir, tree } from "./support.ts";

const HOOK = `${ROOT}/dist/hooks/claude-code.js`;
const dir = skillsDir({ deploy: "How to ship a build" });

test("code that is made eager means the same", async () => {
  const code = `
    const early = twice(2)
    function twice(n) { return inner(); function inner() { return 2 * n } }
    [early].forEach(() => {});
    async function* items(map = (n) => ({ n })) { yield map(\`\${(() => 1)()}\`) }
    class Box { static of = function () { return this.name } }
    return items().next().then(({ value }) => [early, value, Box.of(), twice.name])`;
  assert.notEqual(eager(code), code);
  assert.deepEqual(await Function(eager(code))(), [
    4,
    { n: "1" },
    "Box",
    "twice",
  ]);
});

if (IS_DENO) {
  test("Deno's cache holds nearly all of a built hook compiled, with no flag", () => {
    const cachedBytes = (...flags) => {
      const DENO_DIR = tree();
      // A hook may end before Deno has written its cache.
      for (let turn = 0; turn < 10; turn++) {
        const { stdout } = run(HOOK, [dir], {
          allow: ["-A", "--no-config", ...flags],
          env: { DENO_DIR },
        });
        assert.match(stdout, /deploy/);
      }
      return fs.readdirSync(DENO_DIR)
        .filter((name) => /^v8_code_cache.*(?<!-shm)$/.test(name))
        .reduce(
          (sum, name) => sum + fs.statSync(`${DENO_DIR}/${name}`).size,
          0,
        );
    };
    const share = cachedBytes() / cachedBytes("--v8-flags=--no-lazy");
    assert.ok(share > 0.8 && share <= 1, `${share}`);
  });
} else {
  test("a command hook slows Bun's compiler down, and a plugin leaves its host's alone", () => {
    const policiesOf = (code) => {
      const root = tree({
        "spy.mjs": `const set = Bun.unsafe.setJITPolicy;
          Bun.unsafe.setJITPolicy = (scale) => console.error(set(scale) ?? scale);
          ${code}`,
      });
      const { stdout, stderr } = run(`${root}/spy.mjs`, [dir], {
        env: { SKILLS_DIR: dir },
      });
      assert.match(stdout, /deploy/, stderr);
      return stderr;
    };
    assert.equal(policiesOf(`await import("${HOOK}");`), "30\n");
    assert.equal(
      policiesOf(
        `const { plugins } = await import("${ROOT}/dist/shared_hook.js");
        const hooks = await plugins.opencode({ directory: "${dir}" });
        const output = { system: ["You are an agent."] };
        await hooks["experimental.chat.system.transform"]({}, output);
        console.log(output.system.join());`,
      ),
      "",
    );
  });
}
