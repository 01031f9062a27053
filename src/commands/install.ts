import { fit } from "../catalogue/render.ts";
import { HARNESSES } from "../harnesses/all.ts";
import { HARNESS_NAMES } from "../harnesses/harness.ts";
import { load } from "../hook/load.ts";
import { HOOK_FLAGS, readOptions } from "../hook/read_call.ts";
import { absolute, isInside } from "../host/paths.ts";
import { configHome } from "../project/directories.ts";
import { oneOf, toArgs, UsageError } from "../settings/flags.ts";
import { describeCosts, stepsLeft, whyRejected } from "../setup/advice.ts";
import { findSetups } from "../setup/find.ts";
import { hookArgument, install, WRITE_TO } from "../setup/install.ts";
import { RUNTIMES } from "../setup/runtime.ts";
import { takesToolEntry } from "../setup/tool_entry.ts";
import { command, DRY_RUN, USER } from "./command.ts";
import { printDiff } from "./terminal/diff.ts";
import { noteDiagnostics, print } from "./terminal/output.ts";

const { prompt: _fromTheHarness, signalOnly: _ours, ...PASSED_ON } = HOOK_FLAGS;

export default command({
  operands: "HARNESS [DIR…]",
  summary: "Add a personal hook to a harness",
  example: "install claude-code --on-change",
  flags: {
    ...USER,
    ...DRY_RUN,
    ...WRITE_TO,
    runtime: { value: RUNTIMES, help: "What runs the hook. Default: this one" },
    ...PASSED_ON,
  },
  run([typed, ...dirs], values) {
    const name = oneOf("HARNESS", typed, HARNESS_NAMES);
    const harness = HARNESSES[name];
    if ((values.budget ?? 0) > (harness.cap ?? Infinity)) {
      throw new UsageError(
        `--budget is over ${harness.title}'s cap of ${harness.cap}`,
      );
    }
    const paths = dirs.map((path) => ({ path: absolute(path) }));
    const ignore = values.ignore?.map((glob) =>
      glob.startsWith("**/") ? glob : hookArgument(glob, values.user)
    );
    const args = [
      ...dirs.map((dir) => hookArgument(dir, values.user)),
      ...toArgs(
        { ...values, ignore, settings: values.settings && undefined },
        PASSED_ON,
      ),
    ];

    // A hook that could never print is refused now, not on each prompt.
    const offer = load(harness, readOptions({ args }));
    if (noteDiagnostics(offer.catalogue.diagnostics, paths) !== 0) {
      throw new Error(
        "Nothing was installed: a skills directory cannot be read",
      );
    }
    fit(offer.catalogue, offer.options);

    const isMine = (path: string) =>
      !values.user || isInside(path, configHome(harness));
    const manual = findSetups(harness, offer.project).find((
      { kind, path },
    ) => kind === "manual" && isMine(path));
    if (manual) {
      print(
        `Already installed for ${harness.title}, by a hand-written entry in ${manual.path}`,
        "good",
      );
      print(
        "Nothing was changed. Remove that entry if skillcat is to manage the hook and its options.",
      );
      return args.every((arg) => manual.args.includes(arg)) ? 0 : 1;
    }

    const change = install(harness, args, offer, values);
    const state = change.before === change.after
      ? "Already installed"
      : values.dryRun
      ? "Would be installed"
      : "Installed";
    if (values.dryRun) printDiff(change);
    print(`${state} for ${harness.title} in ${change.path}`, "good");
    print(`The hook's own copy: ${change.hook.script}\n`, "dim");
    for (const line of describeCosts(harness, offer)) print(line);
    if (offer.options.suggest && takesToolEntry(harness)) {
      print(
        change.hook.afterTools
          ? `For triggers on files and commands, it also runs on ${harness.events.tool}.`
          : "No skill here needs it to run after a tool call. Run install again when one gets a trigger on files or commands.",
      );
    }
    const left = [
      ...[whyRejected(harness, change.after!) ?? []].flat(),
      ...stepsLeft(harness, offer, values.user ? "user" : "project"),
    ];
    if (left.length > 0) print("\nLeft to you:", "bold");
    for (const step of left) print(`- ${step}`);
    return 0;
  },
});
