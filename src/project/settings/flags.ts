// Command-line flags, for commands and hooks alike.
import { parseArgs } from "@std/cli/parse-args";
import { didYouMean } from "../../text/did_you_mean.ts";
import { checkValue, isNumeric, type Shape, UsageError } from "./validate.ts";

export { oneOf, UsageError } from "./validate.ts";

export interface Flag extends Shape {
  help: string;
  /** A switch that is on by default, so that help shows its `--no-` form. */
  isOn?: true;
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
  const all = Object.entries(flags).map(([option, flag]) => ({
    ...flag,
    option,
    name: flagName(option, flag),
  }));
  const names = all.map(({ name }) => name);
  const switches = names.filter((_, at) => !all[at].value);
  const valued = names.filter((_, at) => all[at].value);
  const parsed = parseArgs(attachValues(args, valued), {
    boolean: switches,
    negatable: switches,
    default: Object.fromEntries(names.map((name) => [name, undefined])),
    string: ["_", ...valued],
    collect: names.filter((_, at) => all[at].repeat),
    unknown(arg, key) {
      if (key === undefined) return true;
      throw unknownFlag(arg, [
        ...names,
        ...switches.map((name) => `no-${name}`),
      ]);
    },
  });
  const values: Record<string, unknown> = {};
  for (const { option, name, ...shape } of all) {
    if (parsed[name] === undefined) continue;
    values[option] = convert(shape, parsed[name]);
    checkValue(`--${name}`, shape, values[option], "flag");
  }
  return { values: values as Values<F>, operands: parsed._.map(String) };
}

function unknownFlag(arg: string, known: string[]): UsageError {
  const flag = arg.split("=")[0];
  const advice = flag.includes(" ")
    ? '. Put "--" before text that starts with a dash'
    : didYouMean(flag, known.map((name) => `--${name}`));
  return new UsageError(`Unknown flag ${flag}${advice}`);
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

/** Turns a flag's text into a number or a mapping, where it stands for one. */
function convert(shape: Shape, value: unknown): unknown {
  if (shape.pairs && Array.isArray(value)) {
    return Object.fromEntries(value.map((pair) => `${pair}=`.split("=")));
  }
  return isNumeric(shape) && /^\d+$/.test(String(value))
    ? Number(value)
    : value;
}
