// Installs a personal set-up, whose entries hold paths of the user's machine.
import type { Harness } from "../harnesses/harness.ts";
import { tryStat } from "../host/read.ts";
import type { Change } from "../skills/write_guard.ts";
import { compileBytecode, removeBytecode } from "./bytecode.ts";
import {
  applyChanges,
  isEdit,
  locateSetup,
  planEntries,
  planHookFile,
  type SetupTarget,
  type WriteOptions,
} from "./engine.ts";
import { checkHookFile } from "./hook_file.ts";
import {
  findRuntime,
  personalFlags,
  type RuntimeName,
  runtimeName,
} from "./runtime.ts";

export interface InstalledSetup extends SetupTarget {
  /** The change to the harness's settings. */
  change: Change;
  /** `current` if its settings and its copy of the hook were right already. */
  was: "absent" | "outdated" | "current";
}

/** Gives each harness a copy of the hook, and points its settings at that. */
export function install(
  harnesses: Harness[],
  root: string,
  args: string[],
  options: WriteOptions & { user?: boolean; runtime?: RuntimeName },
): InstalledSetup[] {
  const needsRuntime = ({ envelope }: Harness) => envelope !== "plugin";
  const program = harnesses.some(needsRuntime)
    ? findRuntime(options.runtime)
    : "";
  const runtime = runtimeName(program);
  const targets = harnesses.map((harness): SetupTarget => {
    const files = locateSetup(harness, options.user ? "user" : "project", root);
    const runner = [program, ...personalFlags(runtime, harness)];
    const { script } = files;
    return { ...files, hook: { kind: "personal", runner, script, args } };
  });
  const copies = targets.map(({ script }) => planHookFile(script, true));
  const installed = targets.map((target): InstalledSetup => {
    const change = planEntries(target);
    if (!tryStat(target.script)) return { ...target, change, was: "absent" };
    const isOutdated = isEdit(change) || checkHookFile(target.script, true);
    return { ...target, change, was: isOutdated ? "outdated" : "current" };
  });
  const changes = [...copies, ...installed.map(({ change }) => change)];
  const guard = applyChanges(changes, targets, root, options);
  if (options.dryRun) return installed;
  for (const { harness, script } of targets) {
    removeBytecode(guard, script);
    if (runtime === "bun" && needsRuntime(harness)) {
      compileBytecode(guard, program, script);
    }
  }
  return installed;
}
