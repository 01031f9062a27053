// The one table of settings. It gives the flags, the keys of skillcat.json,
// --help, the validation and the JSON Schema.
import { HARNESS_NAMES } from "../harnesses/harness.ts";
import {
  type Flag,
  type Flags,
  isNumeric,
  oneOf,
  type Values,
} from "./flags.ts";

export interface Setting extends Flag {
  /** Its key in the file, where that is not its name. A dot goes one level down. */
  key?: string;
  /** The environment variable that beats the files. */
  variable?: string;
  /** It names a place that skillcat writes, so a project must keep it inside. */
  isWritten?: true;
  default?: unknown;
}

export const LEVELS = ["off", "info", "warning", "error"] as const;

export const SETTINGS = {
  dirs: {
    value: "DIR",
    repeat: true,
    variable: "SKILLS_DIR",
    help: "The project's skills directories, or globs for them",
    default: [".agents/skills", ".claude/skills"],
  },
  recursive: { help: "Look for skills up to 8 levels down", default: false },
  ignore: {
    value: "GLOB",
    repeat: true,
    help: "Leave out these paths",
    default: [],
  },
  include: {
    value: "GLOB",
    repeat: true,
    help: "Take only these names",
    default: ["*"],
  },
  exclude: {
    value: "GLOB",
    repeat: true,
    help: "Leave out these names",
    default: [],
  },
  budget: { value: "BYTES", help: "Cut the catalogue to this size" },
  lang: {
    value: ["en", "ru"],
    help: "The language of what skillcat writes for the agent",
    default: "en",
  },
  header: { value: "TEXT", help: "Replace the header; {dir} is the path" },
  findWith: {
    value: "COMMAND",
    help: "When cutting, offer this command instead of grep",
  },
  onChange: {
    help: "Send the catalogue once, and then only what is new",
    default: false,
  },
  suggest: { help: "Point at the skills that fit each prompt", default: false },
  skipNative: {
    help: "Leave out skills that the harness describes itself",
    default: false,
  },
  tickets: {
    value: "DIR",
    variable: "TICKETS_DIR",
    isWritten: true,
    help: "The tickets folder. Default: beside the skills",
  },
  strict: {
    key: "lint.strict",
    help: "Hold skills to the specification; fail on warnings",
    default: false,
  },
  harness: {
    key: "lint.harnesses",
    value: HARNESS_NAMES,
    repeat: true,
    help: "Report what it would drop or cut",
    default: [],
  },
  maxWarnings: {
    key: "lint.maxWarnings",
    value: "N",
    help: "Fail on more warnings than this",
  },
  baseline: {
    key: "lint.baseline",
    value: "FILE",
    isWritten: true,
    help: "Report only the findings that are not in this file",
  },
  severities: {
    key: "lint.severities",
    flag: "rule",
    value: LEVELS,
    repeat: true,
    pairs: true,
    help: "Set a rule's level",
    default: {},
  },
} as const satisfies Record<string, Setting>;

export type Settings = Values<typeof SETTINGS>;
export type SettingName = keyof Settings;

export const SETTING_NAMES = Object.keys(SETTINGS) as SettingName[];

export function settingOf(name: SettingName): Setting & { key: string } {
  return { key: name, ...SETTINGS[name] };
}

/** The flags for some settings, with the one that shuts the files out. */
export function flagsFor<Name extends SettingName>(
  ...names: Name[]
): Pick<typeof SETTINGS, Name> & typeof USE_FILES {
  const flags = Object.fromEntries(names.map((name) => [name, SETTINGS[name]]));
  return { ...flags as Pick<typeof SETTINGS, Name>, ...USE_FILES };
}

const USE_FILES = {
  settings: {
    isOn: true,
    help: "Ignore skillcat.json, the project's and yours",
  },
} as const;

export const SCAN_FLAGS = flagsFor("recursive", "ignore", "include", "exclude");

export const RENDER_FLAGS = {
  format: { value: ["text", "xml", "json"], help: "Default: text" },
  prompt: { value: "TEXT", help: "When cutting, keep the skills that fit it" },
  ...flagsFor("budget", "lang", "header", "findWith"),
  ...SCAN_FLAGS,
} as const;

/** Throws a `RangeError` for a choice or a number from a script that cannot work. */
export function checkOptions(options: object, flags: Flags = SETTINGS): void {
  for (const [name, given] of Object.entries(options)) {
    const flag = Object.hasOwn(flags, name) && flags[name];
    if (!flag || given === undefined || given === null) continue;
    for (const value of flag.pairs ? Object.values(given) : [given].flat()) {
      if (typeof flag.value === "object") {
        oneOf(name, String(value), flag.value);
      } else if (isNumeric(flag) && !(value >= 0)) {
        throw new RangeError(
          `${name} must be a number from 0 on, not ${value}`,
        );
      }
    }
  }
}
