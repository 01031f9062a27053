// A personal set-up, which has this machine's paths.
import type { Harness } from "../harnesses/harness.ts";
import { tryStat } from "../host/read.ts";
import type { Change } from "../skills/change.ts";
import { compile, removeBytecode } from "./bytecode.ts";
import {
  applyChanges,
  isEdit,
  planTargets,
  siteOf,
  type Target,
  type WriteOptions,
} from "./engine.ts";
import { checkHookFile } from "./hook_file.ts";
import {
  installedRuntime,
  runtimeFlags,
  type RuntimeName,
  runtimeName,
} from "./runtime.ts";

export interface InstallOptions extends WriteOptions {
  user?: boolean;
  runtime?: RuntimeName;
}

export interface Installed extends Target {
  /** Of the harness's settings. */
  change: Change;
  /** `current` if its settings and its copy of the hook were right already. */
  was: "absent" | "outdated" | "current";
}

/** Gives each harness a copy of the hook, and points its settings at that. */
export function install(
  harnesses: Harness[],
  root: string,
  args: string[],
  options: InstallOptions,
): Installed[] {
  const startsProcess = ({ envelope }: Harness) => envelope !== "plugin";
  const runtime = harnesses.some(startsProcess)
    ? installedRuntime(options.runtime)
    : "";
  const name = runtimeName(runtime);
  const targets = harnesses.map((harness): Target => {
    const site = siteOf(harness, options.user ? "user" : "project", root);
    const runner = [runtime, ...runtimeFlags(name, harness)];
    const { script } = site;
    return { ...site, hook: { kind: "personal", runner, script, args } };
  });
  const changes = planTargets(targets, true);
  const installed = targets.map((target): Installed => {
    const change = changes.find(({ path }) => path === target.path)!;
    if (!tryStat(target.script)) return { ...target, change, was: "absent" };
    const isOutdated = isEdit(change) || checkHookFile(target.script, true);
    return { ...target, change, was: isOutdated ? "outdated" : "current" };
  });
  const guard = applyChanges(changes, targets, root, options);
  for (const { harness, script } of options.dryRun ? [] : targets) {
    removeBytecode(guard, script);
    if (name === "bun" && startsProcess(harness)) {
      compile(guard, runtime, script);
    }
  }
  return installed;
}
