import { HARNESSES } from "../harnesses/all.ts";
import { HARNESS_NAMES } from "../harnesses/harness.ts";
import { absolute } from "../host/paths.ts";
import { oneOf } from "../project/flags.ts";
import { locate } from "../project/place.ts";
import { isEdit } from "../setup/changes.ts";
import { findSetups } from "../setup/find.ts";
import { uninstall } from "../setup/install.ts";
import { command, DRY_RUN, USER } from "./command.ts";
import { printDiff } from "./terminal/diff.ts";
import { print } from "./terminal/output.ts";

export default command({
  operands: "HARNESS",
  summary: "Remove what init or install added, and nothing else",
  example: "uninstall claude-code --dry-run",
  flags: { ...USER, ...DRY_RUN },
  run([typed], values) {
    const harness = HARNESSES[oneOf("HARNESS", typed, HARNESS_NAMES)];
    const changes = uninstall(harness, values);
    const edits = changes.filter(isEdit);
    if (edits.length === 0) print(`Not installed in ${changes[0].path}`);
    for (const change of edits) {
      if (values.dryRun) printDiff(change);
      else print(`Removed the hook from ${change.path}`, "good");
    }
    for (const { kind, path } of findSetups(harness, locate(absolute(".")))) {
      if (kind === "manual" || kind === "plugin") {
        print(
          `Left as it is: the ${
            kind === "manual" ? "hand-written entry" : kind
          } in ${path}`,
        );
      }
    }
    return 0;
  },
});
