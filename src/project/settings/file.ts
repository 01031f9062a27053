// Reads one skillcat.json, and reports what is wrong in it.
import { dirname, resolve } from "../../host/paths.ts";
import { followLinks, stat } from "../../host/read.ts";
import { errorReason } from "../../host/runtime.ts";
import { tryReadTextFile } from "../../skills/read.ts";
import { WriteGuard } from "../../skills/write_guard.ts";
import { isMapping, readJsonc } from "../../text/data.ts";
import { findClosestName } from "../../text/did_you_mean.ts";
import { quote } from "../../text/escape.ts";
import { byteLength } from "../../text/size.ts";
import { flagName } from "./flags.ts";
import {
  checkGlobs,
  getSetting,
  SETTING_NAMES,
  type SettingName,
  type Settings,
  settingSections,
} from "./options.ts";
import { checkTriggerTotals } from "./triggers.ts";
import { checkValue, refuseValue } from "./validate.ts";

export const SETTINGS_FILE = "skillcat.json";

/** Room for the triggers of 1,000 skills, in two languages. */
const MAX_SETTINGS_BYTES = 2 * 1024 * 1024;
/** The limit for any key but `triggers`. Each item of `dirs`, for example, costs a disk access. */
const MAX_VALUE_BYTES = 64 * 1024;
/** Each fault costs a search for a similar key, and a hook must stay fast. */
const MAX_FAULTS = 20;

/** A settings file is wrong. The message names it. */
export class SettingsError extends RangeError {}

export interface SettingsFault {
  /** Names the file and, if the fault is in one key, that key. */
  message: string;
  /** What cannot be used because of it. */
  scope: "key" | "file";
}

/**
 * Returns the valid values, and a fault for each of the others. There are no `settings`
 * when the whole file is unusable. With `confineTo`, a setting that would send
 * writes out of that folder is a fault.
 */
export function readSettings(
  path: string,
  confineTo?: string,
): { settings?: Settings; faults: SettingsFault[] } {
  const faults: SettingsFault[] = [];
  function toSettings(data: unknown): Settings {
    const settings: Settings = Object.fromEntries(readSection(data, ""));
    checkGlobs(settings, dirname(path));
    checkTriggerTotals(settings.triggers);
    if (confineTo) checkConfined(settings, confineTo);
    return settings;
  }
  function onFault(error: unknown): void {
    faults.push({ message: `${path}: ${errorReason(error)}`, scope: "key" });
    if (faults.length < MAX_FAULTS) return;
    throw new Error(`The file has ${MAX_FAULTS} faults or more`);
  }

  try {
    if ((stat(path)?.size ?? 0) > MAX_SETTINGS_BYTES) {
      throw new Error("The file is over the limit of 2 MiB");
    }
    const { text, problem } = tryReadTextFile(path);
    if (problem) throw new Error(problem.message);
    const data = readJsonc(text);
    try {
      return { settings: toSettings(data), faults };
    } catch (error) {
      if (!isMapping(data)) throw error;
      const valid = dropInvalidKeys(data, toSettings, onFault);
      return { settings: toSettings(valid), faults };
    }
  } catch (error) {
    faults.push({ message: `${path}: ${errorReason(error)}`, scope: "file" });
    return { faults };
  }
}

/** Gives `check` each key alone, at any depth, and drops those for which it throws. */
function dropInvalidKeys(
  data: Record<string, unknown>,
  check: (data: unknown) => void,
  onFault: (error: unknown) => void,
): Record<string, unknown> {
  const valid = Object.entries(data).flatMap(([key, value]) => {
    const checkAlone = (part: unknown) => check({ [key]: part });
    const hasFaultInside = isMapping(value) && catchError(checkAlone, value) &&
      !catchError(checkAlone, {});
    const rest = hasFaultInside
      ? dropInvalidKeys(value, checkAlone, onFault)
      : value;
    const error = catchError(checkAlone, rest);
    if (error) onFault(error);
    return error ? [] : [[key, rest]];
  });
  return Object.fromEntries(valid);
}

function catchError(check: (data: unknown) => void, data: unknown): unknown {
  try {
    check(data);
  } catch (error) {
    return error;
  }
}

/** Checks the keys of a section such as `lint`, or of the whole file when that is `""`. */
function readSection(data: unknown, section: string): [SettingName, unknown][] {
  if (!isMapping(data)) {
    refuseValue(section ? quote(section) : "The settings", "an object", data);
  }
  return Object.entries(data).flatMap(([own, value]) => {
    const key = section ? `${section}.${own}` : own;
    if (key === "$schema") return [];
    if (settingSections().includes(key)) return readSection(value, key);
    const name = SETTING_NAMES.find((name) => getSetting(name).key === key);
    if (!name) throw new Error(`Unknown key ${quote(key)}${keyAdvice(own)}`);
    const isLimited = name !== "triggers";
    if (isLimited && byteLength(JSON.stringify(value)) > MAX_VALUE_BYTES) {
      throw new Error(`${quote(key)} is over the limit of 64 KiB`);
    }
    checkValue(quote(key), getSetting(name), value, "file");
    return [[name, value]];
  });
}

/** Suggests the key that was meant. It may be mistyped, at the wrong level, or written as its flag. */
function keyAdvice(typed: string): string {
  const keyBySpelling = new Map(settingSections().map((key) => [key, key]));
  for (const name of SETTING_NAMES) {
    const setting = getSetting(name);
    const lastPart = setting.key.split(".").at(-1)!;
    keyBySpelling.set(lastPart.toLowerCase(), setting.key);
    keyBySpelling.set(flagName(name, setting), setting.key);
  }
  const spelling = findClosestName(typed, [...keyBySpelling.keys()]);
  if (spelling) return `. Did you mean ${quote(keyBySpelling.get(spelling)!)}?`;
  const keys = SETTING_NAMES.map((name) => getSetting(name).key);
  return `. The keys are ${keys.join(", ")}`;
}

/** A cloned project is untrusted, so its settings may not send writes outside it. */
function checkConfined(values: Settings, root: string): void {
  for (const name of SETTING_NAMES) {
    const { isWritten, key } = getSetting(name);
    const value = isWritten && values[name];
    if (typeof value !== "string" || staysInside(root, value)) continue;
    const real = value.startsWith("~")
      ? value
      : followLinks(resolve(root, value));
    throw new Error(
      `"${key}" must stay inside the project, but ${
        quote(value)
      } leads out of it, to ${real}. ` +
        `To use that path, remove the key and pass --${name}`,
    );
  }
}

/** Whether a write to a path, absolute or from `root`, stays below `root`. */
export function staysInside(root: string, path: string): boolean {
  return !path.startsWith("~") &&
    new WriteGuard({ confined: [root] }).allows(resolve(root, path));
}
