import { renderWithinBudget } from "../catalogue/render.ts";
import { type Harness, HARNESS_NAMES } from "../harnesses/harness.ts";
import { type HookContext, loadHookContext } from "../hook/load.ts";
import {
  HOOK_FLAGS,
  readHookOptions,
  SETUP_DEFAULTS,
} from "../hook/read_call.ts";
import { absolute, isInside, relative } from "../host/paths.ts";
import { tryStat } from "../host/read.ts";
import { configHome, ROOT_MARK } from "../project/directories.ts";
import { locateProject } from "../project/place.ts";
import { type FlagValues, toArgs } from "../project/settings/flags.ts";
import { UsageError } from "../project/settings/validate.ts";
import { install, type InstalledSetup } from "../setup/install.ts";
import { RUNTIMES } from "../setup/runtime.ts";
import { findSetups } from "../setup/setups.ts";
import { listStepsLeft } from "../setup/steps.ts";
import { findClosestName } from "../text/did_you_mean.ts";
import { distinctBy } from "../text/group_by.ts";
import { defineCommand, INSTALL_FLAGS, parseHarnesses } from "./command.ts";
import { printDiff } from "./diff.ts";
import { print, printList, reportDiagnostics } from "./output.ts";

// The harness supplies the prompt, and skillcat adds `--signal-only` where it is needed.
const { prompt: _prompt, signalOnly: _signal, ...FORWARDED_FLAGS } = HOOK_FLAGS;

export default defineCommand({
  operands: "HARNESS… [DIR…]",
  summary: "Add the hook for yourself only",
  example: "install claude-code codex --user",
  flags: {
    ...INSTALL_FLAGS,
    runtime: {
      value: RUNTIMES,
      help: "What runs the hook. Default: what runs skillcat now",
    },
    ...FORWARDED_FLAGS,
  },
  run(operands, values) {
    if (values.everyTurn && values.onChange) {
      throw new UsageError("Pass --every-turn or --on-change, not both");
    }
    const place = locateProject(absolute("."));
    const harnesses = parseHarnesses(operands.filter(isHarnessOperand));
    const dirs = operands.filter((word, at) => !isHarnessOperand(word, at));
    const args = buildHookArguments(dirs, values, place.root);
    const contexts = tryHooks(harnesses, args, dirs);

    let code = 0;
    const toInstall: Harness[] = [];
    for (const harness of harnesses) {
      const manual = findSetups(harness, place).find(({ kind, path }) =>
        kind === "manual" &&
        (!values.user || isInside(path, configHome(harness)))
      );
      if (!manual) {
        toInstall.push(harness);
        continue;
      }
      print(
        `Already installed for ${harness.title}, by a hand-written entry in ${manual.path}`,
        "good",
      );
      print(
        "It was not changed. Remove that entry to let skillcat manage the hook and its options.",
      );
      if (args.some((arg) => !manual.args.includes(arg))) code = 1;
    }

    const installed = install(toInstall, place.root, args, values);
    for (const one of installed) printInstalled(one, values.dryRun);
    const steps = installed.flatMap((one) =>
      listStepsLeft(one, one.change.after!, contexts.get(one.harness)!)
    );
    printList("Left to you:", steps);
    return code;
  },
});

/** A misspelt harness counts too, so that it is refused and not taken for a directory. */
function isHarnessOperand(word: string, at: number): boolean {
  if (at === 0 || HARNESS_NAMES.some((name) => name === word)) return true;
  const isPath = !/^[\w-]+$/.test(word) || tryStat(absolute(word));
  return !isPath && Boolean(findClosestName(word, HARNESS_NAMES));
}

/** Paths inside the project are written from its root, so that the project can be moved. */
function buildHookArguments(
  dirs: string[],
  values: FlagValues<typeof INSTALL_FLAGS & typeof FORWARDED_FLAGS>,
  root: string,
): string[] {
  function toHookPath(typed: string): string {
    const path = absolute(typed);
    if (values.user || !isInside(path, root)) return path;
    return ROOT_MARK + relative(root, path);
  }
  const ignore = values.ignore?.map((glob) =>
    glob.startsWith("**/") ? glob : toHookPath(glob)
  );
  // A hook reads the settings by default, so only `--no-settings` is passed on.
  const settings = values.settings === false ? false : undefined;
  const flags = toArgs({ ...values, ignore, settings }, FORWARDED_FLAGS);
  return [...dirs.map(toHookPath), ...flags];
}

/** Loads and renders as each hook will, so that bad options fail now and not on every prompt. */
function tryHooks(
  harnesses: Harness[],
  args: string[],
  dirs: string[],
): Map<Harness, HookContext> {
  const options = readHookOptions({ args, defaults: SETUP_DEFAULTS });
  const contexts = new Map<Harness, HookContext>();
  for (const harness of harnesses) {
    const { title, cap = Infinity } = harness;
    if ((options.budget ?? 0) > cap) {
      throw new UsageError(`--budget is over ${title}'s cap of ${cap}`);
    }
    const context = loadHookContext(harness, options);
    renderWithinBudget(context.catalogue, context.options);
    contexts.set(harness, context);
  }
  const diagnostics = distinctBy(
    [...contexts.values()].flatMap(({ catalogue }) => catalogue.diagnostics),
    ({ rule, path }) => rule + path,
  );
  const named = dirs.map((path) => ({ path: absolute(path) }));
  if (reportDiagnostics(diagnostics, named) !== 0) {
    throw new Error("Nothing was installed: a skills directory cannot be read");
  }
  return contexts;
}

function printInstalled(
  { harness, script, change, was }: InstalledSetup,
  dryRun?: boolean,
): void {
  const state = {
    absent: dryRun ? "Would be installed" : "Installed",
    outdated: dryRun ? "Would be updated" : "Updated",
    current: "Already installed",
  }[was];
  if (dryRun) printDiff(change);
  print(`${state} for ${harness.title} in ${change.path}`, "good");
  print(`Hook file: ${script}`, "dim");
}
