import { RENDER_FLAGS, SCAN_FLAGS } from "../project/settings/options.ts";
import type { Check } from "../setup/doctor/check.ts";
import { runDoctor } from "../setup/doctor/doctor.ts";
import { plural } from "../text/format.ts";
import { defineCommand } from "./command.ts";
import { print, printLine } from "./output.ts";

const CHECK_MARKS = {
  good: { label: "ok ", style: "good" },
  note: { label: "-  ", style: undefined },
  bad: { label: "FIX", style: "error" },
} as const;

export default defineCommand({
  operands: "[DIR…]",
  summary: "Find out why the catalogue or a skill does not appear",
  example: "doctor",
  flags: {
    ...SCAN_FLAGS,
    budget: {
      value: "BYTES",
      help: "Show what a catalogue of this size loses. Default: 10000",
    },
    prompt: RENDER_FLAGS.prompt,
    verbose: { help: "Also show the default settings, and every list in full" },
  },
  run(dirs, values) {
    const sections = runDoctor(dirs, values);
    const failed = Object.values(sections).flat()
      .filter(({ mark }) => mark === "bad");
    printChecks("To fix", failed);
    for (const [title, checks] of Object.entries(sections)) {
      printChecks(title, checks.filter(({ mark }) => mark !== "bad"));
    }
    const count = failed.length;
    print(`${count > 0 ? plural(count, "thing") : "Nothing"} to fix.`);
    return count > 0 ? 1 : 0;
  },
});

function printChecks(title: string, checks: Check[]): void {
  if (checks.length === 0) return;
  printLine(title, "bold");
  for (const { mark, text, details = [] } of checks) {
    const { label, style } = CHECK_MARKS[mark];
    printLine(`  ${label} ${text}`, style);
    for (const detail of details) printLine(`      ${detail}`, "dim");
  }
  print("");
}
