import assert from "node:assert/strict";
import { test } from "node:test";
import { ownerFinder } from "../../src/project/owner.ts";
import { put, skillsAt, tree } from "../support.ts";

const LOCK = '\ufeff{"version":1,"skills":{"a":{"source":"x/y"}}}\r\n';
const locked = { "skills-lock.json": LOCK };
const plugin = { ".claude-plugin/plugin.json": "{}" };
const market = {
  ".claude-plugin/marketplace.json": '{"plugins":[{"source":"./p/one"}]}',
};

// The owner, the skill's real folder, other files, and the link by which it is found.
for (
  const [owner, folder, files = {}, link] of [
    ["project", ".agents/skills/a"],
    ["project", ".agents/skills/b", locked],
    ["project", ".claude/skills/a", plugin],
    ["project", "skills/a", { ".claude/skills": { link: "../skills" } }],
    ["project", "skills/a", {}, ".claude/skills/a"],
    ["project", "skills/a", { ...market, ".gitignore": ".claude/skills\r\n" }],
    ["published", "skills/group/a"],
    ["published", "skills/a", locked],
    ["published", "skills/a", plugin, ".claude/skills/a"],
    ["published", "p/one/skills/a", market],
    ["published", "x/skills/a", { "x/gemini-extension.json": "{}" }],
    ["installed", ".agents/skills/a", locked, ".claude/skills/a"],
    ["installed", ".claude/skills/a", locked],
    ["installed", "node_modules/x/skills/a", {}, ".agents/skills/a"],
    ["installed", "~/.claude/plugins/cache/m/p/1/a", {}, ".agents/skills/a"],
    ["installed", "~/.gemini/extensions/x/skills/a"],
    ["installed", "~/.agents/skills/a", { "~/.agents/.skill-lock.json": LOCK }],
    ["project", ".agents/skills/a", { "~/.agents/.skill-lock.json": LOCK }],
    ["personal", "~/.agents/skills/a", locked],
    ["personal", "~/dotfiles/a", {}, "~/.claude/skills/a"],
  ]
) {
  const beside = Object.keys(files).join(" and ") || "no other file";
  test(`${folder}, found by ${link ?? "its own path"} with ${beside}, has the owner "${owner}"`, () => {
    const root = tree({ "app/.git/HEAD": "" });
    const at = (path) => `app/${path}`.replace("app/~", "home");
    const all = {
      ...skillsAt(folder),
      ...files,
      ...link && { [link]: { link: `${root}/${at(folder)}` } },
    };
    for (const [path, text] of Object.entries(all)) {
      put(root, { [at(path)]: text });
    }
    const { HOME } = process.env;
    process.env.HOME = `${root}/home`;
    try {
      const path = `${root}/${at(link ?? folder)}/SKILL.md`;
      assert.equal(ownerFinder({ top: `${root}/app` })({ path }), owner);
    } finally {
      process.env.HOME = HOME;
    }
  });
}
