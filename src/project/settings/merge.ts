// Merges the settings: a flag, the environment, the project's file, the user's.
import { absolute, DELIMITER, dirname, resolve } from "../../host/paths.ts";
import { envIfAllowed, HOME } from "../../host/process.ts";
import { followLinks, tryStat } from "../../host/read.ts";
import { WriteGuard } from "../../skills/write_guard.ts";
import { quote } from "../../text/escape.ts";
import { isMapping } from "../../text/mapping.ts";
import { readSettings, SETTINGS_FILE, type SettingsFault } from "./file.ts";
import {
  type Setting,
  SETTING_NAMES,
  type SettingName,
  settingOf,
  SETTINGS,
  type Settings,
} from "./options.ts";

/** Where a value came from. */
export interface Source {
  kind: "option" | "variable" | "project" | "user";
  /** The variable's name or the file's path. */
  name: string;
  /** The folder in which its relative paths start. */
  base: string;
}

export interface Resolved {
  settings: Settings;
  sources: Partial<Record<SettingName, Source>>;
}

export type Layer = [Source, Settings];

/** The first layer that has a key gives it. Levels of rules add up. */
export function merge(layers: Layer[]): Resolved {
  const settings: Record<string, unknown> = {};
  const sources: Resolved["sources"] = {};
  for (const [source, values] of layers.toReversed()) {
    for (const name of SETTING_NAMES) {
      const value = values[name];
      if (value === undefined || value === null) continue;
      const isPairs = settingOf(name).pairs && isMapping(value);
      settings[name] = isPairs
        ? { ...settings[name] as object, ...value }
        : value;
      sources[name] = source;
    }
  }
  return { settings, sources };
}

export function variableLayers(base: string): Layer[] {
  return SETTING_NAMES.flatMap((option): Layer[] => {
    const { variable: name, repeat } = SETTINGS[option] as Setting;
    const text = name && envIfAllowed(name);
    if (!text) return [];
    const value = repeat ? text.split(DELIMITER).filter(Boolean) : text;
    return value.length > 0
      ? [[{ kind: "variable", name, base }, { [option]: value }]]
      : [];
  });
}

export function userSettingsPath(): string | undefined {
  const folder = envIfAllowed("XDG_CONFIG_HOME") ??
    (envIfAllowed(HOME) && "~/.config");
  return folder && resolve(absolute(folder), "skillcat", SETTINGS_FILE);
}

/** Each fault goes to `onBroken`. If that returns, the key or the file counts as absent. */
export function fileLayers(
  { file, root }: { file?: string; root: string },
  onBroken: (fault: SettingsFault) => void,
): Layer[] {
  const user = userSettingsPath();
  const files = [["project", file], [
    "user",
    user && user !== file && tryStat(user) && user,
  ]] as const;
  return files.flatMap(([kind, name]): Layer[] => {
    if (!name) return [];
    const { settings, faults } = readSettings(name, (values) => {
      if (kind === "project") checkConfined(values, root);
    });
    for (const fault of faults) onBroken(fault);
    if (faults.some(({ spoils }) => spoils === "file")) return [];
    return [[{ kind, name, base: dirname(name) }, settings]];
  });
}

/** A cloned project is untrusted, so its settings may not send writes outside it. */
function checkConfined(values: Settings, root: string): void {
  for (const name of SETTING_NAMES) {
    const { isWritten, key } = settingOf(name);
    const value = isWritten && values[name];
    if (typeof value !== "string" || staysInside(root, value)) continue;
    const real = value.startsWith("~")
      ? value
      : followLinks(resolve(root, value));
    throw new Error(
      `"${key}" must stay inside the project, and ${
        quote(value)
      } leads out of it, to ${real}. To use that, take the key out and pass --${name}`,
    );
  }
}

/** Whether a write to a path, absolute or from `root`, stays below `root`. */
export function staysInside(root: string, path: string): boolean {
  return !path.startsWith("~") &&
    new WriteGuard({ confined: [root] }).allows(resolve(root, path));
}
