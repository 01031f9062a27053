// The facts about Claude Code.
import { getList, getString, getValue, isMapping } from "../text/data.ts";
import {
  explainIfSetTo,
  type HarnessFiles,
  type InstalledPlugin,
  readLastValue,
  readSetting,
  settingsFiles,
  skillFolderName,
  type SkillRef,
} from "./files.ts";
import {
  CLAUDE_DIR,
  CLAUDE_EVENTS,
  CLAUDE_HOME,
  type Harness,
} from "./harness.ts";

/** Its own list of skills gets this many characters with the smallest model: by default, 1% of the window. */
const LIST_BUDGET = 8000;
/** The skills that it ships take this many of those characters. */
const BUNDLED_LENGTH = 6500;

export const CLAUDE_CODE: Harness = {
  name: "claude-code",
  title: "Claude Code",
  tested: "2.1.358",
  events: CLAUDE_EVENTS,
  failureEvent: "PostToolUseFailure",
  tools: {
    Read: ["read", "file_path"],
    Write: ["edit", "file_path"],
    Edit: ["edit", "file_path"],
    MultiEdit: ["edit", "file_path"],
    NotebookEdit: ["edit", "notebook_path"],
    Bash: ["shell", "command"],
    PowerShell: ["shell", "command"],
    Skill: ["skill", "skill"],
  },
  typedSkill: /^\s*\/(\S+)/g,
  envelope: "hookSpecificOutput",
  notice: "systemMessage",
  cap: 10_000,
  capCountsUtf16: true,
  startVariable: "CLAUDE_PROJECT_DIR",
  keepsEveryInjection: true,
  compactionSignal: "start",
  compactsLate: true,
  keepsStart: true,
  readCall(payload) {
    // Cursor and Copilot CLI also run the hooks in these settings. There our text
    // would be a second copy, or would replace the first.
    const isOtherHarness = "cursor_version" in payload ||
      ("timestamp" in payload && !("transcript_path" in payload));
    return isOtherHarness ? { moment: undefined } : {};
  },
  signs: [".claude", "CLAUDE.md"],
  home: CLAUDE_HOME,
  settings: {
    project: ".claude/settings.local.json",
    user: "settings.json",
    shared: ".claude/settings.json",
    rootOnly: true,
    projectAnywhere: true,
    followsCd: true,
    shape: "groups",
    onWindows: { shell: "powershell" },
  },
  native: {
    project: [CLAUDE_DIR],
    user: ["@/skills"],
    inParents: true,
    honoursPaths: true,
    describes: true,
    personalFirst: true,
    list: {
      room: LIST_BUDGET - BUNDLED_LENGTH,
      markup: 5,
      variable: "SLASH_COMMAND_TOOL_CHAR_BUDGET",
    },
  },
  readSwitches(files) {
    const findOverride = readOverrides(files);
    const denials = readDenials(files);
    return (skill) => {
      const { value, path } = findOverride(skill) ?? {};
      const isOff = value === "off" || value === "user-invocable-only";
      if (isOff) return `"${value}" under skillOverrides in ${path}`;
      const denial = denials.find(({ rule }) => isDeniedBy(rule, skill));
      return denial &&
        `"${denial.rule}" under permissions.deny in ${denial.path}`;
    };
  },
  readListing(files) {
    const findOverride = readOverrides(files);
    const share = readClaudeSetting(files, "skillListingBudgetFraction");
    // Under a thousandth of the window, there is hardly room for one description.
    const isTiny = typeof share === "number" && share < 0.001;
    return (skill) =>
      isTiny || findOverride(skill)?.value === "name-only"
        ? "named"
        : undefined;
  },
  readListRoom(files, budget) {
    const share = readClaudeSetting(files, "skillListingBudgetFraction");
    const scale = typeof share === "number" ? share / 0.01 : 1;
    const hasBundled =
      readClaudeSetting(files, "disableBundledSkills") !== true;
    return (budget ?? scale * LIST_BUDGET) - (hasBundled ? BUNDLED_LENGTH : 0);
  },
  readPlugins,
  readBlock: (files) =>
    explainIfSetTo(true, files, claudeSettingsFiles(files), "disableAllHooks"),
  loader: {
    drops: [],
    cutsAt: 1536,
    expands: true,
    limitsInvocation: true,
    refusesTags: "claude.ai",
  },
  steps: {
    always:
      "Accept Claude Code's folder-trust dialog. Until then it runs no hook, except with -p.",
  },
};

/** A later file overrides an earlier one. */
function claudeSettingsFiles(files: HarnessFiles): string[] {
  return [
    ...settingsFiles(files, ".claude"),
    ...files.folders.map((path) => `${path}/.claude/settings.local.json`),
  ];
}

function readClaudeSetting(files: HarnessFiles, key: string): unknown {
  return readLastValue(files, claudeSettingsFiles(files), key);
}

/** It knows a skill by its folder's name. Overrides do not apply to a plugin's skills. */
function readOverrides(
  files: HarnessFiles,
): (skill: SkillRef) => { path: string; value: unknown } | undefined {
  const all = readSetting(files, claudeSettingsFiles(files), "skillOverrides");
  return (skill) => {
    if (all.length === 0 || skill.name.includes(":")) return undefined;
    const folder = skillFolderName(skill);
    return all.map(({ path, value }) => ({
      path,
      value: getValue(value, folder) ?? getValue(value, skill.name),
    })).findLast(({ value }) => value !== undefined);
  };
}

/** Reads the rules for its skill tool under `permissions.deny`. The rules of all files apply. */
function readDenials(files: HarnessFiles): { path: string; rule: string }[] {
  return claudeSettingsFiles(files).flatMap((path) =>
    getList(files.data(path, '"Skill'), "permissions", "deny").map(String)
      .filter((rule) => /^Skill(?:\(|$)/.test(rule))
      .map((rule) => ({ path, rule }))
  );
}

/** `Skill` denies every skill, `Skill(NAME)` one, and `Skill(PREFIX *)` those with that prefix. */
function isDeniedBy(rule: string, skill: SkillRef): boolean {
  const target = rule.slice("Skill(".length, -1).replace(/^\//, "");
  if (target === "" || target === "*") return true;
  const isInPlugin = skill.name.includes(":");
  const names = isInPlugin
    ? [skill.name]
    : [skill.name, skillFolderName(skill)];
  return /[ :]\*$/.test(target)
    ? names.some((name) => name.startsWith(target.slice(0, -2)))
    : names.includes(target);
}

function readPlugins(files: HarnessFiles): InstalledPlugin[] {
  const folder = `${files.home}/plugins`;
  const installed = getValue(
    files.data(`${folder}/installed_plugins.json`),
    "plugins",
  );
  if (!isMapping(installed)) return [];
  const markets = files.data(
    `${folder}/known_marketplaces.json`,
    '"directory"',
  );
  const switches = readSetting(
    files,
    claudeSettingsFiles(files),
    "enabledPlugins",
  );
  return Object.entries(installed).flatMap(([id, installs]) => {
    const [name, market] = id.split("@");
    const install = [installs].flat().findLast((install) => {
      const project = getString(install, "projectPath");
      return !project ||
        files.folders.some((path) => files.isSame(path, project));
    });
    // A plugin from a folder on this machine runs from there, not from its copy.
    const source = getString(markets, market, "source", "path");
    const inside = getString(install, "entryDeclarations", "relativeSource");
    const isLocal =
      getString(markets, market, "source", "source") === "directory";
    const path = isLocal && source && inside
      ? `${source}/${inside}`
      : getString(install, "installPath");
    if (!path) return [];
    const last = switches.findLast(({ value }) =>
      getValue(value, id) !== undefined
    );
    const where = last?.path ?? "its settings";
    const off = getValue(last?.value, id)
      ? undefined
      : `enabledPlugins in ${where} does not enable ${id}`;
    return { name, id, enabledIn: last?.path, path, prefix: `${name}:`, off };
  });
}
