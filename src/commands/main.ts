import { quote } from "../catalogue/text.ts";
import { didYouMean, parseFlags, UsageError } from "../flags.ts";
import { reasonOf } from "../host/runtime.ts";
import { VERSION } from "../version.ts";
import { checkOperands, type Command } from "./command.ts";
import { commandHelp, overview } from "./help.ts";
import { note, print } from "./output.ts";

/** Loaded on demand, so that no command pays for another. */
const COMMANDS: Record<string, () => Promise<{ default: Command }>> = {
  "render": () => import("./render.ts"),
  "list": () => import("./list.ts"),
  "show": () => import("./show.ts"),
  "search": () => import("./search.ts"),
  "lint": () => import("./lint.ts"),
  "new": () => import("./new.ts"),
  "hook": () => import("./hook.ts"),
  "install": () => import("./install.ts"),
  "uninstall": () => import("./uninstall.ts"),
  "doctor": () => import("./doctor.ts"),
};

const HELP = ["--help", "-h", "help"];

/** Runs a command line and returns its exit code. */
export async function main(args: string[]): Promise<number> {
  const wantsHelp = HELP.includes(args[0]);
  const [name, ...rest] = wantsHelp ? args.slice(1) : args;
  const isKnown = Object.hasOwn(COMMANDS, name);
  try {
    if (name === "--version" || name === "-V") print(VERSION);
    else if (name === undefined) {
      (wantsHelp ? print : note)(overview(await loadAll()));
      return wantsHelp ? 0 : 2;
    } else if (!isKnown) {
      const known = [...Object.keys(COMMANDS), "--help", "--version"];
      throw new UsageError(
        `Unknown command ${quote(name)}${didYouMean(name, known)}`,
      );
    } else return await run(name, wantsHelp ? ["--help"] : rest);
    return 0;
  } catch (error) {
    note(`skillcat: ${reasonOf(error)}`);
    // The library refuses a value that can never work with a RangeError.
    if (!(error instanceof UsageError || error instanceof RangeError)) return 1;
    note(`See "skillcat ${isKnown ? `${name} ` : ""}--help".`);
    return 2;
  }
}

async function run(name: string, args: string[]): Promise<number> {
  const { default: command } = await COMMANDS[name]();
  if (command.isRaw && !args.some((arg) => arg === "--help" || arg === "-h")) {
    return await command.run(args, {});
  }
  const { values, operands } = parseFlags(
    args[0] === "-h" ? ["--help"] : args,
    { ...command.flags, help: { help: "" } },
  );
  if (values.help) {
    print(commandHelp(name, command));
    return 0;
  }
  checkOperands(command, operands);
  return await command.run(operands, values);
}

function loadAll(): Promise<[string, Command][]> {
  return Promise.all(
    Object.entries(COMMANDS).map(async ([name, load]) =>
      [name, (await load()).default] as [string, Command]
    ),
  );
}
