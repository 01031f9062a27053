// A personal hook, which has this machine's paths.
import { HARNESSES } from "../harnesses/all.ts";
import type { Harness } from "../harnesses/harness.ts";
import { type Hook, settingsPaths } from "../hook/setups.ts";
import { absolute, isInside, relative } from "../host/paths.ts";
import { remove } from "../host/write.ts";
import { ROOT_MARK } from "../project/directories.ts";
import { UsageError } from "../project/flags.ts";
import { locate } from "../project/place.ts";
import { type Change, save } from "../skills/change.ts";
import { compile, removeBytecode } from "./bytecode.ts";
import { planEdit } from "./changes.ts";
import { findSetups } from "./find.ts";
import { withoutHookFile } from "./hook_file.ts";
import {
  chooseRuntime,
  runtimeFlags,
  type RuntimeName,
  runtimeName,
} from "./runtime.ts";
import { hookCode, scriptPath } from "./script.ts";
import { withHook, type Written } from "./settings.ts";

interface InstallOptions {
  user?: boolean;
  dryRun?: boolean;
  runtime?: RuntimeName;
}

/** Copies the hook's script, then points the settings at it. */
export function install(
  harness: Harness,
  args: string[],
  options: InstallOptions,
): Change & { hook: Hook } {
  const path = settingsFile(harness, options);
  const hook: Written = {
    kind: "personal",
    runner: [],
    script: scriptPath(harness.name, path),
    args,
  };
  if (harness.envelope !== "plugin") {
    const runtime = chooseRuntime(options.runtime);
    hook.runner = [runtime, ...runtimeFlags(runtimeName(runtime), harness)];
  }
  const change = planEdit(path, (text) => withHook(harness, text, hook));
  if (!options.dryRun) {
    save({ path: hook.script, after: hookCode(harness.name) });
    removeBytecode(hook.script);
    const [runtime] = hook.runner;
    if (runtime && runtimeName(runtime) === "bun") {
      compile(runtime, hook.script);
    }
    save(change);
  }
  return { ...change, hook };
}

/** Takes out what `install` and `init` added. The first change is of the settings. */
export function uninstall(harness: Harness, options: InstallOptions): Change[] {
  const place = locate(absolute("."));
  const personal = settingsFile(harness, options);
  const shared = options.user
    ? personal
    : settingsPaths(harness, place.root).shared!;
  const kinds = options.user
    ? ["personal"] as const
    : ["personal", "committed"] as const;
  const changes = [...new Set([personal, shared])].map((path) =>
    planEdit(
      path,
      (before) =>
        kinds.reduce((text, kind) => withHook(harness, text, kind), before),
    )
  );
  const isCommitted = (other: Harness) =>
    findSetups(other, place).some(({ kind }) => kind === "committed");
  const users = options.user
    ? []
    : Object.values(HARNESSES).filter(isCommitted);
  if (users.length === 1 && users[0] === harness) {
    changes.push(...withoutHookFile(place.root));
  }
  if (!options.dryRun) {
    changes.forEach(save);
    const script = scriptPath(harness.name, personal);
    remove(script);
    removeBytecode(script);
  }
  return changes;
}

function settingsFile(harness: Harness, { user }: InstallOptions): string {
  const paths = settingsPaths(harness, locate(absolute(".")).root);
  const path = user ? paths.user : paths.project;
  if (path) return path;
  throw new UsageError(`${harness.title} has no project settings: add --user`);
}

/** A path as a hook's argument. One in the project outlives a move of the project. */
export function lasting(path: string, isUser = false): string {
  const [{ root }, full] = [locate(absolute(".")), absolute(path)];
  return !isUser && isInside(full, root)
    ? ROOT_MARK + relative(root, full)
    : full;
}
