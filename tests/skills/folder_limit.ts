// Making 200,000 links takes a while, so this runs with the gates.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { scan } from "../../mod.ts";
import { names, rules, skillsAt, tree } from "../support.ts";

test(
  "a scan stops at 200,000 folders with what it has",
  { timeout: 600_000 },
  () => {
    const root = tree({ "empty/": "", ...skillsAt("first/tidy") });
    const dirs = Array.from({ length: 200 }, (_, at) => `${root}/d${at}`);
    for (const dir of dirs) {
      fs.mkdirSync(dir);
      for (let at = 0; at < 1000; at++) {
        fs.symlinkSync(
          "../empty",
          `${dir}/${at}`,
        );
      }
    }
    const found = scan([`${root}/first`, ...dirs]);
    assert.deepEqual(names(found), ["tidy"]);
    assert.deepEqual(rules(found), ["folder-limit"]);
  },
);
