// Defines what a command is, with the flags and operands that several share.
import { HARNESSES } from "../harnesses/all.ts";
import { type Harness, HARNESS_NAMES } from "../harnesses/harness.ts";
import {
  type Flags,
  type FlagValues,
  toArgs,
} from "../project/settings/flags.ts";
import { SCAN_FLAGS } from "../project/settings/options.ts";
import { checkChoice } from "../project/settings/validate.ts";
import { quoteForShell } from "../text/shell_quote.ts";

export interface CliCommand<F extends Flags = Flags> {
  /** The operands as help shows them, such as `NAME [DIR…]`. Arguments are checked against this. */
  operands: string;
  summary: string;
  /** A command line, without the leading `skillcat`. */
  example: string;
  flags: F;
  /** `run` gets every argument unparsed, and deals with wrong usage itself. */
  isRaw?: true;
  /** Returns the exit code. */
  run(operands: string[], values: FlagValues<F>): number | Promise<number>;
}

/** Gives `run` the types of the command's own flags. */
export function defineCommand<const F extends Flags>(
  definition: CliCommand<F>,
): CliCommand {
  return definition as CliCommand;
}

export const FORMAT_FLAG = {
  format: { value: ["text", "json"], help: "Default: text" },
} as const;

export const DRY_RUN_FLAG = {
  dryRun: { help: "Show the diff and change nothing" },
} as const;

export const INSTALL_FLAGS = {
  user: { help: "Edit your user settings, not the project's" },
  ...DRY_RUN_FLAG,
  writeTo: {
    value: "PATH",
    repeat: true,
    help: "Allow writing to this path through a link in the project",
  },
} as const;

/** Returns each named harness once. Throws a `UsageError` for an unknown name. */
export function parseHarnesses(names: string[]): Harness[] {
  return [...new Set(names)].map((name) =>
    HARNESSES[checkChoice("HARNESS", name, HARNESS_NAMES)]
  );
}

/**
 * The arguments that make a command in a brief see the same skills as this
 * one. Each has a space before it.
 */
export function formatScanArguments(dirs: string[], values: object): string {
  // --no-settings is dropped: it would hide what the agent adds to skillcat.json.
  const flags = toArgs({ ...values, settings: undefined }, SCAN_FLAGS);
  return [...dirs, ...flags].map((word) => ` ${quoteForShell(word)}`).join("");
}
