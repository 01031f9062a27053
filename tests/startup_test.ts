// What the built hooks ask of each runtime, so that they start quickly.
import assert from "node:assert/strict";
import { test } from "node:test";
import { IS_DENO, ROOT, run, skillsDir, tree } from "./support.ts";

const HOOK = `${ROOT}/dist/hooks/claude-code.js`;
const dir = skillsDir({ deploy: "How to ship a build" });

if (!IS_DENO) {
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
