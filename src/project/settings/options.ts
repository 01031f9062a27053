// The one table of settings. It gives the flags, the keys of skillcat.json,
// --help, the validation and the JSON Schema.
import { HARNESS_NAMES } from "../../harnesses/harness.ts";
import { absolute } from "../../host/paths.ts";
import { pathGlobProblem } from "../../skills/path_globs.ts";
import {
  TRIGGER_KINDS,
  type Triggers,
  writtenLength,
} from "../../skills/triggers.ts";
import { globProblem } from "../../text/glob.ts";
import type { Flag, Flags, Values } from "./flags.ts";
import { checkTriggers } from "./triggers.ts";
import { checkValue, UsageError } from "./validate.ts";

export interface Setting extends Flag {
  /** Its key in the file, where that is not its name. A dot goes one level down. */
  key?: string;
  /** The environment variable that beats the files. */
  variable?: string;
  /** Skillcat writes to this path, so a project's file may not point it outside the project. */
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
  guess: {
    value: ["all", "unseen", "none"],
    help: "Which skills may be suggested on a guess",
    default: "unseen",
  },
  triggers: {
    pairs: true,
    check: checkTriggers,
    help: "The phrases, files and commands that make each skill due",
    default: {},
  },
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

export type Settings = Omit<Values<typeof SETTINGS>, "triggers"> & {
  triggers?: Record<string, Triggers>;
};
export type SettingName = keyof Settings;

export const SETTING_NAMES = Object.keys(SETTINGS) as SettingName[];

export function settingOf(name: SettingName): Setting & { key: string } {
  return { key: name, ...SETTINGS[name] };
}

/** The keys that hold other keys, such as `lint`. */
export function sections(): string[] {
  const keys = SETTING_NAMES.map((name) => settingOf(name).key);
  return [...new Set(keys.flatMap((key) => key.split(".").slice(0, -1)))];
}

/** The flags for some settings, and `--no-settings`. */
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

/** Refuses globs that are malformed, and globs or triggers that are past a limit. Paths start in `from`. */
export function checkGlobs(settings: Settings, from?: string): void {
  for (const name of ["dirs", "ignore", "include", "exclude"] as const) {
    const globs = settings[name];
    if (!globs?.length) continue;
    const problem = name === "dirs" || name === "ignore"
      ? pathGlobProblem(globs, absolute(".", from))
      : globProblem(globs);
    if (problem) throw new UsageError(`"${name}" cannot have ${problem}`);
  }
  const entries = Object.values(settings.triggers ?? {});
  if (writtenLength(entries.flatMap(({ files }) => files ?? [])) > 2 ** 18) {
    throw new UsageError(
      '"triggers" cannot have globs of over 256 KiB, counting each once for each of its alternatives',
    );
  }
  const triggers = entries.flatMap((entry) =>
    TRIGGER_KINDS.flatMap((kind) => entry[kind] ?? [])
  );
  if (entries.length > 10_000 || triggers.length > 50_000) {
    throw new UsageError(
      '"triggers" cannot have over 10,000 skills or 50,000 triggers',
    );
  }
}

/** Throws a `RangeError` for a choice, a number or a glob from a script that cannot work. */
export function checkOptions(options: object, flags: Flags = SETTINGS): void {
  // Directories that are given by name are not globs.
  const { ignore, include, exclude, cwd } = options as Settings & {
    cwd?: string;
  };
  checkGlobs({ ignore, include, exclude }, cwd);
  for (const [name, value] of Object.entries(options)) {
    const isGiven = value !== undefined && value !== null;
    if (isGiven && Object.hasOwn(flags, name)) {
      checkValue(name, flags[name], value, "script");
    }
  }
}
