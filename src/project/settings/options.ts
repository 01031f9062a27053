// The table of settings. The flags, the keys of skillcat.json, --help, the
// validation and the JSON Schema all come from it.
import { HARNESS_NAMES } from "../../harnesses/harness.ts";
import { absolute } from "../../host/paths.ts";
import { pathGlobProblem } from "../../skills/path_globs.ts";
import type { Triggers } from "../../skills/triggers.ts";
import { globProblem } from "../../text/glob.ts";
import type { Flag, Flags, FlagValues } from "./flags.ts";
import { checkTriggers } from "./triggers.ts";
import { checkValue, UsageError } from "./validate.ts";

export interface Setting extends Flag {
  /** Its key in the file, where that is not its name. A dot goes one level down. */
  key?: string;
  /** The environment variable that overrides the files. */
  variable?: string;
  /** Skillcat writes to this path, so a project's file may not point it outside the project. */
  isWritten?: true;
  default?: unknown;
}

export const RULE_LEVELS = ["off", "info", "warning", "error"] as const;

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
    help: "Take only the skills with these names",
    default: ["*"],
  },
  exclude: {
    value: "GLOB",
    repeat: true,
    help: "Leave out the skills with these names",
    default: [],
  },
  budget: { value: "BYTES", help: "Shorten the catalogue to this size" },
  lang: {
    value: ["en", "ru"],
    help: "The language of what skillcat writes for the agent",
    default: "en",
  },
  header: { value: "TEXT", help: "Replace the header; {dir} is the path" },
  findWith: {
    value: "COMMAND",
    help: "When shortening, mention this command instead of grep",
  },
  onChange: {
    help: "Send the catalogue once, and then only what is new",
    default: false,
  },
  suggest: {
    help: "Point at the skills that match each prompt",
    default: false,
  },
  guess: {
    value: ["all", "unseen", "none"],
    help: "Which skills may be suggested without a trigger",
    default: "unseen",
  },
  triggers: {
    pairs: true,
    check: checkTriggers,
    help: "The phrases, files and commands that trigger each skill",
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
    help: "Report what this harness would drop or cut",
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
    value: RULE_LEVELS,
    repeat: true,
    pairs: true,
    help: "Set a rule's level",
    default: {},
  },
} as const satisfies Record<string, Setting>;

export type Settings = Omit<FlagValues<typeof SETTINGS>, "triggers"> & {
  triggers?: Record<string, Triggers>;
};
export type SettingName = keyof Settings;

export const SETTING_NAMES = Object.keys(SETTINGS) as SettingName[];

/** A row of the table, with its `key` filled in. */
export function getSetting(name: SettingName): Setting & { key: string } {
  return { key: name, ...SETTINGS[name] };
}

/** The keys that hold other keys, such as `lint`. */
export function settingSections(): string[] {
  const keys = SETTING_NAMES.map((name) => getSetting(name).key);
  return [...new Set(keys.flatMap((key) => key.split(".").slice(0, -1)))];
}

/** The flags for some settings, and `--no-settings`. */
export function pickSettingFlags<Name extends SettingName>(
  ...names: Name[]
): Pick<typeof SETTINGS, Name> & typeof NO_SETTINGS_FLAG {
  const flags = Object.fromEntries(names.map((name) => [name, SETTINGS[name]]));
  return { ...flags as Pick<typeof SETTINGS, Name>, ...NO_SETTINGS_FLAG };
}

const NO_SETTINGS_FLAG = {
  settings: {
    isOn: true,
    help: "Ignore skillcat.json, the project's and yours",
  },
} as const;

export const SCAN_FLAGS = pickSettingFlags(
  "recursive",
  "ignore",
  "include",
  "exclude",
);

export const RENDER_FLAGS = {
  format: { value: ["text", "xml", "json"], help: "Default: text" },
  prompt: {
    value: "TEXT",
    help: "When shortening, keep the skills that match this",
  },
  ...pickSettingFlags("budget", "lang", "header", "findWith"),
  ...SCAN_FLAGS,
} as const;

/** Throws for globs that are malformed or over a limit. Relative paths start in `from`. */
export function checkGlobs(settings: Settings, from?: string): void {
  for (const name of ["dirs", "ignore", "include", "exclude"] as const) {
    const globs = settings[name];
    if (!globs?.length) continue;
    const problem = name === "dirs" || name === "ignore"
      ? pathGlobProblem(globs, absolute(".", from))
      : globProblem(globs);
    if (problem) throw new UsageError(`"${name}" cannot have ${problem}`);
  }
}

/** Throws a `RangeError` for an invalid choice, number or glob that a script passes. */
export function checkOptions(options: object, flags: Flags = SETTINGS): void {
  // Directories that are given by name are not globs.
  const given: Settings & { cwd?: string } = options;
  const { ignore, include, exclude, cwd } = given;
  checkGlobs({ ignore, include, exclude }, cwd);
  for (const [name, value] of Object.entries(options)) {
    const isGiven = value !== undefined && value !== null;
    if (isGiven && Object.hasOwn(flags, name)) {
      checkValue(name, flags[name], value, "script");
    }
  }
}
