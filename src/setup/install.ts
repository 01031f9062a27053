import { HARNESSES } from "../harnesses/all.ts";
import type { HarnessName } from "../harnesses/harness.ts";
import { dirname } from "../host/paths.ts";
import { linkTarget } from "../host/read.ts";
import { reasonOf } from "../host/runtime.ts";
import { makeFolder, remove, writeAtomic } from "../host/write.ts";
import { UsageError } from "../project/flags.ts";
import type { Change } from "../skills/change.ts";
import { readIfThere } from "../skills/read.ts";
import {
  chooseRuntime,
  runtimeFlags,
  type RuntimeName,
  runtimeName,
} from "./runtime.ts";
import { hookCode, scriptPath } from "./script.ts";
import { type Hook, settingsPath, withHook } from "./settings.ts";

interface InstallOptions {
  user?: boolean;
  dryRun?: boolean;
  runtime?: RuntimeName;
}

/** Copies the hook's script, then points the settings at it. */
export function install(
  name: HarnessName,
  args: string[],
  options: InstallOptions,
): Change & { hook: Hook } {
  const harness = HARNESSES[name];
  const path = locate(name, options);
  const hook: Hook = { runner: [], script: scriptPath(name, path), args };
  if (harness.envelope !== "plugin") {
    const runtime = chooseRuntime(options.runtime);
    hook.runner = [
      runtime,
      ...runtimeFlags(runtimeName(runtime), harness),
    ];
  }
  const change = plan(name, path, hook);
  if (!options.dryRun) {
    save({ path: hook.script, after: hookCode(name) });
    save(change);
  }
  return { ...change, hook };
}

/** Takes our entries out of the settings, then removes the script. */
export function uninstall(name: HarnessName, options: InstallOptions): Change {
  const change = plan(name, locate(name, options), undefined);
  if (!options.dryRun) {
    save(change);
    remove(scriptPath(name, change.path));
  }
  return change;
}

function locate(name: HarnessName, { user = false }: InstallOptions): string {
  const harness = HARNESSES[name];
  const path = settingsPath(harness, user);
  if (path) return path;
  throw new UsageError(`${harness.title} has no project settings: add --user`);
}

function plan(name: HarnessName, path: string, hook?: Hook): Change {
  const before = readIfThere(path);
  try {
    const after = withHook(name, before, hook);
    // A file that is left empty goes, unless it is a link that the user made.
    if (after === undefined && before !== undefined && linkTarget(path)) {
      return { path, before, after: path.endsWith(".json") ? "{}\n" : "" };
    }
    return { path, before, after };
  } catch (error) {
    throw new Error(`Cannot edit ${path}: ${reasonOf(error)}`);
  }
}

function save({ path, before, after }: Change): void {
  if (after === before) return;
  if (after === undefined) return remove(path);
  makeFolder(dirname(path));
  writeAtomic(path, after);
}
