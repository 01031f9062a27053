// Times this checkout's build over another's, in turns.
// Usage: deno task compare OTHER_CHECKOUT [CORPUS]
import { resolve } from "node:path";
import { corpusAt } from "../corpus/corpus.ts";
import { exec, ROOT, tree } from "../support.ts";
import { printTable } from "./measure.ts";
import { race, RUNTIMES } from "./race.ts";
import { generated, GENERATED_PROMPT, sampled } from "./skills.ts";
import { written } from "./written.ts";

const [other, corpusPath] = Deno.args;
if (!other) throw new Error("name another checkout that is built");
const corpus = corpusPath && corpusAt(corpusPath);

/** So that both builds are read from one file system. */
function copyOfBuild(checkout) {
  const root = tree();
  exec("cp", ["-R", `${checkout}/dist`, `${checkout}/package.json`, root]);
  return root;
}

const skillsFor = (count) =>
  corpus
    ? { cwd: sampled(corpus, count), prompt: corpus.prompts.at(-1).prompt }
    : { cwd: generated(count), prompt: GENERATED_PROMPT };

const roots = [ROOT, resolve(other)].map(copyOfBuild);
const runtimes = Object.keys(RUNTIMES);
const [few, many] = [100, 300].map(skillsFor);

async function row(title, pairs, jobOf) {
  const cells = [];
  for (const on of runtimes) {
    const [ours, theirs] = roots.map((root) => jobOf(root, on));
    const { ratio } = await race(pairs, { ours, theirs }, [on]);
    cells.push(`${ratio("ours", "theirs", on).toFixed(2)}×`);
  }
  return [title, pairs, ...cells];
}

const hookRow = (command) =>
  row(
    `Hook of \`${command}\`, 100 skills`,
    31,
    (root, on) => written(few, on, `${command} claude-code`, root),
  );

printTable(
  `Time over that of ${other}, on ${corpus ? "real" : "generated"} skills`,
  ["", "Pairs", ...runtimes],
  [
    await hookRow("install --no-on-change --no-suggest"),
    await hookRow("init"),
    await row("lint, 300 skills", 7, (root) => ({
      cwd: many.cwd,
      args: [`${root}/dist/cli.js`, "lint", ".claude/skills"],
      shows: /Checked 300 skills/,
    })),
  ],
);
