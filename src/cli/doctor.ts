import { RENDER_FLAGS, SCAN_FLAGS } from "../project/settings/options.ts";
import type { Check } from "../setup/check.ts";
import { checkUp } from "../setup/doctor.ts";
import { plural } from "../text/plural.ts";
import { command } from "./command.ts";
import { printLine } from "./terminal/output.ts";

const MARKS = {
  good: ["ok ", "good"],
  note: ["-  ", undefined],
  bad: ["FIX", "error"],
} as const;

export default command({
  operands: "[DIR…]",
  summary: "Say why the catalogue, or a skill, does not appear",
  example: "doctor",
  flags: {
    ...SCAN_FLAGS,
    budget: {
      value: "BYTES",
      help: "Show what this size cuts. Default: 10000",
    },
    prompt: RENDER_FLAGS.prompt,
    verbose: { help: "Also show the default settings, and every list in full" },
  },
  run(dirs, values) {
    const checkup = checkUp(dirs, values);
    const bad = Object.values(checkup).flat().filter(({ mark }) =>
      mark === "bad"
    );
    printSection("To fix", bad);
    for (const [title, checks] of Object.entries(checkup)) {
      printSection(title, checks.filter(({ mark }) => mark !== "bad"));
    }
    printLine(
      bad.length > 0
        ? `${plural(bad.length, "thing")} to fix.`
        : "Nothing to fix.",
    );
    return bad.length > 0 ? 1 : 0;
  },
});

function printSection(title: string, checks: Check[]): void {
  if (checks.length === 0) return;
  printLine(title, "bold");
  for (const { mark, text, details = [] } of checks) {
    printLine(`  ${MARKS[mark][0]} ${text}`, MARKS[mark][1]);
    for (const detail of details) printLine(`      ${detail}`, "dim");
  }
  printLine("");
}
