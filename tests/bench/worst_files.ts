// How long the nastiest files within the limits take to read.
import { scan } from "../../mod.ts";
import { skill, tree } from "../support.ts";
import { printTable, time } from "./measure.ts";

const fill = (piece) => piece.repeat(16000 / piece.length);
const described = (value) => skill("a", value);

const FILES = {
  "an ordinary file, quoted": described('"Ship builds"'),
  "unclosed, 800 blank lines": `---${"\n".repeat(800)}x`,
  "closed, 32,000 spaces": described(`"a${" ".repeat(32000)}b"`),
  "closed, 16,000 spaces": described(`"a${fill(" ")}b"`),
  "closed, 16,000 blank lines": described(`>\n  a${fill("\n")}  b`),
  "runs of 99 spaces": described(`"${fill(`a${" ".repeat(99)}`)}"`),
  "runs of 99 blank lines": described(`>\n${fill(`${"\n".repeat(98)} a`)}`),
  "16,000 spaces above the fence": fill(" ") + described("a"),
  "16,000 open brackets": described(fill("[")),
  "16,000 quotes": described(fill('"')),
  "8,000 nested lists": described(`\n  ${fill("- ")}`),
  "quotes over 490 unindented lines": described(`"${"\na".repeat(490)}`),
  "quotes over 8,000 unindented lines": described(`"${fill("\na")}`),
  "one key 2,000 times": described(`a\n${fill("name: [\n")}x: y`),
  "aliases that multiply": skill(
    "*a30",
    "*a30",
    `a0: &a0 [x, x]\n${
      Array.from(
        { length: 30 },
        (_, at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}]\n`,
      ).join("")
    }`,
  ),
  "a body of 5 MiB": skill("a", "b", "", "x".repeat(5 * 2 ** 20)),
};

export function benchWorstFiles() {
  const slowest = Object.entries(FILES).map(([title, content]) => {
    const dir = tree({ "a/SKILL.md": content });
    return [title, Math.max(...[1, 2, 3].map(() => time(() => scan(dir))))];
  });
  printTable(
    "Reading one file (slowest of 3)",
    ["File", "ms", "× ordinary"],
    slowest.map((
      [title, ms],
    ) => [title, ms.toFixed(1), (ms / slowest[0][1]).toFixed(1)]),
  );
}
