import { textAt } from "../text/mapping.ts";
import { disabledIn } from "./files.ts";
import { AGENTS, CLAUDE, type Harness } from "./harness.ts";

export const COPILOT: Harness = {
  name: "copilot",
  title: "Copilot CLI",
  tested: "1.0.102",
  events: { prompt: "userPromptSubmitted", compaction: "preCompact" },
  envelope: "additionalContext",
  startVariable: "COPILOT_PROJECT_DIR",
  pilesUp: true,
  compactionSignal: "compaction",
  // It names no event, and only its compaction has a trigger.
  readCall: (payload) => ({
    moment: payload.trigger === undefined ? "prompt" : "compaction",
    conversation: textAt(payload, "sessionId") ?? textAt(payload, "session_id"),
    isSubagent: Boolean(payload.agentId),
  }),
  home: { path: "~/.copilot", variable: "COPILOT_HOME" },
  settings: {
    project: ".github/hooks/skillcat.json",
    user: "hooks/skillcat.json",
    shape: "entries",
    commandKeys: ["bash", "powershell"],
  },
  native: {
    project: [".github/skills", AGENTS, CLAUDE],
    user: ["@/skills", AGENTS],
    inParents: true,
    nested: true,
    describes: true,
  },
  readSwitches: (files) =>
    disabledIn(files, [`${files.home}/settings.json`], "disabledSkills"),
  loader: {
    drops: [
      "unquoted-colon",
      "invalid-yaml",
      "no-front-matter",
      "long-description",
    ],
  },
  steps: {
    always:
      "Check that no other per-prompt hook prints text: Copilot CLI keeps only the last one's.",
    project: "Trust the folder in Copilot CLI, or it skips the hook silently.",
  },
};
