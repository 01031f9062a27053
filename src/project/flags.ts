// Command-line flags, for commands and hooks alike.
import { parseArgs } from "@std/cli/parse-args";
import { didYouMean } from "../text/did_you_mean.ts";
import { quote } from "../text/escape.ts";

/** The command line, or an option, is wrong. */
export class UsageError extends RangeError {}

export interface Flag {
  help: string;
  /** The value's name in help (`N` and `BYTES` are numbers), or its choices. */
  value?: string | readonly string[];
  repeat?: true;
  /** A switch that is on by default, so that help shows its `--no-` form. */
  isOn?: true;
  /** Each value is `ID=CHOICE`, and together they are one mapping. */
  pairs?: true;
  /** The flag's name, where it is not the option's: `dryRun` is `--dry-run`. */
  flag?: string;
}

/** By the names of their options. */
export type Flags = Record<string, Flag>;

type Value<F> = F extends { value: readonly (infer Choice)[] } ? Choice
  : F extends { value: "N" | "BYTES" } ? number
  : F extends { value: string } ? string
  : boolean;

/** Each option's value, typed by its definition. */
export type Values<F extends Flags> = {
  -readonly [K in keyof F]?: F[K] extends { pairs: true }
    ? Record<string, Value<F[K]>>
    : F[K] extends { repeat: true } ? Value<F[K]>[]
    : Value<F[K]>;
};

/** Without its dashes. */
export function flagName(option: string, { flag }: Flag): string {
  return flag ?? option.replace(/[A-Z]/g, "-$&").toLowerCase();
}

export function isNumeric({ value }: Flag): boolean {
  return value === "N" || value === "BYTES";
}

/**
 * Splits arguments into flags and operands. Each switch has a `--no-` form.
 * Throws a {@linkcode UsageError}.
 */
export function parseFlags<F extends Flags>(
  args: string[],
  flags: F,
): { values: Values<F>; operands: string[] } {
  if (!args.some((arg) => arg.startsWith("-"))) {
    return { values: {}, operands: args };
  }
  const options = new Map(
    Object.keys(flags).map((
      option,
    ) => [flagName(option, flags[option]), option]),
  );
  const names = [...options.keys()];
  const flagOf = (name: string) => flags[options.get(name)!];
  const switches = names.filter((name) => !flagOf(name).value);
  const valued = names.filter((name) => flagOf(name).value);
  const parsed = parseArgs(attachValues(args, valued), {
    boolean: switches,
    negatable: switches,
    default: Object.fromEntries(names.map((name) => [name, undefined])),
    string: ["_", ...valued],
    collect: names.filter((name) => flagOf(name).repeat),
    unknown(arg, key) {
      if (key === undefined) return true;
      const flag = arg.split("=")[0];
      const known = [...names, ...switches.map((name) => `no-${name}`)].map((
        name,
      ) => `--${name}`);
      const advice = flag.includes(" ")
        ? '. Put "--" before text that starts with a dash'
        : didYouMean(flag, known);
      throw new UsageError(`Unknown flag ${flag}${advice}`);
    },
  });
  const values = names.filter((name) => parsed[name] !== undefined)
    .map((
      name,
    ) => [options.get(name), typed(`--${name}`, flagOf(name), parsed[name])]);
  return { values: Object.fromEntries(values), operands: parsed._.map(String) };
}

/** The arguments that give `flags` these values again. */
export function toArgs(
  values: Record<string, unknown>,
  flags: Flags,
): string[] {
  return Object.entries(flags).flatMap(([option, flag]) => {
    const name = flagName(option, flag);
    return [values[option] ?? []].flat().map((value) =>
      flag.value ? `--${name}=${value}` : `--${value ? "" : "no-"}${name}`
    );
  });
}

/** Writes `--flag value` as `--flag=value`, so that it may start with a dash. */
function attachValues(args: string[], valued: string[]): string[] {
  const rest = [...args];
  const attached = [];
  while (rest.length > 0 && rest[0] !== "--") {
    const arg = rest.shift()!;
    const takesValue = arg.startsWith("--") && valued.includes(arg.slice(2));
    if (takesValue && rest.length === 0) {
      throw new UsageError(`${arg} needs a value`);
    }
    attached.push(takesValue ? `${arg}=${rest.shift()}` : arg);
  }
  return [...attached, ...rest];
}

function typed(name: string, flag: Flag, value: unknown): unknown {
  if (Array.isArray(value) && flag.pairs) {
    return Object.fromEntries(value.map((pair) => {
      const [id, choice = ""] = pair.split("=");
      return [id, typed(`The level in ${name} ${pair}`, flag, choice)];
    }));
  }
  if (Array.isArray(value)) return value.map((item) => typed(name, flag, item));
  if (typeof value !== "string") return value;
  if (typeof flag.value === "object") return oneOf(name, value, flag.value);
  if (!isNumeric(flag)) return value;
  if (/^\d+$/.test(value)) return Number(value);
  throw new UsageError(`${name} takes a whole number, not ${quote(value)}`);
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
