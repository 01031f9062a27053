import { HARNESS_NAMES } from "../harnesses/harness.ts";
import { oneOf } from "../project/flags.ts";
import { uninstall } from "../setup/install.ts";
import { command, DRY_RUN, USER } from "./command.ts";
import { printDiff } from "./terminal/diff.ts";
import { print } from "./terminal/output.ts";

export default command({
  operands: "HARNESS",
  summary: "Remove what install added, and nothing else",
  example: "uninstall claude-code --dry-run",
  flags: { ...USER, ...DRY_RUN },
  run([typed], values) {
    const change = uninstall(oneOf("HARNESS", typed, HARNESS_NAMES), values);
    if (change.before === change.after) {
      print(`Not installed in ${change.path}`);
    } else if (values.dryRun) printDiff(change);
    else print(`Removed the hook from ${change.path}`, "good");
    return 0;
  },
});
