// The facts about Qwen Code.
import { explainIfSetTo, readDisabledNames, settingsFiles } from "./files.ts";
import { AGENTS_DIR, CLAUDE_EVENTS, type Harness } from "./harness.ts";

export const QWEN: Harness = {
  name: "qwen",
  title: "Qwen Code",
  tested: "0.24.4",
  events: { ...CLAUDE_EVENTS, stop: "Stop" },
  failureEvent: "PostToolUseFailure",
  tools: {
    read_file: ["read", "file_path"],
    write_file: ["edit", "file_path"],
    edit: ["edit", "file_path"],
    notebook_edit: ["edit", "notebook_path"],
    run_shell_command: ["shell", "command"],
    skill: ["skill", "skill"],
  },
  envelope: "hookSpecificOutput",
  notice: "systemMessage",
  startVariable: "QWEN_PROJECT_DIR",
  keepsEveryInjection: true,
  compactionSignal: "start",
  forgetsStart: true,
  // After tool results it calls the prompt's hook again, with an empty prompt.
  readCall: ({ prompt }) => prompt === "" ? { moment: undefined } : {},
  signs: [".qwen", "QWEN.md"],
  home: { path: "~/.qwen", variable: "QWEN_HOME" },
  settings: {
    project: ".qwen/settings.json",
    user: "settings.json",
    rootOnly: true,
    blank: { $version: 4 },
    shape: "groups",
    allowsComments: true,
    windowsShell: "cmd",
    onWindows: { shell: "powershell" },
  },
  native: {
    project: [".qwen/skills", AGENTS_DIR],
    user: ["@/skills", AGENTS_DIR],
    honoursPaths: true,
    describes: true,
    list: { room: 8000, markup: 5 },
  },
  readSwitches: (files) =>
    readDisabledNames(
      files,
      settingsFiles(files, ".qwen"),
      "skills",
      "disabled",
    ),
  readBlock: (files) =>
    explainIfSetTo(
      true,
      files,
      settingsFiles(files, ".qwen"),
      "disableAllHooks",
    ),
  loader: { drops: ["no-front-matter", "no-name", "no-description"] },
  steps: {
    project: "If folder trust is on in Qwen Code, trust this folder.",
  },
};
