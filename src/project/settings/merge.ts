// Merges the settings from flags, the environment, the project's file and the user's.
import { absolute, DELIMITER, dirname, resolve } from "../../host/paths.ts";
import { envIfAllowed, HOME } from "../../host/process.ts";
import { tryStat } from "../../host/read.ts";
import { isMapping } from "../../text/data.ts";
import {
  readSettings,
  SETTINGS_FILE,
  SettingsError,
  type SettingsFault,
} from "./file.ts";
import {
  getSetting,
  SETTING_NAMES,
  type SettingName,
  type Settings,
} from "./options.ts";

/** Where a value came from. */
interface SettingSource {
  kind: "option" | "variable" | "project" | "user";
  /** The variable's name or the file's path. */
  name: string;
  /** The folder in which its relative paths start. */
  base: string;
}

export interface SettingsLayer {
  source: SettingSource;
  values: Settings;
}

export interface MergedSettings {
  settings: Settings;
  sources: Partial<Record<SettingName, SettingSource>>;
}

/** The first layer that has a setting wins. Mappings are merged key by key. */
export function mergeLayers(layers: SettingsLayer[]): MergedSettings {
  const settings: Record<string, unknown> = {};
  const sources: MergedSettings["sources"] = {};
  for (const { source, values } of layers.toReversed()) {
    for (const name of SETTING_NAMES) {
      const value = values[name];
      if (value === undefined || value === null) continue;
      settings[name] = getSetting(name).pairs && isMapping(value)
        ? { ...settings[name] as object, ...value }
        : value;
      sources[name] = source;
    }
  }
  return { settings, sources };
}

export function readVariableLayers(base: string): SettingsLayer[] {
  return SETTING_NAMES.flatMap((option) => {
    const { variable: name, repeat } = getSetting(option);
    const text = name && envIfAllowed(name);
    if (!text) return [];
    const value = repeat ? text.split(DELIMITER).filter(Boolean) : text;
    if (value.length === 0) return [];
    const source = { kind: "variable", name, base } as const;
    return { source, values: { [option]: value } };
  });
}

export function userSettingsPath(): string | undefined {
  const folder = envIfAllowed("XDG_CONFIG_HOME") ??
    (envIfAllowed(HOME) && "~/.config");
  return folder && resolve(absolute(folder), "skillcat", SETTINGS_FILE);
}

/**
 * Reads the project's file and the user's. Without `onBroken`, the first fault
 * throws. With it, the faulty key or file counts as absent.
 */
export function readFileLayers(
  { file, root }: { file?: string; root: string },
  onBroken?: (fault: SettingsFault) => void,
): SettingsLayer[] {
  const layers: SettingsLayer[] = [];
  function add(kind: "project" | "user", path: string, confineTo?: string) {
    const { settings, faults } = readSettings(path, confineTo);
    for (const fault of faults) {
      if (!onBroken) throw new SettingsError(fault.message);
      onBroken(fault);
    }
    const source = { kind, name: path, base: dirname(path) };
    if (settings) layers.push({ source, values: settings });
  }
  if (file) add("project", file, root);
  const user = userSettingsPath();
  if (user && user !== file && tryStat(user)) add("user", user);
  return layers;
}
