import { CLAUDE, CLAUDE_EVENTS, type Harness } from "./harness.ts";

export const CLAUDE_CODE: Harness = {
  name: "claude-code",
  title: "Claude Code",
  tested: "2.1.358",
  events: CLAUDE_EVENTS,
  envelope: "hookSpecificOutput",
  cap: 10_000,
  pilesUp: true,
  compactionSignal: "start",
  compactsLate: true,
  readCall(payload) {
    // Cursor and Copilot CLI also run the hooks in these settings. There our text
    // would be a second copy, or would replace the first.
    const isBorrowed = "cursor_version" in payload ||
      ("timestamp" in payload && !("transcript_path" in payload));
    return isBorrowed ? { moment: undefined } : {};
  },
  home: { path: "~/.claude", variable: "CLAUDE_CONFIG_DIR" },
  settings: {
    project: ".claude/settings.local.json",
    user: "settings.json",
    shape: "groups",
    onWindows: { shell: "powershell" },
  },
  native: {
    project: [CLAUDE],
    user: ["@/skills"],
    inParents: true,
    describes: true,
  },
  loader: { drops: [], cutsAt: 1536 },
  steps: {
    always: "Accept Claude Code's folder-trust dialog: no hook runs before.",
    project:
      "Start Claude Code in the project's root, where this file is read.",
  },
};
