import { fit } from "../catalogue/render.ts";
import { HARNESSES } from "../harnesses/all.ts";
import { HARNESS_NAMES } from "../harnesses/harness.ts";
import { HOOK_FLAGS, prepare } from "../hook/injection.ts";
import { absolute } from "../host/paths.ts";
import { oneOf, toArgs, UsageError } from "../project/flags.ts";
import { costs, rejection, steps } from "../setup/advice.ts";
import { install } from "../setup/install.ts";
import { RUNTIMES } from "../setup/runtime.ts";
import { command, DRY_RUN, USER } from "./command.ts";
import { printDiff } from "./terminal/diff.ts";
import { noteDiagnostics, print } from "./terminal/output.ts";

const { prompt: _fromTheHarness, signalOnly: _ours, ...PASSED_ON } = HOOK_FLAGS;

export default command({
  operands: "HARNESS [DIR…]",
  summary: `Add the hook to a harness: ${HARNESS_NAMES.join(", ")}`,
  example: "install claude-code --on-change",
  flags: {
    ...USER,
    ...DRY_RUN,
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
    const args = [
      ...paths.map(({ path }) => path),
      ...toArgs({
        ...values,
        settings: values.settings && undefined,
        ignore: values.ignore?.map((glob) =>
          glob.startsWith("**/") ? glob : absolute(glob)
        ),
      }, PASSED_ON),
    ];

    // A hook that could never print is refused now, not on each prompt.
    const injection = prepare(harness, args);
    if (noteDiagnostics(injection.catalogue.diagnostics, paths) !== 0) {
      throw new Error(
        "Nothing was installed: a skills directory cannot be read",
      );
    }
    fit(injection.catalogue, injection.options);

    const change = install(name, args, values);
    const state = change.before === change.after
      ? "Already installed"
      : values.dryRun
      ? "Would be installed"
      : "Installed";
    if (values.dryRun) printDiff(change);
    print(`${state} for ${harness.title} in ${change.path}`, "good");
    print(`The hook's own copy: ${change.hook.script}\n`, "dim");
    for (const line of costs(harness, injection)) print(line);
    const left = [
      ...[rejection(harness, change.after!) ?? []].flat(),
      ...steps(harness, injection, Boolean(values.user)),
    ];
    if (left.length > 0) print("\nLeft to you:", "bold");
    for (const step of left) print(`- ${step}`);
    return 0;
  },
});
