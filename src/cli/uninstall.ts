import { absolute } from "../host/paths.ts";
import { locateProject } from "../project/place.ts";
import { uninstall } from "../setup/uninstall.ts";
import { defineCommand, INSTALL_FLAGS, parseHarnesses } from "./command.ts";
import { printDiff } from "./diff.ts";
import { print } from "./output.ts";

export default defineCommand({
  operands: "HARNESS…",
  summary: "Remove what init or install added, and nothing else",
  example: "uninstall claude-code --dry-run",
  flags: INSTALL_FLAGS,
  run(names, values) {
    const result = uninstall(
      parseHarnesses(names),
      locateProject(absolute(".")),
      values,
    );
    for (const path of result.untouched) print(`Not installed in ${path}`);
    for (const change of result.edits) {
      if (values.dryRun) printDiff(change);
      else print(`Removed the hook from ${change.path}`, "good");
    }
    for (const { kind, path } of result.left.filter(({ isOurs }) => !isOurs)) {
      const what = kind === "plugin" ? kind : "hand-written entry";
      print(`Left as it is: the ${what} in ${path}`);
    }
    for (const path of result.unread) {
      print(
        `The hook file stays: ${path} cannot be read, and may still run it`,
      );
    }
    return 0;
  },
});
