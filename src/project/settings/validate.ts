// Checks a value against its row in a table of options, wherever it comes from.
import { didYouMean } from "../../text/did_you_mean.ts";
import { printable, quote } from "../../text/escape.ts";
import { isMapping } from "../../text/mapping.ts";

/** The command line, or an option, is wrong. */
export class UsageError extends RangeError {}

/** What an option takes. With no `value` it is a switch. */
export interface Shape {
  /** The value's name in help (`N` and `BYTES` are numbers), or its choices. */
  value?: string | readonly string[];
  repeat?: true;
  /** Each value is `ID=CHOICE`, and together they are one mapping. */
  pairs?: true;
  /** Checks an item that is no switch, text, number or choice. */
  check?(name: string, item: unknown): void;
}

export function isNumeric({ value }: Shape): boolean {
  return value === "N" || value === "BYTES";
}

export function isPath({ value }: Shape): boolean {
  return value === "DIR" || value === "FILE" || value === "GLOB";
}

/** Of `header` and `findWith` in a file. A header is written once for each directory. */
const MAX_TEXT = 10_000;
const MAX_PLACEHOLDERS = 10;

/** Only a file's values need their types checked, and their sizes, as it may be untrusted. */
type Origin = "flag" | "script" | "file";

/** Throws a {@linkcode UsageError} that calls the option `name`. */
export function checkValue(
  name: string,
  shape: Shape,
  value: unknown,
  origin: Origin,
): void {
  if (shape.pairs) {
    if (origin === "file" && !isMapping(value)) {
      refuse(name, "an object", value);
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
    refuse(name, `a list${example}`, value);
  } else checkItem(name, shape, value, origin);
}

function checkItem(
  name: string,
  shape: Shape,
  value: unknown,
  origin: Origin,
): void {
  if (shape.check) return shape.check(name, value);
  if (typeof shape.value === "object") {
    oneOf(name, typeof value === "string" ? value : show(value), shape.value);
    return;
  }
  const expected = isNumeric(shape)
    ? numberExpected(value, origin)
    : origin === "file" && typeExpected(shape, value);
  if (expected) refuse(name, expected, value);
}

/**
 * What a wrong number should have been. A script may compute a fraction, or
 * pass `Infinity`.
 */
function numberExpected(value: unknown, origin: Origin): string | undefined {
  if (origin === "script") {
    return Number(value) >= 0 ? undefined : "a number from 0 on";
  }
  if (!Number.isInteger(value) || Number(value) < 0) return "a whole number";
}

/** What a wrong switch or text should have been. */
function typeExpected(shape: Shape, value: unknown): string | undefined {
  if (!shape.value) {
    return typeof value === "boolean" ? undefined : "true or false";
  }
  if (typeof value !== "string") return "text";
  if (isPath(shape)) {
    return value && !value.includes("\0") ? undefined : "a name or a path";
  }
  if (
    value.length > MAX_TEXT ||
    value.split("{dir}").length - 1 > MAX_PLACEHOLDERS
  ) {
    return "at most 10,000 characters, with {dir} at most 10 times";
  }
}

export function refuse(name: string, expected: string, value: unknown): never {
  throw new UsageError(
    `${name} must be ${expected}, not ${printable(show(value).slice(0, 80))}`,
  );
}

function show(value: unknown): string {
  return typeof value === "number"
    ? String(value)
    : JSON.stringify(value) ?? "undefined";
}

/** Returns `value` if it is among the choices, and refuses it otherwise. */
export function oneOf<T extends string>(
  name: string,
  value: string,
  choices: readonly T[],
): T {
  if (choices.includes(value as T)) return value as T;
  const advice = didYouMean(value, choices);
  throw new UsageError(
    `${name} must be one of ${choices.join(", ")}, not ${
      quote(value)
    }${advice}`,
  );
}
