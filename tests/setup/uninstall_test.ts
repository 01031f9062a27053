import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { put, snapshot, tree } from "../support.ts";
import { team } from "../team.ts";

const entriesOf = (root) => fs.readdirSync(root, { recursive: true }).sort();

test("uninstall takes several harnesses at once, and leaves no empty folder", () => {
  const { root, HOME, skillcat } = team({
    "skillcat.json": "{}",
    ".github/CODEOWNERS": "",
  });
  const before = entriesOf(root);
  const names = ["claude-code", "codex", "copilot", "pi"];
  skillcat("init", "--no-tickets", ...names);
  skillcat("install", "codex");
  const installed = snapshot(root);
  assert.match(
    skillcat("uninstall", ...names, "--dry-run").stdout,
    /hook\.mjs/,
  );
  assert.equal(skillcat("uninstall", "codex", "codez").code, 2);
  assert.deepEqual(snapshot(root), installed);

  skillcat("uninstall", "claude-code", "codex", "codex");
  assert.deepEqual(
    [".claude", ".codex", ".skillcat"].map((name) =>
      fs.existsSync(`${root}/${name}`)
    ),
    [false, false, true],
  );
  assert.equal(skillcat("uninstall", ...names).code, 0);
  assert.deepEqual(entriesOf(root), before);
  assert.ok(!fs.existsSync(`${HOME}/.local/share/skillcat/hooks`));
});

test("a folder that is a link stays, and so does the folder that it leads to", () => {
  const { HOME, skillcat } = team();
  const dotfiles = tree();
  put(HOME, { ".copilot": { link: dotfiles } });
  skillcat("install", "copilot", "--user");
  assert.equal(skillcat("uninstall", "copilot", "--user").code, 0);
  assert.deepEqual(entriesOf(`${HOME}/.copilot`), []);
});
