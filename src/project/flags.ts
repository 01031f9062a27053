// Command-line flags, for commands and hooks alike.
import { parseArgs } from "@std/cli/parse-args";
import { didYouMean } from "../text/did_you_mean.ts";
import { quote } from "../text/escape.ts";

/** The command line is wrong. */
export class UsageError extends Error {}

export interface Flag {
  help: string;
  /** The value's name in help (`N` and `BYTES` are numbers), or its choices. */
  value?: string | readonly string[];
  repeat?: true;
}

export type Flags = Record<string, Flag>;

type CamelCase<Name> = Name extends `${infer A}-${infer B}`
  ? `${A}${Capitalize<B>}`
  : Name;

/** Each flag's value, typed by its definition: `--dry-run` is `dryRun`. */
export type Values<F extends Flags> = {
  -readonly [K in keyof F as CamelCase<K>]?: F[K] extends { repeat: true }
    ? string[]
    : F[K] extends { value: readonly (infer Choice)[] } ? Choice
    : F[K] extends { value: "N" | "BYTES" } ? number
    : F[K] extends { value: string } ? string
    : boolean;
};

/** Splits arguments into flags and operands. Throws a {@linkcode UsageError}. */
export function parseFlags<F extends Flags>(
  args: string[],
  flags: F,
): { values: Values<F>; operands: string[] } {
  if (args.length === 0) return { values: {}, operands: [] };
  const names = Object.keys(flags);
  const parsed = parseArgs(attachValues(args, flags), {
    boolean: names.filter((name) => !flags[name].value),
    string: ["_", ...names.filter((name) => flags[name].value)],
    collect: names.filter((name) => flags[name].repeat),
    unknown(arg, key) {
      if (key === undefined) return true;
      const flag = arg.split("=")[0];
      const known = names.map((name) => `--${name}`);
      const advice = flag.includes(" ")
        ? '. Put "--" before text that starts with a dash'
        : didYouMean(flag, known);
      throw new UsageError(`Unknown flag ${flag}${advice}`);
    },
  });
  const values = names.filter((name) => parsed[name] !== undefined)
    .map((
      name,
    ) => [
      camelCase(name),
      checked(name, flags[name], parsed[name]),
    ]);
  return { values: Object.fromEntries(values), operands: parsed._.map(String) };
}

function camelCase(name: string): string {
  return name.replace(/-(.)/, (_, letter) => letter.toUpperCase());
}

/** The arguments that give `flags` these values again. */
export function toArgs(
  values: Record<string, unknown>,
  flags: Flags,
): string[] {
  return Object.keys(flags).flatMap((name) =>
    [values[camelCase(name)] ?? []].flat().filter((value) => value !== false)
      .map((value) => value === true ? `--${name}` : `--${name}=${value}`)
  );
}

/** Writes `--flag value` as `--flag=value`, so that it may start with a dash. */
function attachValues(args: string[], flags: Flags): string[] {
  const rest = [...args];
  const attached = [];
  while (rest.length > 0 && rest[0] !== "--") {
    const arg = rest.shift()!;
    const takesValue = arg.startsWith("--") && flags[arg.slice(2)]?.value;
    if (takesValue && rest.length === 0) {
      throw new UsageError(`${arg} needs a value`);
    }
    attached.push(takesValue ? `${arg}=${rest.shift()}` : arg);
  }
  return [...attached, ...rest];
}

function checked(name: string, { value: kind }: Flag, value: unknown): unknown {
  if (typeof value !== "string") return value;
  if (typeof kind === "object") return oneOf(`--${name}`, value, kind);
  if (kind !== "N" && kind !== "BYTES") return value;
  if (/^\d+$/.test(value)) return Number(value);
  throw new UsageError(`--${name} takes a whole number, not ${quote(value)}`);
}

/** Returns `value` if it is among the choices, and refuses it otherwise. */
export function oneOf<T extends string>(
  what: string,
  value: string,
  choices: readonly T[],
): T {
  if (choices.includes(value as T)) return value as T;
  throw new UsageError(
    `${what} must be one of ${choices.join(", ")}, not ${quote(value)}${
      didYouMean(value, choices)
    }`,
  );
}

export const SCAN_FLAGS = {
  recursive: { help: "Look for skills up to 8 levels down" },
} as const;

export const RENDER_FLAGS = {
  ...SCAN_FLAGS,
  format: { value: ["text", "xml", "json"], help: "Default: text" },
  lang: { value: ["en", "ru"], help: "The language of the header" },
  header: { value: "TEXT", help: "Replace the header; {dir} is the path" },
  exclude: { value: "GLOB", repeat: true, help: "Leave out these names" },
  budget: { value: "BYTES", help: "Cut the catalogue to this size" },
  prompt: { value: "TEXT", help: "When cutting, keep the skills that fit it" },
  "find-with": {
    value: "COMMAND",
    help: "When cutting, offer this command instead of grep",
  },
} as const;
