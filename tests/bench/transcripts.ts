// How fast 1 GB of transcripts is read, and in how much memory.
import fs from "node:fs";
import { ROOT, skillsAt, tree } from "../support.ts";
import { converse, fails, prompt, READ, reads, runs } from "../transcripts.ts";
import { printTable, time } from "./measure.ts";
import { peakOf, RUNTIMES } from "./race.ts";

export async function benchTranscripts() {
  const [HOME, cwd] = [
    tree(),
    tree({ ".git/": "", ...skillsAt(".agents/skills/deploy") }),
  ];
  const output = (lines) =>
    'export const строка = "a line of a file";\n'.repeat(lines);
  const turn = (at) => [
    prompt(),
    reads(".agents/skills/deploy/SKILL.md"),
    fails("git status --shrot", "error: unknown option `shrot'"),
    runs("git status --short"),
    runs("cat src/a.ts", output(at % 100 ? 200 : 20_000)),
  ];
  const paths = [];
  for (let size = 0; size < 1e9; size += fs.statSync(paths.at(-1)).size) {
    // The first conversation is as long as a week's work.
    const steps = Array.from(
      { length: paths.length ? 200 : 5000 },
      (_, at) => turn(at),
    ).flat();
    paths.push(converse(HOME, READ[paths.length % READ.length], cwd, steps));
  }

  const floor = time(() => {
    for (const path of paths) {
      fs.readFileSync(path, "utf8").trimEnd().split("\n").forEach((line) =>
        JSON.parse(line)
      );
    }
  });
  const rows = [];
  for (const args of [["usage"], ["ticket", "collect"]]) {
    const cells = [];
    for (const runtime of Object.keys(RUNTIMES)) {
      const shows = new RegExp(`${paths.length} conversations`);
      const { ms, peak } = await peakOf(runtime, {
        cwd,
        args: [`${ROOT}/dist/cli.js`, ...args],
        shows,
        env: { HOME },
      });
      cells.push(
        `${(ms / 1000).toFixed(1)} s (${(ms / floor).toFixed(1)}×), ${peak} MB`,
      );
    }
    rows.push([args.slice(0, 2).join(" "), ...cells]);
  }
  printTable(
    `1 GB of transcripts; in brackets, over parsing each line on Deno (${
      (floor / 1000).toFixed(1)
    } s)`,
    ["", ...Object.keys(RUNTIMES)],
    rows,
  );
  fs.rmSync(HOME, { recursive: true });
}
