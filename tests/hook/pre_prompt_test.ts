import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { render, scan } from "../../mod.ts";
import { put, run, skill, skillsDir, tree } from "../support.ts";

const hook = (args, options) => run("hooks/pre-prompt.ts", args, options);

test("the hook prints the catalogue, with render's options", () => {
  const dir = skillsDir({ deploy: "How to ship", draft: "Unfinished" });
  for (const format of ["text", "xml", "json"]) {
    const args = [dir, "--lang=ru", "--exclude=dr*", "--format", format];
    assert.deepEqual(hook(args, { allow: ["--allow-read"] }), {
      code: 0,
      stdout: render(scan(dir), { lang: "ru", exclude: ["dr*"], format }),
      stderr: "",
    });
  }
});

test("with no skills the hook prints nothing", () => {
  for (const args of [[], [tree()], [tree(), "--format=json"]]) {
    assert.deepEqual(hook(args), { code: 0, stdout: "", stderr: "" });
  }
});

test("the hook exits 0 whatever happens, with the reason on stderr", () => {
  for (
    const [args, reason] of [
      [["--nope"], /Unknown flag --nope/],
      [["--lang", "fr"], /--lang must be one of/],
      [[`${tree()}/gone`], /does not exist/],
    ]
  ) {
    const { code, stdout, stderr } = hook(args);
    assert.deepEqual([code, stdout], [0, ""]);
    assert.match(stderr, reason);
  }
});

test("an edit of the same size and time shows on the next call", () => {
  const dir = skillsDir({ a: "Old text", b: "Removed" });
  const freeze = () => {
    for (const path of ["", "/a", "/a/SKILL.md"]) {
      fs.utimesSync(dir + path, 1, 1);
    }
  };
  freeze();
  assert.equal(
    hook([dir, "--header="]).stdout,
    "- a: Old text\n- b: Removed\n",
  );
  put(dir, {
    "a/SKILL.md": skill("a", "New text"),
    "c/SKILL.md": skill("c", "Created"),
  });
  fs.rmSync(`${dir}/b`, { recursive: true });
  freeze();
  assert.equal(
    hook([dir, "--header="]).stdout,
    "- a: New text\n- c: Created\n",
  );
});
