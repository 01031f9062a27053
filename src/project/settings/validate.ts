// Checks an option's value, whether it comes from a flag, a script or a file.
import { isMapping } from "../../text/data.ts";
import { didYouMean } from "../../text/did_you_mean.ts";
import { escapeForTerminal, quote } from "../../text/escape.ts";

/** The command line, or an option, is wrong. */
export class UsageError extends RangeError {}

/** What an option takes. With no `value` it is a switch. */
export interface ValueShape {
  /** The value's name in help (`N` and `BYTES` are numbers), or its choices. */
  value?: string | readonly string[];
  repeat?: true;
  /** Each value is `ID=CHOICE`, and together they are one mapping. */
  pairs?: true;
  /** Checks an item that is not a switch, a text, a number or a choice. */
  check?(name: string, item: unknown): void;
}

export function isNumeric({ value }: ValueShape): boolean {
  return value === "N" || value === "BYTES";
}

export function isPath({ value }: ValueShape): boolean {
  return value === "DIR" || value === "FILE" || value === "GLOB";
}

/** Limits for `header` and `findWith` in a file. A header is repeated for each directory. */
const MAX_TEXT = 10_000;
const MAX_PLACEHOLDERS = 10;

/** Only a file's values have their types and sizes checked, because a file may be untrusted. */
type ValueOrigin = "flag" | "script" | "file";

/** Throws a {@linkcode UsageError} that calls the option `name`. */
export function checkValue(
  name: string,
  shape: ValueShape,
  value: unknown,
  origin: ValueOrigin,
): void {
  if (shape.pairs) {
    if (origin === "file" && !isMapping(value)) {
      refuseValue(name, "an object", value);
    }
    for (const [id, item] of Object.entries(value as object)) {
      checkItem(`${quote(id)} under ${name}`, shape, item, origin);
    }
  } else if (shape.repeat && Array.isArray(value)) {
    const each = origin === "file" ? `Each of ${name}` : name;
    for (const item of value) checkItem(each, shape, item, origin);
  } else if (shape.repeat && origin === "file") {
    const example = typeof value === "string"
      ? `, such as [${quote(value)}]`
      : "";
    refuseValue(name, `a list${example}`, value);
  } else checkItem(name, shape, value, origin);
}

function checkItem(
  name: string,
  shape: ValueShape,
  value: unknown,
  origin: ValueOrigin,
): void {
  if (shape.check) {
    shape.check(name, value);
  } else if (typeof shape.value === "object") {
    const text = typeof value === "string" ? value : formatValue(value);
    checkChoice(name, text, shape.value);
  } else if (isNumeric(shape)) {
    checkNumber(name, value, origin);
  } else if (origin === "file") {
    checkSwitchOrText(name, shape, value);
  }
}

function checkNumber(name: string, value: unknown, origin: ValueOrigin): void {
  // A script may compute a fraction, or pass `Infinity`.
  if (origin === "script") {
    if (!(Number(value) >= 0)) {
      refuseValue(name, "a number that is 0 or more", value);
    }
  } else if (!Number.isInteger(value) || Number(value) < 0) {
    refuseValue(name, "a whole number", value);
  }
}

function checkSwitchOrText(
  name: string,
  shape: ValueShape,
  value: unknown,
): void {
  if (!shape.value) {
    if (typeof value !== "boolean") refuseValue(name, "true or false", value);
  } else if (typeof value !== "string") {
    refuseValue(name, "text", value);
  } else if (isPath(shape)) {
    if (!value || value.includes("\0")) {
      refuseValue(name, "a name or a path", value);
    }
  } else if (
    value.length > MAX_TEXT ||
    value.split("{dir}").length - 1 > MAX_PLACEHOLDERS
  ) {
    const limits = "at most 10,000 characters, with {dir} at most 10 times";
    refuseValue(name, limits, value);
  }
}

export function refuseValue(
  name: string,
  expected: string,
  value: unknown,
): never {
  const shown = escapeForTerminal(formatValue(value).slice(0, 80));
  throw new UsageError(`${name} must be ${expected}, not ${shown}`);
}

function formatValue(value: unknown): string {
  return typeof value === "number"
    ? String(value)
    : JSON.stringify(value) ?? "undefined";
}

/** Returns `value` if it is among the choices, and throws otherwise. */
export function checkChoice<T extends string>(
  name: string,
  value: string,
  choices: readonly T[],
): T {
  if (choices.includes(value as T)) return value as T;
  const advice = didYouMean(value, choices);
  const expected = `one of ${choices.join(", ")}`;
  throw new UsageError(
    `${name} must be ${expected}, not ${quote(value)}${advice}`,
  );
}
