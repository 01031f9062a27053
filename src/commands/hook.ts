import { oneOf } from "../flags.ts";
import { runHook } from "../harness/hook.ts";
import { HOOK_FLAGS, warn } from "../harness/injection.ts";
import { withCatalogue } from "../harness/plugin.ts";
import { HARNESS_NAMES, HARNESSES } from "../harness/table.ts";
import { write } from "../host/process.ts";
import { command } from "./command.ts";

export default command({
  operands: "HARNESS [DIR…]",
  summary: "Run a harness's hook; it always exits 0",
  example: "hook pre-prompt --budget 10000",
  flags: HOOK_FLAGS,
  isRaw: true,
  run([typed = "", ...args]) {
    try {
      const name = oneOf("HARNESS", typed, [...HARNESS_NAMES, "pre-prompt"]);
      if (name === "pre-prompt" || HARNESSES[name].envelope !== "plugin") {
        return runHook(name, args);
      }
      write("stdout", withCatalogue("", name, ".", { args }));
    } catch (error) {
      warn(error);
    }
    return 0;
  },
});
