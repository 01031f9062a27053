// Reads one skillcat.json, and names what it does not understand.
import { dirname } from "../../host/paths.ts";
import { stat } from "../../host/read.ts";
import { errorReason } from "../../host/runtime.ts";
import { readWhole } from "../../skills/read.ts";
import { nearest } from "../../text/did_you_mean.ts";
import { quote } from "../../text/escape.ts";
import { readJsonc } from "../../text/jsonc.ts";
import { isMapping } from "../../text/mapping.ts";
import { byteLength } from "../../text/size.ts";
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

/** Room for the triggers of 1,000 skills, in two languages. */
const MAX_BYTES = 2 * 1024 * 1024;
/** Of any other key. Each item of `dirs`, for one, costs a look at the disk. */
const MAX_VALUE_BYTES = 64 * 1024;
/** Each fault costs a search for advice, and a hook must not stall. */
const MAX_FAULTS = 20;

/** A settings file is wrong. The message names it. */
export class SettingsError extends RangeError {}

export interface SettingsFault {
  /** It names the file, and any key. */
  message: string;
  /** What cannot be used because of it. */
  spoils: "key" | "file";
}

/**
 * The values that can be used, as they are written, with a fault for each
 * that cannot. `checkMore` throws for values that this file may not have.
 */
export function readSettings(
  path: string,
  checkMore?: (settings: Settings) => void,
): { settings: Settings; faults: SettingsFault[] } {
  const faults: SettingsFault[] = [];
  function check(data: unknown): Settings {
    const settings = toSettings(data, path);
    checkMore?.(settings);
    return settings;
  }
  function onFault(error: unknown): void {
    faults.push({ message: `${path}: ${errorReason(error)}`, spoils: "key" });
    if (faults.length < MAX_FAULTS) return;
    throw new Error(`The file has ${MAX_FAULTS} faults or more`);
  }

  try {
    if ((stat(path)?.size ?? 0) > MAX_BYTES) {
      throw new Error("The file is over the limit of 2 MiB");
    }
    const { text, problem } = readWhole(path);
    if (problem) throw new Error(problem.message);
    const data = readJsonc(text);
    try {
      return { settings: check(data), faults };
    } catch (error) {
      if (!isMapping(data)) throw error;
      return { settings: check(validKeys(data, check, onFault)), faults };
    }
  } catch (error) {
    faults.push({ message: `${path}: ${errorReason(error)}`, spoils: "file" });
    return { settings: {}, faults };
  }
}

/** A mapping without the keys, at any depth, that `check` refuses when it gets each alone. */
function validKeys(
  data: Record<string, unknown>,
  check: (data: unknown) => void,
  onFault: (fault: unknown) => void,
): Record<string, unknown> {
  const valid = Object.entries(data).flatMap(([key, value]) => {
    const checkAlone = (part: unknown) => check({ [key]: part });
    const hasFaultInside = isMapping(value) && faultOf(checkAlone, value) &&
      !faultOf(checkAlone, {});
    const rest = hasFaultInside ? validKeys(value, checkAlone, onFault) : value;
    const fault = faultOf(checkAlone, rest);
    if (fault) onFault(fault);
    return fault ? [] : [[key, rest]];
  });
  return Object.fromEntries(valid);
}

function faultOf(check: (data: unknown) => void, data: unknown): unknown {
  try {
    check(data);
  } catch (error) {
    return error;
  }
}

function toSettings(data: unknown, path: string): Settings {
  const settings: Settings = Object.fromEntries(entriesOf(data, ""));
  checkGlobs(settings, dirname(path));
  return settings;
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
    const isLimited = name !== "triggers";
    if (isLimited && byteLength(JSON.stringify(value)) > MAX_VALUE_BYTES) {
      throw new Error(`${quote(key)} is over the limit of 64 KiB`);
    }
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
