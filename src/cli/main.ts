// Finds the command that a command line names, checks its arguments and runs it.
import { errorMessage } from "../host/runtime.ts";
import {
  canFindPersonalDirs,
  NO_ENV_PERMISSION_NOTE,
} from "../project/directories.ts";
import { SettingsError } from "../project/settings/file.ts";
import { parseFlags } from "../project/settings/flags.ts";
import { UsageError } from "../project/settings/validate.ts";
import { didYouMean } from "../text/did_you_mean.ts";
import { quote } from "../text/escape.ts";
import { VERSION } from "../version.ts";
import type { CliCommand } from "./command.ts";
import { formatCommandHelp, formatMainHelp, formatTicketHelp } from "./help.ts";
import { print, printNote } from "./output.ts";

/** Each command is loaded on demand, so that it does not slow the start of the others. */
const COMMAND_LOADERS: Record<string, () => Promise<CliCommand>> = {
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
  "ticket init": async () => (await import("./ticket.ts")).ticketInit,
  "ticket add": async () => (await import("./ticket.ts")).ticketAdd,
  "ticket hit": async () => (await import("./ticket.ts")).ticketHit,
  "ticket list": async () => (await import("./ticket.ts")).ticketList,
  "ticket close": async () => (await import("./ticket.ts")).ticketClose,
  "ticket merge": async () => (await import("./ticket.ts")).ticketMerge,
  "ticket collect": async () => (await import("./ticket.ts")).ticketCollect,
  "improve": async () => (await import("./improve.ts")).default,
};

const HELP_WORDS = ["--help", "-h", "help"];

/** Runs a command line and returns its exit code. */
export async function main(args: string[]): Promise<number> {
  const wantsHelp = HELP_WORDS.includes(args[0]);
  const words = args.slice(wantsHelp ? 1 : 0);
  const hasSubcommand = words[0] === "ticket" && /^[^-]/.test(words[1] ?? "");
  const name = words.splice(0, hasSubcommand ? 2 : 1).join(" ");
  const isKnown = Object.hasOwn(COMMAND_LOADERS, name);
  try {
    if (isKnown) return await runNamed(name, wantsHelp ? ["--help"] : words);
    if (name === "--version" || name === "-V") {
      print(VERSION);
      return 0;
    }
    if (name === "" || name === "ticket") {
      return await printHelp(name, wantsHelp || HELP_WORDS.includes(words[0]));
    }
    const known = Object.keys(COMMAND_LOADERS);
    const hint = didYouMean(name, [...known, "ticket", "--help", "--version"]);
    throw new UsageError(`Unknown command ${quote(name)}${hint}`);
  } catch (error) {
    printNote(`skillcat: ${errorMessage(error)}`);
    // Wrong usage is always a RangeError, whether a command or the library finds it.
    if (!(error instanceof RangeError)) return 1;
    if (error instanceof SettingsError) return 2;
    printNote(`See "skillcat ${isKnown ? `${name} ` : ""}--help".`);
    return 2;
  }
}

async function runNamed(name: string, args: string[]): Promise<number> {
  const command = await COMMAND_LOADERS[name]();
  if (command.isRaw && !args.includes("--help") && !args.includes("-h")) {
    return await command.run(args, {});
  }
  const { values, operands } = parseFlags(
    args[0] === "-h" ? ["--help"] : args,
    { ...command.flags, help: { help: "" } },
  );
  if (values.help) {
    print(formatCommandHelp(name, command));
    return 0;
  }

  const expected = command.operands.split(" ").filter(Boolean);
  const omitted = expected[operands.length];
  if (omitted && !omitted.startsWith("[")) {
    throw new UsageError(`Missing ${omitted}`);
  }
  if (operands.length > expected.length && !command.operands.includes("…")) {
    const extra = operands[expected.length];
    throw new UsageError(
      `Unexpected argument "${extra}"; put text with spaces in quotes`,
    );
  }
  const usesDefaultDirs = /^\[(?:DIR|PATH)/.test(omitted ?? "");
  const usesDefaultTickets = name.startsWith("ticket ") &&
    !("tickets" in values);
  if ((usesDefaultDirs || usesDefaultTickets) && !canFindPersonalDirs()) {
    printNote(NO_ENV_PERMISSION_NOTE);
  }
  // Unlike the library, a command reads skillcat.json even when directories are named.
  return await command.run(operands, { settings: true, ...values });
}

/** Lists the commands. If the user did not ask for help, a command is missing, which is wrong usage. */
async function printHelp(name: string, wasAsked: boolean): Promise<number> {
  const commands = new Map<string, CliCommand>();
  for (const [key, load] of Object.entries(COMMAND_LOADERS)) {
    commands.set(key, await load());
  }
  const format = name === "ticket" ? formatTicketHelp : formatMainHelp;
  if (wasAsked) print(format(commands));
  else printNote(format(commands));
  return wasAsked ? 0 : 2;
}
