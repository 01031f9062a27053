import { RENDER_FLAGS, SCAN_FLAGS } from "../project/options.ts";
import { checkUp } from "../setup/doctor.ts";
import { plural } from "../text/plural.ts";
import { command } from "./command.ts";
import { print } from "./terminal/output.ts";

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
  },
  run(dirs, values) {
    const checkup = checkUp(dirs, values);
    for (const [title, findings] of Object.entries(checkup)) {
      print(title, "bold");
      for (const { mark, text, details = [] } of findings) {
        print(`  ${MARKS[mark][0]} ${text}`, MARKS[mark][1]);
        for (const detail of details) print(`      ${detail}`, "dim");
      }
      print("");
    }
    const bad = Object.values(checkup).flat().filter((f) => f.mark === "bad");
    print(
      bad.length > 0
        ? `${plural(bad.length, "thing")} to fix.`
        : "Nothing to fix.",
    );
    if (checkup.Hooks.every(({ mark }) => mark === "note")) {
      print('No hook is installed: "skillcat init" adds one.');
    }
    return bad.length > 0 ? 1 : 0;
  },
});
