import {
  type Flags,
  UsageError,
  type Values,
} from "../project/settings/flags.ts";

export interface Command<F extends Flags = Flags> {
  /** The operands as help shows them, such as `NAME [DIR…]`. They are enforced. */
  operands: string;
  summary: string;
  /** A command line, without the leading `skillcat`. */
  example: string;
  flags: F;
  /** `run` gets every argument unparsed, and deals with wrong usage itself. */
  isRaw?: true;
  /** Returns the exit code. */
  run(operands: string[], values: Values<F>): number | Promise<number>;
}

/** Gives `run` the types of the command's own flags. */
export function command<const F extends Flags>(
  definition: Command<F>,
): Command {
  return definition as Command;
}

export function checkOperands({ operands }: Command, given: string[]): void {
  const names = operands.split(" ").filter(Boolean);
  const lacking = names[given.length];
  if (lacking && !lacking.startsWith("[")) {
    throw new UsageError(`Missing ${lacking}`);
  }
  if (given.length > names.length && !operands.includes("…")) {
    throw new UsageError(
      `Unexpected argument "${
        given[names.length]
      }"; put text with spaces in quotes`,
    );
  }
}

/** Whether a command that takes directories was given none. */
export function usesDefaultDirs(
  { operands }: Command,
  given: string[],
): boolean {
  const next = operands.split(" ")[given.length];
  return next === "[DIR…]" || next === "[PATH…]";
}

export const TEXT_OR_JSON = {
  format: { value: ["text", "json"], help: "Default: text" },
} as const;

export const DRY_RUN = {
  dryRun: { help: "Show the diff and change nothing" },
} as const;

export const USER = {
  user: { help: "In the user's settings, not the project's" },
} as const;

export const WRITE_TO = {
  writeTo: {
    value: "PATH",
    repeat: true,
    help: "Let a link in the project lead to this file or folder",
  },
} as const;
