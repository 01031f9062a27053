import { renderWithinBudget } from "../catalogue/render.ts";
import { type Harness, HARNESS_NAMES } from "../harnesses/harness.ts";
import { type HookContext, load } from "../hook/load.ts";
import { HOOK_FLAGS, readOptions, SETUP_DEFAULTS } from "../hook/read_call.ts";
import { absolute, isInside, relative } from "../host/paths.ts";
import { tryStat } from "../host/read.ts";
import { configHome, ROOT_MARK } from "../project/directories.ts";
import { locate } from "../project/place.ts";
import { toArgs, UsageError, type Values } from "../project/settings/flags.ts";
import { install, type Installed } from "../setup/install.ts";
import { RUNTIMES } from "../setup/runtime.ts";
import { findSetups } from "../setup/setups.ts";
import { stepsLeft } from "../setup/steps.ts";
import { nearest } from "../text/did_you_mean.ts";
import { distinctBy } from "../text/group_by.ts";
import { command, DRY_RUN, USER, WRITE_TO } from "./command.ts";
import { harnessesNamed } from "./harness_names.ts";
import { printDiff } from "./terminal/diff.ts";
import { noteDiagnostics, print, printList } from "./terminal/output.ts";

const { prompt: _fromTheHarness, signalOnly: _ours, ...PASSED_ON } = HOOK_FLAGS;

const FLAGS = {
  ...USER,
  ...DRY_RUN,
  ...WRITE_TO,
  runtime: { value: RUNTIMES, help: "What runs the hook. Default: this one" },
  ...PASSED_ON,
} as const;

export default command({
  operands: "HARNESS… [DIR…]",
  summary: "Add a personal hook to each harness",
  example: "install claude-code codex --user",
  flags: FLAGS,
  run(operands, values) {
    if (values.everyTurn && values.onChange) {
      throw new UsageError("Pass --every-turn or --on-change, not both");
    }
    const place = locate(absolute("."));
    const { harnesses, dirs } = splitOperands(operands);
    const args = hookArguments(dirs, values, place.root);
    const offers = tryHooks(harnesses, args, dirs);

    let code = 0;
    const managed = harnesses.filter((harness) => {
      const manual = findSetups(harness, place).find(({ kind, path }) =>
        kind === "manual" &&
        (!values.user || isInside(path, configHome(harness)))
      );
      if (!manual) return true;
      print(
        `Already installed for ${harness.title}, by a hand-written entry in ${manual.path}`,
        "good",
      );
      print(
        "It was not changed. Remove that entry if skillcat is to manage the hook and its options.",
      );
      if (args.some((arg) => !manual.args.includes(arg))) code = 1;
      return false;
    });

    const installed = install(managed, place.root, args, values);
    for (const one of installed) printInstalled(one, values.dryRun);
    printList(
      "Left to you:",
      installed.flatMap((one) =>
        stepsLeft(one, one.change.after!, offers.get(one.harness)!)
      ),
    );
    return code;
  },
});

/** A harness's name is never a directory, and a slip for one is refused as such. */
function splitOperands(
  operands: string[],
): { harnesses: Harness[]; dirs: string[] } {
  const isHarness = (word: string, at: number) =>
    at === 0 || HARNESS_NAMES.some((name) => name === word) ||
    (/^[\w-]+$/.test(word) && !tryStat(absolute(word)) &&
      nearest(word, HARNESS_NAMES));
  return {
    harnesses: harnessesNamed(operands.filter(isHarness)),
    dirs: operands.filter((word, at) => !isHarness(word, at)),
  };
}

/** A path in the project is written from its root, so that the project may move. */
function hookArguments(
  dirs: string[],
  values: Values<typeof FLAGS>,
  root: string,
): string[] {
  const fromRoot = (path: string) =>
    !values.user && isInside(absolute(path), root)
      ? ROOT_MARK + relative(root, absolute(path))
      : absolute(path);
  const ignore = values.ignore?.map((glob) =>
    glob.startsWith("**/") ? glob : fromRoot(glob)
  );
  const settings = values.settings && undefined;
  return [
    ...dirs.map(fromRoot),
    ...toArgs({ ...values, ignore, settings }, PASSED_ON),
  ];
}

/** What each hook would find. One that could never print is refused now, not on each prompt. */
function tryHooks(
  harnesses: Harness[],
  args: string[],
  dirs: string[],
): Map<Harness, HookContext> {
  const options = readOptions({ args, defaults: SETUP_DEFAULTS });
  const offers = new Map<Harness, HookContext>();
  for (const harness of harnesses) {
    const { title, cap = Infinity } = harness;
    if ((options.budget ?? 0) > cap) {
      throw new UsageError(`--budget is over ${title}'s cap of ${cap}`);
    }
    const offer = load(harness, options);
    renderWithinBudget(offer.catalogue, offer.options);
    offers.set(harness, offer);
  }
  const all = [...offers.values()].flatMap(({ catalogue }) =>
    catalogue.diagnostics
  );
  const diagnostics = distinctBy(all, ({ rule, path }) => rule + path);
  const named = dirs.map((path) => ({ path: absolute(path) }));
  if (noteDiagnostics(diagnostics, named) !== 0) {
    throw new Error("Nothing was installed: a skills directory cannot be read");
  }
  return offers;
}

function printInstalled(
  { harness, script, change, was }: Installed,
  dryRun = false,
): void {
  const state = {
    absent: dryRun ? "Would be installed" : "Installed",
    outdated: dryRun ? "Would be updated" : "Updated",
    current: "Already installed",
  }[was];
  if (dryRun) printDiff(change);
  print(`${state} for ${harness.title} in ${change.path}`, "good");
  print(`The hook's own copy: ${script}`, "dim");
}
