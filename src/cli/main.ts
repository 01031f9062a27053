import { errorMessage } from "../host/runtime.ts";
import {
  canFindPersonalDirs,
  PERSONAL_LEFT_OUT,
} from "../project/directories.ts";
import { parseFlags, UsageError } from "../project/settings/flags.ts";
import { SettingsError } from "../project/settings/file.ts";
import { didYouMean } from "../text/did_you_mean.ts";
import { quote } from "../text/escape.ts";
import { VERSION } from "../version.ts";
import { checkOperands, type Command, usesDefaultDirs } from "./command.ts";
import { commandHelp, overview, ticketOverview } from "./help.ts";
import { note, print } from "./terminal/output.ts";

const ticket = () => import("./ticket.ts");

/** Loaded on demand, so that no command pays for another. */
const COMMANDS: Record<string, () => Promise<Command>> = {
  "init": async () => (await import("./init.ts")).default,
  "render": async () => (await import("./render.ts")).default,
  "list": async () => (await import("./list.ts")).default,
  "show": async () => (await import("./show.ts")).default,
  "search": async () => (await import("./search.ts")).default,
  "suggest": async () => (await import("./suggest.ts")).default,
  "triggers": async () => (await import("./triggers.ts")).default,
  "eval": async () => (await import("./eval.ts")).default,
  "usage": async () => (await import("./usage.ts")).default,
  "lint": async () => (await import("./lint.ts")).default,
  "new": async () => (await import("./new.ts")).default,
  "hook": async () => (await import("./hook.ts")).default,
  "install": async () => (await import("./install.ts")).default,
  "uninstall": async () => (await import("./uninstall.ts")).default,
  "doctor": async () => (await import("./doctor.ts")).default,
  "ticket init": async () => (await ticket()).init,
  "ticket add": async () => (await ticket()).add,
  "ticket hit": async () => (await ticket()).hit,
  "ticket list": async () => (await ticket()).list,
  "ticket close": async () => (await ticket()).close,
  "ticket merge": async () => (await ticket()).merge,
  "ticket collect": async () => (await ticket()).collect,
  "improve": async () => (await import("./improve.ts")).default,
};

const HELP = ["--help", "-h", "help"];

/** Runs a command line and returns its exit code. */
export async function main(args: string[]): Promise<number> {
  const wantsHelp = HELP.includes(args[0]);
  const words = wantsHelp ? args.slice(1) : [...args];
  const isPair = words[0] === "ticket" && /^[^-]/.test(words[1] ?? "");
  const name = words.splice(0, isPair ? 2 : 1).join(" ");
  const isKnown = Object.hasOwn(COMMANDS, name);
  try {
    if (isKnown) return await run(name, wantsHelp ? ["--help"] : words);
    if (name === "--version" || name === "-V") {
      print(VERSION);
      return 0;
    }
    if (name !== "" && name !== "ticket") {
      const known = [...Object.keys(COMMANDS), "ticket", "--help", "--version"];
      throw new UsageError(
        `Unknown command ${quote(name)}${didYouMean(name, known)}`,
      );
    }
    const isAsked = wantsHelp || HELP.includes(words[0]);
    const describe = name === "ticket" ? ticketOverview : overview;
    (isAsked ? print : note)(describe(await loadAll()));
    return isAsked ? 0 : 2;
  } catch (error) {
    note(`skillcat: ${errorMessage(error)}`);
    // The library refuses a value that can never work with a RangeError.
    if (!(error instanceof RangeError)) return 1;
    if (error instanceof SettingsError) return 2;
    note(`See "skillcat ${isKnown ? `${name} ` : ""}--help".`);
    return 2;
  }
}

async function run(name: string, args: string[]): Promise<number> {
  const command = await COMMANDS[name]();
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
  if (usesDefaultDirs(command, operands) && !canFindPersonalDirs()) {
    note(PERSONAL_LEFT_OUT);
  }
  // Unlike a script, a command follows the settings in named directories too.
  return await command.run(operands, { settings: true, ...values });
}

async function loadAll(): Promise<Map<string, Command>> {
  const all = new Map<string, Command>();
  for (const name in COMMANDS) all.set(name, await COMMANDS[name]());
  return all;
}
