// Reads one skillcat.json, and refuses what it does not understand.
import { stat } from "../host/read.ts";
import { reasonOf } from "../host/runtime.ts";
import { readWhole } from "../skills/read.ts";
import { nearest } from "../text/did_you_mean.ts";
import { printable, quote } from "../text/escape.ts";
import { readJsonc } from "../text/jsonc.ts";
import { isMapping } from "../text/mapping.ts";
import { flagName, isNumeric, oneOf } from "./flags.ts";
import {
  type Setting,
  SETTING_NAMES,
  type SettingName,
  settingOf,
  type Settings,
} from "./options.ts";

export const SETTINGS_FILE = "skillcat.json";

const MAX_BYTES = 64 * 1024;
/** The time to match a glob grows with the power of this. */
const MAX_WILDCARDS = 6;

/** A settings file is wrong. The message names it. */
export class SettingsError extends RangeError {}

/** The values as they are written. Throws a {@linkcode SettingsError}. */
export function readSettings(path: string): Settings {
  try {
    if ((stat(path)?.size ?? 0) > MAX_BYTES) {
      throw new Error("The file is over the limit of 64 KiB");
    }
    const { text, problem } = readWhole(path);
    if (problem) throw new Error(problem.message);
    return Object.fromEntries(entriesOf(readJsonc(text), ""));
  } catch (error) {
    throw new SettingsError(`${path}: ${reasonOf(error)}`, { cause: error });
  }
}

function entriesOf(data: unknown, section: string): [SettingName, unknown][] {
  expect(
    isMapping(data),
    section ? quote(section) : "The settings",
    "an object",
    data,
  );
  return Object.entries(data as object).flatMap(([own, value]) => {
    const key = section ? `${section}.${own}` : own;
    if (key === "$schema") return [];
    if (key === "lint") return entriesOf(value, key);
    const name = SETTING_NAMES.find((name) => settingOf(name).key === key);
    if (!name) throw new Error(`Unknown key ${quote(key)}${keyAdvice(own)}`);
    check(quote(key), settingOf(name), value);
    return [[name, value]];
  });
}

/** A key may be mistyped, at the wrong level, or written as its flag. */
function keyAdvice(typed: string): string {
  const keys = new Map([["lint", "lint"]]);
  for (const name of SETTING_NAMES) {
    const setting = settingOf(name);
    for (
      const word of [setting.key.split(".").at(-1)!, flagName(name, setting)]
    ) {
      keys.set(word.toLowerCase(), setting.key);
    }
  }
  const word = nearest(typed, [...keys.keys()]);
  return word
    ? `. Did you mean ${quote(keys.get(word)!)}?`
    : `. The keys are ${[...new Set(keys.values())].slice(1).join(", ")}`;
}

function check(key: string, setting: Setting, value: unknown): void {
  if (setting.pairs) {
    expect(isMapping(value), key, "an object", value);
    for (const [id, item] of Object.entries(value as object)) {
      checkItem(`${quote(id)} under ${key}`, setting, item);
    }
  } else if (setting.repeat) {
    const example = typeof value === "string"
      ? `, such as [${quote(value)}]`
      : "";
    expect(Array.isArray(value), key, `a list${example}`, value);
    for (const item of value as unknown[]) {
      checkItem(`Each of ${key}`, setting, item);
    }
  } else checkItem(key, setting, value);
}

function checkItem(key: string, setting: Setting, value: unknown): void {
  if (!setting.value) {
    return expect(typeof value === "boolean", key, "true or false", value);
  }
  if (isNumeric(setting)) {
    return expect(
      Number.isInteger(value) && Number(value) >= 0,
      key,
      "a whole number",
      value,
    );
  }
  if (typeof setting.value === "object") {
    return void oneOf(
      key,
      typeof value === "string" ? value : JSON.stringify(value),
      setting.value,
    );
  }
  expect(typeof value === "string", key, "text", value);
  const text = String(value);
  if (["DIR", "FILE", "GLOB"].includes(setting.value)) {
    expect(text !== "" && !text.includes("\0"), key, "a name or a path", value);
    const wildcards = text.match(/\*+|[+@!]\(/g)?.length ?? 0;
    expect(
      wildcards <= MAX_WILDCARDS,
      key,
      `a glob with at most ${MAX_WILDCARDS} wildcards`,
      value,
    );
  }
}

function expect(
  isRight: boolean,
  key: string,
  kind: string,
  value: unknown,
): void {
  if (isRight) return;
  throw new Error(
    `${key} must be ${kind}, not ${
      printable(JSON.stringify(value).slice(0, 80))
    }`,
  );
}
