// The facts about Gemini CLI.
import { getList, getString, getValue } from "../text/data.ts";
import {
  explainIfSetTo,
  readDisabledNames,
  readLastValue,
  settingsFiles,
} from "./files.ts";
import { AGENTS_DIR, type Harness } from "./harness.ts";

export const GEMINI: Harness = {
  name: "gemini",
  title: "Gemini CLI",
  tested: "0.72.0",
  events: { prompt: "BeforeAgent", tool: "AfterTool" },
  tools: {
    read_file: ["read", "file_path"],
    write_file: ["edit", "file_path"],
    replace: ["edit", "file_path"],
    run_shell_command: ["shell", "command"],
    activate_skill: ["skill", "name"],
  },
  envelope: "hookSpecificOutput",
  notice: "systemMessage",
  startVariable: "GEMINI_PROJECT_DIR",
  keepsEveryInjection: true,
  // There is no `compactionSignal`, because PreCompress fires before every model call.
  // After a tool's error it drops our text, so we send none that would count as sent.
  readCall: (payload) =>
    getValue(payload, "tool_response", "error") ? { moment: undefined } : {},
  signs: [".gemini", "GEMINI.md"],
  home: { path: "~/.gemini", variable: "GEMINI_CLI_HOME", below: ".gemini" },
  settings: {
    project: ".gemini/settings.json",
    user: "settings.json",
    rootOnly: true,
    shape: "groups",
    allowsComments: true,
    timeout: 10_000,
  },
  native: {
    project: [AGENTS_DIR, ".gemini/skills"],
    user: [AGENTS_DIR, "@/skills"],
    describes: true,
  },
  readSwitches: (files) =>
    readDisabledNames(
      files,
      settingsFiles(files, ".gemini"),
      "skills",
      "disabled",
    ),
  readListing(files) {
    const paths = settingsFiles(files, ".gemini");
    const enabled = readLastValue(files, paths, "skills", "enabled");
    return () => enabled === false ? "absent" : undefined;
  },
  readPlugins(files) {
    const folder = `${files.home}/extensions`;
    const switches = `${folder}/extension-enablement.json`;
    return files.list(folder).map((name) => {
      const rule = getList(files.data(switches), name, "overrides").map(String)
        .findLast((rule) => ruleCovers(rule, files.folders.at(-1)!));
      const origin = files.data(
        `${folder}/${name}/.gemini-extension-install.json`,
        '"link"',
      );
      const linked = getString(origin, "type") === "link" &&
        getString(origin, "source");
      const off = rule?.startsWith("!")
        ? `${name} is disabled in ${switches}`
        : undefined;
      return { name, path: linked || `${folder}/${name}`, prefix: "", off };
    });
  },
  readBlock(files, entry) {
    const { command: name = "", timeout } = entry ?? {};
    const paths = settingsFiles(files, ".gemini");
    if (typeof timeout === "number" && timeout < 1000) {
      return `its timeout of ${timeout} is too short, because the unit is milliseconds`;
    }
    return explainIfSetTo(false, files, paths, "hooksConfig", "enabled") ??
      readDisabledNames(files, paths, "hooksConfig", "disabled")({ name });
  },
  loader: {
    drops: ["no-front-matter", "no-name", "no-description"],
    showsHidden: true,
  },
  steps: {
    project: "Trust the folder in Gemini CLI; --skip-trust skips the hook.",
    outside:
      'Let Gemini CLI read {dir}: add it to "context.includeDirectories" in its settings.',
  },
};

/** A rule is a folder's path. A leading `!` disables, and a trailing `*` includes subfolders. */
function ruleCovers(rule: string, folder: string): boolean {
  const inSlashes = (path: string) => `/${path}/`.replace(/[\\/]+/g, "/");
  const base = inSlashes(rule.replace(/^!|\*$/g, ""));
  return rule.endsWith("*")
    ? inSlashes(folder).startsWith(base)
    : inSlashes(folder) === base;
}
