import { absolute } from "../host/paths.ts";
import { locate } from "../project/place.ts";
import { uninstall } from "../setup/uninstall.ts";
import { command, DRY_RUN, USER, WRITE_TO } from "./command.ts";
import { harnessesNamed } from "./harness_names.ts";
import { printDiff } from "./terminal/diff.ts";
import { print } from "./terminal/output.ts";

export default command({
  operands: "HARNESS…",
  summary: "Remove what init or install added, and nothing else",
  example: "uninstall claude-code --dry-run",
  flags: { ...USER, ...DRY_RUN, ...WRITE_TO },
  run(typed, values) {
    const { edits, untouched, left, unread } = uninstall(
      harnessesNamed(typed),
      locate(absolute(".")),
      values,
    );
    for (const path of untouched) print(`Not installed in ${path}`);
    for (const change of edits) {
      if (values.dryRun) printDiff(change);
      else print(`Removed the hook from ${change.path}`, "good");
    }
    for (const { kind, path } of left.filter(({ isOurs }) => !isOurs)) {
      const what = kind === "plugin" ? kind : "hand-written entry";
      print(`Left as it is: the ${what} in ${path}`);
    }
    for (const path of unread) {
      print(
        `Any hook file stays, because ${path} cannot be read and may run it`,
      );
    }
    return 0;
  },
});
