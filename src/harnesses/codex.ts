import { AGENTS, CLAUDE_EVENTS, type Harness } from "./harness.ts";

export const CODEX: Harness = {
  name: "codex",
  title: "Codex",
  tested: "0.177.3",
  events: CLAUDE_EVENTS,
  envelope: "hookSpecificOutput",
  cap: 10_000,
  pilesUp: true,
  compactionSignal: "start",
  home: { path: "~/.codex", variable: "CODEX_HOME" },
  settings: {
    project: ".codex/hooks.json",
    user: "hooks.json",
    shape: "groups",
  },
  native: {
    project: [AGENTS, ".codex/skills"],
    user: [AGENTS, "@/skills"],
    inParents: true,
    describes: false,
  },
  loader: {
    drops: [
      "bom",
      "invalid-yaml",
      "no-front-matter",
      "no-description",
      "linked-file",
    ],
    cutsAt: 1024,
    showsHidden: true,
  },
  steps: {
    always:
      "Approve the hook's entries in Codex, and again whenever they change. It skips them silently until then.",
    project: "Trust the project in Codex.",
  },
};
