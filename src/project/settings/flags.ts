// Parses command-line flags, for commands and hooks alike.
import { parseArgs } from "@std/cli/parse-args";
import { didYouMean } from "../../text/did_you_mean.ts";
import {
  checkValue,
  isNumeric,
  UsageError,
  type ValueShape,
} from "./validate.ts";

export interface Flag extends ValueShape {
  help: string;
  /** A switch that is on by default, so that help shows its `--no-` form. */
  isOn?: true;
  /** The flag's name, where it is not the option's: `dryRun` is `--dry-run`. */
  flag?: string;
}

/** Flags, by the names of their options. */
export type Flags = Record<string, Flag>;

type FlagValue<F> = F extends { value: readonly (infer Choice)[] } ? Choice
  : F extends { value: "N" | "BYTES" } ? number
  : F extends { value: string } ? string
  : boolean;

/** Each option's value, typed by its definition. */
export type FlagValues<F extends Flags> = {
  -readonly [K in keyof F]?: F[K] extends { pairs: true }
    ? Record<string, FlagValue<F[K]>>
    : F[K] extends { repeat: true } ? FlagValue<F[K]>[]
    : FlagValue<F[K]>;
};

/** The name of an option's flag, without the leading dashes. */
export function flagName(option: string, { flag }: Flag): string {
  return flag ?? option.replace(/[A-Z]/g, "-$&").toLowerCase();
}

/**
 * Splits arguments into flags and operands. Each switch has a `--no-` form.
 * Throws a {@linkcode UsageError}.
 */
export function parseFlags<F extends Flags>(
  args: string[],
  flags: F,
): { values: FlagValues<F>; operands: string[] } {
  if (!args.some((arg) => arg.startsWith("-"))) {
    return { values: {}, operands: args };
  }
  const all = Object.entries(flags).map(([option, flag]) => ({
    ...flag,
    option,
    name: flagName(option, flag),
  }));
  const names = all.map(({ name }) => name);
  const switches = all.filter(({ value }) => !value).map(({ name }) => name);
  const valued = all.filter(({ value }) => value).map(({ name }) => name);
  const parsed = parseArgs(attachValues(args, valued), {
    boolean: switches,
    negatable: switches,
    default: Object.fromEntries(names.map((name) => [name, undefined])),
    string: ["_", ...valued],
    collect: all.filter(({ repeat }) => repeat).map(({ name }) => name),
    unknown(arg, key) {
      if (key === undefined) return true;
      const negated = switches.map((name) => `no-${name}`);
      throw unknownFlag(arg, [...names, ...negated]);
    },
  });
  const values: Record<string, unknown> = {};
  for (const { option, name, ...shape } of all) {
    if (parsed[name] === undefined) continue;
    values[option] = parseFlagValue(shape, parsed[name]);
    checkValue(`--${name}`, shape, values[option], "flag");
  }
  return { values: values as FlagValues<F>, operands: parsed._.map(String) };
}

function unknownFlag(arg: string, known: string[]): UsageError {
  const flag = arg.split("=")[0];
  const advice = flag.includes(" ")
    ? '. Put "--" before text that starts with a dash'
    : didYouMean(flag, known.map((name) => `--${name}`));
  return new UsageError(`Unknown flag ${flag}${advice}`);
}

/** The reverse of {@linkcode parseFlags}: turns values into arguments. */
export function toArgs(
  values: Record<string, unknown>,
  flags: Flags,
): string[] {
  return Object.entries(flags).flatMap(([option, flag]) => {
    const name = flagName(option, flag);
    return [values[option] ?? []].flat().map((value) => {
      if (flag.value) return `--${name}=${value}`;
      return value ? `--${name}` : `--no-${name}`;
    });
  });
}

/** Writes `--flag value` as `--flag=value`, so that the value may start with a dash. */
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

/** Turns a flag's text into a number or a mapping, where it stands for one. */
function parseFlagValue(shape: ValueShape, value: unknown): unknown {
  if (shape.pairs && Array.isArray(value)) {
    return Object.fromEntries(value.map((pair) => `${pair}=`.split("=")));
  }
  const isNumber = isNumeric(shape) && /^\d+$/.test(String(value));
  return isNumber ? Number(value) : value;
}
