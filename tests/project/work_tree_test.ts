import assert from "node:assert/strict";
import { test } from "node:test";
import { ignoredByGit } from "../../src/project/work_tree.ts";
import { commitAll, tree } from "../support.ts";

const PATHS = ["notes.md", "заметки.log"];

test("a .gitignore above the project's root counts, also through a link to the root", () => {
  const top = commitAll(tree({ ".gitignore": "*.log\n", "app/notes.md": "" }));
  const link = `${tree({ app: { link: `${top}/app` } })}/app`;
  for (const root of [`${top}/app`, link]) {
    assert.deepEqual(ignoredByGit(root, PATHS), ["заметки.log"]);
  }
});

test("outside a repository, the .gitignore files decide", () => {
  const root = tree({ ".gitignore": "*.log\n" });
  assert.deepEqual(ignoredByGit(root, PATHS), ["заметки.log"]);
});
