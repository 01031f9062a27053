// Holds the hook against the first release, which had no projects or settings.
import fs from "node:fs";
import { exec, ROOT, tree } from "../support.ts";
import { printTable } from "./measure.ts";
import { race, RUNTIMES } from "./race.ts";
import { written } from "./written.ts";

const FIRST = "25e7137e17a6bb6d1e9ea801ca69f4236f36d908";

function buildFirst() {
  const root = tree();
  exec("git", ["archive", "-o", `${root}/first.tar`, FIRST], { cwd: ROOT });
  exec("tar", ["-xf", "first.tar"], { cwd: root });
  fs.symlinkSync(`${ROOT}/node_modules`, `${root}/node_modules`);
  exec(Deno.execPath(), ["task", "build"], { cwd: root });
  return root;
}

/** So that both builds are read from one file system. */
function copyOfBuild() {
  const root = tree();
  exec("cp", ["-R", `${ROOT}/dist`, `${ROOT}/package.json`, root]);
  return root;
}

export async function benchRelease(sets) {
  const roots = [copyOfBuild(), buildFirst()];
  const runtimes = Object.keys(RUNTIMES);
  const ways = {
    "as installed": (set, on, root) =>
      written(set, on, "install claude-code", root),
    "the bare file": ({ cwd, prompt }, _on, root) => ({
      cwd,
      args: [`${root}/dist/hooks/claude-code.js`],
      input: JSON.stringify({ cwd, prompt }),
      shows: /shortened/,
    }),
  };
  const rows = [];
  for (const set of sets) {
    for (const [way, jobOf] of Object.entries(ways)) {
      const cells = [];
      for (const on of runtimes) {
        const [now, first] = roots.map((root) => jobOf(set, on, root));
        const { ratio } = await race(151, { now, first }, [on]);
        cells.push(`${ratio("now", "first", on).toFixed(2)}×`);
      }
      rows.push([set.title, way, ...cells]);
    }
  }
  printTable(
    "The hook over that of 0.1.0",
    ["Skills", "Run", ...runtimes],
    rows,
  );
}
