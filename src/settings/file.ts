// Reads one skillcat.json, and refuses what it does not understand.
import { dirname } from "../host/paths.ts";
import { stat } from "../host/read.ts";
import { reasonOf } from "../host/runtime.ts";
import { readWhole } from "../skills/read.ts";
import { nearest } from "../text/did_you_mean.ts";
import { quote } from "../text/escape.ts";
import { readJsonc } from "../text/jsonc.ts";
import { isMapping } from "../text/mapping.ts";
import { byteLength } from "../text/size.ts";
import { flagName } from "./flags.ts";
import {
  checkGlobs,
  sections,
  SETTING_NAMES,
  type SettingName,
  settingOf,
  type Settings,
} from "./options.ts";
import { checkValue, refuse } from "./validate.ts";

export const SETTINGS_FILE = "skillcat.json";

const MAX_BYTES = 64 * 1024;

/** A settings file is wrong. The message names it. */
export class SettingsError extends RangeError {}

/** The values as they are written. Throws a {@linkcode SettingsError}. */
export function readSettings(path: string): Settings {
  try {
    checkSize(stat(path)?.size ?? 0);
    const { text, problem } = readWhole(path);
    if (problem) throw new Error(problem.message);
    return parseSettings(text, path);
  } catch (error) {
    throw new SettingsError(`${path}: ${reasonOf(error)}`, { cause: error });
  }
}

/** Throws for a text that could not be read from `path`. */
export function parseSettings(text: string, path: string): Settings {
  checkSize(byteLength(text));
  const settings: Settings = Object.fromEntries(entriesOf(readJsonc(text), ""));
  checkGlobs(settings, dirname(path));
  return settings;
}

function checkSize(bytes: number): void {
  if (bytes > MAX_BYTES) {
    throw new Error("The file is over the limit of 64 KiB");
  }
}

function entriesOf(data: unknown, section: string): [SettingName, unknown][] {
  if (!isMapping(data)) {
    refuse(section ? quote(section) : "The settings", "an object", data);
  }
  return Object.entries(data).flatMap(([own, value]) => {
    const key = section ? `${section}.${own}` : own;
    if (key === "$schema") return [];
    if (sections().includes(key)) return entriesOf(value, key);
    const name = SETTING_NAMES.find((name) => settingOf(name).key === key);
    if (!name) throw new Error(`Unknown key ${quote(key)}${keyAdvice(own)}`);
    checkValue(quote(key), settingOf(name), value, "file");
    return [[name, value]];
  });
}

/** A key may be mistyped, at the wrong level, or written as its flag. */
function keyAdvice(typed: string): string {
  const keys = new Map(sections().map((key) => [key, key]));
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
    : `. The keys are ${
      SETTING_NAMES.map((name) => settingOf(name).key).join(", ")
    }`;
}
