// `skillcat hook` runs a harness's hook. It always exits 0, because other codes block the user's prompt.
import { HARNESSES } from "../harnesses/all.ts";
import { HARNESS_NAMES } from "../harnesses/harness.ts";
import { PLAIN_TEXT } from "../harnesses/plain_text.ts";
import { HOOK_FLAGS } from "../hook/read_call.ts";
import { respondInProcess, runHook } from "../hook/run.ts";
import { warn } from "../hook/warn.ts";
import { write } from "../host/process.ts";
import { checkChoice } from "../project/settings/validate.ts";
import { defineCommand } from "./command.ts";

export default defineCommand({
  operands: "HARNESS [DIR…]",
  summary: "Run a harness's hook; it always exits 0",
  example: "hook pre-prompt --budget 10000",
  flags: HOOK_FLAGS,
  isRaw: true,
  run([given = "", ...args]) {
    try {
      const name = checkChoice("HARNESS", given, [
        ...HARNESS_NAMES,
        "pre-prompt",
      ]);
      const harness = name === "pre-prompt" ? PLAIN_TEXT : HARNESSES[name];
      if (harness.envelope !== "plugin") return runHook(harness, { args });
      // A plugin has no command to run, so this prints what it would add at a start.
      const call = { moment: "start" as const, folders: ["."] };
      write("stdout", respondInProcess(call, harness, { args }));
    } catch (error) {
      warn(error);
    }
    return 0;
  },
});
