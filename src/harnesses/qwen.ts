import { disabledIn, settingsFiles } from "./files.ts";
import { AGENTS, CLAUDE_EVENTS, type Harness } from "./harness.ts";

export const QWEN: Harness = {
  name: "qwen",
  title: "Qwen Code",
  tested: "0.24.4",
  events: CLAUDE_EVENTS,
  envelope: "hookSpecificOutput",
  startVariable: "QWEN_PROJECT_DIR",
  pilesUp: true,
  compactionSignal: "start",
  forgetsStart: true,
  // It calls the prompt's hook again, with no prompt, after tool results.
  readCall: ({ prompt }) => prompt === "" ? { moment: undefined } : {},
  home: { path: "~/.qwen", variable: "QWEN_HOME" },
  settings: {
    project: ".qwen/settings.json",
    user: "settings.json",
    rootOnly: true,
    shape: "groups",
    allowsComments: true,
    onWindows: { shell: "powershell" },
  },
  native: {
    project: [AGENTS, ".qwen/skills"],
    user: [AGENTS, "@/skills"],
    honoursPaths: true,
    describes: true,
  },
  readSwitches: (files) =>
    disabledIn(files, settingsFiles(files, ".qwen"), "skills", "disabled"),
  loader: { drops: ["no-front-matter", "no-name", "no-description"] },
  steps: {
    project: "If folder trust is on in Qwen Code, trust this folder.",
  },
};
