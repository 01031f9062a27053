// What every command that changes a file does when it is locked, linked or not ours.
import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname } from "node:path";
import process from "node:process";
import { test } from "node:test";
import { read, run, skill, snapshot, UNPRIVILEGED } from "../support.ts";
import { team } from "../team.ts";

const SETTINGS = '{ "model": "x" }\n';
/** The command, the file that it changes, and what that holds before. */
const WRITERS = [
  ["install claude-code", ".claude/settings.local.json", SETTINGS],
  ["init claude-code", ".claude/settings.json", SETTINGS],
  ["lint --fix", ".agents/skills/a/SKILL.md", skill("a", "Use when: x")],
  ["lint --update-baseline", "skillcat-baseline.json", "\n"],
  [
    "ticket hit a",
    ".agents/tickets/a.md",
    "---\nstatus: open\nhits: 1\ntitle: A\n---\n",
  ],
];
const IS_ROOT = process.getuid() === 0;
if (!IS_ROOT) console.warn("SKIPPED: files of another owner need root");

for (const [line, file, text] of WRITERS) {
  const attempt = (prepare, options) => {
    const { root, env } = team({ [file]: text });
    const path = `${root}/${file}`;
    prepare(path, root);
    const before = snapshot(root);
    const { code, stdout, stderr } = run("dist/cli.js", line.split(" "), {
      cwd: root,
      env,
      ...options,
    });
    return { root, path, before, code, output: stdout + stderr };
  };

  for (
    const [what, prepare, cause] of [
      ["read-only", (path) => fs.chmodSync(path, 0o444), /read-only/],
      [
        "hard-linked",
        (path, root) => fs.linkSync(path, `${root}/twin`),
        /hard links/,
      ],
    ]
  ) {
    test(`${line} refuses a file that is ${what}, by name, and changes nothing`, () => {
      const { root, before, code, output } = attempt(prepare);
      assert.notEqual(code, 0);
      assert.match(output, cause);
      assert.ok(output.includes(file), output);
      assert.deepEqual(snapshot(root), before);
    });
  }

  test(`${line} names the path that it cannot read or write`, () => {
    for (const [lock, mode] of [[dirname, 0o555], [String, 0o200]]) {
      const { path, code, output } = attempt(
        (path) => fs.chmodSync(lock(path), mode),
        UNPRIVILEGED,
      );
      fs.chmodSync(lock(path), 0o755);
      assert.notEqual(code, 0);
      assert.ok(output.includes(dirname(file).replace(/^\.$/, file)), output);
    }
  });

  if (!IS_ROOT) continue;
  test(`${line} changes a group-writable file of another owner`, () => {
    const { path, output } = attempt((path) => {
      fs.chownSync(path, 12345, process.getgid());
      fs.chmodSync(path, 0o664);
    }, { wrap: ["setpriv", "--bounding-set=-chown,-dac_override,-fowner"] });
    assert.notEqual(read(path), text, output);
    assert.equal(fs.statSync(path).mode & 0o777, 0o664);
  });
}
