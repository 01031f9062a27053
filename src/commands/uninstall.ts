import { isEdit } from "../setup/changes.ts";
import { uninstall, WRITE_TO } from "../setup/install.ts";
import { command, DRY_RUN, USER } from "./command.ts";
import { harnessesNamed } from "./harness_names.ts";
import { printDiff } from "./terminal/diff.ts";
import { print } from "./terminal/output.ts";

export default command({
  operands: "HARNESS…",
  summary: "Remove what init or install added, and nothing else",
  example: "uninstall claude-code --dry-run",
  flags: { ...USER, ...DRY_RUN, ...WRITE_TO },
  run(typed, values) {
    const harnesses = harnessesNamed(typed);
    const { removals, shared, unread } = uninstall(harnesses, values);
    for (const { changes } of removals) {
      if (!changes.some(isEdit)) print(`Not installed in ${changes[0].path}`);
    }
    const all = [...removals.flatMap(({ changes }) => changes), ...shared];
    for (const change of all.filter(isEdit)) {
      if (values.dryRun) printDiff(change);
      else print(`Removed the hook from ${change.path}`, "good");
    }
    for (const { kind, path } of removals.flatMap(({ left }) => left)) {
      if (kind === "manual" || kind === "plugin") {
        print(
          `Left as it is: the ${
            kind === "manual" ? "hand-written entry" : kind
          } in ${path}`,
        );
      }
    }
    for (const path of unread) {
      print(
        `Any hook file stays, because ${path} cannot be read and may run it`,
      );
    }
    return 0;
  },
});
